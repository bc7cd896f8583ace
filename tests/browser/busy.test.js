// The page while its workers are at work. The tests hold back their messages, so no clock decides.
import assert from "node:assert/strict";
import { pageTest } from "../support/page_driver.js";
import {
  EPOCH,
  LONG_RECORDING_SAMPLES,
  longRecording,
  page,
  recording,
} from "../support/program.js";
import { findFrame, savedStacks } from "../support/shown.js";

const PAGE = page(
  recording(`chunk length=10000
  jdk.ExecutionSample thread=early stack=A.main;A.parse;A.readAllOfTheRestOfThisVeryLongFile times=40 every=100
  jdk.ExecutionSample thread=late stack=A.main;A.work times=60 every=100 at=4000
  jdk.JavaMonitorEnter thread=late stack=A.main;A.wait for=30 times=7 every=1000`),
);

/** Runs in the page: keeps what `gate.holds` accepts from the workers, and notes the rest. */
function installGate() {
  const { postMessage, terminate } = Worker.prototype;
  const gate = { held: [], sent: [], searching: new Set() };
  gate.release = (count = Infinity) => {
    if (count === Infinity) gate.holds = undefined;
    for (const send of gate.held.splice(0, count)) send();
  };
  Worker.prototype.postMessage = function (message) {
    gate.sent.push(message.type);
    if (message.expression) gate.searching.add(this);
    const send = () => postMessage.call(this, message);
    if (gate.holds?.(message)) gate.held.push(send);
    else send();
  };
  Worker.prototype.terminate = function () {
    gate.searching.delete(this);
    terminate.call(this);
  };
  window.gate = gate;
}

const GATED = { prepare: installGate };
const hold = (tab, type) => tab.evaluate(`void (gate.holds = ({ type }) => type === "${type}")`);
const release = (tab) => tab.evaluate("gate.release()");
const nextFrame = (tab) =>
  tab.evaluate(() => new Promise((done) => requestAnimationFrame(() => setTimeout(done))));
const drawings = (tab) => tab.evaluate(() => performance.getEntriesByName("view-painted").length);

async function reloadHolding(tab, test) {
  await tab.addInitScript(`gate.holds = ${test}`);
  await tab.reload();
}

pageTest(
  "long work keeps the old picture in place, dimmed, under a bar",
  PAGE,
  async (ui, tab) => {
    const look = async () => [
      await ui.picture("#graph-target canvas"),
      await tab.locator("main").boundingBox(),
    ];
    const before = await look();
    assert.ok(await tab.locator("progress").isHidden());
    await hold(tab, "part");
    await tab.keyboard.press("]");
    await tab.waitForSelector("progress:visible");
    await tab.waitForSelector("#app[aria-busy=true] main.stale");
    assert.match(await tab.locator("[role=tab][aria-selected=true]").innerText(), /Lock/);
    assert.deepEqual(await look(), before);
    await release(tab);
    assert.deepEqual(Object.keys(await savedStacks(ui)), ["A.main;A.wait"]);
    assert.equal(await tab.locator("progress:visible, .stale").count(), 0);
  },
  GATED,
);

pageTest(
  "the bar advances as blocks are done",
  () => page(longRecording()),
  async (ui, tab) => {
    await reloadHolding(tab, '({ type }) => type === "part"');
    await tab.waitForFunction(() => document.querySelector("progress")?.position === 0);
    await tab.waitForFunction(
      () => document.querySelector("progress").value > 0.2 || window.gate.release(1),
      undefined,
      { polling: 100 },
    );
    assert.ok(await tab.locator("progress").isVisible());
    await release(tab);
    assert.equal(await ui.total(), LONG_RECORDING_SAMPLES);
    await ui.goTo({ from: EPOCH + 2020, to: EPOCH + 2080 });
    assert.equal(await ui.total(), 60 + 20);
  },
  GATED,
);

pageTest(
  "the next action cancels long work, which can be asked for again",
  PAGE,
  async (ui, tab) => {
    await hold(tab, "part");
    await tab.keyboard.press("]");
    await tab.waitForSelector("progress:visible");
    await ui.press("[");
    assert.equal(await ui.total(), 100);
    await tab.waitForFunction(() => window.gate.sent.includes("cancel"));
    await release(tab);
    assert.equal(await ui.total(), 100);
    await ui.press("]");
    assert.deepEqual(Object.keys(await savedStacks(ui)), ["A.main;A.wait"]);
  },
  GATED,
);

pageTest(
  "in a drag the outline leads, and the graph follows without being cancelled",
  PAGE,
  async (ui, tab) => {
    const moveTo = async (x) => {
      await tab.mouse.move(...(await ui.point("#heatmap .plot", x, 0.5)));
      await nextFrame(tab);
      return ui.picture("#heatmap .overlay");
    };
    const outlines = [await moveTo(0.2)];
    const before = await drawings(tab);
    await hold(tab, "request");
    await tab.mouse.down();
    for (const x of [0.3, 0.5, 0.7]) outlines.push(await moveTo(x));
    assert.equal(new Set(outlines).size, 4);
    assert.equal(await drawings(tab), before);
    assert.equal(await tab.evaluate("gate.sent.includes('cancel')"), false);
    await release(tab);
    const midway = await ui.total();
    assert.equal(await drawings(tab), before + 2);
    await tab.mouse.up();
    assert.ok(midway > 30 && midway < 70);
    assert.equal(await ui.total(), midway);
  },
  GATED,
);

pageTest(
  "the heatmap and keys work before the stacks are in",
  PAGE,
  async (ui, tab) => {
    await reloadHolding(tab, '({ kind }) => kind === "tree"');
    await tab.waitForSelector('#selection-total[data-value="100"]');
    await tab.mouse.click(...(await ui.point("#heatmap .plot", 0.5, 0.5)));
    await tab.waitForSelector('#selection-total:not([data-value="100"])');
    for (const key of ["f", "n", "R", "3", "T"]) await tab.keyboard.press(key);
    assert.equal(await drawings(tab), 0);
    await release(tab);
    assert.match(await ui.text("#filter-threads"), /late/);
    assert.match(await ui.text("#comparison"), /The rest/);
    assert.ok((await ui.tableNames()).includes("A.work"));
  },
  GATED,
);

pageTest(
  "a click on a frame means the graph that is seen, not the one on its way",
  PAGE,
  async (ui, tab) => {
    await findFrame(ui, /^A\.work/);
    await hold(tab, "request");
    await tab.evaluate("location.hash = 'split=thread'");
    await tab.waitForSelector("main.stale");
    await tab.mouse.click(...ui.mouse);
    await release(tab);
    assert.deepEqual(await savedStacks(ui), { "A.main;A.work": 60 });
  },
  GATED,
);

const RUNAWAY = "(.*)*(.*)*#";

pageTest(
  "a runaway expression is ended, and the page answers meanwhile",
  PAGE,
  async (ui, tab) => {
    const searches = () => tab.evaluate("gate.searching.size");
    // With the clock stopped, only a change of the query can end it.
    await tab.clock.install();
    await tab.clock.pauseAt(Date.now() + 60_000);
    await tab.evaluate((search) => {
      location.hash = new URLSearchParams({ search });
    }, RUNAWAY);
    while (!(await searches()));
    await tab.keyboard.press("?");
    assert.ok(await tab.locator("dialog.help").isVisible());
    await tab.keyboard.press("Escape");
    await tab.locator("#search").fill("pa.se");
    await tab.clock.runFor(100);
    await tab.waitForSelector("#app[aria-busy=false]");
    assert.match(await tab.locator("#matched").innerText(), /^40\.0% match/);
    assert.equal(await searches(), 0);

    await tab.clock.resume();
    await tab.locator("#search").fill(RUNAWAY);
    assert.match(await ui.text("#matched"), /too complex/);
    assert.equal(await searches(), 0);
    await ui.goTo({ transforms: `keep:${RUNAWAY}` });
    assert.match(await ui.text(".crumbs"), /not applied.*too complex/);
    await ui.goTo({ transforms: "omit:pa.se" });
    assert.equal(await ui.total(), 60);
  },
  GATED,
);
