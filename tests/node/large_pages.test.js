// A large table is answered from its totals, and a page that is too large gives up detail. Neither
// changes a total.
import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync } from "node:fs";
import { test } from "node:test";
import { binsOf, model, openPage, sceneOf, stacksOf } from "../support/model.js";
import { noisyRecording, SPIKE } from "../support/noisy.js";
import {
  collapsed,
  EPOCH,
  page,
  recording,
  run,
  scratch,
  seededRandom,
  setting,
  sum,
} from "../support/program.js";

const LENGTH = 1_200_000;
const random = seededRandom(14);

/** Two pools, with batches that cross cells, and one that lasts nearly throughout. */
function wallLines(pid) {
  const line = (thread, at, stack, samples, times, every) =>
    `profiler.WallClockSample at=${at} thread=${thread} state=${samples > 1 ? "SLEEPING" : "RUNNABLE"} ` +
    `stack=${stack} samples=${samples} timeSpan=${(samples - 1) * 47e6} times=${times} every=${every}`;
  const lines = [
    `chunk length=${LENGTH} pid=${pid} producer=asprof`,
    line("idle", 70, "A.idle", 25_000, 1, 1),
  ];
  // In pieces, so that the file is roughly in order of time.
  for (let at = 0; at < LENGTH - 10_000; at += 10_000)
    for (let i = 0; i < 12; i++)
      lines.push(
        line(
          `${i % 3 ? "web" : "batch"}-${i}`,
          at + random(900),
          `A.run;A.f${random(9)}`,
          1 + random(2) * random(9),
          pid > 1 ? 200 : 1400,
          pid > 1 ? 41 : 6,
        ),
      );
  return [...lines, setting("jdk.ExecutionSample", "wall", 47e6)].join("\n");
}
const LARGE = [1, 2].map((pid) => recording(wallLines(pid)));
const LARGE_PAGE = page(...LARGE);
const opening = openPage(LARGE_PAGE);

const rowParts = ({ partitions }) =>
  partitions.flatMap(({ blocks }) => blocks.map(({ part }) => part));
const range = (from, to) => ({ from: EPOCH + from, to: EPOCH + to });
const flagsOf = ({ from, to }) => ["--from", `${from}`, "--to", `${to}`];

test("the first view, lanes and pools of a large table need no rows", async () => {
  const opened = await opening;
  const { manifest, read } = opened;
  const [wall] = manifest.profiles;
  const scene = await sceneOf(opened);
  const expected = collapsed(...LARGE);
  assert.deepEqual(stacksOf(scene), expected);
  const grain = model.cellGrain(manifest, wall, manifest.axis, LENGTH / 300);
  const edges = scene.main.timeline.edges(manifest.axis, 300, grain);
  assert.equal(sum(await binsOf(scene, edges)), sum(expected));
  const shown = await model.loadArrangement(scene, manifest.axis, 300);
  const { ofLane } = await model.loadLaneCells(scene, shown, 0, shown.lanes.length);
  const outer = shown.lanes.filter(({ kind }) => kind === "pool" || kind === "thread");
  assert.equal(sum(outer.map((lane) => sum(ofLane.get(lane).values))), sum(expected));
  assert.equal(sum(stacksOf(await sceneOf(opened, { split: "pool" }))), sum(expected));
  assert.deepEqual(
    read.filter((part) => rowParts(wall).includes(part)),
    [],
  );
});

test("totals give what the rows give, in any selection and under any filter", async () => {
  const opened = await opening;
  const { manifest, ask } = opened;
  const tables = manifest.profiles.map((table) => ({
    ...table,
    totals: [],
    partitions: table.partitions.map((partition) => ({ ...partition, totals: [] })),
  }));
  const byRows = new model.Engine({ ...manifest, profiles: tables }, opened.source);
  const filters = [
    undefined,
    (t) => t[2] === 1,
    (t) => t[0].startsWith("web"),
    (t) => t[0] === "web-1",
  ];
  for (const [i, keeps] of filters.entries()) {
    const threads = keeps && Uint8Array.from(manifest.threads, keeps);
    const query = { table: "wall", measure: i % 2 ? "time" : "samples", threads };
    for (const step of [20, 100, 1000]) {
      const edges = Float64Array.from([0, 3, 7, 1000, 1190], (at) => EPOCH + at * 1000 + step);
      const request = { query, edges, isExact: true };
      assert.deepEqual(await ask("bins", request), await byRows.answer("bins", request));
    }
    for (const ranges of [
      [manifest.axis],
      [[EPOCH + 20, manifest.axis[1]]],
      [[EPOCH, EPOCH + 900_020]],
    ]) {
      const request = { target: { query, ranges } };
      assert.deepEqual(await ask("sums", request), await byRows.answer("sums", request));
    }
  }
  const part = range(123_460, 1_100_020);
  assert.deepEqual(stacksOf(await sceneOf(opened, part)), collapsed(...LARGE, ...flagsOf(part)));
});

test("durations and bytes are rounded by 0.1% at most, and counts not at all", async () => {
  const lines = Array.from({ length: 17_000 }, (_, i) => {
    const [ms, bytes] = [(random(1e6) / 1e6) * 10 ** random(4), random(10 ** (1 + random(9)))];
    return `jdk.SocketRead at=${i} for=${ms.toFixed(6)} thread=t${i % 7} stack=A.f${i} bytesRead=${bytes}`;
  });
  const input = recording(`chunk length=20000\n${lines.join("\n")}`);
  const opened = await openPage(page(input));
  for (const [measure, tolerance] of Object.entries({ time: 0.001, bytes: 0.001, count: 0 })) {
    const [shown, exact] = [
      stacksOf(await sceneOf(opened, { measure })),
      collapsed(input, "--measure", measure),
    ];
    assert.deepEqual(Object.keys(shown).sort(), Object.keys(exact).sort());
    for (const [stack, value] of Object.entries(exact))
      assert.ok(Math.abs(shown[stack] - value) <= tolerance * value, `${measure} ${stack}`);
  }
});

const NOISY = noisyRecording();
const FULL = readFileSync(page(NOISY));
/** The viewer comes before the data, and does not shrink. */
const VIEWER_SIZE = FULL.indexOf('id="part-0"');

for (const [share, isCut] of [
  [0.8, false],
  [0.14, true],
])
  test(`a page of ${share} times the data keeps its totals, and the detail of its finding`, async () => {
    const [path, size] = [
      scratch("small.html"),
      VIEWER_SIZE + Math.round(share * (FULL.length - VIEWER_SIZE)),
    ];
    const { status, stderr } = run(["--max-size", `${size}`, NOISY, path]);
    assert.equal(status, 0, stderr);
    assert.ok(statSync(path).size <= size);
    const opened = await openPage(path);
    const { coarse, findings, profiles } = opened.manifest;
    assert.ok(stderr.includes(coarse.text) && coarse.text.includes("--from"));
    assert.match(findings[0].frames[0], /spike/);
    assert.equal(profiles[0].measures[0].total, 303_000);

    const edges = Float64Array.of(EPOCH, EPOCH + 300_000);
    const [load] = await opened.ask("track", { track: 0, measure: "load", sources: [0], edges });
    assert.deepEqual([...load.values], [2500]);

    const spike = range(SPIKE[0] + 20, SPIKE[1] - 40);
    const fine = await sceneOf(opened, { ...spike, split: "thread" });
    assert.deepEqual(stacksOf(fine), collapsed(NOISY, "--threads", ...flagsOf(spike)));
    for (const wanted of [range(100_020, 300_020), range(SPIKE[0], 900_020), range(0, LENGTH)]) {
      const scene = await sceneOf(opened, wanted);
      const [[from, to]] = scene.main.ranges;
      assert.ok(
        from <= wanted.from &&
          to >= wanted.to &&
          to - from < wanted.to - wanted.from + 2 * coarse.grain,
      );
      const [shown, exact] = [stacksOf(scene), collapsed(NOISY, ...flagsOf({ from, to }))];
      assert.equal(
        Object.keys(shown).some((stack) => stack.endsWith("[rare stacks]")),
        isCut,
      );
      // What is cut short stays under the frames that it keeps.
      const under = (stacks, start) =>
        sum(
          Object.keys(stacks)
            .filter((stack) => stack.startsWith(start))
            .map((stack) => stacks[stack]),
        );
      for (const start of ["", "A.run;A.f7", "A.run;B.g13;"])
        assert.equal(under(shown, start), under(exact, start));
      if (!isCut) assert.deepEqual(shown, exact);
      assert.equal(sum(await binsOf(scene, [from, to])), sum(exact));
    }
  });

test("a coarsened page has exact batches, whatever --jobs is", async () => {
  const paths = ["1", "3"].map((jobs) =>
    page(`--max-size=${statSync(LARGE_PAGE).size - 1000}`, "--jobs", jobs, ...LARGE),
  );
  assert.ok(readFileSync(paths[0]).equals(readFileSync(paths[1])));
  const opened = await openPage(paths[0]);
  assert.ok(opened.manifest.coarse);
  const scene = await sceneOf(opened, { ...range(123_460, 700_020), measure: "time" });
  const [[from, to]] = scene.main.ranges;
  assert.deepEqual(stacksOf(scene), collapsed(...LARGE, "--total", ...flagsOf({ from, to })));
});

test("a size that cannot be had is refused, with one that can", () => {
  const name = () => Array.from({ length: 8 }, () => random(1e9).toString(36)).join("");
  const input = recording(
    Array.from({ length: 9000 }, () => `jdk.ExecutionSample stack=A.${name()}`).join("\n"),
  );
  const path = scratch("none.html");
  const { status, stderr } = run(["--max-size", "300k", input, path]);
  assert.equal(status, 1);
  assert.ok(!existsSync(path));
  const [, least] = /smallest page of this input takes (.*)/.exec(stderr);
  assert.equal(run(["--max-size", least, input, path]).status, 0);
  for (const size of ["20", "big", "-1M", "20 parsecs", "nan"])
    assert.equal(run(["--max-size", size, input, path]).status, 2);
});
