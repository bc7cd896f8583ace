// The table and the callers view, with real mouse and key events.
import assert from "node:assert/strict";
import { pageTest } from "../support/page_driver.js";
import { EPOCH, page, recording } from "../support/program.js";

const samples = (thread, stack, times, at = 0) =>
  `jdk.ExecutionSample thread=${thread} stack=${stack} times=${times} every=10 at=${at}`;
/** A.f0 is the heaviest and A.f59 the lightest. */
const FLAT = page(
  recording(
    `chunk length=10000
    ${Array.from({ length: 60 }, (_, i) => samples("one", `A.main;A.f${i}`, 100 - i)).join("\n")}`,
  ),
);
const DEEP = page(
  recording(`chunk length=10000
  ${samples("job", "A.main;A.batch;A.late", 40, 5000)}
  ${samples("web-1", "A.main;A.serve;A.hub;A.left;A.b;A.c;A.d;A.needle", 30)}
  ${samples("web-2", "A.main;A.serve;A.hub;A.right;A.right;A.leaf:7", 20)}
  ${samples("job", "A.main;A.batch;A.hub;A.needle", 10)}
chunk start=20000 length=1000
  ${samples("job", "A.main;A.batch;A.late", 1, 20000)}`),
);
const HUB = { view: "callers", function: "A.hub" };
const span = (from, to) => ({ from: EPOCH + from, to: EPOCH + to });

const transforms = async (ui) => (await ui.fragment()).transforms?.split("\n") ?? [];
const centreOf = (ui, selector) => ui.point(selector, 0.5, 0.5);
const label = (name) => `#sankey button:has-text("${name}")`;
const chosenRow = (ui) => ui.text("#table [aria-selected=true] .name");
const focusedText = (tab) => tab.evaluate(() => document.activeElement.textContent);
const scrollTop = (tab) => tab.locator("#table .grid").evaluate((grid) => grid.scrollTop);

async function search(ui, tab, text) {
  await tab.fill("#search", text);
  await ui.press("Enter");
  await ui.fragmentWith(`search=${text}`);
}

pageTest("a key acts on the row under the mouse, or on none", FLAT, async (ui, tab) => {
  await ui.goTo({ view: "table" });
  await tab.click("#row-0");
  await tab.hover("#row-5");
  await ui.press("d");
  const next = await ui.text("#table .row:hover .name");
  await ui.press("d");
  assert.deepEqual(await transforms(ui), ["drop:A.f5", `drop:${next}`]);
  await tab.click("#row-2");
  await ui.press("d");
  await tab.hover("h1");
  await ui.press("d");
  assert.deepEqual((await transforms(ui)).slice(2), ["drop:A.f2"]);
});

pageTest("the wheel brings another row under the mouse", FLAT, async (ui, tab) => {
  await ui.goTo({ view: "table" });
  await tab.hover("#row-1");
  await tab.mouse.wheel(0, 220);
  await tab.waitForFunction(() => document.querySelector("#table .grid").scrollTop === 220);
  await ui.settle();
  await ui.press("d");
  assert.deepEqual(await transforms(ui), ["drop:A.f11"]);
});

pageTest("the cursor stays with its function, and the focus in the view", FLAT, async (ui, tab) => {
  await ui.goTo({ view: "table" });
  await tab.click("#row-0");
  await ui.press("ArrowDown", "d", "d");
  assert.deepEqual(await transforms(ui), ["drop:A.f1"]);
  await ui.press("ArrowDown", "u");
  assert.equal(await chosenRow(ui), "A.f2");
  await ui.press("Enter");
  assert.match(await focusedText(tab), /^A.f2[\d.]+%$/);
  await ui.press("Tab", "m", "m");
  assert.deepEqual(await transforms(ui), ["merge:A.main"]);
  assert.equal(await tab.locator("#sankey :focus").count(), 1);
  await ui.press("Tab");
  assert.match(await ui.text(".tooltip"), /A.f2/);
  await ui.press("3");
  assert.equal(await tab.locator("#table :focus").count(), 1);
  assert.equal(await tab.locator(".tooltip").count(), 0);
});

pageTest("a sort or a search shows the table from its top", FLAT, async (ui, tab) => {
  await ui.goTo({ view: "table" });
  for (const change of [() => ui.click("Total"), () => search(ui, tab, "A.f")]) {
    await tab.focus("#table .grid");
    await ui.press("End");
    assert.ok(await scrollTop(tab));
    await change();
    assert.equal(await scrollTop(tab), 0);
  }
});

pageTest("a call tree opens to the matches, and n steps through them", DEEP, async (ui, tab) => {
  const needles = async () => (await ui.tableNames()).filter((name) => name === "A.needle").length;
  await ui.goTo({ view: "table", tree: "top-down" });
  await tab.getByText("A.serve").click();
  assert.equal(await needles(), 0);
  await search(ui, tab, "needle");
  assert.equal(await needles(), 2);
  assert.ok(!(await ui.tableNames()).includes("A.leaf"));
  const totals = [];
  for (const key of ["n", "n", "n", "N"]) {
    await ui.press(key);
    totals.push(await ui.text("#table [aria-selected=true] .value >> nth=1"));
  }
  assert.deepEqual(totals, ["30", "10", "30", "10"], "Enter has gone to the first");
  await tab.getByText("A.serve").click();
  assert.equal(await needles(), 1);
  await ui.goTo({ view: "table", tree: "bottom-up", split: "pool", search: "left" });
  assert.deepEqual(await ui.tableNames(), [
    ...[
      "[pool=job]",
      "[pool=web-*]",
      "A.needle",
      "A.d",
      "A.c",
      "A.b",
      "A.left",
      "A.hub",
      "A.serve",
    ],
    ...["A.main", "A.leaf"],
  ]);
});

pageTest("a split groups the functions", DEEP, async (ui, tab) => {
  const rows = async () =>
    (await ui.settle()) ??
    (await tab.locator("#table .rows .row").allInnerTexts()).map((text) =>
      text.replace(/\s+/g, ""),
    );
  await ui.goTo({ view: "table", split: "pool" });
  assert.deepEqual(await ui.tableNames(), ["[pool=job]", "[pool=web-*]"]);
  await tab.getByText("[pool=web-*]").click();
  assert.ok((await rows()).includes("00.0%2019.8%A.right"), "recursion counts once");
  await tab.getByText("A.leaf").click();
  assert.ok((await rows()).includes("2019.8%2019.8%A.leaf:7"));
  await search(ui, tab, "needle");
  const [job, inJob, web, inWeb] = await rows();
  assert.deepEqual([inJob, inWeb], ["109.9%109.9%A.needle", "3029.7%3029.7%A.needle"]);
  assert.match(job + web, /^51.*job.*web/);
});

pageTest("an empty table says why", DEEP, async (ui) => {
  for (const [state, reason] of [
    [{ search: "absent" }, /No function .* matches “absent”/],
    [span(8000, 9000), /Nothing in this selection/],
    [span(12_000, 15_000), /Not recorded/],
    [{}, /^$/],
  ]) {
    await ui.goTo({ view: "table", ...state });
    assert.match(await ui.text("#table .empty"), reason);
  }
});

pageTest("a double click centres the label that it began on", DEEP, async (ui, tab) => {
  for (const name of ["A.serve", "A.left"]) {
    await ui.goTo(HUB);
    const before = await centreOf(ui, label(name));
    await tab.mouse.click(...before);
    await ui.settle();
    assert.equal(await tab.getAttribute(label(name), "aria-expanded"), "true");
    assert.ok(Math.abs((await centreOf(ui, label(name)))[0] - before[0]) < 2);
    await tab.mouse.down({ clickCount: 2 });
    await tab.mouse.up({ clickCount: 2 });
    assert.deepEqual(await ui.fragment(), { ...HUB, function: name });
  }
});

pageTest("a key acts on the label under the mouse, or on none", DEEP, async (ui, tab) => {
  await ui.goTo(HUB);
  await tab.click(label("A.serve"));
  await tab.hover("h1");
  await ui.press("d", "g", "d");
  assert.deepEqual(await transforms(ui), ["glue"]);
  await tab.click(label("A.left"));
  await ui.press("c");
  assert.deepEqual(await transforms(ui), ["glue", "collapse:A.left"]);
});

const isInSight = (tab, name) =>
  tab.waitForFunction((wanted) => {
    const found = [...document.querySelectorAll("#sankey button")].find((button) =>
      button.textContent.startsWith(wanted),
    );
    const box = found?.getBoundingClientRect();
    return box?.left >= 0 && box.right <= innerWidth;
  }, name);

for (const width of [1280, 390]) {
  const viewport = { width, height: 900 };
  pageTest(
    `at ${width} px, opened levels come into sight and rows keep their names`,
    DEEP,
    async (ui, tab) => {
      await ui.goTo(HUB);
      const path = ["A.left", "A.b", "A.c", "A.d"];
      for (const [i, name] of path.slice(0, -1).entries()) {
        await tab.getByRole("button", { name: new RegExp(`^${name} `) }).click();
        await isInSight(tab, `${path[i + 1]}5`);
      }
      for (const comparison of [{}, { ...span(0, 1000), base: "rest" }]) {
        await ui.goTo({ view: "table", ...comparison });
        for (const selector of ["#row-0 .name", "#table .choices"]) {
          const box = await tab.locator(selector).boundingBox();
          assert.ok(box.width > 130 && box.x + box.width <= width, selector);
        }
      }
    },
    { viewport },
  );
}

pageTest("n opens the callers view as far as the next match", DEEP, async (ui, tab) => {
  await ui.goTo({ ...HUB, search: "needle" });
  await ui.press("n");
  assert.equal(await focusedText(tab), "A.needle16.7%");
  await ui.click("Next match");
  assert.equal(await focusedText(tab), "A.needle50.0%");
  await isInSight(tab, "A.needle50");
  await ui.press("s");
  assert.equal((await ui.fragment()).function, "A.needle");
});

pageTest("callers offers a way on when its function is not there", DEEP, async (ui) => {
  for (const [way, middle] of [
    ["Show the busiest function", /A.late/],
    ["Clear the selection", /A.hub/],
  ]) {
    await ui.goTo({ ...HUB, ...span(5000, 6000) });
    assert.match(await ui.text("#sankey .empty"), /A.hub is not in this selection/);
    await ui.click(way);
    assert.match(await ui.text("#sankey .middle"), middle);
  }
});
