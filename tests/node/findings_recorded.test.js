// The findings of real recordings whose trouble is known.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { BINARY, NEEDS_SHARED, shared } from "../support/program.js";
import { findingsOf } from "../support/troubles.js";

test("the recorded incidents are diagnosed", NEEDS_SHARED, () => {
  const { status, stdout, stderr } = spawnSync(shared("incidents/score"), [BINARY], {
    encoding: "utf8",
  });
  assert.equal(status, 0, stdout + stderr);
});

for (const [name, beats] of [
  ["shop-asprof", 12],
  ["shop-jdk", 13],
]) {
  test(`${name} opens with the ${beats} beats of its 47 s stall`, NEEDS_SHARED, () => {
    const [first] = findingsOf(shared(`bench/${name}.jfr.zst`));
    assert.deepEqual(
      [first.kind, first.frames[0], Math.round(first.period_ms / 1000), first.occurrences.length],
      ["lock-contention", "Shop.rebuildPrices", 47, beats],
    );
  });
}
