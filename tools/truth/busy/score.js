// Holds busy time against programs that timed their own work. Needs JDK 25 and Maven, on Linux.
//   node tools/truth/busy/score.js [PATTERN]     KEEP names a directory whose recordings are used again
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { collapsed, SCRATCH, sum } from "../../../tests/support/program.js";
import { asprof, jdk } from "../recorders.js";
import { record } from "./record.js";

const SLACK_POINTS = 10;
const MAX_STRAY_PERCENT = 1;
/** Until then, threads also wait for classes to load and for peers to come up. */
const WARM_UP = "5s";
/** A task that joins its parallel stream is held up too, though it cannot time that. */
const OTHER_WAITING = /^\[activity=(lock|io|wait|pinned)\](?!.*(;Work\.|\.evaluateParallel;))/;
const FOLDER = resolve(process.env.KEEP ?? SCRATCH);
const SAMPLING = "event=cpu,wall=20ms";
const RECORDERS = { jdk: jdk("settings=profile"), asprof: asprof(SAMPLING) };

const FRAMEWORKS = [
  ...["tomcat", "jetty", "netty-nio", "netty-epoll", "virtual", "blocking"].map((name) => [
    "Servers",
    name,
  ]),
  ...["fork-join", "timers", "hikari"].map((name) => ["Jobs", name]),
  ["Kafka", "consumer"],
];

const REQUESTS = "Service::serveOuter;Service::serveInner";
const PARKS = "java.lang.VirtualThread::park;java.lang.VirtualThread::parkNanos";

/** A name, how the service marks its requests, and the recorder. */
const MARKINGS = [
  ["jdk-event", "event", RECORDERS.jdk],
  ["jdk-trace", "method", jdk(`settings=profile,method-trace=${REQUESTS}`)],
  ["jdk-event-parks", "event", jdk(`settings=profile,method-trace=${PARKS}`)],
  ["jdk-trace-parks", "method", jdk(`settings=profile,method-trace=${REQUESTS};${PARKS}`)],
  ["asprof-event", "event", asprof(`${SAMPLING},jfrsync=profile`)],
  [
    "asprof-trace",
    "method",
    asprof(`${SAMPLING},trace=Service.serveOuter,trace=Service.serveInner`),
  ],
  ["asprof-span", "span", RECORDERS.asprof],
  ["asprof-sampled-span", "sampled-span", RECORDERS.asprof],
];

const CASES = [
  ...FRAMEWORKS.flatMap((program) =>
    Object.entries(RECORDERS).map(([name, recorder]) => ({
      name: `${program[1]}-${name}`,
      program,
      recorder,
    })),
  ),
  ...["platform", "virtual"].flatMap((threads) =>
    MARKINGS.map(([name, marking, recorder]) => ({
      name: `service-${threads}-${name}`,
      program: ["Service", threads, marking],
      recorder,
    })),
  ),
];

async function recordOnce({ name, program, recorder }) {
  const [file, truthFile] = ["jfr", "json"].map((suffix) => join(FOLDER, `${name}.${suffix}`));
  if (!existsSync(truthFile))
    writeFileSync(truthFile, JSON.stringify(await record(recorder(file), program)));
  return { file, truth: JSON.parse(readFileSync(truthFile, "utf8")) };
}

const busyIn = (file, ...filters) =>
  collapsed("--busy", "--total", "--by", "activity", ...filters, file);
const percent = (part, whole) => (100 * part) / whole;
const nanosOf = (stacks, pattern) =>
  sum(Object.entries(stacks).map(([stack, nanos]) => (pattern.test(stack) ? nanos : 0)));

/** Unless its parks are traced, much of what a virtual thread waits for leaves no event. */
function unseenIn(name) {
  if (!name.includes("virtual") || name.endsWith("parks")) return [];
  // The JDK's event names the virtual thread, and async-profiler's samples name its carrier.
  if (name.endsWith("asprof-event")) return ["lock", "running", "pinned"];
  return name.includes("asprof") ? ["lock", "io", "wait"] : ["lock"];
}

/** Shares are of the requests' time where requests are marked, else of the work's true time. */
function score(name, file, truth) {
  const isMarked = name.startsWith("service");
  const busy = busyIn(file);
  const work = isMarked
    ? busyIn(file, "--latency", "1")
    : Object.fromEntries(Object.entries(busy).filter(([stack]) => stack.includes(";Work.")));
  const whole = isMarked ? sum(collapsed("--requests", "--total", file)) : sum(truth);
  const warm = busyIn(file, "--from", WARM_UP);
  const waits = nanosOf(warm, OTHER_WAITING);
  const stray = percent(waits, sum(warm));
  let holds = stray < MAX_STRAY_PERCENT;
  const shares = Object.entries(truth).map(([activity, nanos]) => {
    const found = percent(nanosOf(work, new RegExp(`^\\[activity=${activity}\\]`)), whole);
    const expected = percent(nanos, sum(truth));
    const mayLack = unseenIn(name).includes(activity);
    holds &&= found < expected + SLACK_POINTS && (mayLack || found > expected - SLACK_POINTS);
    return `${activity} ${found.toFixed(0)}/${expected.toFixed(0)}`;
  });
  const rest = `unaccounted ${Math.max(0, 100 - percent(sum(work), whole)).toFixed(0)}, other waiting ${stray.toFixed(1)}`;
  console.log(`${holds ? "ok  " : "MISS"} ${name}: ${shares.join(", ")}; ${rest}`);
  return holds;
}

console.log("In percent, found/true:");
for (const each of CASES.filter(({ name }) => name.match(process.argv[2] ?? ""))) {
  const { file, truth } = await recordOnce(each);
  if (!score(each.name, file, truth)) process.exitCode = 1;
}
