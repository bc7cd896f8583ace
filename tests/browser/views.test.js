// The views, filters, transforms and exports, with real mouse and key events.
import assert from "node:assert/strict";
import { pageTest } from "../support/page_driver.js";
import {
  corpus,
  NEEDS_SHARED,
  page,
  parseCollapsed,
  recording,
  sample,
} from "../support/program.js";
import { saved } from "../support/shown.js";

const INPUT = recording(`chunk length=10000
  jdk.ExecutionSample thread=worker-1 stack=a/A.main:1_[0];a/A.parse:2_[j];b/B.read:3_[i] state=STATE_RUNNABLE times=30 every=100
  jdk.ExecutionSample thread=worker-2 stack=a/A.main:1_[0];a/A.parse:4_[1] state=STATE_RUNNABLE times=10 every=100 at=3000
  jdk.ExecutionSample thread=other stack=a/A.main:1_[0];a/A$$Lambda.run;a/A.work;a/A.work;unknown state=STATE_SLEEPING times=60 every=100 at=4000`);
const PAGE = page(INPUT);
const [PARSE, WORK] = [0.8, 0.2];

pageTest("hovering gives self, total and kinds, and a click zooms", PAGE, async (ui, tab) => {
  assert.match(
    await ui.hoverFrame(PARSE, 2),
    /a\/A.parse\s+Total: 40 samples \(40.0%\)\s+Self: 10 .*\s+C1 25.0% · JIT 75.0%/,
  );
  await tab.mouse.click(...ui.mouse);
  assert.match(await ui.hoverFrame(0.05, 3), /b\/B.read/);
  assert.equal((await tab.locator("#graph-target canvas").boundingBox()).height, 4 * 17);
  await ui.press("Backspace");
  assert.match(await ui.hoverFrame(0.05, 3), /a\/A.work/);
});

pageTest("the keyboard walks the graph and opens a frame's menu", PAGE, async (ui, tab) => {
  await tab.focus("#graph-target .scroll-canvas");
  await ui.press("ArrowUp", "ArrowUp", "ArrowRight");
  assert.match(await ui.text(".tooltip"), /a\/A.parse/);
  await ui.press("ContextMenu", "ArrowDown", "ArrowDown", "ArrowDown", "Enter");
  assert.equal(await ui.total(), 60);
});

const TRANSFORMS = [
  ["f", PARSE, 2, { "a/A.parse": 10, "a/A.parse;b/B.read": 30 }],
  ["F", PARSE, 3, { "b/B.read": 30 }],
  ["d", WORK, 3, { "a/A.main;a/A.parse": 10, "a/A.main;a/A.parse;b/B.read": 30 }],
  ["m", PARSE, 2, { "a/A.main": 10, "a/A.main;b/B.read": 30 }],
  ["c", PARSE, 2, { "a/A.main;a/A.parse": 40 }],
  ["C", PARSE, 2, { "[a]": 10, "[a];b/B.read": 30 }],
  ["r", WORK, 3, { "a/A.main;a/A$$Lambda.run;a/A.work;unknown": 60 }],
  ["g", WORK, 3, { "a/A.main;a/A.work;a/A.work;unknown": 60 }],
  ["U", WORK, 3, { "a/A.main;a/A$$Lambda.run;a/A.work;a/A.work": 60 }],
];
pageTest("each transform works by its key, and its breadcrumb takes it back", PAGE, async (ui) => {
  for (const [key, x, depth, expected] of TRANSFORMS) {
    await ui.hoverFrame(x, depth);
    await ui.press(key);
    const stacks = parseCollapsed(String(await saved(ui, "E")));
    assert.deepEqual({ ...stacks, ...expected }, stacks, key);
    await ui.click(/^Remove/);
    assert.deepEqual(await ui.fragment(), {});
  }
});

pageTest(
  "transforms stack, come from the menu too, and change the heatmap",
  PAGE,
  async (ui, tab) => {
    const before = await ui.picture("#heatmap .plot canvas");
    await ui.hoverFrame(PARSE, 2);
    await tab.mouse.click(...ui.mouse, { button: "right" });
    await ui.click("Focus on this function", "menuitem");
    assert.notEqual(await ui.picture("#heatmap .plot canvas"), before);
    await ui.press("P");
    await tab.keyboard.type("b\n");
    assert.match(await ui.text(".crumbs"), /Focus\s+A.parse[\s\S]*Only\s+b/);
    assert.deepEqual(parseCollapsed(String(await saved(ui, "E"))), {
      "b/B.read": 30,
      "[hidden frames only]": 10,
    });
    await ui.press("u", "u");
    assert.equal(await ui.total(), 100);
  },
);

pageTest(
  "a search lights both graphs, gives its share, and keeps or drops",
  PAGE,
  async (ui, tab) => {
    const pictures = () =>
      Promise.all(["#heatmap .plot canvas", "#graph-target canvas"].map((s) => ui.picture(s)));
    const before = await pictures();
    await ui.press("/");
    await tab.keyboard.type("b.B|nothing");
    await ui.fragmentWith("nothing");
    assert.equal(await ui.text("#matched"), "30.0% match");
    for (const [i, picture] of (await pictures()).entries()) assert.notEqual(picture, before[i]);
    await ui.click("Keep");
    assert.equal(await ui.total(), 30);
    await tab.goBack();
    await ui.click("Drop");
    assert.equal(await ui.total(), 70);
  },
);

pageTest("bottom-up starts at the leaves", PAGE, async (ui) => {
  await ui.click("Bottom-up");
  assert.match(
    await ui.hoverFrame(0.05, 1, { isIcicle: true }),
    /a\/A.parse\s+On this path: 10 .*\s+Total, anywhere: 40/,
  );
});

pageTest(
  "the table sorts and opens down to lines, and the call tree opens by key",
  PAGE,
  async (ui, tab) => {
    await ui.click("Table");
    assert.deepEqual((await ui.tableNames()).slice(0, 3), ["unknown", "b/B.read", "a/A.parse"]);
    await tab.getByText("a/A.parse").click();
    assert.deepEqual((await ui.tableNames()).slice(3, 5), ["a/A.parse:4", "a/A.parse:2"]);
    await ui.click("Total");
    assert.equal((await ui.tableNames())[0], "a/A.main");
    await ui.click("Call tree");
    assert.deepEqual(await ui.tableNames(), ["a/A.main", "a/A$$Lambda.run", "a/A.parse"]);
    await tab.focus("#table .grid");
    await ui.press("End", "ArrowRight");
    assert.equal((await ui.tableNames()).at(-1), "b/B.read");
  },
);

pageTest("threads are lanes in pools, where time can be selected too", PAGE, async (ui, tab) => {
  await ui.click("Threads");
  const selector = "#lanes .scroll-canvas canvas";
  await ui.drag([0.1, 0.76], [0.2, 0.76], { selector });
  assert.match(await ui.text(".tooltip"), /worker-1/);
  assert.ok((await ui.total()) < 30);
  await ui.press("Escape");
  await tab.mouse.click(...(await ui.point(selector, 0.02, 0.9)), { button: "right" });
  await ui.click("Keep only this", "menuitem");
  assert.equal(await ui.total(), 10);
});

pageTest("pools and states filter, and anything splits", PAGE, async (ui, tab) => {
  await ui.click("Filter");
  await ui.click("only: worker-*");
  assert.equal(await ui.total(), 40);
  await tab.getByRole("checkbox", { name: "other" }).check();
  await tab.getByRole("checkbox", { name: "runnable" }).uncheck();
  assert.equal(await ui.total(), 60);
  await ui.press("Escape");
  await ui.click("Display");
  await ui.click("State", "menuitemcheckbox");
  assert.match(await ui.hoverFrame(0.5, 1), /\[state=sleeping\]/);
});

pageTest("display options change the drawing, and the legend follows", PAGE, async (ui) => {
  assert.match(await ui.text("main footer"), /Interpreted\s+JIT\s+Inlined/);
  const seen = new Set([await ui.picture("#graph-target canvas")]);
  for (const option of ["Icicles", "Colour by package", "Line numbers", "No packages", "Dark"]) {
    await ui.click("Display");
    await ui.click(option, "menuitemcheckbox");
    seen.add(await ui.picture("#graph-target canvas"));
  }
  assert.equal(seen.size, 6);
  assert.match(await ui.text("main footer"), /code\s+a\s+b$/);
  await ui.goTo({ order: "weight", transforms: "glue" });
  assert.match(await ui.hoverFrame(0.1, 2), /a\/A.work/);
});

pageTest(
  "the converter's display options are the opening view",
  page("--reverse", "--simple", "--skip", "1", "--highlight", "read", INPUT),
  async (ui) => {
    assert.equal(await ui.text("#matched"), "30.0% match");
    assert.match(await ui.hoverFrame(0.3, 2, { isIcicle: true }), /^A.parse/);
    assert.equal(await ui.hoverFrame(0.3, 3, { isIcicle: true }), "");
  },
);

pageTest(
  "on a dense screen, canvases and the PNG have every pixel",
  PAGE,
  async (ui, tab) => {
    const ratios = await tab
      .locator("canvas:visible")
      .evaluateAll((all) => all.map((c) => Math.round(c.width / c.clientWidth)));
    assert.deepEqual(new Set(ratios), new Set([2]));
    const png = await saved(ui, "e");
    assert.deepEqual([String(png.subarray(1, 4)), png.readUInt32BE(16)], ["PNG", 2560]);
  },
  { deviceScaleFactor: 2 },
);

async function assertFits(ui, tab) {
  for (const key of ["R", "2", "3", "4", "5", "?"]) {
    await ui.drag([0.3, 0.2], [0.5, 0.6]);
    await ui.press(key);
    assert.equal(await tab.evaluate(() => document.documentElement.scrollWidth), 1024);
  }
  assert.match(await ui.text("dialog"), /Merge unaccounted native frames/);
}
const NARROW = { viewport: { width: 1024, height: 700 } };
pageTest("everything fits 1024 pixels", page(sample("library.jfr")), assertFits, NARROW);
pageTest("so do many profiles", () => page(corpus("own-jdk25.jfr")), assertFits, {
  ...NARROW,
  ...NEEDS_SHARED,
});

pageTest(
  "a tall graph still shows its root after a visit to another view",
  page(sample("library.jfr")),
  async (ui) => {
    await ui.press("3", "1");
    assert.match(await ui.hoverFrame(0.5, 0), /^all/);
  },
  NARROW,
);

pageTest("the keyboard's cursor survives a zoom and a menu", PAGE, async (ui, tab) => {
  await tab.focus("#graph-target .scroll-canvas");
  await ui.press("ArrowUp", "ArrowUp", "ArrowRight", "Enter", "ContextMenu", "Escape", "d");
  assert.equal(await ui.total(), 60);
});
