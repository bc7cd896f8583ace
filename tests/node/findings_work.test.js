// Work that changes, bursts or is slow, and a CPU that is not to be had.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ASPROF,
  allocates,
  assertFirst,
  assertNo,
  assertQuiet,
  beat,
  FOR_SOCKET,
  findingsOf,
  HANDLE,
  JDK,
  RECORDERS,
  record,
  service,
  threads,
  throws,
  usualWork,
  wall,
} from "../support/troubles.js";

const RULES = `${HANDLE};app/Rules.evaluate`;
const SHIFT = { kind: "shift", culprit: "app/Rules.evaluate", during: [30, 60], ongoing: true };

for (const recorder of RECORDERS) {
  test(`${recorder.name}: new code that takes much of the CPU time is a shift`, () => {
    const adding = (cores) =>
      service(
        recorder,
        60,
        threads("web", 4).map((own) => recorder.runs(own, RULES, [30, 60], cores / 4)),
      );
    assertFirst(adding(0.4), SHIFT);
    assertQuiet(adding(0.01));
  });

  test(`${recorder.name}: twice the load is no finding`, () => {
    assertQuiet(
      record(recorder, 60, [usualWork(recorder, [0, 30]), usualWork(recorder, [30, 60], 2)]),
    );
  });

  test(`${recorder.name}: slow requests are put down to what only they do`, () => {
    const requests = (thread, range, every, took, method, name = "/export") => [
      `${recorder === JDK ? "app.Request endpoint" : "profiler.Span tag"}=${name} ${beat(range, every)} for=${1000 * took + 2} thread=${thread}`,
      recorder.waits(
        FOR_SOCKET,
        thread,
        `${HANDLE};${method}`,
        range.map((at) => at + 0.001),
        took,
        every,
      ),
    ];
    const withTail = (method, range = [0, 60]) =>
      service(recorder, 60, [
        requests("web-7", [0, 60], 0.1, 0.05, "app/Db.query"),
        requests("web-8", range, 2, 0.5, method),
      ]);
    const { text } = assertFirst(withTail("app/Rights.load"), {
      kind: "slow-requests",
      culprit: "app/Rights.load",
      during: [0, 60],
      ongoing: true,
    });
    assert.match(text, /4\.8% of the \/export requests take about 5\d\d ms instead of 5\d/);
    const twoNames = ["/export", "/import"].map((name, i) => [
      requests(`web-${7 + 2 * i}`, [0, 60], 0.1, 0.05, "app/Db.query", name),
      requests(`web-${8 + 2 * i}`, [0, 60], 2, 0.5, "app/Rights.load", name),
    ]);
    const both = findingsOf(service(recorder, 60, twoNames));
    assert.equal(both.length, 1);
    assert.match(both[0].details, /It slows requests of at least 1 other name too\./);
    assertQuiet(withTail("app/Db.query"));
    assertQuiet(withTail("app/Rights.load", [10, 20]));
  });
}

const GARBAGE = allocates(`${HANDLE};app/Shop.render`, [0, 60], 20e6);
const FAILURES = throws(`${HANDLE};app/Shop.parse`, [0, 60], 10);

test("allocation that rises is a shift if it stays, and else a spike", () => {
  const adding = (range, bytes) => service(JDK, 60, [GARBAGE, allocates(RULES, range, bytes)]);
  assertFirst(adding([30, 60], 200e6), SHIFT);
  assertFirst(adding([30, 32], 400e6), {
    ...SHIFT,
    kind: "allocation-spike",
    during: [30, 32],
    ongoing: false,
  });
  assertQuiet(adding([30, 60], 5e6));
});

test("exceptions that rise are a shift if they stay, and else a spike", () => {
  const adding = (range, rate) => service(JDK, 60, [FAILURES, throws(RULES, range, rate)]);
  assertFirst(adding([30, 60], 100), SHIFT);
  assertFirst(adding([30, 32], 500), {
    ...SHIFT,
    kind: "exception-spike",
    during: [30, 32],
    ongoing: false,
  });
  assertQuiet(adding([30, 60], 5));
});

const STORM = { ...SHIFT, kind: "bottleneck", during: [0, 60] };

test("the JDK: a steady storm of exceptions is a bottleneck if it rivals the other work", () => {
  const storm = (load) =>
    record(JDK, 20, [usualWork(JDK, [0, 20], load), throws(RULES, [0, 20], 2000)]);
  assertFirst(storm(0.1), { ...STORM, during: [0, 20] });
  assertQuiet(storm(1));
});

test("async-profiler: filling in stack traces is a bottleneck if it takes much of the CPU", () => {
  const storm = (cores) =>
    service(
      ASPROF,
      60,
      ASPROF.runs("web-1", `${RULES};java/lang/Throwable.fillInStackTrace`, [0, 60], cores),
    );
  assertFirst(storm(0.4), STORM);
  assertQuiet(storm(0.05));
});

const LATE = { kind: "safepoint", culprit: "app/Scores.sum", during: [20, 41] };
const LOOP = `${HANDLE};app/Scores.sum`;
const lateLoops = (recorder) =>
  [20, 30, 40].map((at) => recorder.runs("batch", LOOP, [at, at + 1], 1));
const workBetweenStops = (recorder) =>
  [
    [0, 20],
    [21, 30],
    [31, 40],
    [41, 60],
  ].map((range) => usualWork(recorder, range));

test("the JDK: a long way to a safepoint is blamed on what runs then", () => {
  const begins = (millis) =>
    [20, 30, 40].map((at) => `jdk.SafepointBegin at=${1000 * at} for=${millis} safepointId=${at}`);
  assertFirst(record(JDK, 60, [workBetweenStops(JDK), lateLoops(JDK), begins(1000)]), LATE);
  assertQuiet(service(JDK, 60, begins(100)));
});

test("async-profiler: threads that stand while no collector runs wait for a latecomer", () => {
  const standing = threads("web", 4).map((own) =>
    wall(own, `${HANDLE};app/Shop.price;SafepointSynchronize::block`, [20, 50], 1, { every: 10 }),
  );
  const stops = (...lines) => record(ASPROF, 60, [workBetweenStops(ASPROF), standing, lines]);
  assertFirst(stops(lateLoops(ASPROF)), LATE);
  assertNo(
    "safepoint",
    stops([20, 30, 40].map((at) => ASPROF.runs("GC%20Thread#0", "work", [at, at + 1], 1))),
  );
});

test("a long operation at a safepoint is named", () => {
  const operation = (millis) =>
    service(
      JDK,
      60,
      `jdk.ExecuteVMOperation at=30000 for=${millis} safepoint=1 safepointId=1 operation=HeapDumper caller=web-1`,
    );
  assert.match(
    assertFirst(operation(2000), { kind: "safepoint", during: [30, 32] }).details,
    /The operation is HeapDumper\./,
  );
  assertQuiet(operation(50));
});

const STARVED = { kind: "cpu-starvation", during: [20, 40] };

test("a container that is throttled in many of its slices is starved", () => {
  const throttled = (ofTen) =>
    service(
      JDK,
      60,
      Array.from({ length: 60 }, (_, second) => {
        const slices = ofTen * Math.min(Math.max(second - 20, 0), 20);
        return `jdk.ContainerCPUThrottling at=${1000 * second} cpuElapsedSlices=${10 * second} cpuThrottledSlices=${slices} cpuThrottledTime=${slices * 50e6}`;
      }),
    );
  assert.match(assertFirst(throttled(8), STARVED).text, /throttled in 80% of its time slices/);
  assertQuiet(throttled(1));
});

test("other processes that fill the machine matter only if this one gets less", () => {
  const load = (range, own, all) =>
    `jdk.CPULoad ${beat(range, 1)} jvmUser=${own} jvmSystem=0.0 machineTotal=${all}`;
  const crowded = (own) =>
    service(JDK, 60, [
      load([0, 21], 0.2, 0.25),
      load([21, 41], own, 0.99),
      load([41, 60], 0.2, 0.25),
    ]);
  assertFirst(crowded(0.08), STARVED);
  assertQuiet(crowded(0.2));
});
