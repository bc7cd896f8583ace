// Runs one program under both recorders. Its files appear only when they are whole.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { SCRATCH } from "../../tests/support/program.js";
import { AGENT, asprof, jdk } from "../truth/recorders.js";

// A recording holds the environment, so the programs get none but the way to `java`.
const env = { PATH: process.env.PATH };
const PATIENCE_SECONDS = 180;

const RECORDERS = {
  jdk: {
    option: (settings, file) => jdk(`name=incident,settings=${settings}`)(file),
    start: (settings, file) =>
      `JFR.start name=incident settings=${settings.replaceAll(",", " ")} filename=${file}`,
    stop: "JFR.stop name=incident",
  },
  asprof: {
    option: (options, file) => asprof(options)(file),
    start: (options, file) => `JVMTI.agent_load ${AGENT} "start,${options},file=${file}"`,
    stop: `JVMTI.agent_load ${AGENT} stop`,
  },
};

function jcmd(jvm, cwd, commands) {
  writeFileSync(join(cwd, "commands"), `${commands.join("\n")}\n`);
  const options = { cwd, env, timeout: PATIENCE_SECONDS * 1000 };
  return promisify(execFile)("jcmd", [String(jvm.pid), "-f", "commands"], options);
}

async function startHelper([command, ...args], cwd) {
  const child = spawn(command, args, { cwd, env, stdio: ["pipe", "pipe", "inherit"] });
  child.stdin.on("error", () => child.kill());
  const lines = createInterface(child.stdout);
  const [greeting] = await Promise.race([once(lines, "line"), once(lines, "close")]);
  if (greeting === undefined) throw new Error("its helper said nothing");
  return { child, lines, greeting };
}

export async function recordRun(run, { classPath, sources, output }) {
  const cwd = join(SCRATCH, run.name);
  mkdirSync(cwd);
  const log = (line) => appendFileSync(join(cwd, "log"), `${line}\n`);
  const used = Object.keys(RECORDERS).filter((name) => run[name]);
  const ask = (what) => used.map((name) => RECORDERS[name][what](run[name], `${name}.jfr`));
  const isWarm = run.warm !== undefined;

  const helper = run.helper && (await startHelper(run.helper, sources));
  helper?.lines.on("line", log);
  const args = [
    ...(run.flags ?? []),
    ...(isWarm ? ["-XX:+EnableDynamicAgentLoading"] : ask("option")),
    ...(helper ? [`-Dhelper=${helper.greeting}`] : []),
    ...[`-Djava.io.tmpdir=${cwd}`, "-cp", classPath, run.main, ...(run.args ?? [])],
  ];
  const jvm = spawn("java", args.map(String), { cwd, env });
  const exit = once(jvm, "close");
  const lives = (seconds) =>
    Promise.race([exit.then(() => false), sleep(seconds * 1000, true, { ref: false })]);
  createInterface(jvm.stderr).on("line", log);
  const ready = new Promise((resolve) =>
    createInterface(jvm.stdout).on("line", (line) => {
      log(line);
      helper?.child.stdin.write(`${line}\n`);
      if (line.startsWith("READY")) resolve("ready");
    }),
  );

  try {
    if ((await Promise.race([ready, lives(PATIENCE_SECONDS)])) !== "ready")
      throw new Error("it never printed READY");
    const ending = lives(run.seconds);
    if (isWarm && (await lives(run.warm))) await jcmd(jvm, cwd, ask("start"));
    const stops = used.map((name) => RECORDERS[name].stop);
    if (await ending) await jcmd(jvm, cwd, stops.reverse());
    for (const name of used)
      copyFileSync(join(cwd, `${name}.jfr`), join(output, `${run.name}-${name}.jfr`));
    log(`ENDED ${Date.now()}`);
  } finally {
    jvm.kill("SIGKILL");
    helper?.child.kill();
    log("");
    copyFileSync(join(cwd, "log"), join(output, `${run.name}.log`));
  }
}
