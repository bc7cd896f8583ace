// Runs the programs of this directory under a recorder, with their backend, load and broker on loopback.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT, SCRATCH } from "../../../tests/support/program.js";
import { mavenJars } from "../../maven.js";

const HERE = join(ROOT, "tools/truth/busy");
const JARS = join(ROOT, "build-downloads/busy-truth");
const CLASS_PATH = `${SCRATCH}:${JARS}/*`;
const LOOPBACK = "127.0.0.1";
const BACKEND_MILLIS = 50;
const LOAD = { rounds: 36, pauseMillis: 150, clients: 2 };

function compile() {
  if (existsSync(join(SCRATCH, "Work.class"))) return;
  mavenJars(HERE, JARS);
  const sources = readdirSync(HERE).filter((name) => name.endsWith(".java"));
  execFileSync("javac", ["-proc:none", "-cp", CLASS_PATH, "-d", SCRATCH, ...sources], {
    cwd: HERE,
  });
}

/** A recording holds the environment, so the program gets none but the way to `java`. */
function startJava(args) {
  const options = {
    cwd: SCRATCH,
    env: { PATH: process.env.PATH },
    stdio: ["pipe", "pipe", "inherit"],
  };
  const child = spawn(
    "java",
    ["-Xmx256m", "--enable-native-access=ALL-UNNAMED", "-cp", CLASS_PATH, ...args],
    options,
  );
  return { child, lines: createInterface(child.stdout) };
}

async function listen(onConnection) {
  const server = createServer(onConnection).listen(0, LOOPBACK);
  await once(server, "listening");
  return server;
}

function answerLate(socket) {
  socket.on("data", () => setTimeout(() => socket.write("."), BACKEND_MILLIS));
  socket.on("error", () => socket.destroy());
}

async function startBroker() {
  const reserved = [await listen(), await listen()];
  const ports = reserved.map((server) => String(server.address().port));
  for (const server of reserved) server.close();
  const { child, lines } = startJava(["-XX:TieredStopAtLevel=1", "Kafka", "broker", ...ports]);
  for await (const line of lines)
    if (line.startsWith("listening")) return { child, port: ports[0] };
  throw new Error("the broker did not start");
}

async function sendLoad(port) {
  const request = async () => (await fetch(`http://${LOOPBACK}:${port}/`)).text();
  for (let round = 0; round < LOAD.rounds; round++) {
    await Promise.all(Array.from({ length: LOAD.clients }, request));
    await sleep(LOAD.pauseMillis);
  }
}

/** Returns the nanoseconds that the program says it spent in each activity. */
export async function record(recorderOption, program) {
  compile();
  const backend = await listen(answerLate);
  const broker = program[0] === "Kafka" ? await startBroker() : undefined;
  const args = broker ? [...program, broker.port] : program;
  const { child, lines } = startJava([
    recorderOption,
    `-Dbackend=${backend.address().port}`,
    ...args,
  ]);
  const truth = {};
  for await (const line of lines) {
    const [, port] = line.match(/^listening on (\d+)$/) ?? [];
    if (port) await sendLoad(port).finally(() => child.stdin.end());
    const [, activity, nanos] = line.match(/^(\w+) (\d+)$/) ?? [];
    if (activity) truth[activity] = Number(nanos);
  }
  broker?.child.stdin.end();
  backend.close();
  return truth;
}
