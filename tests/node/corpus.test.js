// Public recordings from many producers.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { binsOf, openPage, sceneOf } from "../support/model.js";
import {
  BINARY,
  collapsed,
  corpus,
  file,
  NEEDS_SHARED,
  page,
  run,
  sample,
  scratch,
  shared,
  sum,
} from "../support/program.js";

function assertConforms(...args) {
  const { status, stdout, stderr } = spawnSync(shared("conformance/check"), [BINARY, ...args], {
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout + stderr);
}

test("the conformance check passes", NEEDS_SHARED, () => assertConforms());

test("the samples agree with the JDK's parser", NEEDS_SHARED, () =>
  assertConforms("--live", sample("library.jfr"), sample("library-jdk.jfr")),
);

test(
  "every recording gives a page that opens, unless it has no samples",
  NEEDS_SHARED,
  async () => {
    const empty = ["jafar-AZ0slzMAAAC9yoVJD_6NAwAA.jfr", "jfrs-profiler-lock.jfr", "jmc-pid1.jfr"];
    for (const name of readdirSync(corpus("")).filter((entry) => !entry.endsWith(".md"))) {
      const path = scratch("page.html");
      const { status, stderr } = run([corpus(name), path]);
      assert.equal(status, empty.includes(name) ? 1 : 0, name);
      if (status) assert.match(stderr, /no samples/);
      else assert.ok((await sceneOf(await openPage(path))).sums.total().value > 0, name);
    }
  },
);

const TOTALS = [
  ["own-asprof-all.jfr", "--cpu", 3983],
  ["own-asprof-all.jfr", "--wall", 12938],
  ["own-asprof-all.jfr", "--alloc --total", 350150649],
  ["own-asprof-all.jfr", "--lock", 510],
  ["own-asprof-all.jfr", "--nativemem --total", 50881017],
  ["own-asprof-all.jfr", "--cpu --latency 20", 779],
  ["own-jdk21.jfr", "--cpu", 31],
  ["own-killed-repository", "--event shop.Order", 547],
  ["own-killed-asprof.jfr", "--cpu", 20546],
];
for (const [name, options, total] of TOTALS)
  test(`${name} ${options} is ${total}`, NEEDS_SHARED, () =>
    assert.equal(sum(collapsed(corpus(name), ...options.split(" "))), total),
  );

test("Datadog's CPU samples are not mixed with the JDK's", NEEDS_SHARED, () => {
  const input = corpus("jafar-tck-test.jfr");
  assert.deepEqual(
    Object.keys(collapsed(input, "--cpu")),
    Object.keys(collapsed(input, "--event", "datadog.ExecutionSample")),
  );
});

test("overlapping dumps count each event once, in any order", NEEDS_SHARED, () => {
  const dumps = ["first", "second"].map((name) => corpus(`own-overlap-${name}.jfr`));
  const joined = file("joined.jfr", Buffer.concat(dumps.map((path) => readFileSync(path))));
  for (const inputs of [dumps, [...dumps].reverse(), [joined]])
    assert.equal(sum(collapsed("--event", "shop.Order", ...inputs)), 394);
});

test("a wrong clock rate is corrected", NEEDS_SHARED, async () => {
  const scene = await sceneOf(
    await openPage(page(corpus("grafana-object-allocation-sample.jfr.gz"))),
    { profile: "alloc", measure: "samples" },
  );
  const [from, to] = scene.manifest.axis;
  assert.equal(Math.round((to - from) / 1000), 60);
  const lastBucket = sum(await binsOf(scene, [to - 40, to]));
  assert.ok(lastBucket < scene.measure.total / 100);
});
