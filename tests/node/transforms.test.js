// Each transform of the stack tree against the same change to plain lists of names.
import assert from "node:assert/strict";
import { test } from "node:test";
import { binsOf, model, openPage, sceneOf, stacksOf } from "../support/model.js";
import { page, recording, seededRandom, sum } from "../support/program.js";

const NAMES = [
  "a/A.x",
  "a/A.y",
  "a/b/B.z",
  "c/C.w",
  "c/C$$Lambda.run",
  "unknown",
  "0x7f00",
  "lib.so!unknown",
];
const shown = (name) => name.replace("lib.so!", "");
const random = seededRandom(7);
const samples = Array.from({ length: 400 }, () => ({
  thread: `w-${random(3)}`,
  frames: Array.from({ length: 1 + random(7) }, () => NAMES[random(NAMES.length)]),
}));
const text = samples.map(({ thread, frames }) => {
  const stack = frames
    .map((name) => `${name}:${random(2)}${["_[0]", "_[j]"][random(2)]}`)
    .join(";");
  return `jdk.ExecutionSample at=${random(1000)} thread=${thread} stack=${stack}`;
});
const opened = await openPage(page(recording(text.join("\n"))));

const inPackage = (name, prefix) => name.slice(0, name.lastIndexOf("/")) === prefix;
/** Each gives the new frames, or nothing to drop the sample. */
const REFERENCES = {
  focus: (frames, f) => frames.includes(f) && frames.slice(frames.indexOf(f)),
  merge: (frames, f) => frames.filter((name) => name !== f),
  drop: (frames, f) => !frames.includes(f) && frames,
  keep: (frames, f) => frames.includes(f) && frames,
  omit: (frames, f) => !frames.includes(f) && frames,
  collapse: (frames, f) => (frames.includes(f) ? frames.slice(0, frames.indexOf(f) + 1) : frames),
  recursion: (frames, f) =>
    frames.includes(f)
      ? [...frames.slice(0, frames.indexOf(f)), ...frames.slice(frames.lastIndexOf(f))]
      : frames,
  package: (frames, p) =>
    frames.flatMap((name, i) =>
      !inPackage(name, p) ? [name] : i && inPackage(frames[i - 1], p) ? [] : [`[${p}]`],
    ),
  only: (frames, p) =>
    frames.filter(
      (name) => name.startsWith(`${p}/`) || name === `[${p}]` || name.startsWith("[hidden"),
    ),
  glue: (frames) => frames.filter((name) => !name.includes("$$Lambda")),
  unaccounted: (frames) => frames.filter((name) => name !== "unknown" && name !== "0x7f00"),
  skip: (frames, count) => frames.slice(count),
};

function count(lists) {
  const stacks = {};
  for (const key of lists.filter(Boolean).map((frames) => frames.map(shown).join(";")))
    stacks[key] = (stacks[key] ?? 0) + 1;
  return stacks;
}

function randomStep() {
  const name = Object.keys(REFERENCES)[random(Object.keys(REFERENCES).length)];
  const pack = ["a", "c"][random(2)];
  return [
    name,
    { package: pack, only: pack, skip: `${random(3)}`, glue: "", unaccounted: "" }[name] ??
      NAMES[random(4)],
  ];
}

test("stacked transforms equal their plain references, in the graph and in the heatmap", async () => {
  for (let round = 0; round < 300; round++) {
    const steps = Array.from({ length: 1 + random(3) }, randomStep).filter(
      ([name], i, all) => name !== "package" || all.findIndex((step) => step[0] === name) === i,
    );
    const apply = (frames, [name, argument]) => {
      const next = frames && REFERENCES[name](frames, argument);
      return next && (next.length ? next : ["[hidden frames only]"]);
    };
    const expected = count(samples.map(({ frames }) => steps.reduce(apply, frames)));
    const transforms = model.formatSteps(steps);
    const scene = await sceneOf(opened, { transforms });
    assert.deepEqual(stacksOf(scene), expected, transforms);
    assert.equal(sum(await binsOf(scene, opened.manifest.axis)), sum(expected));
  }
});

function nodeAt(scene, isBottomUp, names) {
  const step = (node, name) =>
    scene.callTree.children(node).find((c) => scene.symbols.label(c.frame) === name);
  return names.reduce(step, scene.root(isBottomUp));
}

test("focusing on a subtree keeps that path alone, from the root or from the leaves", async () => {
  const scene = await sceneOf(opened);
  const [a, b] = NAMES;
  const focus = async (name, isBottomUp) => {
    const path = scene.callTree.pathOf(nodeAt(scene, isBottomUp, [a, b])).join(".");
    return stacksOf(await sceneOf(opened, { transforms: `${name}:${path}` }));
  };
  assert.deepEqual(
    await focus("subtree", false),
    count(samples.map(({ frames: f }) => f[0] === a && f[1] === b && f.slice(1))),
  );
  assert.deepEqual(
    await focus("leaves", true),
    count(samples.map(({ frames: f }) => f.at(-1) === a && f.at(-2) === b && f)),
  );
});

test("bottom-up is every stack reversed", async () => {
  const { symbols, tree, sums } = await sceneOf(opened);
  const calls = new model.CallTree(symbols, tree, sums);
  const stacks = {};
  const visit = (node, path) => {
    const { value } = calls.self(node);
    if (value) stacks[path.join(";")] = (stacks[path.join(";")] ?? 0) + value;
    for (const child of calls.children(node)) visit(child, [...path, symbols.label(child.frame)]);
  };
  visit(calls.root(true), []);
  assert.deepEqual(stacks, count(samples.map(({ frames }) => [...frames].reverse())));
});

test("splitting puts each thread or pool under its stacks", async () => {
  const byThread = stacksOf(await sceneOf(opened, { split: "thread", transforms: "glue" }));
  const label = (name) => `[${name} tid=${opened.manifest.threads.find((t) => t[0] === name)[1]}]`;
  const withoutGlue = (frames) =>
    REFERENCES.glue(frames).length ? REFERENCES.glue(frames) : ["[hidden frames only]"];
  assert.deepEqual(
    byThread,
    count(samples.map((s) => [label(s.thread), ...withoutGlue(s.frames)])),
  );
  assert.deepEqual(
    stacksOf(await sceneOf(opened, { split: "pool" })),
    count(samples.map((s) => ["[pool=w-*]", ...s.frames])),
  );
});

test("the table and the callers count a recursive stack once", async () => {
  const scene = await sceneOf(opened);
  const calls = new model.CallTree(scene.symbols, scene.tree, scene.sums, { foldsRecursion: true });
  for (const name of NAMES.slice(0, 4)) {
    const row = scene.functions("").find(({ frame }) => scene.symbols.label(frame) === name);
    const total = samples.filter(({ frames }) => frames.includes(name)).length;
    assert.equal(row.total.value, total);
    assert.equal(row.self.value, samples.filter(({ frames }) => frames.at(-1) === name).length);
    const root = calls.rootAt(scene.symbols.named(name), "callees");
    assert.equal(root.total.value, total);
    assert.ok(calls.children(root).every(({ frame }) => frame !== root.frame));
  }
});
