// Pools, zooms and subtrees keep their meaning through tabs, transforms and links.
import assert from "node:assert/strict";
import { pageTest } from "../support/page_driver.js";
import { EPOCH, page, recording, sum } from "../support/program.js";
import { clickFrame, findFrame, savedStacks } from "../support/shown.js";

const CLIENT = "T.run:1;Shop$$Lambda.run;Shop.client";
const PAGE = page(
  recording(`chunk length=10000
  jdk.ExecutionSample thread=client-1 stack=${CLIENT}:74;Shop$Api.get:1 times=30 every=100
  jdk.ExecutionSample thread=client-2 stack=${CLIENT}:75;org/h2/Db.read:1 times=10 every=100
  jdk.ExecutionSample thread=client-3 stack=T.run:2;Shop$$Lambda.run;Shop.client:74 times=5 every=100
  jdk.ExecutionSample thread=web-1 stack=T.run:1;jetty/Server.handle:1;Shop.client:74 times=25 every=100 at=5000
  jdk.ExecutionSample thread=web-2 stack=T.run:1;jetty/Server.handle:1;org/h2/Db.read:1 times=30 every=100 at=5000
  jdk.JavaMonitorEnter thread=client-1 stack=${CLIENT}:74 for=20 monitorClass=L
  jdk.JavaMonitorEnter thread=web-1 stack=T.run:1 for=20 monitorClass=L`),
);
const CLIENTS = {
  "T.run;Shop$$Lambda.run;Shop.client;Shop$Api.get": 30,
  "T.run;Shop$$Lambda.run;Shop.client;org/h2/Db.read": 10,
  "T.run;Shop$$Lambda.run;Shop.client": 5,
};
const CLIENT_FRAME = /Shop.client\s+Total: 45 /;

async function display(ui, name) {
  await ui.click(/Display/);
  await ui.click(name, "menuitemcheckbox");
}

pageTest("a pool chosen in one tab is the whole pool in another", PAGE, async (ui, tab) => {
  await ui.click(/Locks/, "tab");
  await ui.press("T");
  await ui.click("only: client-*");
  await ui.press("Escape");
  await ui.click(/CPU/, "tab");
  assert.equal(await ui.total(), 45);
  assert.match(await ui.text(".crumbs"), /client-\*, 3 threads/);
  assert.equal((await ui.fragment()).threads, "\nclient-*");
  await tab.reload();
  assert.equal(await ui.total(), 45);
});

pageTest("a zoom stays through transforms, lines, splits and views", PAGE, async (ui, tab) => {
  await clickFrame(ui, CLIENT_FRAME);
  assert.deepEqual(await savedStacks(ui), CLIENTS);
  const { zoom } = await ui.fragment();
  const changes = [
    () => ui.press("g"),
    () => display(ui, "Line numbers"),
    () => display(ui, "Pool"),
    () => ui.press("3"),
    () => ui.press("2"),
    () => tab.reload(),
  ];
  for (const change of changes) {
    await change();
    assert.match(await ui.text(".crumbs"), /Zoom\s*Shop.client · 45 samples/);
    assert.equal(sum(await savedStacks(ui)), 45);
  }
  await ui.press("1", "g");
  await display(ui, "Pool");
  await display(ui, "Line numbers");
  assert.deepEqual(await ui.fragment(), { zoom });
});

pageTest(
  "a click above a carried zoom leads out of it, and below it further in",
  PAGE,
  async (ui) => {
    await clickFrame(ui, CLIENT_FRAME);
    await ui.press("g");
    assert.match(await ui.hoverFrame(0.99, 2), /Shop.client\s+Total: 45 samples \(45.0%\)/);
    await clickFrame(ui, /Db.read/);
    assert.equal(sum(await savedStacks(ui)), 10);
    await clickFrame(ui, /T.run/);
    assert.equal(sum(await savedStacks(ui)), 100);
  },
);

pageTest("a zoom in a pool keeps that pool when the split ends", PAGE, async (ui) => {
  await display(ui, "Pool");
  await clickFrame(ui, /T.run\s+Total: 45/);
  await ui.click(/Remove Split/);
  assert.deepEqual(await savedStacks(ui), CLIENTS);
  await ui.press("Backspace");
  assert.equal(sum(await savedStacks(ui)), 100);
});

pageTest("a subtree under a pool is of that pool", PAGE, async (ui) => {
  await display(ui, "Pool");
  await findFrame(ui, /T.run\s+Total: 45/);
  await ui.press("F");
  assert.equal(await ui.total(), 45);
});

pageTest("a subtree outlives the transform that it was picked after", PAGE, async (ui, tab) => {
  await ui.press("g");
  await findFrame(ui, CLIENT_FRAME);
  await ui.press("F");
  await ui.click(/Remove Hide glue/);
  await tab.reload();
  assert.deepEqual(await savedStacks(ui), {
    "Shop.client;Shop$Api.get": 30,
    "Shop.client;org/h2/Db.read": 10,
    "Shop.client": 5,
  });
});

pageTest(
  "my packages keep nested classes, hide collapsed others, and are edited",
  PAGE,
  async (ui, tab) => {
    await findFrame(ui, /Server.handle/);
    await ui.press("C", "g", "P");
    await tab.keyboard.type("Shop, org.h2");
    await ui.press("Enter");
    assert.deepEqual(await savedStacks(ui), {
      "Shop.client;Shop$Api.get": 30,
      "Shop.client;org/h2/Db.read": 10,
      "Shop.client": 30,
      "org/h2/Db.read": 30,
    });
    await ui.press("P");
    assert.equal(await tab.locator("dialog input").inputValue(), "Shop, org.h2");
    await tab.keyboard.type("jetty");
    await ui.press("Enter");
    assert.deepEqual(await savedStacks(ui), { "[jetty]": 55, "[hidden frames only]": 45 });
  },
);

pageTest("the export is of the view, and an empty one is refused", PAGE, async (ui) => {
  await ui.goTo({ view: "bottom-up", transforms: "glue\ndrop:Shop.client" });
  assert.deepEqual(await savedStacks(ui), { "org/h2/Db.read;jetty/Server.handle;T.run": 30 });
  await ui.goTo({ view: "table", search: "h2" });
  assert.equal(sum(await savedStacks(ui)), 40);
  assert.equal(await ui.text(".toast"), "Saved 40 samples, matching the search.");
  await ui.goTo({ view: "callers", function: "Shop$Api.get" });
  assert.equal(sum(await savedStacks(ui)), 30);
  await ui.goTo({ from: EPOCH + 9000 });
  await ui.press("E");
  assert.match(await ui.text(".toast"), /nothing to save/);
});

pageTest("Filter and Threads give shares of the selection", PAGE, async (ui, tab) => {
  await ui.goTo({ from: EPOCH + 2000, to: EPOCH + 5500 });
  await ui.press("T");
  assert.match(await ui.text(".filters"), /of the selection[\s\S]*client-\*[^%]*50.0%/);
  await ui.press("Escape");
  await ui.goTo({ to: EPOCH + 1000, view: "threads" });
  const firstLane = async () => {
    const [x, y] = await ui.point("#lanes .scroll-canvas canvas", 0.02, 0);
    await tab.mouse.move(x, y + 8, { steps: 2 });
    return ui.text(".tooltip");
  };
  assert.match(await firstLane(), /client-\*[\s\S]*25 · 100/);
  // A drag in the lanes does not reorder them under the mouse.
  await ui.drag([0.7, 0.2], [0.9, 0.2], { selector: "#lanes .scroll-canvas canvas" });
  assert.match(await firstLane(), /client-\*[\s\S]*0 · 0/);
});

pageTest("focus and callers stay inside a zoom, and zooms end one at a time", PAGE, async (ui) => {
  await clickFrame(ui, CLIENT_FRAME);
  await findFrame(ui, /Db.read/);
  await ui.press("f");
  assert.deepEqual(await savedStacks(ui), { "org/h2/Db.read": 10 });
  await ui.press("u", "2");
  await clickFrame(ui, /Db.read/, { isIcicle: true });
  await ui.press("3");
  assert.match(await ui.text(".crumbs"), /Shop.client › Db.read · 10 samples/);
  await ui.press("Backspace");
  assert.deepEqual(await savedStacks(ui), CLIENTS);
});

pageTest("a zoom whose frame is filtered out says so", PAGE, async (ui) => {
  await clickFrame(ui, CLIENT_FRAME);
  await ui.press("T");
  await ui.click("only: web-*");
  await ui.press("Escape");
  assert.match(await ui.text(".crumbs"), /its frame has no samples here/);
});
