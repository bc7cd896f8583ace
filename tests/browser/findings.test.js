// From a finding to the code behind it.
import assert from "node:assert/strict";
import { pageTest } from "../support/page_driver.js";
import { output, page, recording, sample } from "../support/program.js";

const INPUT = sample("library.jfr");
const PAGE = page(INPUT);

pageTest(
  "a finding selects its occurrences against the rest, and leads to its code",
  PAGE,
  async (ui) => {
    await ui.click(/Every [67].* Library.rebuildIndex/);
    assert.match(await ui.text("[role=tab][aria-selected=true]"), /Locks/);
    assert.match(await ui.text("#comparison"), /The rest[\s\S]*8 ranges/);
    await ui.click(/^Columns of [67]/);
    assert.ok(Math.abs((await ui.fragment()).period - 7000) < 30);
    await ui.click("Show the code");
    assert.match(await ui.text("#sankey .middle"), /^Library.rebuildIndex/);
  },
);

pageTest(
  "the marks on the heatmap and the JSON's fragment open the same finding",
  PAGE,
  async (ui, tab) => {
    const [left, y] = await ui.point("#heatmap .marks", 0, 0.5);
    for (let x = left + 100; !(await tab.locator(".tooltip").count()); x += 6) {
      assert.ok(x < 1280);
      ui.mouse = [x, y];
      await tab.mouse.move(x, y);
    }
    await tab.mouse.click(...ui.mouse);
    const total = await ui.total();
    await tab.goto(
      `${tab.url().split("#")[0]}#${JSON.parse(output("-o", "json", INPUT, "-")).findings[0].fragment}`,
    );
    await tab.reload();
    assert.ok(total > 1e10);
    assert.equal(await ui.total(), total);
  },
);

pageTest(
  "a page without findings says so",
  page(recording("jdk.ExecutionSample stack=A.a")),
  async (ui) => {
    assert.match(await ui.text("#findings"), /too little here/);
  },
);

pageTest(
  "in a diff, the finding is the change, and Escape restores the sides",
  page("--diff", INPUT, sample("library-next.jfr")),
  async (ui, tab) => {
    await ui.click(/Library.rank takes more CPU time/);
    await ui.press("Escape");
    assert.equal(await tab.locator(".plot:visible").count(), 2);
  },
);
