// Memory that leaks, and a collector that takes over, is called, or falls behind.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ASPROF,
  allocates,
  assertFirst,
  assertNo,
  assertQuiet,
  beat,
  HANDLE,
  JDK,
  RECORDERS,
  readings,
  service,
  threadCounts,
  wall,
} from "../support/troubles.js";

const MB = 1e6;
const GARBAGE = allocates(`${HANDLE};app/Shop.render`, [0, 60], 20 * MB);
const LEAK = { kind: "memory-leak", during: [0, 60], ongoing: true };

/** One a second, in a heap of 1,000 MB. `heap` and `metaspace` give the megabytes that each leaves. */
const collections = (recorder, heap, metaspace = () => 50) =>
  readings([0, 60], 60, (second, share) => {
    const head = `at=${1000 * second} gcId=${second + 1}`;
    const after = `jdk.GCHeapSummary ${head} when=After%20GC heapSpace=0,${1000 * MB} heapUsed=${Math.round(heap(share, second) * MB)}`;
    if (recorder === ASPROF) return after;
    return [
      `jdk.GarbageCollection ${head} for=5 cause=Allocation%20Failure sumOfPauses=5 longestPause=5`,
      `jdk.GCPhasePause ${head} for=5`,
      after,
      `jdk.MetaspaceSummary ${head} when=After%20GC metaspace=${Math.round(metaspace(share) * MB)},0`,
    ];
  });
const filling = (share) => 200 + 750 * share;

for (const recorder of RECORDERS) {
  const minute = (...lines) => service(recorder, 60, lines);

  test(`${recorder.name}: a heap that fills is a leak, of the code whose objects stay`, () => {
    const type = recorder === JDK ? "jdk.OldObjectSample" : "profiler.LiveObject";
    const survivors = readings(
      [5, 55],
      20,
      (second) =>
        `${type} at=59000 stack=${HANDLE};app/Sessions.remember allocationSize=64 allocationTime=${second * 1e9}`,
    );
    const { text } = assertFirst(minute(collections(recorder, filling), GARBAGE, survivors), {
      ...LEAK,
      culprit: "app/Sessions.remember",
    });
    assert.match(text, /^Throughout: the heap after collection grows from 2\d\d MB to [89]\d\d MB/);
  });

  test(`${recorder.name}: a heap that saws, or a cache that has filled, is no leak`, () => {
    assertQuiet(minute(collections(recorder, (_, second) => 200 + 60 * (second % 12))));
    assertQuiet(minute(collections(recorder, (share) => Math.min(100 + 1200 * share, 600))));
  });
}

test("without live objects, a leak's code is given as a guess", () => {
  const input = service(JDK, 60, [collections(JDK, filling), GARBAGE]);
  const { text, details } = assertFirst(input, { ...LEAK, culprit: "app/Shop.render" });
  assert.doesNotMatch(text, /Shop\.render/);
  assert.match(details, /does not tell which objects stay/);
});

test("a leak is not dated by the first collection that happens to show it", () => {
  const input = service(JDK, 60, collections(JDK, filling).slice(20));
  const { text } = assertFirst(input, { ...LEAK, during: [20, 60] });
  assert.match(text, /^Since \S+ \S+ or earlier, and still at the end/);
});

test("a metaspace that keeps growing is a leak, of the code that defines classes", () => {
  const defines = allocates(
    `${HANDLE};app/Rules.compile;java/lang/ClassLoader.defineClass`,
    [0, 60],
    MB,
  );
  const growing = (by) =>
    service(JDK, 60, [
      collections(
        JDK,
        () => 200,
        (share) => 50 + by * share,
      ),
      GARBAGE,
      defines,
    ]);
  assertFirst(growing(60), { ...LEAK, culprit: "app/Rules.compile" });
  assertQuiet(growing(5));
});

test("native blocks that are never freed are a leak", () => {
  const blocks = (areFreed) =>
    service(
      ASPROF,
      60,
      readings([0, 60], 240, (second) => {
        const block = `address=${4096 + 4 * second} thread=web-1`;
        return [
          `profiler.Malloc at=${1000 * second} ${block} size=${MB} stack=${HANDLE};app/Zip.open;malloc`,
          areFreed || second < 1 ? `profiler.Free at=${1000 * second + 100} ${block}` : [],
        ];
      }),
    );
  assertFirst(blocks(false), { ...LEAK, culprit: "app/Zip.open" });
  assertQuiet(blocks(true));
});

test("a resident set that outgrows the heap is a leak, and one that the heap explains is not", () => {
  const growing = (by) =>
    service(JDK, 60, [
      collections(JDK, () => 200),
      readings(
        [0, 60],
        60,
        (second, share) =>
          `jdk.ResidentSetSize at=${1000 * second} size=${Math.round((300 + by * share) * MB)}`,
      ),
    ]);
  assertFirst(growing(2000), LEAK);
  assertQuiet(growing(700));
});

const THRASHING = { kind: "gc-thrashing", during: [30, 60], ongoing: true };
const pauses = (millis) => `jdk.GCPhasePause gcId=1 ${beat([30, 60], 0.2)} for=${millis}`;

test("the JDK: pauses that take half of the time are thrashing, and a tenth is not", () => {
  const greedy = allocates(`${HANDLE};app/Report.load`, [30, 60], 40 * MB);
  assertFirst(service(JDK, 60, [pauses(100), GARBAGE, greedy]), {
    ...THRASHING,
    culprit: "app/Report.load",
  });
  assertQuiet(service(JDK, 60, [pauses(20), GARBAGE]));
});

test("async-profiler: a collector that takes most of the CPU time is thrashing", () => {
  const collecting = (cores) =>
    service(ASPROF, 60, ASPROF.runs("GC%20Thread#0", "G1FullGCMarkTask::work", [30, 60], cores));
  assertFirst(collecting(1), THRASHING);
  assertQuiet(collecting(0.1));
});

test("a leak takes in the thrashing that it ends in", () => {
  const input = service(JDK, 60, [collections(JDK, filling), pauses(100)]);
  assert.ok(assertFirst(input, LEAK).effects.includes("gc-thrashing"));
});

const CALLER = `${HANDLE};app/Buffers.release;java/lang/System.gc;java/lang/Runtime.gc`;
const EXPLICIT = { kind: "explicit-gc", culprit: "app/Buffers.release", during: [10, 50.4] };

test("the JDK: calls of System.gc() take in their pauses, and one short call is no finding", () => {
  const calls = (range, millis) =>
    service(JDK, 60, [
      `jdk.SystemGC ${beat(range, 10)} for=${millis} thread=web-7 stack=${CALLER}`,
      `jdk.GCPhasePause ${beat(range, 10)} for=${millis}`,
    ]);
  const { period_ms, effects } = assertFirst(calls([10, 60], 400), EXPLICIT);
  assert.deepEqual([period_ms, effects], [10_000, ["gc-pause"]]);
  assertQuiet(calls([10, 20], 50));
});

test("async-profiler: calls of System.gc() are found from wall-clock samples", () => {
  const calls = (range, each) =>
    service(ASPROF, 60, wall("web-7", CALLER, range, each, { every: 10 }));
  assertFirst(calls([10, 60], 0.4), EXPLICIT);
  assertQuiet(calls([10, 20], 0.05));
});

const STALLS = { kind: "allocation-stall", culprit: "app/Report.load", during: [30, 40] };
const BURST = [GARBAGE, allocates(`${HANDLE};app/Report.load`, [30, 40], 400 * MB)];

test("the JDK: ZGC's stalls are blamed on what allocates, not on who is stalled", () => {
  const stalls = (millis) =>
    `jdk.ZAllocationStall ${beat([30, 40], 0.5)} for=${millis} thread=web-2 stack=${HANDLE};app/Shop.price size=64`;
  assertFirst(service(JDK, 60, [BURST, stalls(200)]), STALLS);
  assertNo("allocation-stall", service(JDK, 60, [BURST, stalls(5)]));
});

test("the JDK: a failed allocation is a stall under Shenandoah, and the rule elsewhere", () => {
  const failures = (collector) =>
    service(JDK, 60, [
      BURST,
      threadCounts([0, 60]),
      `jdk.GCConfiguration youngCollector=N/A oldCollector=${collector}`,
      readings(
        [30, 40],
        20,
        (second) =>
          `jdk.GarbageCollection at=${1000 * second} for=200 gcId=${2 * second} cause=Allocation%20Failure sumOfPauses=5 longestPause=5`,
      ),
    ]);
  assertFirst(failures("Shenandoah"), STALLS);
  assertNo("allocation-stall", failures("ParallelOld"));
});

test("async-profiler: stalls are found from wall-clock samples", () => {
  const stack = `${HANDLE};app/Shop.price;ZPageAllocator::alloc_page_stall`;
  const stalls = (range) =>
    service(ASPROF, 60, [BURST, wall("web-7", stack, range, 0.2, { every: 0.5 })]);
  assertFirst(stalls([30, 40]), STALLS);
  assertNo("allocation-stall", stalls([30, 30.5]));
});
