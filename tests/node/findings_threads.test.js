// Threads that never come back, or never end: spinning, deadlocked, stuck and leaked ones.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ASPROF,
  allocates,
  assertFirst,
  assertNo,
  assertQuiet,
  beat,
  dumped,
  FOR_LOCK,
  FOR_POOL,
  FOR_SOCKET,
  FOR_WORK,
  HANDLE,
  JDK,
  RECORDERS,
  readings,
  record,
  service,
  spin,
  threadCounts,
  threadDump,
  threads,
  WORKER,
  wall,
} from "../support/troubles.js";

for (const recorder of RECORDERS) {
  const minute = (...lines) => service(recorder, 60, lines);

  test(`${recorder.name}: a thread that spins to the end is a runaway`, () => {
    const { text } = assertFirst(minute(spin(recorder, [35, 60])), {
      kind: "runaway-thread",
      culprit: "app/Mail.validate",
      during: [35, 60],
      ongoing: true,
    });
    assert.match(text, /thread web-20 spins in Mail\.validate\.$/);
  });

  test(`${recorder.name}: a loop that ends, has ended before, or waits is no runaway`, () => {
    assertNo("runaway-thread", minute(spin(recorder, [20, 45])));
    assertNo("runaway-thread", minute(spin(recorder, [15, 25]), spin(recorder, [50, 60])));
    const reads = recorder.waits(
      FOR_SOCKET,
      "web-20",
      `${HANDLE};app/Mail.validate`,
      [35, 60],
      0.1,
      0.5,
    );
    assertNo("runaway-thread", minute(spin(recorder, [35, 60]), reads));
  });
}

test("a pool whose threads all work without a break has no runaway", () => {
  const load = (range, cores) =>
    threads("web", 4).map((own) => JDK.runs(own, `${HANDLE};app/Shop.serve`, range, cores));
  assertNo("runaway-thread", record(JDK, 60, [load([0, 30], 0.1), load([30, 60], 1)]));
});

test("a task that spins throughout is a runaway only if it takes most of a core", () => {
  assertFirst(service(JDK, 60, spin(JDK, [0, 60])), {
    kind: "runaway-thread",
    culprit: "app/Mail.validate",
    during: [0, 60],
    ongoing: true,
  });
  assertQuiet(service(JDK, 60, JDK.runs("web-20", `${HANDLE};app/Feed.consume`, [0, 60], 0.3)));
});

const TRANSFER = { name: "web-7", stack: `${HANDLE};app/Bank.transfer`, wants: "a", holds: "b" };
const AUDIT = { name: "audit", stack: `${WORKER};app/Bank.audit`, wants: "b", holds: "a" };
const CYCLE = [
  { ...TRANSFER, deadlockedWith: "audit" },
  { ...AUDIT, deadlockedWith: "web-7" },
];
const lastSeen = (names, second) =>
  names.map((own) => JDK.runs(dumped(own), HANDLE, [0, second], 0.02));

function assertDeadlock(entries) {
  const input = service(JDK, 60, [lastSeen(["web-7", "audit"], 30), threadDump(59, entries)]);
  const found = assertFirst(input, {
    kind: "deadlock",
    culprit: "app/Bank.audit",
    during: [30, 60],
    ongoing: true,
  });
  assert.equal(found.frames[1], "app/Bank.transfer");
  return found;
}

test("a deadlock dates from its threads' last sign of life, and names who holds what", () => {
  const { details } = assertDeadlock([
    ...CYCLE,
    { name: "web-8", stack: TRANSFER.stack, wants: "a" },
  ]);
  assert.match(details, /In Bank\.transfer, web-7 waits for a lock that audit holds\./);
  assert.match(details, /1 more thread waits for a lock\./);
});

test("a deadlock is found at the end of a dump of more than 64 kB", () => {
  const idle = threads("idle", 400).map((name) => ({
    name,
    stack: `${WORKER};${FOR_WORK.frames}`,
  }));
  assert.ok(decodeURIComponent(threadDump(0, idle)).length > 2 * 65536);
  assertDeadlock([...idle, ...CYCLE]);
});

test("a dump that catches a thread at a lock is no deadlock", () => {
  const dump = threadDump(59, [TRANSFER, { ...AUDIT, wants: undefined }]);
  assertQuiet(service(JDK, 60, [lastSeen(["web-7", "audit"], 59), dump]));
});

const CALL = `${HANDLE};app/Stock.ask;${FOR_SOCKET.frames}`;
const CALLERS = threads("web", 4, 7);
const STUCK = { kind: "stuck-threads", culprit: "app/Stock.ask", during: [30, 60], ongoing: true };

test("the JDK: threads that a dump shows in one call are stuck if they have long been silent", () => {
  const dump = threadDump(
    59,
    CALLERS.map((name) => ({ name, stack: CALL })),
  );
  assertFirst(service(JDK, 60, [lastSeen(CALLERS, 30), dump]), STUCK);
  assertQuiet(service(JDK, 60, [lastSeen(CALLERS, 58), dump]));
});

test("the JDK: without a dump, samples of native code show a stuck thread", () => {
  const glimpses = `jdk.NativeMethodSample ${beat([30, 60], 0.1)} thread=${dumped("web-7")} stack=${CALL}`;
  const alive = threadCounts([0, 60]);
  assertFirst(service(JDK, 60, [lastSeen(["web-7"], 30), glimpses, alive]), STUCK);
  assertQuiet(service(JDK, 60, [lastSeen(["web-7"], 60), glimpses, alive]));
});

test("async-profiler: threads that stand in one call are stuck, and idle ones are not", () => {
  const standing = (stack) =>
    service(
      ASPROF,
      60,
      CALLERS.map((own) => [
        ASPROF.runs(own, HANDLE, [0, 30], 0.02),
        wall(own, stack, [30, 60], 30),
      ]),
    );
  assertFirst(standing(CALL), STUCK);
  assertFirst(standing(`${HANDLE};app/Stock.ask;${FOR_LOCK.frames}`), STUCK);
  assertFirst(standing(`${HANDLE};app/Stock.ask;${FOR_POOL.frames}`), {
    ...STUCK,
    kind: "pool-exhaustion",
  });
  assertQuiet(standing(`${WORKER};${FOR_WORK.frames}`));
});

const STARTER = `${HANDLE};app/Export.begin;java/lang/Thread.start`;
const LEAK = { kind: "thread-leak", culprit: "app/Export.begin", during: [0, 60], ongoing: true };

test("the JDK: a count of threads that keeps growing is a leak, and one that levels off is not", () => {
  const growing = (most) =>
    service(JDK, 60, [
      readings(
        [0, 60],
        60,
        (second, share) =>
          `jdk.JavaThreadStatistics at=${1000 * second} daemonCount=1 activeCount=${Math.round(Math.min(20 + 200 * share, most))}`,
      ),
      allocates(STARTER, [0, 60], 1e5),
    ]);
  assert.match(
    assertFirst(growing(220), LEAK).text,
    /grows from \d\d to 2\d\d; they are started in Export\.begin/,
  );
  assertQuiet(growing(100));
});

test("async-profiler: threads that pile up idle are a leak, and ones that end are not", () => {
  const started = (lifetime) =>
    service(ASPROF, 60, [
      ASPROF.runs("web-1", STARTER, [0, 60], 0.01),
      threads("export", 118).map((own, i) =>
        wall(own, `${WORKER};${FOR_WORK.frames}`, [i / 2, Math.min(i / 2 + lifetime, 60)], 0.5),
      ),
    ]);
  assertFirst(started(60), LEAK);
  assertQuiet(started(10));
});
