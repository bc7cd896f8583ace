// A healthy service as each recorder would see it, and the means to plant troubles in it.
// Times are in seconds, and a range is [from, to].
import assert from "node:assert/strict";
import { EPOCH, recording, report, setting, THREAD_FILTER } from "./program.js";

export const WORKER = "java/lang/Thread.run;java/util/concurrent/ThreadPoolExecutor.runWorker";
export const HANDLE = `${WORKER};app/Web.handle`;
const PARK = "jdk/internal/misc/Unsafe.park";
const ms = (seconds) => Math.round(seconds * 1e6) / 1e3;

/** The part of a line that repeats an event every so many seconds. */
export const beat = ([from, to], every) =>
  `at=${ms(from)} every=${ms(every)} times=${Math.ceil((to - from) / every - 0.01)}`;

/** "NAME-FIRST" and so on. */
export const threads = (name, count, first = 1) =>
  Array.from({ length: count }, (_, i) => `${name}-${first + i}`);

/** `line(second, share)` for each of `count` moments, the share rising from 0 to 1. */
export const readings = ([from, to], count, line) =>
  Array.from({ length: count }, (_, i) => line(from + ((to - from) * i) / count, i / (count - 1)));

/** Ways to wait: the JDK's event with its fields, and the frames below the application's. */
export const FOR_POOL = {
  event: "jdk.ThreadPark parkedClass=java/lang/Object",
  frames: `com/zaxxer/hikari/pool/HikariPool.getConnection;${PARK}`,
};
export const FOR_LOCK = {
  event: "jdk.ThreadPark parkedClass=java/util/concurrent/locks/ReentrantLock$NonfairSync",
  frames: `java/util/concurrent/locks/ReentrantLock.lock;${PARK}`,
};
export const FOR_RESULT = {
  event: "jdk.ThreadPark parkedClass=java/util/concurrent/FutureTask",
  frames: `java/util/concurrent/FutureTask.get;${PARK}`,
};
export const FOR_SOCKET = {
  event: "jdk.SocketRead bytesRead=1",
  frames: "java/net/SocketInputStream.read;java/net/SocketInputStream.socketRead0",
};
export const FOR_WORK = {
  event: FOR_POOL.event,
  frames: `java/util/concurrent/ThreadPoolExecutor.getTask;java/util/concurrent/LinkedBlockingQueue.take;${PARK}`,
};

const SAMPLE_S = 0.01;
const WALL_S = 0.05;

/** Wall-clock samples in batches of `each` seconds, one batch every so many. */
export function wall(thread, stack, range, each, { every = each, state = "SLEEPING" } = {}) {
  const samples = Math.round(each / WALL_S);
  return (
    `profiler.WallClockSample ${beat(range, every)} thread=${thread} stack=${stack} ` +
    `state=STATE_${state} samples=${samples} timeSpan=${(samples - 1) * ms(WALL_S) * 1e6}`
  );
}

const cpu = (thread, stack, range, cores, state) =>
  `jdk.ExecutionSample ${beat(range, SAMPLE_S / cores)} thread=${thread} stack=${stack} state=STATE_${state}`;

/** The JDK has this in every recording. */
export const threadCounts = (range) =>
  `jdk.JavaThreadStatistics ${beat(range, 1)} activeCount=9 daemonCount=1`;

export const JDK = {
  name: "the JDK",
  head: (seconds, options) => `chunk length=${ms(seconds)} ${options}`,
  tail: () => [setting("jdk.ExecutionSample", "period", "10%20ms")],
  runs: (thread, stack, range, cores) => cpu(thread, stack, range, cores, "RUNNABLE"),
  /** Waits of `each` seconds, one every so many. */
  waits: (way, thread, stack, range, each, every = each) =>
    `${way.event} ${beat(range, every)} for=${ms(each)} thread=${thread} stack=${stack};${way.frames}`,
};

export const ASPROF = {
  name: "async-profiler",
  head: (seconds, options) => `chunk producer=asprof length=${ms(seconds)} ${options}`,
  tail: () => [
    setting("jdk.ExecutionSample", "interval", SAMPLE_S * 1e9),
    setting("jdk.ExecutionSample", "wall", WALL_S * 1e9),
    THREAD_FILTER,
  ],
  runs: (thread, stack, range, cores) => [
    cpu(thread, stack, range, cores, "DEFAULT"),
    wall(thread, stack, range, WALL_S, { every: WALL_S / cores, state: "RUNNABLE" }),
  ],
  waits: (way, thread, stack, range, each, every = each) =>
    wall(thread, `${stack};${way.frames}`, range, each, { every }),
};

export const RECORDERS = [JDK, ASPROF];

/** Four steps of a request, which take 0.4 cores together at a `load` of 1. */
export const usualWork = (recorder, [from, to], load = 1) =>
  ["parse", "price", "render", "log"].flatMap((step, i) =>
    threads("web", 4).map((own, k) =>
      recorder.runs(
        own,
        `${HANDLE};app/Shop.${step}`,
        [from + (4 * i + k) / 40 / load, to],
        load / 40,
      ),
    ),
  );

/** Lines may be nested in arrays. `options` are those of the chunk. */
export const record = (recorder, seconds, lines, options = "") =>
  recording(
    [recorder.head(seconds, options), lines, recorder.tail()].flat(Infinity).join("\n"),
    "service.jfr",
  );

/** The same, with the usual work throughout. */
export const service = (recorder, seconds, lines = [], options = "") =>
  record(recorder, seconds, [usualWork(recorder, [0, seconds]), lines], options);

export const allocates = (stack, range, bytesPerSecond) =>
  `jdk.ObjectAllocationSample ${beat(range, 0.05)} thread=web-1 stack=${stack} objectClass=[B weight=${bytesPerSecond / 20}`;

export const throws = (stack, range, perSecond) =>
  `jdk.JavaExceptionThrow ${beat(range, 1 / perSecond)} thread=web-1 stack=${stack} thrownClass=app/Failure`;

/** Two threads hold the connections in a slow call, and eight queue for them. */
export const poolOutage = (recorder, range) => [
  threads("web", 2, 5).map((own) =>
    recorder.waits(FOR_SOCKET, own, `${HANDLE};app/Shop.pay;app/Bank.charge`, range, 1),
  ),
  threads("web", 8, 7).map((own) =>
    recorder.waits(FOR_POOL, own, `${HANDLE};app/Shop.browse`, range, 1),
  ),
];

export const spin = (recorder, range) =>
  recorder.runs("web-20", `${HANDLE};app/Mail.validate;java/util/regex/Pattern.match`, range, 1);

const osIds = new Map();
const osIdOf = (name) => osIds.getOrInsert(name, 1000 + osIds.size);

/** A thread with the id by which a dump knows it. */
export const dumped = (name) => `${name}:${osIdOf(name)}`;

/** Each entry has a `name` and a `stack`, and perhaps the locks that it `wants` and `holds`, and the
 * thread that it is `deadlockedWith`. */
export function threadDump(second, entries) {
  const blocks = entries.map(({ name, stack, wants, holds }, i) => {
    const [top, ...rest] = stack.replaceAll("/", ".").split(";").reverse();
    return [
      `"${name}" #${i + 1} tid=0x${i + 1} nid=${osIdOf(name)} waiting`,
      `   java.lang.Thread.State: ${wants ? "BLOCKED (on object monitor)" : "WAITING (parking)"}`,
      `\tat ${top}(A.java:1)`,
      ...(wants ? [`\t- waiting to lock <0x${wants}> (a app.Account)`] : []),
      ...(holds ? [`\t- locked <0x${holds}> (a app.Account)`] : []),
      ...rest.map((frame) => `\tat ${frame}(A.java:1)`),
    ].join("\n");
  });
  const cycle = entries
    .filter((entry) => entry.deadlockedWith)
    .map(
      ({ name, wants, deadlockedWith }) =>
        `"${name}":\n  waiting to lock monitor 0x1 (object 0x${wants}, a app.Account),\n  which is held by "${deadlockedWith}"`,
    );
  if (cycle.length)
    blocks.push(
      `Found one Java-level deadlock:\n=====\n${cycle.join("\n\n")}`,
      "Found 1 deadlock.",
    );
  return `jdk.ThreadDump at=${ms(second)} result=${encodeURIComponent(`${blocks.join("\n\n")}\n`)}`;
}

export const findingsOf = (...args) => report(...args).findings;

/** Checks the first finding and returns it. `during` spans its occurrences, to within `slack`. */
export function assertFirst(inputs, { kind, culprit, during, ongoing = false, slack = 1.5 }) {
  const [first] = findingsOf(...[inputs].flat());
  assert.ok(first, `no ${kind} is found`);
  assert.deepEqual(
    { kind: first.kind, culprit: first.frames[0], ongoing: first.ongoing },
    { kind, culprit, ongoing },
    first.text,
  );
  const times = [first.occurrences[0].from, first.occurrences.at(-1).to].map(
    (time) => (time - EPOCH) / 1000,
  );
  assert.ok(
    times.every((time, i) => Math.abs(time - during[i]) <= slack),
    `${times} is not ${during}: ${first.text}`,
  );
  assert.doesNotMatch(
    `${first.text} ${first.details}`,
    /\b(nan|inf)\b|(?<![\d.,])1 (more )?threads/,
  );
  return first;
}

export const assertQuiet = (...inputs) =>
  assert.deepEqual(
    findingsOf(...inputs).map(({ text }) => text),
    [],
  );

/** Neither as a finding nor as an effect. */
export function assertNo(kind, ...inputs) {
  for (const found of findingsOf(...inputs))
    assert.ok(found.kind !== kind && !found.effects.includes(kind), found.text);
}
