// The Threads view: activities, opened lanes, and the way to a pool's holders.
import assert from "node:assert/strict";
import { outageRecording, samples } from "../support/outage.js";
import { pageTest } from "../support/page_driver.js";
import { EPOCH, page, recording, setting } from "../support/program.js";
import { findFrame, savedStacks } from "../support/shown.js";

const PAGE = page(outageRecording());
const LANES = "#lanes .scroll-canvas canvas";
const GUTTER = 64;
const LINE = 16;

/** The point of a time on the heatmap, whose columns hold `shown`, at some pixels down the lanes. */
async function pointAt(ui, time, y, [from, to] = [0, 10_000]) {
  await ui.settle();
  const plot = await ui.tab.locator("#heatmap .plot").boundingBox();
  const [, top] = await ui.point(LANES, 0, 0);
  return [plot.x + GUTTER + ((time - from) / (to - from)) * (plot.width - GUTTER), top + y];
}

async function tooltipAt(ui, ...place) {
  await ui.tab.mouse.move(...(await pointAt(ui, ...place)), { steps: 2 });
  return (await ui.tab.locator(".tooltip").allInnerTexts()).join();
}

async function clickName(ui, y) {
  const [x, top] = await ui.point(LANES, 0.02, 0);
  await ui.tab.mouse.click(x, top + y);
  await ui.settle();
}

pageTest(
  "a pool says how many threads did what, under the heatmap's times",
  PAGE,
  async (ui, tab) => {
    await ui.click("Busy", "tab");
    await ui.press("5");
    assert.match(await ui.text("#lanes footer"), /running.*io.*wait.*idle/s);
    assert.match(
      await tooltipAt(ui, 5010, 30),
      /web-\* \(12\)\n.*25\.0.*\n8 of 12 wait, 2 running, 2 io/,
    );
    assert.match(await tooltipAt(ui, 8000, 30), /12 of 12 idle/);

    // The offer of the holders must not move the lanes under a drag.
    const before = await ui.point(LANES, 0, 0);
    await ui.drag([0.45, 0.2], [0.55, 0.2], { selector: LANES });
    assert.match(await ui.text(".crumbs"), /Show the holders/);
    assert.deepEqual(await ui.point(LANES, 0, 0), before);

    await tab.mouse.move(...(await pointAt(ui, 6510, 30)));
    await tab.mouse.down();
    await tab.mouse.move(...(await pointAt(ui, 6790, 30)), { steps: 3 });
    await tab.mouse.up();
    assert.ok(Math.abs((await ui.total()) - 300e6) <= 20e6);
    await tab.mouse.move(0, 0);
    await clickName(ui, 8);
    await tab.mouse.move(0, 0);
    await tab.reload();
    assert.match(await tooltipAt(ui, 6600, 58), /web-3 tid.*ms io/s);
    await tab.goBack();
    assert.doesNotMatch(await tooltipAt(ui, 6600, 58), /web-3/);

    await ui.goTo({ profile: "busy", view: "threads", search: "render" });
    assert.match(await ui.text("#lanes footer"), /more that matches/);
    assert.match(await tooltipAt(ui, 5000, 22), /web-12 tid/);
  },
);

pageTest(
  "a request reads in order, with its wait, its pause and its gap",
  PAGE,
  async (ui, tab) => {
    await ui.click("Requests", "tab");
    await tab.getByTitle("Show what this request did").click();
    await tab.reload();
    const line = (time, index) => tooltipAt(ui, time, LINE * (index + 1.5), [1900, 2500]);
    assert.match(
      await line(2200, 0),
      /\/export\n150 ms.*\n23 ms .* unaccounted for\nGC pauses: 12 ms/,
    );
    assert.match(await line(2166, 1), /GC pauses: 12 ms/);
    assert.match(await line(2200, 2), /^wait\n107 ms, .*22\.133 – .*22\.240\nIn App.load/);
    assert.match(await line(2200, 3), /Thread.run › .* › Server.serve$/);
    assert.match(await line(2105, 6), /App.parse\nabout 10 ms/);
    assert.match(await line(2115, 6), /App.check/);
    assert.equal(await line(2127, 6), "");
    assert.match(await line(2200, 6), /App.load/);
    await ui.press("h");
    assert.equal((await ui.fragment()).search, "app/App.load");
  },
);

pageTest("a drag and a click lead from an outage to the holders", PAGE, async (ui, tab) => {
  await ui.goTo({ profile: "busy", from: EPOCH + 6500, to: EPOCH + 7000 });
  assert.equal(await tab.getByRole("button", { name: "Show the holders" }).count(), 0);
  await ui.press("H");
  assert.match(await ui.text(".toast"), /Nothing in this selection waits/);
  await ui.drag([0.4, 0.1], [0.65, 0.1]);
  const waiting = await ui.total();
  await ui.click("Show the holders");
  for (const step of [() => {}, () => tab.reload()]) {
    await step();
    assert.match(
      await ui.text(".crumbs"),
      /100.0% in App.pay › App.charge. Inferred.*Source.open/s,
    );
    assert.equal(await ui.total(), 4e9);
  }
  assert.deepEqual(Object.values(await savedStacks(ui)), [4e9]);
  await ui.press("5");
  assert.match(await tooltipAt(ui, 5000, 30), /2 of 2 io/);
  await ui.click("Remove Holders of");
  assert.equal(await ui.total(), waiting);
  await tab.goBack();
  assert.equal(await ui.total(), 4e9);
});

pageTest("a frame's menu and a table's row lead there, past the filters", PAGE, async (ui, tab) => {
  await ui.goTo({ profile: "busy", where: "activity=wait" });
  await findFrame(ui, /App.list/);
  await tab.mouse.click(...ui.mouse, { button: "right" });
  await ui.click("Show who held", "menuitem");
  assert.equal(await ui.total(), 4e9);
  await ui.goTo({ profile: "busy", view: "table" });
  await tab.locator("#table .rows .name", { hasText: "App.render" }).hover();
  await ui.press("H");
  assert.match(await ui.text(".toast"), /Nothing under this frame waits/);
  await tab.locator("#table .rows .name", { hasText: "Bag.borrow" }).hover();
  await ui.press("H");
  assert.equal((await ui.tableNames())[0], "app/App.charge");
});

pageTest("a wait in a lane opens the lanes of its holders", PAGE, async (ui, tab) => {
  await ui.goTo({ profile: "busy", view: "threads", where: "thread=web-5" });
  await tab.locator("#lanes .scroll-canvas").focus();
  await ui.press("ArrowDown", "Enter");
  await tab.mouse.click(...(await pointAt(ui, 5000, 2.5 * LINE)), { button: "right" });
  await ui.click("Show who held", "menuitem");
  assert.match(await ui.text("#selection-range"), /:24 – .*:26/);
  assert.equal(await ui.total(), 4e9);
  assert.match(await tooltipAt(ui, 5000, 52 + 3.5 * LINE), /^io\n2 s.*In App.charge/s);
});

const DENSE = page(
  recording(`chunk start=0 length=100000 pid=1
${samples("early", 0, 10_000, "a/A.run;a/A.work")}
${setting("jdk.ExecutionSample", "period", "10%20ms")}
chunk start=100000 length=100000 pid=2
${samples("late", 100_000, 10, "a/A.run")}
${setting("jdk.ExecutionSample", "period", "10%20ms")}`),
);

pageTest("a lane says what was not recorded, and offers to zoom in", DENSE, async (ui, tab) => {
  const whole = [0, 200_000];
  await ui.press("5");
  assert.match(await tooltipAt(ui, 150_000, 22, whole), /early.*Not recorded/s);
  assert.match(await ui.text("#lanes footer"), /not recorded/);
  await clickName(ui, 8);
  await tab.mouse.click(...(await pointAt(ui, 150_000, 36, whole)));
  const [from, to] = (await ui.fragment()).window.split(",").map((time) => time - EPOCH);
  assert.ok(from < 100_000 && to - from < 10_000);
  assert.match(await tooltipAt(ui, from + 500, 3.5 * LINE, [from, to]), /A.work/);
});
