// What the two sides of a comparison are, after keys, findings and tabs.
import assert from "node:assert/strict";
import { pageTest } from "../support/page_driver.js";
import { EPOCH, page, recording, sample, setting } from "../support/program.js";
import { saved } from "../support/shown.js";

// 10 samples a second for a minute, then, in another JVM, 20 a second for 10 s.
const jvm = (pid, start, length, pool, every) =>
  recording(
    `chunk pid=${pid} start=${start} started=${start} length=${length}
${[1, 2].map((n) => `jdk.ExecutionSample thread=${pool}-${n} stack=A.work at=${start} every=${every} times=${length / every}`).join("\n")}`,
    `${pool}.jfr`,
  );
const [OLD, NEW] = [jvm(1, 0, 60_000, "old", 200), jvm(2, 70_000, 10_000, "new", 100)];
const [MERGED, DIFF] = [page(OLD, NEW), page("--diff", OLD, NEW)];

/** The baseline's total and the target's. */
const sides = async (ui) =>
  String(await saved(ui, "E"))
    .trim()
    .split(" ")
    .slice(1)
    .map(Number);

async function comparePools(ui) {
  await ui.press("T");
  await ui.click("only: new-*");
  await ui.click("baseline: old-*");
}

pageTest("pools of two JVMs are each divided by their own JVM's time", MERGED, async (ui, tab) => {
  await comparePools(ui);
  const marked = tab.locator('.filters [aria-pressed="true"]');
  assert.equal(await marked.getAttribute("aria-label"), "baseline: old-*");
  await ui.press("Escape");
  assert.match(await ui.hoverFrame(0.5, 1), /Total: 10\/s → 20\/s \(\+100/);
});

pageTest("after a swap, the controls follow their labels", MERGED, async (ui) => {
  await comparePools(ui);
  await ui.press("Escape", "x");
  assert.deepEqual([await sides(ui), await ui.total()], [[200, 600], 600]);
  const { threads, "base-threads": base } = await ui.fragment();
  // The same sides as a link with `swap` gives them.
  await ui.goTo({ threads: base, "base-threads": threads, swap: 1 });
  assert.deepEqual(await sides(ui), [200, 600]);
  await ui.press("T");
  await ui.click("baseline: old-*");
  await ui.press("Escape");
  assert.deepEqual(await sides(ui), [600, 200]);
});

pageTest("a swap of times, or with the rest, exchanges the sides", MERGED, async (ui) => {
  await ui.goTo({ "base-from": EPOCH, "base-to": EPOCH + 1000 });
  await ui.press("x");
  assert.deepEqual(await sides(ui), [800, 10]);
  await ui.press("R", "x");
  assert.deepEqual(await sides(ui), [10, 790]);
});

pageTest("two runs stay compared through R, b and Escape", DIFF, async (ui) => {
  await ui.drag([0.1, 0.5], [0.3, 0.5]);
  const selected = await ui.total();
  await ui.press("R");
  assert.deepEqual(await sides(ui), [200 - selected, selected]);
  await ui.press("Escape");
  assert.deepEqual(await sides(ui), [600, 200]);
  await ui.drag([0.1, 0.5], [0.3, 0.5]);
  await ui.press("b");
  assert.deepEqual(await sides(ui), [600, selected]);
  await ui.drag([0.5, 0.5], [0.6, 0.5], { key: "Control" });
  await ui.press("R", "b", "Escape");
  assert.deepEqual(await sides(ui), [600, 200]);
  await ui.drag([0.1, 0.5], [0.3, 0.5], { selector: "#base-heatmap .plot" });
  await ui.press("z");
  assert.ok((await ui.fragment())["base-window"]);
  assert.ok((await sides(ui))[0] < 600);
  await ui.press("Escape");
  assert.deepEqual(await sides(ui), [600, 200]);
});

// The first JVM's pool is always busy, and the second's half of the time.
const sampledEvery = (pid, every, times) =>
  recording(`chunk pid=${pid} started=${pid} length=10000
jdk.ExecutionSample thread=pool-${pid} stack=A.work every=${every} times=${times}
jdk.ExecutionSample thread=own${"abc"[pid]} stack=A.work every=${every} times=${times}
${setting("jdk.ExecutionSample", "period", `${every}%20ms`)}`);

pageTest(
  "a side that mixes sampling intervals weighs each sample by its own",
  page(sampledEvery(1, 10, 1000), sampledEvery(2, 20, 250)),
  async (ui) => {
    await ui.press("T");
    await ui.click("only: ownb");
    await ui.click("baseline: pool-*");
    await ui.press("Escape");
    assert.match(await ui.hoverFrame(0.5, 1), /Total: 75\/s → 100\/s/);
    assert.deepEqual(await sides(ui), [1250, 1000]);
  },
);

const RELEASES = page("--diff", sample("library.jfr"), sample("library-next.jfr"));

pageTest(
  "a finding stays chosen in another tab, and gives the sides back",
  RELEASES,
  async (ui, tab) => {
    const opening = await ui.text("#comparison");
    await ui.press("g");
    await tab.locator(".sentence").click();
    const chosen = await ui.text(".finding");
    assert.match(await ui.text(".toast"), /without the transforms/);
    await ui.press("]");
    assert.equal(await ui.text(".finding"), chosen);
    await ui.press("Escape");
    assert.equal(await ui.text("#comparison"), opening);
  },
);
