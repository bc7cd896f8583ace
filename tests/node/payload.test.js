// The C encoder against the viewer's decoder: what the page shows equals the text output.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { binsOf, model, openPage, sceneOf, stacksOf } from "../support/model.js";
import {
  collapsed,
  corpus,
  file,
  NEEDS_SHARED,
  page,
  recording,
  sample,
  seededRandom,
  sum,
} from "../support/program.js";

async function assertPageEqualsText(input, ...options) {
  const opened = await openPage(page(input, ...options));
  const { profiles, axis, resolution } = opened.manifest;
  const at = (share) =>
    axis[0] + Math.floor(((axis[1] - axis[0]) * share) / resolution) * resolution;
  for (const { key, kind, measures } of profiles) {
    for (const { name, total } of measures) {
      const flags = [
        ...(kind === "event" ? ["--event", key] : [`--${key}`]),
        "--measure",
        name,
        "--norm",
      ];
      for (const [from, to] of [axis, [at(0.31), at(0.64)], [at(0.5), at(0.5) + resolution]]) {
        const scene = await sceneOf(opened, { profile: key, measure: name, from, to });
        const expected = collapsed(input, ...flags, "--from", `${from}`, "--to", `${to}`);
        const what = `${key} ${name} ${from}-${to}`;
        assert.deepEqual(stacksOf(scene), expected, what);
        const edges = scene.main.timeline.edges([from, to], 97, resolution);
        assert.equal(sum(await binsOf(scene, edges, true)), sum(expected), what);
        if (to - from === axis[1] - axis[0]) assert.equal(total, sum(expected), what);
      }
    }
  }
}

for (const name of ["library.jfr", "library-jdk.jfr"])
  test(`every profile and measure of ${name}`, () => assertPageEqualsText(sample(name)));

for (const name of [
  "own-asprof-all",
  "own-asprof-live",
  "own-jdk25",
  "jafar-tck-test",
  "v09-jmc-b-8u40",
])
  test(`every profile and measure of ${name}`, NEEDS_SHARED, () =>
    assertPageEqualsText(corpus(`${name}.jfr`)),
  );

test("several parts of rows and stacks, and more callees than the encoder remembers", () => {
  const random = seededRandom(1);
  const lines = Array.from({ length: 140_000 }, () => {
    const stack = `A.main;B.f${random(400)};C.g${random(600)}`;
    return `jdk.ExecutionSample at=${random(9000)} stack=${stack}`;
  });
  return assertPageEqualsText(
    recording(`chunk length=9000\n${lines.join("\n")}`),
    "--resolution",
    "1ms",
  );
});

test("the heatmap loses nothing at any scale", async () => {
  const opened = await openPage(page(sample("library.jfr")));
  for (const profile of ["cpu", "wall", "lock"]) {
    const scene = await sceneOf(opened, { profile });
    const { timeline } = scene.main;
    for (const [width, period] of [
      [60, 0],
      [900, 0],
      [3000, 0],
      [900, 7013],
      [900, 130],
    ]) {
      const options = {
        window: timeline.extent,
        resolution: 20,
        origin: 0,
        width,
        height: 180,
        period,
      };
      const cells = await binsOf(scene, model.layoutHeat(timeline, options).edges);
      assert.ok(Math.abs(sum(cells) - scene.measure.total) <= 1e-6 * scene.measure.total);
    }
  }
});

test("a page with a changed byte is refused", async () => {
  const html = readFileSync(page(sample("library.jfr")), "latin1");
  const at = html.indexOf('id="part-1">') + 400;
  const changed = html.slice(0, at) + (html[at] === "A" ? "B" : "A") + html.slice(at + 1);
  await assert.rejects(sceneOf(await openPage(file("changed.html", changed))), /checksum/);
});

test("a page holds no arguments and no directories", async () => {
  const input = recording("chunk state=1\njdk.ExecutionSample stack=A.a");
  const text = JSON.stringify((await openPage(page(input))).manifest);
  assert.match(text, /unfinished/);
  assert.doesNotMatch(text, /hunter2|jfr2heatmap-test/);
});

test("stacks that share their root end, wholly or nearly, keep their own frames", () => {
  const random = seededRandom(11);
  const frame = () => `A.f${random(3)}:${[1, 129, 257, 16385][random(4)]}`;
  const [lines, expected, latest] = [[], {}, [[], []]];
  for (let at = 0; at < 900; at++) {
    const thread = random(2);
    const stack = latest[thread].slice(0, 40 - random(12));
    if (stack.length && !random(4)) stack[random(stack.length)] = frame();
    for (let more = stack.length ? random(9) : 30; more; more--) stack.push(frame());
    latest[thread] = stack;
    lines.push(`jdk.ExecutionSample at=${at} thread=t${thread} stack=${stack.join(";")}`);
    expected[stack.join(";")] = (expected[stack.join(";")] ?? 0) + 1;
  }
  assert.deepEqual(collapsed("--lines", recording(lines.join("\n"))), expected);
});

test("a split is right for busy threads, and for those with a few of many stacks", async () => {
  const random = seededRandom(12);
  const lines = Array.from({ length: 9000 }, (_, i) => {
    const stack = `A.f${random(150)};A.g${random(150)}`;
    const thread = i % 100 ? random(2) : 2 + random(30);
    return `jdk.ExecutionSample at=${i % 900} thread=t${thread} stack=${stack} times=${1 + random(2)} every=30`;
  });
  const input = recording(lines.join("\n"));
  const scene = await sceneOf(await openPage(page(input)), { split: "thread" });
  assert.deepEqual(stacksOf(scene), collapsed("--threads", input));
});
