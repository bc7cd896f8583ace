// Honest numbers in a comparison.
import assert from "node:assert/strict";
import { test } from "node:test";
import { model, openPage, sceneOf } from "../support/model.js";
import { collapsed, output, page, recording, sample, sum } from "../support/program.js";

const [OLD, NEW] = [sample("library.jfr"), sample("library-next.jfr")];
const changes = (scene) =>
  scene.functions("").map((row) => ({ ...row, ...model.changeOf(row.total, scene.scaling) }));

test("a recording against itself has no change", async () => {
  const opened = await openPage(page("--diff", OLD, OLD));
  for (const { key } of opened.manifest.profiles)
    assert.deepEqual(
      new Set(changes(await sceneOf(opened, { profile: key })).map(({ delta }) => delta)),
      new Set([0]),
    );
});

test("unequal parts of a steady run show almost no colour", async () => {
  const opened = await openPage(page(OLD));
  const at = (seconds) => opened.manifest.axis[0] + seconds * 1000;
  const rows = changes(
    await sceneOf(opened, { "base-from": at(17), "base-to": at(31), from: at(31), to: at(59) }),
  );
  assert.ok(rows.length > 50);
  assert.deepEqual(
    rows.filter(({ strength }) => Math.abs(strength) > 0.05),
    [],
  );
});

test("sampling twice as often is no change", async () => {
  const sampled = (pid, ms) =>
    recording(`chunk pid=${pid} length=10000\njdk.ExecutionSample stack=A.a times=${10_000 / ms} every=${ms}
      jdk.ActiveSetting id=@jdk.ExecutionSample name=period value=${ms}%20ms`);
  const opened = await openPage(page("--diff", sampled(1, 20), sampled(2, 10)));
  for (const scale of ["rate", "share", "absolute"])
    assert.ok(Math.abs(changes(await sceneOf(opened, { scale }))[0].delta) < 1e-9);
});

test("collapsed text has both sides, each with its own offsets", () => {
  for (const options of [
    ["--cpu"],
    ["--wall", "--from", "10s", "--to", "-20s"],
    ["--lock", "--total", "--from", "7.4s"],
  ]) {
    const lines = [
      ...output("--diff", "-o", "collapsed", ...options, OLD, NEW, "-").matchAll(/ (\d+) (\d+)$/gm),
    ];
    const sides = [1, 2].map((column) => sum(lines.map((line) => Number(line[column]))));
    assert.deepEqual(
      sides,
      [OLD, NEW].map((input) => sum(collapsed(input, ...options))),
    );
  }
});

test("lambdas and threads match between runs", () => {
  const text = output("--diff", "-t", "-o", "collapsed", OLD, NEW, "-");
  assert.match(text, /^\[clerk-1\];.*Library\$\$Lambda\.run.*Library\.rank\S* [1-9]\d* [1-9]\d*$/m);
});
