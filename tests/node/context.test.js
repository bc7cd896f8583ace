// What the JVM did meanwhile, as the JSON and the summary tell it; and thread dumps as a profile.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, sceneOf, stacksOf } from "../support/model.js";
import { collapsed, output, page, recording, report, run, setting } from "../support/program.js";

const MS = 1e6;
const SAMPLE = "jdk.ExecutionSample thread=main:11:1 stack=a/A.run";
const withSample = (text) => recording(`${SAMPLE}\n${text}`);
const figures = ({ columns }, key) =>
  Object.fromEntries(
    Object.entries(columns)
      .filter(([, column]) => key in column)
      .map(([name, column]) => [name, column[key]]),
  );

const heap = (at, id, when, used) =>
  `jdk.GCHeapSummary at=${at} gcId=${id} when=${when}%20GC heapSpace=0,1000 heapUsed=${used}`;
const collection = (at, length, id, cause, pauses, longest = pauses) =>
  `jdk.GarbageCollection at=${at} for=${length} gcId=${id} cause=${cause} ` +
  `sumOfPauses=${pauses * MS} longestPause=${longest * MS}`;

// The second is concurrent: the third happens inside it, and it ends in the next chunk.
const COLLECTIONS = withSample(`${heap(100, 0, "Before", 500)}
${collection(100, 10, 0, "Young", 10)}
${heap(110, 0, "After", 100)}
${heap(800, 1, "Before", 900)}
${heap(850, 2, "Before", 600)}
${collection(850, 20, 2, "Young", 20)}
${heap(870, 2, "After", 200)}
chunk start=1000
${collection(800, 400, 1, "Occupancy", 5, 3)}
${heap(1200, 1, "After", 300)}
jdk.MetaspaceSummary at=1200 gcId=1 when=After%20GC metaspace=70,99
${heap(1900, 3, "Before", 999)}`);

test("a collection is joined with its heap, across chunks and other collections", () => {
  const { collections } = report(COLLECTIONS).context;
  assert.equal(collections.rows, 3);
  assert.equal(collections.columns.heap_before.most, 900);
  const [concurrent, young] = collections.by.cause;
  assert.deepEqual(figures(concurrent, "most"), {
    duration: 400 * MS,
    pause_time: 5 * MS,
    heap_before: 900,
    heap_after: 300,
    heap_limit: 1000,
    metaspace_after: 70,
    longest_pause: 3 * MS,
  });
  assert.deepEqual(
    [young.value, young.rows, young.columns.pause_time.total],
    ["Young", 2, 30 * MS],
  );
  assert.deepEqual(young.columns.heap_after, { unit: "bytes", least: 100, most: 200 });
});

test("a collection counts in the range that it starts in", () => {
  const input = recording(`jdk.ExecutionSample at=900 stack=A.a
${collection(800, 100, 1, "Old", 5)}
${collection(850, 20, 2, "Young", 20)}`);
  const { collections } = report("--from", "820", input).context;
  assert.equal(collections.rows, 1);
  assert.equal(collections.columns.pause_time.total, 20 * MS);
});

test("the summary has collections by cause, and the heap against its limit", () => {
  const text = output("-o", "summary", COLLECTIONS, "-");
  assert.match(
    text,
    /Collections: 3, paused for 35 ms, longest 20 ms\n +Young: 2, paused for 30 ms/,
  );
  assert.match(text, /after collection: 100 B to 300 B, last 300 B \(30% of 1 kB\)/);
});

test("two collections with one id stay two", () => {
  const input = withSample(
    `${collection(100, 10, 7, "A", 10)}\n${collection(111, 30, 7, "A", 30)}`,
  );
  assert.equal(report(input).context.collections.columns.pause_time.total, 40 * MS);
});

test("async-profiler's readings of the heap are a lower bound of its collections", () => {
  const { context, sources } = report(
    recording(`chunk producer=asprof\n${SAMPLE} state=STATE_DEFAULT\n${heap(500, 4, "After", 80)}`),
  );
  assert.deepEqual(figures(context.collections, "most"), { heap_after: 80, heap_limit: 1000 });
  assert.equal(context.collections.lower_bound, true);
  assert.equal(sources[0].facts.find(({ label }) => label === "Heap limit").value, "1 kB");
});

test("a stop lasts from the call for a safepoint to its end, whichever events there are", () => {
  const operation = (at, length, id, name) =>
    `jdk.ExecuteVMOperation at=${at} for=${length} safepoint=${Number(id > 0)} safepointId=${id} operation=${name}`;
  const input = withSample(`jdk.SafepointBegin at=100 for=40 safepointId=1
jdk.SafepointStateSynchronization at=101 for=38 safepointId=1
${operation(140, 10, 1, "Whole")}
jdk.SafepointEnd at=150 for=2 safepointId=1
jdk.SafepointBegin at=300 for=200 safepointId=2
${operation(600, 15, 3, "Alone")}
${operation(700, 99, 0, "Handshake")}
${setting("jdk.SafepointBegin", "threshold", "10%20ms")}`);
  const { stops, safepoint } = report(input).context;
  const ms = (column) => Math.round(column.total / MS);
  assert.deepEqual(
    stops.by.operation.map(({ value, columns: c }) => [
      value,
      ms(c.duration),
      ms(c.time_to_safepoint),
    ]),
    [
      ["(none)", 200, 200],
      ["Alone", 15, 0],
      ["Whole", 52, 40],
    ],
  );
  assert.equal(stops.lower_bound, true);
  assert.equal(ms(safepoint.columns.duration), 25);
  assert.equal(report("--to", "120", input).context.stops.columns.duration.total, 20 * MS);
  assert.match(output("-o", "summary", input, "-"), /longest 200 ms; up to 200 ms to reach one/);
  assert.equal(run(["-o", "collapsed", input, "-"]).stderr, "");
});

test("a container's running totals become amounts, however large they are", () => {
  const DAY = 86400e9;
  const { context } = report(
    withSample(`jdk.ContainerCPUUsage at=100 cpuTime=${DAY}
jdk.ContainerCPUUsage at=600 cpuTime=${DAY + 250 * MS}
jdk.ContainerCPUThrottling at=100 cpuElapsedSlices=50 cpuThrottledSlices=7 cpuThrottledTime=900
chunk start=1000
jdk.ContainerCPUUsage at=1100 cpuTime=${DAY + 1000 * MS}
jdk.ContainerCPUUsage at=1600 cpuTime=5
jdk.ContainerCPUThrottling at=1100 cpuElapsedSlices=60 cpuThrottledSlices=9 cpuThrottledTime=1000`),
  );
  assert.equal(context["container-cpu"].rows, 2);
  assert.deepEqual(figures(context["container-cpu"], "most"), {
    cpu_time: 750 * MS,
    interval: 500 * MS,
  });
  assert.deepEqual(figures(context.throttling, "total"), {
    throttled_time: 100,
    slices: 10,
    throttled_slices: 2,
  });
});

test("readings, stalls and calls each have a table, and the page has only its tracks", async () => {
  const input = withSample(`jdk.CPULoad at=100 jvmUser=0.25 jvmSystem=0.25 machineTotal=0.75
jdk.ThreadCPULoad thread=w-1 user=0.125 system=0.125
jdk.JavaThreadStatistics at=100 activeCount=9 daemonCount=2
jdk.JavaThreadStatistics at=200 activeCount=5 daemonCount=2
jdk.ResidentSetSize size=4000
jdk.ZAllocationStall for=30 stack=A.a size=64 times=2 every=100
jdk.SystemGC for=50 stack=A.b
jdk.VirtualThreadPinned for=70 stack=A.c pinnedReason=Native`);
  const { context, profiles } = report(input);
  assert.deepEqual(figures(context.load, "most"), { jvm_load: 0.5, machine_load: 0.75 });
  const [pool] = context["thread-load"].by.pool;
  assert.deepEqual([pool.value, pool.columns.thread_load.mean], ["w-*", 0.25]);
  assert.deepEqual(figures(context.threads, "least"), { live_threads: 5, daemon_threads: 2 });
  assert.equal(context.resident.columns.resident.most, 4000);
  assert.deepEqual(figures(context["allocation-stalls"], "total"), {
    duration: 60 * MS,
    bytes: 128,
  });
  assert.equal(context["explicit-gc"].columns.duration.total, 50 * MS);
  assert.equal(context.pinning.by.pinnedReason[0].value, "Native");
  assert.deepEqual(
    profiles.map(({ key }) => key),
    ["cpu", "jdk.SystemGC", "jdk.VirtualThreadPinned", "jdk.ZAllocationStall"],
  );
  const { manifest } = await openPage(page(input));
  assert.deepEqual(
    manifest.tracks.map(({ key }) => key),
    ["load", "threads"],
  );
});

test("a source's facts have its collector and its limits", () => {
  const [source] = report(
    withSample(`jdk.GCConfiguration youngCollector=ParallelScavenge oldCollector=SerialOld
jdk.GCHeapConfiguration maxSize=2000000
jdk.CPUInformation hwThreads=8
jdk.ContainerConfiguration cpuQuota=150 cpuSlicePeriod=100 memoryLimit=-1`),
  ).sources;
  assert.deepEqual(
    source.facts.slice(-4).map(({ label, value }) => `${label}: ${value}`),
    ["Collector: Parallel", "Heap limit: 2 MB", "Cores: 8", "Container's cores: 1.5"],
  );
});

const DUMPS = withSample(
  `jdk.ThreadDump times=2 every=500 result=${encodeURIComponent(`
"main" #1 tid=0x1 nid=11 waiting for monitor entry
   java.lang.Thread.State: BLOCKED (on object monitor)
\tat a.A.put(A.java:7)
\t- waiting to lock <0xa> (a a.Lock)
\tat a.A.run(A.java:3)

"VM Thread" tid=0x2 nid=12 runnable
`)}`,
);

test("thread dumps are a profile, with the functions and threads of the samples", async () => {
  const stacks = { "a/A.run;a/A.put;a.Lock": 2, "[no stack]": 2 };
  assert.deepEqual(collapsed("--dumps", DUMPS), stacks);
  assert.deepEqual(
    collapsed("--dumps", "-t", "--lines", "--where", "state=blocked_on_monitor_enter", DUMPS),
    {
      "[main tid=11];a/A.run:3;a/A.put:7;a.Lock": 2,
    },
  );
  assert.deepEqual(collapsed("-t", DUMPS), { "[main tid=11];a/A.run": 1 });
  assert.deepEqual(collapsed("--event", "jdk.ThreadDump", DUMPS), { "[no stack]": 2 });
  const shown = stacksOf(await sceneOf(await openPage(page(DUMPS)), { profile: "dumps" }));
  assert.deepEqual(shown, stacks);
});
