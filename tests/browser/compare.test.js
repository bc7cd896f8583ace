// Each kind of comparison, and the callers and callees.
import assert from "node:assert/strict";
import { pageTest } from "../support/page_driver.js";
import { EPOCH, page, recording, sample } from "../support/program.js";

const event = (thread, stack, at, times, every) =>
  `jdk.ExecutionSample thread=${thread} stack=A.main;${stack} at=${at} times=${times} every=${every}`;
// For 10 s: steady 100/s and old 50/s. Then for 20 s: steady 100/s and fresh 200/s.
const PAGE = page(
  recording(
    [
      "chunk length=30000",
      event("a-1", "A.steady;A.leaf", 0, 3000, 10),
      event("a-2", "A.old;A.old;A.leaf", 0, 500, 20),
      event("b", "A.fresh", 10_000, 4000, 5),
    ].join("\n"),
  ),
);
const HALVES = {
  "base-from": EPOCH,
  "base-to": EPOCH + 10_000,
  from: EPOCH + 10_000,
  to: EPOCH + 30_000,
};

/** Whether a canvas is red, blue or neutral under the mouse's column, at a depth. */
async function tint(tab, graph, x, depth) {
  const read = (canvas, [across, row]) => {
    const copy = new OffscreenCanvas(1, 1).getContext("2d");
    copy.drawImage(canvas, -Math.floor(across * canvas.width), row * 17 + 5 - canvas.height);
    return [...copy.getImageData(0, 0, 1, 1).data];
  };
  const [red, , blue] = await tab.locator(`#graph-${graph} canvas`).evaluate(read, [x, depth]);
  return red - blue > 20 ? "red" : blue - red > 20 ? "blue" : "neutral";
}

pageTest(
  "Ctrl-drag sets a baseline, and four graphs show both directions",
  PAGE,
  async (ui, tab) => {
    await ui.drag([0.7, 0.5], [0.9, 0.5]);
    await ui.drag([0.1, 0.5], [0.3, 0.5], { key: "Control" });
    assert.ok((await ui.fragment())["base-to"] < EPOCH + 10_000);
    const heights = await tab
      .locator(".graphs canvas")
      .evaluateAll((all) => all.map((canvas) => canvas.height));
    assert.deepEqual(heights, Array(4).fill(5 * 17));
    const tints = async () => [
      await tint(tab, "base-diff", 0.2, 2),
      await tint(tab, "target-diff", 0.2, 2),
      await tint(tab, "target-diff", 0.9, 2),
    ];
    assert.deepEqual(await tints(), ["blue", "red", "neutral"]);
    assert.match(
      await ui.hoverFrame(0.2, 2, { graph: "base" }),
      /A.old\s+Total: .*\/s → 0 \(baseline only\)/,
    );
    await ui.press("x");
    assert.match(await ui.hoverFrame(0.2, 2, { graph: "base" }), /A.fresh/);
    await ui.press("X");
    assert.equal(await tab.locator(".graphs canvas:visible").count(), 1);
  },
);

pageTest("the graphs share zoom and search, and one can fill the view", PAGE, async (ui, tab) => {
  await ui.goTo(HALVES);
  await ui.hoverFrame(0.9, 2);
  await tab.mouse.click(...ui.mouse);
  assert.match(
    await ui.hoverFrame(0.05, 2, { graph: "base-diff" }),
    /A.steady\s+Total: 100\/s → 100\/s \(no change\)/,
  );
  assert.equal(await tab.locator("#graph-base canvas").evaluate((canvas) => canvas.height), 4 * 17);
  await ui.press("h");
  assert.equal(await tint(tab, "base", 0.5, 2), "blue");
  await ui.click(/in the target's shape/);
  assert.equal(await tab.locator(".graphs canvas:visible").count(), 1);
});

pageTest("the table ranks by change, per second, by share or absolutely", PAGE, async (ui) => {
  await ui.goTo({ ...HALVES, view: "table" });
  assert.deepEqual((await ui.tableNames()).slice(0, 2), ["A.fresh", "A.leaf"]);
  assert.match(await ui.text("#row-0"), /^0\s+200\/s\s+\+200\/s/);
  await ui.click("Absolute");
  assert.match(await ui.text("#row-0"), /^0\s+4,000\s+\+4,000/);
  await ui.click("Share");
  assert.match(await ui.text("#table"), /\+66.7%/);
});

pageTest("a selection compares with the rest, or with a pinned one", PAGE, async (ui) => {
  await ui.goTo({ from: EPOCH, to: EPOCH + 10_000 });
  await ui.click("Compare");
  await ui.click("against the rest", "menuitem");
  assert.match(await ui.hoverFrame(0.5, 1), /300\/s → 150\/s \(−50.0%\)/);
  await ui.press("b");
  assert.match(await ui.hoverFrame(0.5, 1), /no change/);
});

pageTest("two groups of threads compare, with transforms", PAGE, async (ui) => {
  await ui.press("T");
  await ui.click("baseline: a-*");
  await ui.press("Escape");
  assert.match(await ui.text("#comparison"), /Baseline\s*a-\*, 2 threads[\s\S]*Target\s*b tid/);
  await ui.hoverFrame(0.9, 2, { graph: "base" });
  await ui.press("d");
  assert.match(await ui.hoverFrame(0.5, 1), /16.7\/s → 133\/s/);
});

const [OLD, NEW] = [sample("library.jfr"), sample("library-next.jfr")];

pageTest("two sources compare from the filter", page(OLD, NEW), async (ui, tab) => {
  await ui.press("T");
  await ui.click(/^baseline: library \(/);
  assert.equal(await tab.locator(".plot:visible").count(), 2);
});

pageTest(
  "--diff shows both heatmaps, and the three real changes lead",
  page("--diff", OLD, NEW),
  async (ui, tab) => {
    await ui.press("3");
    assert.deepEqual((await ui.tableNames()).slice(0, 3).sort(), [
      "Library.rank",
      "Library.recommend",
      "Library.spellCheck",
    ]);
    await ui.drag([0.3, 0.5], [0.5, 0.5], { selector: "#base-heatmap .plot" });
    assert.deepEqual(Object.keys(await ui.fragment()).sort(), ["base-from", "base-to", "view"]);
    await tab.fill("#search", "Library$$Lambda.run");
    await ui.fragmentWith("search");
    assert.doesNotMatch(await ui.text("#row-0 [role=gridcell]:nth-child(4)"), /^0$/);
  },
);

pageTest(
  "the sankey opens level by level, counts recursion once and hides thin links",
  PAGE,
  async (ui, tab) => {
    const labels = async (side) =>
      (await ui.settle()) ??
      (await tab.locator(`#sankey .${side}`).allInnerTexts()).map((text) =>
        text.replace(/\s+/g, " "),
      );
    await ui.hoverFrame(0.9, 3);
    await ui.press("s");
    assert.deepEqual(await labels("caller"), ["A.steady 85.7%", "A.old 14.3%"]);
    await ui.click(/A.old/);
    assert.equal((await labels("caller"))[2], "A.main 14.3%");
    await tab.getByRole("button", { name: /A.main/ }).dblclick();
    assert.deepEqual(await labels("callee"), ["A.fresh 53.3%", "A.steady 40.0%", "A.old 6.7%"]);
    await tab.fill("#threshold", "10");
    await ui.press("Enter");
    assert.equal((await labels("callee")).length, 2);
    await ui.goTo({ ...HALVES, view: "callers", function: "A.main" });
    assert.deepEqual(await labels("callee"), ["A.fresh +200/s", "A.steady 0", "A.old −50/s"]);
  },
);

pageTest(
  "a profile that one side lacks is no change",
  page("--diff", OLD, sample("library-jdk.jfr")),
  async (ui) => {
    await ui.goTo({ profile: "wall" });
    assert.match(await ui.text("#comparison"), /The target has no Wall clock profile/);
  },
);

pageTest("totals do not add up the two sides of --diff", page("--diff", OLD, NEW), async (ui) => {
  assert.equal(await ui.text("header [role=tab][aria-selected=true]"), "CPU\n5,228 → 8,046");
  assert.doesNotMatch(await ui.text(".time-bar"), /% of all/);
});

pageTest("threads that one profile lacks stay in the target", page(OLD), async (ui) => {
  const totals = [];
  for (const profile of ["cpu", "wall"]) {
    await ui.goTo({ profile });
    await ui.press("T");
    await ui.click("baseline: clerk-*");
    await ui.press("Escape");
    await ui.click("Wall clock", "tab");
    totals.push(await ui.total());
  }
  assert.equal(totals[0], totals[1]);
});
