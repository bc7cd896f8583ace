// Tracks, missing data, sources, panning and rows on the heatmap, with real mouse and key events.
import assert from "node:assert/strict";
import { pageTest } from "../support/page_driver.js";
import { EPOCH, page, recording, sample } from "../support/program.js";

const PLOT = "#heatmap .plot";
const TRACKS = "#heatmap .tracks";
const span = (from, to, prefix = "") => ({
  [`${prefix}from`]: String(EPOCH + from),
  [`${prefix}to`]: String(EPOCH + to),
});
const windowOf = (from, to) => ({ window: `${EPOCH + from},${EPOCH + to}` });
const numbers = (list) => list.split(",").map(Number);

async function hover(ui, selector, x, y = 0.4) {
  await ui.tab.mouse.move(...(await ui.point(selector, x, y)));
  return ui.text(".tooltip");
}

async function setColumn(ui, text) {
  await ui.tab.click("#period");
  await ui.tab.keyboard.type(`${text}\n`);
}

const TEN_MINUTES = page(
  recording(`chunk length=600000
jdk.ExecutionSample stack=A.a times=600 every=1000
jdk.JavaMonitorEnter at=20000 for=2000 stack=A.lock times=13 every=47000
jdk.GCHeapSummary at=100000 when=Before%20GC heapUsed=9000000
jdk.GCHeapSummary at=100100 when=After%20GC heapUsed=3000000
jdk.CPULoad at=100000 jvmUser=0.25 jvmSystem=0.25`),
);

pageTest("zoomed tracks hold the last reading, and invent none", TEN_MINUTES, async (ui) => {
  await ui.goTo(windowOf(300_000, 302_000));
  assert.match(await hover(ui, TRACKS, 0.5), /CPUs: 50.0%\s+Heap after collection: 3 MB/);
  await ui.goTo(windowOf(10_000, 12_000));
  assert.match(await hover(ui, TRACKS, 0.6), /Heap after collection: No reading yet/);
});

const TWO = page(sample("library.jfr"), sample("library-jdk.jfr"));

pageTest("what a source did not record is never 0", TWO, async (ui) => {
  await ui.click("Wall clock", "tab");
  assert.match(await hover(ui, PLOT, 0.8), /Not recorded\s+library-jdk/);
  assert.match(await hover(ui, TRACKS, 0.2), /library \(pid \d+\)\s+Not recorded\s+Not recorded/);
  await ui.drag([0.7, 0.2], [0.8, 0.6]);
  assert.equal(await ui.text("#selection-total"), "Not recorded");
  await ui.click("CPU", "tab");
  assert.match(await ui.text("#selection-total"), /\d samples/);
  const { width } = await ui.tab.locator(PLOT).boundingBox();
  await ui.drag([0.5 + 32 / width, 0.2], [0.5 + 32 / width, 0.6]);
  assert.equal(await ui.text("#selection-total"), "Not recorded");
});

pageTest("each source is named above its time", TWO, async (ui, tab) => {
  const [first, second] = await tab.locator(".source-band span").all();
  assert.match(await first.innerText(), /^library \(/);
  assert.match(await second.innerText(), /^library-jdk \(/);
  const { x, width } = await first.boundingBox();
  await tab.mouse.move(x + width - 3, (await ui.point(PLOT, 0, 0))[1] + 1);
  assert.match(await ui.text(".tooltip"), /library \(/);
});

const jvm = (name, pid, samples, heap) =>
  recording(
    `chunk length=60000 pid=${pid}
jdk.ExecutionSample stack=A.a times=${samples} every=${60_000 / samples}
jdk.GCHeapSummary at=0 when=After%20GC heapUsed=${heap}
jdk.GCPhasePause at=0 for=${pid * 20_000}`,
    `${name}.jfr`,
  );
const [QUIET, BUSY] = [jvm("quiet", 1, 3000, 2e6), jvm("busy", 2, 30_000, 8e6)];

pageTest("sources that ran together have a value each", page(QUIET, BUSY), async (ui) => {
  const text = await hover(ui, TRACKS, 0.5);
  assert.match(text, /quiet \(pid 1\)\s+0\s+2 MB/);
  assert.match(text, /busy \(pid 2\)\s+\d+ m?s\s+8 MB/);
});

pageTest("a diff's colours cover both sides", page("--diff", QUIET, BUSY), async (ui) => {
  const legend = await ui.text("#heatmap .legend");
  const [, top, cell] = /≥ (\d+) samples in a cell of (\d+) ms/.exec(legend);
  assert.equal(top / cell, 0.5);
  assert.equal(await ui.text("#base-heatmap .legend"), legend);
});

pageTest(
  "arrows step the selection unless the focus has a use for them",
  TEN_MINUTES,
  async (ui, tab) => {
    await ui.press("t");
    await tab.keyboard.type(`${EPOCH / 1000 + 60}\n`);
    await ui.fragmentWith(`from=${EPOCH + 60_000}`);
    await ui.press("ArrowDown");
    await ui.fragmentWith(`from=${EPOCH + 61_000}`);
    await ui.click("Locks", "tab");
    await ui.press("ArrowDown");
    await ui.fragmentWith(`from=${EPOCH + 62_000}`);
    await ui.click("CPU", "tab");
    const range = await ui.text("#selection-range");
    await ui.press("3");
    for (const widget of ["#period", "[role=treegrid]"]) {
      await tab.focus(widget);
      await ui.press("ArrowDown", "ArrowLeft");
    }
    assert.equal(await ui.text("#selection-range"), range);
  },
);

pageTest("short columns pan, and follow a time past their edge", TEN_MINUTES, async (ui, tab) => {
  await setColumn(ui, "200ms");
  await ui.press(".");
  const [from, to] = numbers((await ui.fragment()).window);
  assert.ok(Math.abs(from - EPOCH - (to - from) / 4) < 2 && to - from < 1280 * 200);
  const before = await hover(ui, PLOT, 0.5);
  await tab.keyboard.down("Shift");
  await tab.mouse.wheel(0, 100);
  await tab.keyboard.up("Shift");
  await tab.waitForFunction((old) => !location.hash.includes(old), String(from));
  assert.notEqual(await ui.text(".tooltip"), before);
  await ui.press("0", "t");
  await tab.keyboard.type(`${EPOCH + 590_000}\n`);
  const [start, end] = numbers((await ui.fragmentWith("from")).window);
  assert.ok(start <= EPOCH + 590_000 && end > EPOCH + 590_000 && end - start < 1280 * 200);
});

pageTest("a tooltip goes when an arrow key pans from under it", TEN_MINUTES, async (ui, tab) => {
  await ui.goTo({ ...span(19_000, 20_000), ...windowOf(0, 20_000) });
  await hover(ui, PLOT, 0.5);
  await ui.press("ArrowDown");
  assert.equal(await tab.locator(".tooltip").count(), 0);
});

pageTest("a drag along a row of a given period selects the row", TEN_MINUTES, async (ui) => {
  await ui.click("Locks", "tab");
  const all = await ui.total();
  await setColumn(ui, "47 sec");
  // A period that the converter has found puts its row a third of the way down.
  await ui.drag([0.08, 0.26], [0.99, 0.38]);
  const row = await ui.fragment();
  const starts = numbers(row.from);
  assert.deepEqual(
    starts.map((start) => start - starts[0]),
    Array.from({ length: 13 }, (_, column) => column * 47_000),
  );
  assert.equal(await ui.total(), all);
  await ui.drag([0.2, 0.2], [0.6, 0.7]);
  assert.equal(numbers((await ui.fragment()).from).length, 1);
  await ui.goTo({});
  await ui.drag([0.2, 0.4], [0.6, 0.4]);
  assert.equal(numbers((await ui.fragment()).from).length, 1);
});

pageTest("Ctrl and a drag set the side that is called the baseline", TEN_MINUTES, async (ui) => {
  const sideText = (name) => ui.text(`#comparison .side:has(.${name})`);
  const sides = { ...span(0, 10_000), ...span(20_000, 30_000, "base-") };
  for (const swap of [
    () => ui.goTo({ ...sides, swap: 1 }),
    () => ui.goTo(sides).then(() => ui.press("x")),
  ]) {
    await swap();
    const [baseline, target] = [await sideText("Baseline"), await sideText("Target")];
    await ui.drag([0.7, 0.5], [0.8, 0.5], { key: "Control" });
    const dragged = await sideText("Baseline");
    assert.notEqual(dragged, baseline);
    assert.equal(await sideText("Target"), target);
    await ui.drag([0.4, 0.5], [0.5, 0.5]);
    assert.notEqual(await sideText("Target"), target);
    assert.equal(await sideText("Baseline"), dragged);
  }
});

pageTest("a click on the time labels selects nothing", TEN_MINUTES, async (ui) => {
  await ui.drag([0.5, 0.96], [0.5, 0.96]);
  assert.deepEqual(await ui.fragment(), {});
});

pageTest("a narrow window cuts nothing off the time bar", TEN_MINUTES, async (ui, tab) => {
  await ui.goTo(span(61_020, 125_040));
  for (const width of [1030, 790, 600, 375]) {
    await tab.setViewportSize({ width, height: 800 });
    await ui.settle();
    const cut = await tab
      .locator(".time-bar :is(b, button, input, #selection-total)")
      .evaluateAll((parts) =>
        parts
          .filter(
            (p) =>
              p.getBoundingClientRect().right > innerWidth || p.scrollWidth > p.clientWidth + 1,
          )
          .map((part) => part.outerHTML),
      );
    assert.deepEqual(cut, [], `at ${width} px`);
  }
});
