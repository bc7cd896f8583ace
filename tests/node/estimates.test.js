// Recorders sample, throttle and drop. Each recording here is what one would write of a known truth.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { model, openPage, sceneOf, stacksOf } from "../support/model.js";
import {
  collapsed,
  EPOCH,
  output,
  page,
  recording,
  report,
  run,
  scratch,
  seededRandom,
  setting,
  sum,
  THREAD_FILTER,
} from "../support/program.js";

const ASPROF = "chunk producer=asprof length=10000";
const CPU = "jdk.ExecutionSample state=STATE_DEFAULT";
const lines = (...parts) => recording(parts.flat(2).join("\n"));
const times = (count, make) => Array.from({ length: count }, (_, i) => make(i));
const profileOf = (input, key) => report(input).profiles.find((profile) => profile.key === key);

function assertNear(actual, truth, slack = 0.1) {
  assert.ok(Math.abs(actual - truth) <= slack * truth, `${actual} is not near ${truth}`);
}

async function recordedSeconds(input, key) {
  const { profiles } = (await openPage(page(input))).manifest;
  const [ranges] = model.recordedRanges(profiles.find((profile) => profile.key === key));
  return ranges.map((range) => range.map((ms) => Math.round((ms - EPOCH) / 100) / 10));
}

/** async-profiler's counter: it keeps the event that completes an interval. */
function sampledByCounter(amounts, interval) {
  let counter = 0;
  return amounts.filter(([, amount]) => {
    const isKept = counter + amount >= interval;
    counter = (counter + amount) % interval;
    return isKept;
  });
}

for (const interval of [65536, 524288]) {
  test(`a malloc stands for the ${interval} bytes since the last one that was kept`, () => {
    const calls = [...times(25600, () => ["small", 4096]), ...times(10, () => ["big", 1 << 20])];
    const input = lines(
      ASPROF,
      sampledByCounter(calls, interval).map(
        ([name, size], i) => `profiler.Malloc stack=${name} size=${size} address=${8 + i}`,
      ),
      "profiler.Free address=1",
      setting("profiler.Malloc", "nativemem", interval),
    );
    const truth = { small: 25600 * 4096, big: 10 << 20 };
    assert.deepEqual(collapsed(input, "--nativemem", "--total"), truth);
    assert.deepEqual(collapsed(input, "--leak", "--total"), truth);
    assert.equal(collapsed(input, "--nativemem").small, (25600 * 4096) / interval);
    assert.equal(profileOf(input, "nativemem").lower_bound, undefined);
  });

  test(`objects that the JVM chose at random, one in ${interval} bytes, add up`, () => {
    const random = seededRandom(interval);
    const kept = [1000, interval, 2 * interval].flatMap((size) =>
      times(Math.round((900 * interval) / size), () => size).filter(
        () => random(1e9) < 1e9 * (1 - Math.exp(-size / interval)),
      ),
    );
    const input = lines(
      ASPROF,
      kept.map((size, i) => [
        `jdk.ObjectAllocationInNewTLAB stack=s${size} allocationSize=${size} tlabSize=${Math.max(size, interval)}`,
        `profiler.LiveObject stack=s${size} allocationSize=${size} allocationTime=${2000 * i}`,
      ]),
      setting("jdk.ObjectAllocationInNewTLAB", "alloc", interval),
    );
    for (const flag of ["--alloc", "--live"]) {
      const bytes = Object.values(collapsed(input, flag, "--total"));
      assert.equal(bytes.length, 3);
      for (const total of bytes) assertNear(total, 900 * interval);
    }
    assert.match(profileOf(input, "live").remark, /1024 objects at most/);
  });
}

for (const [flag, type, name] of [
  ["--lock", "jdk.JavaMonitorEnter", "lock"],
  ["--nativelock", "profiler.NativeLock", "nativelock"],
]) {
  test(`a short wait in ${flag} stands for the interval, and a long one for itself`, () => {
    const waits = [...times(3000, () => ["short", 1]), ...times(10, () => ["long", 100])];
    const input = lines(
      ASPROF,
      sampledByCounter(waits, 20).map(([at, ms]) => `${type} at=100 for=${ms} stack=${at}`),
      setting(type, name, 20e6),
    );
    assert.deepEqual(collapsed(input, flag, "--total"), { short: 3e9, long: 1e9 });
    assert.equal(sum(collapsed(input, "--event", type, "--total")), 150e6 + 1e9);
  });
}

test("mallocs without any free are not called leaks", () => {
  const input = lines(ASPROF, "profiler.Malloc stack=a size=9 address=8");
  assert.match(run(["--leak", input]).stderr, /no calls of free/);
  assert.equal(run(["--measure", "unreleased-bytes", input]).status, 2);
});

test("the JDK's old objects are counted, as their sizes are no weights", () => {
  const { measure, top_functions: top } = profileOf(
    lines(
      times(9, (i) => `jdk.OldObjectSample stack=A.leak objectSize=24 allocationTime=${i * 9e6}`),
      "jdk.OldObjectSample stack=A.table objectSize=900000 allocationTime=99000000",
    ),
    "live",
  );
  assert.deepEqual([measure, top[0]], ["objects", { name: "A.leak", self: 9 }]);
});

/** The JDK's throttle, where it takes every event until a window's budget is spent. */
function throttled(events, budget) {
  const used = {};
  return events.filter(([at]) => {
    const window = Math.floor(at / 200);
    used[window] = (used[window] ?? 0) + 1;
    return used[window] <= budget;
  });
}

function throwsWithStorm({ statistics = true } = {}) {
  const isStorm = (ms) => ms >= 6400 && ms < 7000;
  const throws = times(12_000, (ms) => [
    ...(ms % 10 ? [] : [[ms, "quiet"]]),
    ...(isStorm(ms) ? times(30, () => [ms, "storm"]) : []),
  ]).flat();
  const counts = times(statistics ? 11 : 0, (i) => (i + 1) * 1000).map(
    (ms) =>
      `jdk.ExceptionStatistics at=${ms} throwables=${500 + throws.filter(([at]) => at < ms).length}`,
  );
  return lines(
    "chunk length=12000",
    throttled(throws, 20).map(([at, name]) => `jdk.JavaExceptionThrow at=${at} stack=A.${name}`),
    counts,
    setting("jdk.JavaExceptionThrow", "throttle", "100/s"),
  );
}

test("throttled throws are scaled to the JVM's count, second by second", () => {
  const input = throwsWithStorm();
  const stacks = collapsed(input, "--exceptions");
  assert.equal(sum(stacks), 19_200);
  assertNear(stacks["A.storm"], 18_000, 0.03);
  assert.equal(sum(collapsed(input, "--exceptions", "--from", "2s", "--to", "4s")), 200);
  assertNear(sum(collapsed(input, "--exceptions", "--from", "6s", "--to", "7s")), 18_100, 0.01);
  assert.equal(sum(collapsed(input, "--event", "jdk.JavaExceptionThrow")), 1200);
  assert.equal(profileOf(input, "exceptions").lower_bound, undefined);
  assert.equal(report(input).findings[0].frames[0], "A.storm");
});

test("thinned throws say that the shares of stacks are rough, and whole ones do not", () => {
  assert.match(output("-o", "summary", throwsWithStorm()), /--exceptions.*\n.*shares .* rough/);
  const whole = lines(
    "chunk length=4000",
    "jdk.JavaExceptionThrow at=1005 every=20 times=100 stack=A.a",
    [0, 50, 100].map((count, i) => `jdk.ExceptionStatistics at=${i + 1}000 throwables=${count}`),
    setting("jdk.JavaExceptionThrow", "throttle", "100/s"),
  );
  assert.equal(profileOf(whole, "exceptions").remark, "");
});

test("bursts before the first count and after the last are not blown up", () => {
  const bursts = times(20, (i) => `jdk.JavaExceptionThrow at=${100 + 250 * i} times=20 stack=A.a`);
  for (const [started, before] of [
    [EPOCH - 200, 0],
    [EPOCH - 9e6, 5e6],
  ]) {
    const input = lines(
      `chunk length=5000 started=${started}`,
      bursts,
      times(
        4,
        (i) => `jdk.ExceptionStatistics at=${i + 1}000 throwables=${before + 4000 * (i + 1)}`,
      ),
      setting("jdk.JavaExceptionThrow", "throttle", "100/s"),
    );
    assertNear(sum(collapsed(input, "--exceptions")), 20_000, 0.02);
  }
});

test("an idle process loses no time between chunks", () => {
  const input = lines(
    "chunk producer=asprof length=5000",
    `${CPU} stack=A.a`,
    "chunk producer=asprof start=5000 length=5000 started=unknown",
    "jdk.CPULoad at=6000 every=1000 times=4 jvmUser=0.0",
  );
  assert.deepEqual(report(input).sources[0].recorded, [[EPOCH, EPOCH + 10_000]]);
});

test("without that count they are a lower bound", () => {
  assert.equal(profileOf(throwsWithStorm({ statistics: false }), "exceptions").lower_bound, true);
});

test("throws of which none was kept are counted all the same, and an Error once", () => {
  const input = lines(
    "chunk length=4000",
    "jdk.JavaExceptionThrow at=1500 stack=A.a thrownClass=Mild",
    "jdk.JavaExceptionThrow at=1600 stack=A.a thrownClass=Fatal times=2",
    "jdk.JavaErrorThrow at=1600 stack=A.a thrownClass=Fatal",
    [0, 3, 73].map((count, i) => `jdk.ExceptionStatistics at=${i + 1}000 throwables=${count}`),
    setting("jdk.JavaExceptionThrow", "throttle", "100/s"),
  );
  assert.deepEqual(collapsed(input, "--exceptions"), {
    "A.a;Mild": 1,
    "A.a;Fatal": 1,
    "[not sampled]": 70,
  });
});

test("Datadog's sampled throws are scaled to its count of each class", () => {
  const input = lines(
    "datadog.ExceptionSample stack=A.often type=a.Often times=3",
    "datadog.ExceptionSample stack=A.also type=a.Often",
    "datadog.ExceptionSample stack=A.once type=a.Once",
    "datadog.ExceptionCount at=999 type=a.Often count=800000",
    "datadog.ExceptionCount at=999 type=a.Once count=1",
  );
  assert.deepEqual(collapsed(input, "--exceptions"), {
    "A.often;a.Often": 600_000,
    "A.also;a.Often": 200_000,
    "A.once;a.Once": 1,
  });
});

test("Datadog's wall samples stand for the threads that it passed over", () => {
  const input = lines(
    "chunk length=4000\ndatadog.ExecutionSample stack=A.cpu weight=1",
    "datadog.MethodSample at=500 stack=A.few weight=1 times=16",
    "datadog.MethodSample at=3500 stack=A.many weight=1 times=16",
    [16, 160, 160].map(
      (pool, i) =>
        `datadog.WallClockSamplingEpoch at=${i}000 samplePoolSize=${pool} numSuccessfulSamples=16`,
    ),
    setting("datadog.MethodSample", "interval", 50e6),
  );
  assert.deepEqual(collapsed(input, "--wall", "--total"), { "A.few": 0.8e9, "A.many": 8e9 });
  assert.equal(sum(collapsed(input, "--wall")), 32);
});

test("throttled I/O reads 'at least' in every format, and its gaps are not idle", async () => {
  const reads = times(2000, (ms) => [ms]);
  const input = lines(
    "chunk length=2000",
    throttled(reads, 20).map(([at]) => `jdk.SocketRead at=${at} for=1 stack=A.read`),
    setting("jdk.SocketRead", "throttle", "100/s"),
  );
  assert.equal(profileOf(input, "io").lower_bound, true);
  assert.match(output("-o", "summary", input), /I\/O \(--io\): at least 200 ms\n.*rate limit/);
  for (const format of ["svg", "svg-heatmap"])
    assert.match(output("-o", format, "--total", input, "-"), /I\/O: at least 200 ms/);
  assert.match(run(["-o", "collapsed", input, "-"]).stderr, /lower bounds/);
  const path = scratch("out.pprof");
  // The second run must know the first one's file.
  for (const _ of [1, 2]) output(input, path);
  assert.match(readFileSync(path, "latin1"), /lower bounds/);
  const [measure] = (await openPage(page(input))).manifest.profiles[0].measures;
  assert.equal(model.formatTotal(measure.total, measure), "at least 200 ms");
  assert.equal((await recordedSeconds(input, "io")).length, 10);
});

const LOCK = "jdk.JavaMonitorEnter for=18 stack=A.a";
const SHORTFALLS = [
  ["lock", /less than 20 ms/, [LOCK, setting("jdk.JavaMonitorEnter", "threshold", "20%20ms")]],
  ["lock", /virtual thread/, [LOCK, "jdk.ThreadSleep for=5 thread=v:0:30 stack=A.b"]],
  ["lock", /lost events/, [LOCK, "jdk.DataLoss at=500 amount=8192"]],
  [
    "exceptions",
    /Only Errors/,
    ["jdk.JavaErrorThrow stack=A.a", setting("jdk.JavaExceptionThrow", "enabled", false)],
  ],
  [
    "trace",
    /threshold/,
    [ASPROF, "jdk.MethodTrace for=30 stack=A.a", setting("jdk.MethodTrace", "trace", "A.a:10ms")],
  ],
];
for (const [key, reason, text] of SHORTFALLS)
  test(`${key} is a lower bound: ${reason.source}`, () => {
    const profile = profileOf(lines(text), key);
    assert.equal(profile.lower_bound, true);
    assert.match(profile.remark, reason);
  });

test("without a threshold, the JDK's waits are exact", () => {
  const input = lines(LOCK, setting("jdk.JavaMonitorEnter", "threshold", "0%20ms"));
  assert.equal(profileOf(input, "lock").lower_bound, undefined);
});

const timer = (engine, ms) => [
  setting("jdk.ActiveRecording", "event", engine),
  setting("jdk.ExecutionSample", "interval", ms * 1e6),
];
const load = (share) => [
  "jdk.CPUInformation hwThreads=8",
  `jdk.CPULoad at=1000 every=1000 times=9 jvmUser=${share} jvmSystem=0.0`,
];

test("a CPU timer that fires only on the kernel's ticks still gives the CPU time", () => {
  const cpuSeconds = (...text) => sum(collapsed(lines(ASPROF, ...text), "--cpu", "--total")) / 1e9;
  const everyTick = (ms) => `${CPU} stack=A.spin every=${ms} times=${10_000 / ms}`;
  for (const tick of [1, 4, 10]) {
    assertNear(cpuSeconds(everyTick(tick), timer("ctimer", 1)), 10, 0.01);
    assertNear(cpuSeconds(everyTick(tick), timer("ctimer", 1), load("0.125")), 10, 0.01);
  }
  // Four busy cores, whose signals fall together.
  assertNear(cpuSeconds(everyTick(10), timer("itimer", 10), load("0.5")), 40, 0.01);
  // perf's events keep to their interval, so this thread ran a quarter of the time.
  assert.equal(cpuSeconds(everyTick(4), timer("cpu", 1), load("0.125")), 2.5);
});

const WALL = "profiler.WallClockSample";
const SINGLE = `${WALL} samples=1 timeSpan=0`;
const byWall = (...rows) => lines(ASPROF, ...rows, setting("jdk.ExecutionSample", "wall", 10e6));
const wallMillis = (input) =>
  Object.fromEntries(
    Object.entries(collapsed(input, "--wall", "--total")).map(([stack, ns]) => [
      stack,
      Math.round(ns / 1e6),
    ]),
  );

test("a wall sampler's time goes to when it fell behind", () => {
  const input = byWall(
    `${SINGLE} stack=A.calm every=10 times=401`,
    `${SINGLE} stack=A.crowded at=4025 every=25 times=200`,
  );
  assert.deepEqual(wallMillis(input), { "A.calm": 4010, "A.crowded": 5000 });
  assert.deepEqual(collapsed(input, "--wall"), { "A.calm": 401, "A.crowded": 200 });
});

test("a thread that waits for a core gets the time before its late sample, in any order of rows", () => {
  const input = byWall(
    `${SINGLE} thread=starved stack=A.work at=100 every=100 times=90`,
    `${SINGLE} thread=starved stack=A.nap at=110 every=100 times=90`,
    `${SINGLE} thread=starved stack=A.nap at=10`,
    `${SINGLE} thread=other stack=A.other every=10 times=900`,
  );
  const { "A.work": work, "A.nap": nap, "A.other": other } = wallMillis(input);
  assert.equal(work, 8100);
  // The first sample of each has only the pace of all to go by.
  assert.ok(nap >= 910 && nap <= 920 && other >= 9000 && other <= 9010, `${nap} ${other}`);
});

test("a punctual wall sampler's samples weigh the interval, though they come unevenly", () => {
  const input = byWall(
    `${SINGLE} stack=A.even every=20 times=400`,
    `${SINGLE} stack=A.late at=14 every=20 times=400`,
  );
  assert.deepEqual(wallMillis(input), { "A.even": 4000, "A.late": 4000 });
});

test("a slow batch has its own time, whether or not it states its span", () => {
  const rows = (span) => [
    `${WALL} samples=1 ${span(0)} stack=A.work every=10 times=101`,
    `${WALL} samples=100 ${span(2970)} stack=A.sleep at=1030`,
    `${WALL} samples=1 ${span(0)} stack=A.work at=4030`,
  ];
  for (const span of [(ms) => `timeSpan=${ms * 1e6}`, () => ""]) {
    const input = byWall(rows(span));
    assert.deepEqual(wallMillis(input), { "A.work": 1040, "A.sleep": 3000 });
    const half = collapsed(input, "--wall", "--total", "--from", "1010", "--to", "2510");
    assert.deepEqual(half, { "A.sleep": 1.5e9 });
  }
  const alone = byWall(`${WALL} samples=100 timeSpan=2970000000 stack=A.sleep`);
  assert.deepEqual(wallMillis(alone), { "A.sleep": 3000 });
});

test("a thread with one wall sample gets the round of that moment", () => {
  const pool = times(20, (i) => [
    `${SINGLE} thread=pool${i} stack=A.pool every=10 times=500`,
    `${SINGLE} thread=pool${i} stack=A.pool at=5000 every=35 times=140`,
  ]).flat();
  const brief = (stack, at) =>
    times(50, (i) => `${SINGLE} thread=${stack}${i} stack=A.${stack} at=${at + 40 * i}`);
  const found = wallMillis(byWall(pool, brief("early", 1000), brief("late", 6000)));
  assert.equal(found["A.early"], 500);
  assert.ok(Math.abs(found["A.late"] - 50 * 35) <= 30, `${found["A.late"]}`);
});

test("a gap between wall samples is no time where the sampler left it out", () => {
  const sparse = `${SINGLE} stack=A.work every=100 times=90`;
  assert.deepEqual(wallMillis(byWall(sparse)), { "A.work": 9000 });
  for (const restriction of [
    THREAD_FILTER,
    setting("jdk.ActiveRecording", "begin", "enter"),
    setting(WALL, "ratelimit", 100),
    "profiler.WallClockSleeping samplesCount=9 stack=A.sleep",
  ])
    assert.deepEqual(wallMillis(byWall(sparse, restriction)), { "A.work": 900 });
});

test("with ttsp, gaps are time only where nostop kept the sampler going", () => {
  const ttsp = setting("jdk.ActiveRecording", "begin", "SafepointSynchronize::begin");
  const every = (ms) => byWall(`${SINGLE} stack=A.work every=${ms} times=${9000 / ms}`, ttsp);
  assert.deepEqual(wallMillis(every(30)), { "A.work": 9000 });
  assert.deepEqual(wallMillis(every(900)), { "A.work": 100 });
});

test("a standstill counts for a thread that stayed where it was, and for no other code", () => {
  const around = (thread, before, after) => [
    `${SINGLE} thread=${thread} stack=A.${before} every=10 times=100`,
    `${SINGLE} thread=${thread} stack=A.${after} at=4000 every=10 times=100`,
  ];
  const born = `${SINGLE} thread=born stack=A.born at=4005`;
  assert.deepEqual(
    wallMillis(byWall(around("a", "stay", "stay"), around("b", "old", "new"), born)),
    {
      "A.stay": 5000,
      "A.old": 1000,
      "A.new": 1000,
      "A.born": 10,
    },
  );
});

test("while others run, a gap of seconds is a starved thread, and a longer one a reused id", () => {
  const timeAfter = (gap, stack) =>
    wallMillis(
      byWall(
        `${SINGLE} stack=A.old at=10`,
        `${SINGLE} stack=${stack} at=${10 + gap}`,
        `${SINGLE} thread=other stack=A.other every=10 times=900`,
      ),
    )[stack];
  assert.equal(timeAfter(4500, "A.new"), 4500);
  assert.equal(timeAfter(5500, "A.new"), 10);
  assert.equal(timeAfter(5500, "A.old"), 20);
});

test("copies of one chunk with different samples of a thread share its time", () => {
  const copy = (at, stack) => byWall(`${SINGLE} stack=${stack} at=${at} every=20 times=450`);
  const stacks = collapsed(copy(0, "A.even"), copy(10, "A.odd"), "--wall", "--total");
  assert.deepEqual(stacks, { "A.even": 4.5e9, "A.odd": 4.5e9 });
});

test("a page has the uneven weights of wall samples", async () => {
  const random = seededRandom(12);
  for (const rows of [300, 20_000]) {
    let at = 0;
    const row = () => {
      const samples = 1 + random(2) * random(7);
      const [start, span] = [at + 10 + random(40), (samples - 1) * (10 + random(9))];
      at = start + span;
      return `${WALL} samples=${samples} timeSpan=${span * 1e6} at=${start} stack=A.f${random(5)}`;
    };
    const body = times(rows, row);
    const input = lines(
      `chunk producer=asprof length=${at + 100}`,
      body,
      setting("jdk.ExecutionSample", "wall", 10e6),
    );
    const shown = stacksOf(await sceneOf(await openPage(page(input)), { measure: "time" }));
    assertNear(sum(shown), at * 1e6, 0.005);
    for (const [stack, ns] of Object.entries(collapsed(input, "--total")))
      assertNear(shown[stack], ns, 1e-6);
  }
});

test("a wait is idle by its share of the thread's time, also when the sampler is slow", () => {
  const sleep = "java/lang/Thread.run;a/A.a;a/A.b;a/A.c;a/A.d;java/lang/Thread.sleep";
  const input = byWall(`${SINGLE} state=STATE_SLEEPING stack=${sleep} every=100 times=90`);
  assert.deepEqual(Object.keys(collapsed(input, "--wall", "--by", "activity")), [
    `[activity=idle];${sleep}`,
  ]);
});

test("CPU-time samples that the JDK lost add to their thread's time", () => {
  const sample = "jdk.CPUTimeSample samplingPeriod=10000000 every=20 times=50";
  const input = lines(
    `${sample} thread=loser stack=A.native`,
    `${sample} thread=other stack=A.java`,
    "jdk.CPUTimeSamplesLost at=990 thread=loser lostSamples=50",
  );
  for (const flag of ["--cpu", "--cpu-time"])
    assert.deepEqual(collapsed(input, flag, "--total"), { "A.native": 1e9, "A.java": 0.5e9 });
  assert.equal(sum(collapsed(input, "--cpu-time")), 100);
});

test("a steady spin under a rate limit has gaps, and no finding", async () => {
  const input = lines(
    "chunk producer=asprof length=20000",
    times(20, (second) => `${CPU} stack=A.spin at=${second * 1000} every=4 times=50`),
    setting("jdk.ExecutionSample", "ratelimit", 50),
  );
  const { findings, profiles } = report(input);
  assert.deepEqual([findings, profiles[0].lower_bound], [[], true]);
  assert.deepEqual(
    await recordedSeconds(input, "cpu"),
    times(20, (second) => [second, second + 0.2]),
  );
});

test("while async-profiler writes a chunk, nothing is recorded and nothing stands still", async () => {
  const chunks = (pause) => [
    "chunk producer=asprof length=20000",
    `${CPU} stack=A.spin every=2 times=10000`,
    "chunk producer=asprof start=20000 length=20000 started=unknown",
    pause ? [] : `${CPU} stack=A.spin at=20000 every=2 times=1000`,
    `${CPU} stack=A.spin at=${pause ? 23000 : 25000} every=2 times=${pause ? 8500 : 7500}`,
  ];
  const { findings, sources, profiles } = report(lines(chunks(true)));
  assert.deepEqual([findings, profiles[0].lower_bound], [[], undefined]);
  assert.deepEqual(sources[0].recorded, [
    [EPOCH, EPOCH + 20_000],
    [EPOCH + 23_000, EPOCH + 40_000],
  ]);
  // The same silence anywhere else is the program's.
  assert.equal(report(lines(chunks(false))).findings[0].kind, "process-pause");
});

test("a profile covers the sources that watched for it, with or without events", async () => {
  const input = lines(
    "chunk pid=1",
    LOCK,
    "chunk pid=2\njdk.ExecutionSample stack=A.a",
    setting("jdk.JavaMonitorEnter", "enabled", true),
    "chunk pid=3\njdk.ExecutionSample stack=A.a",
    setting("jdk.JavaMonitorEnter", "enabled", false),
  );
  const { profiles } = (await openPage(page(input))).manifest;
  const recorded = model.recordedRanges(profiles.find(({ key }) => key === "lock"));
  assert.deepEqual(recorded.map(model.duration), [1000, 1000, 0]);
});
