// What a page that was coarsened to fit --max-size tells its reader.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { noisyRecording, SPIKE } from "../support/noisy.js";
import { pageTest } from "../support/page_driver.js";
import { EPOCH, page } from "../support/program.js";

const NOISY = noisyRecording();
const PAGE = page("--max-size", String(Math.round(0.4 * statSync(page(NOISY)).size)), NOISY);
const span = (from, to) => [EPOCH + from, EPOCH + to].join();

async function tooltipAt(ui, selector, x, y) {
  await ui.tab.mouse.move(...(await ui.point(selector, x, y)), { steps: 2 });
  return ui.text(".tooltip");
}

pageTest("selections go in whole steps, except in full detail", PAGE, async (ui, tab) => {
  const [, step, seconds] = /steps of ((\d+) s)/.exec(await ui.text("#coarse"));
  assert.match(await ui.text("#heatmap .legend"), /full detail/);
  const assertSteps = async (count) => {
    assert.equal(await ui.total(), count * 250 * seconds);
    assert.equal(await ui.text("#selection-steps"), `in steps of ${step}`);
  };
  await ui.goTo({ window: span(60_000, 180_000) });
  await tab.mouse.click(...(await ui.point("#heatmap .plot", 0.5, 0.4)));
  await assertSteps(1);
  const seen = new Set([await ui.text("#selection-range")]);
  for (const key of ["ArrowRight", "ArrowDown", "ArrowRight"]) {
    await ui.press(key);
    await assertSteps(1);
    seen.add(await ui.text("#selection-range"));
  }
  assert.equal(seen.size, 4);
  await ui.press("Shift+ArrowDown");
  await assertSteps(2);
  await ui.press("Shift+ArrowUp");
  await assertSteps(1);
  await ui.drag([0.2, 0.3], [0.7, 0.6]);
  await assertSteps(Math.round((await ui.total()) / (250 * seconds)));

  await ui.press("t");
  await tab.keyboard.type("+121s\n");
  await assertSteps(1);
  assert.match(await ui.text(".toast"), /has that time in steps of/);
  await ui.press("t");
  await tab.keyboard.type(`+${SPIKE[0] / 1000}s\n`);
  assert.equal(await ui.total(), 1250);
  assert.ok(await tab.locator("#selection-steps").isHidden());
});

pageTest("only estimates read as such, and in whole samples", PAGE, async (ui) => {
  const window = span(60_000, 180_000);
  await ui.goTo({ window });
  assert.match(await tooltipAt(ui, "#heatmap .plot", 0.5, 0.4), /^25 samples$/m);
  await ui.goTo({ window, transforms: "drop:A.f1" });
  assert.match(await tooltipAt(ui, "#heatmap .plot", 0.6, 0.4), /^about 2\d samples$/m);
  await ui.goTo({ window, search: "A.f1" });
  assert.match(await tooltipAt(ui, "#heatmap .plot", 0.5, 0.4), /^about [\d.]+% match/m);
});

pageTest(
  "a merged pool is whole, and a thread of it says that it is not",
  PAGE,
  async (ui, tab) => {
    await ui.press("5");
    const lanes = "#lanes canvas >> nth=1";
    const [x, y] = await ui.point(lanes, 0.05, 0);
    await tab.mouse.move(x, y + 8);
    assert.match(await ui.text(".tooltip"), /▸ web-\* \(40\)\s+303,000 · 100/);
    await tab.mouse.click(x, y + 8);
    await ui.settle();
    await tab.mouse.move(x + 1100, y + 50);
    assert.match(await ui.text(".tooltip"), /web-\d+ tid=.*Merged with its pool/s);
    await tab.mouse.click(x - 30, y + 36);
    assert.equal(await ui.total(), 303_000);
    await ui.press("T");
    await tab.locator(".filters .count").click();
    assert.match(await ui.text("#filter-threads"), /web-\*\s+40.*web-\* \(merged\)/s);
    await ui.click("only: web-1 tid");
    assert.match(await ui.text(".crumbs"), /told apart only in full detail/);
  },
);
