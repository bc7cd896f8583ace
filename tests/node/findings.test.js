// Finding, grouping and explaining, on real recordings and on ones made to order.
import assert from "node:assert/strict";

import { test } from "node:test";
import { EPOCH, output, recording, sample, seededRandom } from "../support/program.js";

import { findingsOf } from "../support/troubles.js";

/** Two minutes of samples at random times, `rate(ms)` in each second. */
function load(rate, more = "", seed = 1) {
  const random = seededRandom(seed);
  const lines = ["chunk length=120000"];
  for (let ms = 0; ms < 120_000; ms++)
    if (random(1000) < rate(ms))
      lines.push(
        `jdk.ExecutionSample at=${ms} thread=w-${random(4)} stack=a/A.serve;a/A.f${random(9)}`,
      );
  return recording(`${lines.join("\n")}\n${more}`);
}
const during = (from, to) => (ms) => ms >= from && ms < to;
const quietFrom = (from, to) => (ms) => (during(from, to)(ms) ? 0 : 150);

for (const name of ["library.jfr", "library-jdk.jfr"]) {
  test(`${name} opens with its stall`, () => {
    const [first] = findingsOf(sample(name));
    assert.match(
      first.text,
      /^Every (7|7\.0\d|6\.9\d) s, for about [34]\d\d ms, 8 times: the clerk-\* threads wait for a lock, probably held in Library.rebuildIndex\.$/,
    );
    assert.deepEqual(
      [first.kind, first.profile, first.occurrences.length],
      ["lock-contention", "lock", 8],
    );
    assert.ok(output("-o", "summary", sample(name)).includes(`1. ${first.text}`));
  });
}

test("noise, warm-up, swings and small steps are no findings", () => {
  const shapes = [
    () => 150,
    () => 8,
    (ms) => 100 + 800 * Math.exp(-ms / 3000),
    (ms) => 200 + 150 * Math.sin(ms / 9000),
    (ms) => (ms < 60_000 ? 100 : 250),
  ];
  for (const [seed, shape] of shapes.entries())
    assert.deepEqual(findingsOf(load(shape, "", seed)), [], String(shape));
  assert.match(output("-o", "summary", load(shapes[0])), /Nothing stands out/);
});

test("time that was not recorded is no stall", () => {
  const chunk = (start) =>
    `chunk start=${start} length=30000\njdk.ExecutionSample stack=A.a at=${start} times=3000 every=10`;
  assert.deepEqual(findingsOf(recording(`${chunk(0)}\n${chunk(34_000)}`)), []);
});

test("a spike is found at any scale, with its edges and its most specific function", () => {
  for (const length of [500, 2000, 9000]) {
    const spike = `jdk.ExecutionSample at=50000 times=${length / 4} every=4 thread=w-1 stack=a/A.serve;a/Report.build;java/util/Arrays.sort`;
    const [found, ...others] = findingsOf(load(() => 150, spike));
    assert.deepEqual(
      [found.kind, found.frames[0], found.period_ms, others],
      ["cpu-spike", "a/Report.build", null, []],
    );
    const [{ from, to }] = found.occurrences;
    assert.ok(Math.abs(from - EPOCH - 50_000) <= 200 && Math.abs(to - from - length) <= 300);
  }
});

test("a compiler's burst is warm-up", () => {
  assert.deepEqual(
    findingsOf(
      load(
        () => 150,
        "jdk.ExecutionSample at=50000 times=500 every=2 thread=C2%20CompilerThread0 stack=compile",
      ),
    ),
    [],
  );
});

test("a stall is put down to a GC pause, a blocked call or a stopped process", () => {
  const causes = {
    "gc-pause": "jdk.GCPhasePause at=50000 for=1000",
    stall:
      "jdk.SocketRead at=50000 for=1000 stack=a/Db.query bytesRead=1\njdk.CPULoad at=50500 jvmUser=0.0 jvmSystem=0.0",
    "process-pause": "",
  };
  for (const [kind, events] of Object.entries(causes)) {
    const found = findingsOf(load(quietFrom(50_000, 51_000), events));
    assert.deepEqual(
      found.map((f) => [f.kind, f.frames]),
      [[kind, kind === "stall" ? ["a/Db.query"] : []]],
    );
  }
});

test("a hang up to the end of the recording is found", () => {
  assert.equal(findingsOf(load(quietFrom(105_000, 120_000)))[0].occurrences[0].to, EPOCH + 120_000);
});

test("a period survives a missed beat and a stray episode", () => {
  const starts = [10, 21, 32, 47, 54, 65, 76, 87, 98].map((seconds) => seconds * 1000);
  const waits = starts.flatMap((at) =>
    [1, 2, 3].map(
      (id) =>
        `jdk.JavaMonitorEnter at=${at} for=500 thread=w-${id} stack=a/A.get monitorClass=a/Cache`,
    ),
  );
  const [first] = findingsOf(load(() => 150, waits.join("\n")));
  assert.deepEqual([first.period_ms, first.occurrences.length], [11_000, 8]);
  assert.match(first.details, /3.0 threads wait, against 0 .* Lock: Cache/);
});

test("a monitor's previous owner is named", () => {
  const waits = [1, 2, 3].map(
    (id) =>
      `jdk.JavaMonitorEnter at=50000 for=900 thread=w-${id} stack=a/A.get monitorClass=a/Cache previousOwner=timer`,
  );
  assert.match(
    findingsOf(load(() => 150, waits.join("\n")))[0].details,
    /Previous owner: thread timer\./,
  );
});

test("a beat that runs into a stray episode is still a beat", () => {
  const waits = [10, 21, 32, 41.5, 54, 65, 76, 87].flatMap((second) =>
    [1, 2, 3].map(
      (id) =>
        `jdk.JavaMonitorEnter at=${1000 * second} for=${second % 1 ? 2000 : 500} thread=w-${id} stack=a/A.get monitorClass=a/Cache`,
    ),
  );
  const [first] = findingsOf(load(() => 150, waits.join("\n")));
  assert.deepEqual([first.period_ms, first.occurrences.length], [11_000, 8]);
});

test("a period is not taken for its multiple when beats are missed", () => {
  const beats = [0, 3, 5, 6, 8, 9, 12, 15, 17, 18, 20, 21];
  const bursts = beats.map(
    (beat) =>
      `jdk.ExecutionSample at=${8000 + beat * 5000} thread=w-0 stack=a/A.burst times=400 every=1`,
  );
  const [first] = findingsOf(load(() => 150, bursts.join("\n")));
  assert.ok(Math.abs(first.period_ms - 5000) < 50, first.text);
  assert.equal(first.occurrences.length, beats.length);
});
