// The flame graph's gestures and the search, with real mouse and key events.
import assert from "node:assert/strict";
import { pageTest } from "../support/page_driver.js";
import { EPOCH, page, recording } from "../support/program.js";

const samples = (stack, times, more = "thread=main") =>
  `jdk.ExecutionSample ${more} stack=${stack} times=${times} every=1`;
const pageOf = (...lines) => page(recording(["chunk length=10000", ...lines].join("\n")));
const tower = (name, height) => Array.from({ length: height }, (_, i) => `${name}${i}`).join(";");

const SHOP = pageOf(
  samples("Shop.main:1;Shop$Api.doGet:9;org/jetty/Handler.handle:5", 20),
  samples("Shop.main:1;Shop.client:74", 10),
  samples("Shop.main:1;Shop.client:75;libjvm.so!malloc", 30, "thread=main at=5000"),
  samples("Shop.main:1;Shop.work:2;ShopXclient.run:3", 35),
  samples("Shop.main:1;Shop.work:2;[unknown]", 5),
);
const [API, CLIENT, WORK] = [0.1, 0.4, 0.7];

async function search(ui, tab, query) {
  await tab.click("#search", { clickCount: 3 });
  await tab.keyboard.type(query);
  return ui.text("#matched");
}

pageTest("a name that is searched for is a name", SHOP, async (ui, tab) => {
  await ui.hoverFrame(API, 3);
  await ui.press("C", "h");
  assert.equal(await tab.inputValue("#search"), "[org.jetty]");
  assert.equal(await ui.text("#matched"), "20.0% match");
  await ui.press("u");
  for (const [query, expected] of [
    ["[unknown]", "5.0% match"],
    ["[absent]", "0.0% match · no function has such a name"],
    ["Shop.client", "40.0% match"],
    ["Shop.client ", "40.0% match"],
    ["Shop$Api.doGet|Shop.client", "60.0% match"],
    ["[unknown] | Shop$Api.*Get$|", "25.0% match"],
    ["(Api|Xclient)\\.", "55.0% match"],
    ["Shop.client:74", "40.0% match · the whole function, not only line 74"],
    ["Shop.client:7", "0.0% match · no function has such a name"],
    ["libjvm.so", "30.0% match"],
    ["(lucene", "Neither a name nor an expression: unterminated group"],
    [" ", ""],
  ])
    assert.equal(await search(ui, tab, query), expected, query);
});

pageTest("the share of matches is each side's", SHOP, async (ui, tab) => {
  await ui.goTo({ from: EPOCH + 4000, to: EPOCH + 10000, base: "rest" });
  assert.equal(await search(ui, tab, "Shop.client"), "Baseline 14.3%, target 100.0% match");
});

pageTest("the share of matches follows the zoom", SHOP, async (ui, tab) => {
  assert.equal(await search(ui, tab, "malloc"), "30.0% match");
  await ui.hoverFrame(CLIENT, 2);
  await tab.mouse.click(...ui.mouse);
  assert.equal(await ui.text("#matched"), "75.0% match in the zoomed frame");
});

pageTest("the keyboard's cursor and focus outlast a merge", SHOP, async (ui, tab) => {
  await ui.press("/", "ArrowDown", "ArrowUp", "ArrowUp", "ArrowUp", "m", "h");
  const { transforms } = await ui.fragment();
  assert.equal(transforms, "merge:malloc");
  assert.equal(await tab.inputValue("#search"), "Shop.client");
  await ui.click("Keep");
  await ui.press("ArrowUp");
  assert.match(await ui.text(".tooltip"), /^Shop.main\s+Total: 40 /);
});

pageTest("the table is one key from the search", SHOP, async (ui, tab) => {
  await ui.press("3", "/", "ArrowDown");
  assert.equal(await tab.locator("#table .grid:focus").count(), 1);
});

pageTest("no tooltip outlasts its view or zoom", SHOP, async (ui, tab) => {
  const tooltips = () => tab.locator(".tooltip").allInnerTexts();
  await ui.press("/", "ArrowDown", "ArrowUp", "3");
  assert.deepEqual(await tooltips(), []);
  await ui.press("1");
  await ui.hoverFrame(WORK, 2);
  await tab.mouse.click(...ui.mouse);
  assert.match(await ui.hoverFrame(CLIENT, 2), /^Shop.work/);
  await ui.press("Backspace");
  assert.match((await tooltips()).join(), /^Shop.client/);
  await ui.press("3");
  assert.deepEqual(await tooltips(), []);
});

const TALL = pageOf(
  samples(`A.main;${tower("B.deep", 80)};C.needle`, 3000, "thread=deep"),
  samples("A.main;D.flat;C.needle", 1000, "thread=flat"),
  samples("A.main;E.thin;C.needle", 1, "thread=flat"),
  ...Array.from({ length: 30 }, (_, i) => samples(`A.main;F.tiny${i}`, 1 + Number(i === 7))),
);

pageTest("a double click zooms to the frame that it began on", TALL, async (ui, tab) => {
  await ui.hoverFrame(0.3, 20);
  await tab.mouse.dblclick(...ui.mouse, { delay: 60 });
  const { zoom } = await ui.fragment();
  await ui.press("Backspace");
  await ui.hoverFrame(0.3, 20);
  await tab.mouse.click(...ui.mouse);
  assert.equal((await ui.fragment()).zoom, zoom);
});

pageTest("a click on a row's edge zooms to the frame in the tooltip", TALL, async (ui, tab) => {
  await ui.hoverFrame(0.3, 10);
  const [x, middle] = ui.mouse;
  const name = async () => (await ui.text(".tooltip")).split("\n")[0];
  for (let y = Math.floor(middle) - 10.1; y < middle - 7; y++) {
    await tab.mouse.move(x, y);
    const pointed = await name();
    await tab.mouse.click(x, y);
    assert.equal(await name(), pointed);
    await ui.press("Backspace");
  }
});

pageTest("a frame key acts after a click or a transform", TALL, async (ui, tab) => {
  await ui.hoverFrame(0.3, 20);
  await tab.mouse.click(...ui.mouse);
  await ui.press("m");
  assert.equal((await ui.fragment()).transforms, "merge:B.deep18");
  await ui.press("c");
  assert.match((await ui.fragment()).transforms, /\ncollapse:B.deep\d+$/);
});

pageTest("the keyboard's cursor goes to what replaces its frame", SHOP, async (ui) => {
  await ui.press("/", "ArrowDown", "ArrowUp", "ArrowUp", "ArrowLeft", "ArrowUp", "C", "h");
  assert.equal((await ui.fragment()).search, "[org.jetty]");
});

pageTest("Enter, n and the buttons go through the matches", TALL, async (ui, tab) => {
  const shows = async (pattern) => assert.match(await ui.text(".tooltip"), pattern);
  await ui.press("/");
  await tab.keyboard.type("needle\n");
  await shows(/^C.needle\s+Total: 3,000 .*Match 1 of 3$/s);
  assert.equal(await tab.locator("#graph-target .scroll-canvas").evaluate((e) => e.scrollTop), 0);
  await ui.press("n");
  await shows(/Total: 1,000 .*Match 2 of 3$/s);
  await ui.click("Previous match");
  await shows(/Match 1 of 3$/);
  await ui.press("/", "Shift+Enter");
  await shows(/Total: 1 sample .*Match 3 of 3$/s);
  await ui.press("Enter");
  assert.match(await ui.hoverFrame(0.5, 2), /^E.thin/);
  await ui.goTo({ view: "bottom-up", split: "thread", search: "E.thin" });
  await ui.press("n");
  await shows(/^E.thin.*Match 1 of 1$/s);
});

pageTest("a click on narrow frames leads to each of them", TALL, async (ui, tab) => {
  await ui.press("2");
  const hover = (x) => ui.hoverFrame(x, 1, { isIcicle: true });
  assert.match(await hover(0.996), /^30 narrow frames/);
  await tab.mouse.dblclick(...ui.mouse, { delay: 60 });
  assert.equal(await tab.getByRole("menuitem").first().innerText(), "2 samples · F.tiny7");
  await ui.click("10 more", "menuitem");
  const name = (await tab.getByRole("menuitem").last().innerText()).split(" · ")[1];
  await tab.getByRole("menuitem").last().click();
  assert.equal((await hover(0.5)).split("\n")[0], name);
});

pageTest("four graphs are in sight when the sides differ in depth", TALL, async (ui) => {
  for (const [target, baseline] of [
    ["deep", "flat"],
    ["flat", "deep"],
  ]) {
    await ui.goTo({});
    await ui.click("Filter");
    await ui.click(`only: ${target}`);
    await ui.click(`baseline: ${baseline}`);
    if (await ui.tab.locator("dialog").count()) await ui.press("Escape");
    for (const graph of ["base", "target", "base-diff", "target-diff"]) {
      // A deeper baseline has frames beside the target's, and scrolls with it.
      if (baseline === "deep") assert.match(await ui.hoverFrame(0.5, 1, { graph }), /Total/, graph);
      else assert.match(await ui.hoverFrame(0.5, 0, { graph, isIcicle: true }), /^C.needle/, graph);
    }
  }
});

pageTest(
  "an empty graph tells idle time from time that was not recorded",
  page(
    recording(`chunk length=5000\n${samples("A.main", 9)}
      chunk start=20000 length=5000\n${samples("A.main", 9, "thread=main at=20000")}`),
  ),
  async (ui) => {
    await ui.goTo({ from: EPOCH + 2000, to: EPOCH + 3000 });
    assert.match(await ui.text("main .empty"), /^Nothing in this selection/);
    await ui.goTo({ from: EPOCH + 9000, to: EPOCH + 12000 });
    assert.match(await ui.text("main .empty"), /^Not recorded/);
  },
);

pageTest("the toolbar fits a narrow window", SHOP, async (ui, tab) => {
  await search(ui, tab, "Shop.client:74");
  for (const width of [1024, 780, 360]) {
    await tab.setViewportSize({ width, height: 900 });
    await ui.settle();
    const cutOff = await tab
      .locator(".ruled :is(button, input, #matched)")
      .evaluateAll((all) =>
        all
          .filter(
            (e) =>
              e.getBoundingClientRect().right > innerWidth || e.scrollHeight > e.clientHeight + 2,
          )
          .map((e) => e.outerHTML),
      );
    assert.deepEqual(cutOff, [], String(width));
  }
});
