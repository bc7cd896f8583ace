// What someone who is sent a page sees without touching it, and the first things that they try.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after } from "node:test";
import { pageTest } from "../support/page_driver.js";
import { NEEDS_SHARED, output, page, recording, sample, shared } from "../support/program.js";
import { savedStacks } from "../support/shown.js";

const PLUMBING = [1, 2, 3, 4, 5].map((n) => `org/eclipse/jetty/Layer${n}.handle`).join(";");
const SERVER = recording(`chunk length=20000
jdk.ExecutionSample stack=${PLUMBING};shop/Cart.total times=95 every=200
jdk.ExecutionSample stack=org/eclipse/jetty/Layer1.handle;org/eclipse/jetty/Log.write times=5 every=200
jdk.SocketRead at=5000 for=3000 stack=shop/Db.query bytesRead=1`);
const PAGE = page(SERVER);
const LIBRARY = sample("library.jfr");
const LIBRARY_PAGE = page(LIBRARY);

/** Keeps the text that each canvas has shown since it was last cleared. */
function recordTexts() {
  const { fillText, reset } = CanvasRenderingContext2D.prototype;
  Object.assign(CanvasRenderingContext2D.prototype, {
    reset() {
      this.canvas.texts = [];
      reset.call(this);
    },
    fillText(text, ...rest) {
      this.canvas.texts?.push(text);
      fillText.call(this, text, ...rest);
    },
  });
}
const WITH_TEXTS = { prepare: recordTexts };
const textsOn = (tab, selector) => tab.locator(selector).evaluate((canvas) => canvas.texts);

pageTest("framework frames fold, open on a click, and change no total", PAGE, async (ui, tab) => {
  const before = await savedStacks(ui);
  assert.match(await ui.hoverFrame(0.9, 2), /^shop\/Cart.total\s+Total: 95/);
  assert.match(await ui.hoverFrame(0.01, 2), /Log.write\s+Total: 5/);
  assert.match(await ui.hoverFrame(0.9, 1), /^5 frames .*Total: 100.*Layer5.handle/s);
  await tab.mouse.click(...ui.mouse);
  assert.match(await ui.hoverFrame(0.9, 3), /Layer3.handle/);
  assert.deepEqual(await savedStacks(ui), before);
  await tab.reload();
  assert.match(await ui.hoverFrame(0.9, 6), /Cart.total/);
  await ui.press("w");
  assert.match(await ui.hoverFrame(0.9, 2), /Cart.total/);
});

pageTest(
  "a search finds a folded frame, and the keys walk through a fold",
  PAGE,
  async (ui, tab) => {
    await tab.focus("#graph-target .scroll-canvas");
    await ui.press("ArrowUp", "ArrowUp");
    assert.match(await ui.text(".tooltip"), /Cart.total/);
    await ui.goTo({ search: "Layer4" });
    assert.match(await ui.hoverFrame(0.9, 2), /^org\/eclipse\/jetty\/Layer4/);
  },
);

pageTest("a package can be made the application's, and back", PAGE, async (ui) => {
  await ui.hoverFrame(0.01, 2);
  await ui.press("A");
  assert.equal((await ui.fragment()).app, "org.eclipse.jetty");
  assert.match(await ui.hoverFrame(0.9, 2), /Layer2.handle/);
  await ui.press("A");
  assert.match(await ui.hoverFrame(0.9, 2), /Cart.total/);
});

pageTest("--app does the same", page("--app", "org.eclipse", SERVER), async (ui) => {
  assert.match(await ui.hoverFrame(0.9, 2), /Layer2.handle/);
});

pageTest("a strip shows another profile's time, and a click opens it", PAGE, async (ui, tab) => {
  const hover = async (x) => {
    await tab.mouse.move(...(await ui.point("#heatmap .strips", x, 0.5)));
    return ui.text(".tooltip");
  };
  assert.match(await hover(0.35), /^I\/O.*\n(about )?\d+ ms/);
  assert.match(await hover(0.8), /^I\/O.*\n(about )?0/);
  await tab.mouse.click(...(await ui.point("#heatmap .strips", 0.5, 0.5)));
  assert.equal((await ui.fragment()).profile, "io");
});

pageTest(
  "a merge can show a row for each source",
  page(LIBRARY, sample("library-next.jfr")),
  async (ui, tab) => {
    await ui.click("Display ▾");
    await ui.click("A row for each source", "menuitemcheckbox");
    assert.match((await textsOn(tab, "#heatmap .strips")).join(), /^library,.*-next$/);
    await tab.mouse.click(...(await ui.point("#heatmap .strips", 0.5, 0.7)));
    assert.equal(await ui.total(), 8046);
  },
  WITH_TEXTS,
);

pageTest(
  "tracks have scales, and routine pauses stay low",
  page(sample("library-jdk.jfr")),
  async (_, tab) => {
    const texts = (await textsOn(tab, "#heatmap .tracks")).join(" ");
    assert.match(texts, /^Pauses 0–25% CPU load 0–100% Heap 0–[\d.]+ [MG]B$/);
  },
  WITH_TEXTS,
);

const SPARSE = recording("chunk length=60000\njdk.ExecutionSample stack=A.a times=300 every=200");

pageTest(
  "cells grow to hold a few samples, unless the column is given",
  page(SPARSE),
  async (ui) => {
    assert.match(await ui.text("#heatmap .legend"), /in a cell of (200|250|500) ms/);
    await ui.goTo({ period: 500 });
    assert.match(await ui.text("#heatmap .legend"), /in a cell of 20 ms/);
  },
);

pageTest("the edge between the panes moves by mouse and by keys", LIBRARY_PAGE, async (ui, tab) => {
  const height = async () => (await tab.locator("main").boundingBox()).height;
  const before = await height();
  const [x, y] = await ui.point(".divider", 0.5, 0.5);
  await tab.mouse.move(x, y);
  await tab.mouse.down();
  await tab.mouse.move(x, y + 100, { steps: 4 });
  await tab.mouse.up();
  await ui.settle();
  assert.equal(await height(), before - 100);
  await tab.focus(".divider");
  await ui.press("ArrowUp");
  await tab.reload();
  await ui.settle();
  assert.equal(await height(), before - 80);
  await tab.dblclick(".divider");
  await ui.settle();
  assert.equal(await height(), before);
});

pageTest(
  "a finding opens one large graph, and four are a click further",
  LIBRARY_PAGE,
  async (ui, tab) => {
    await ui.click(/Library.rebuildIndex/);
    assert.equal(await tab.locator("figure:visible").count(), 1);
    assert.match(await ui.text("#findings"), /Try: Do the slow part outside the lock/);
    await ui.click(/Show all four/);
    assert.equal(await tab.locator("figure:visible").count(), 4);
    await ui.click("Blind spots");
    assert.match(await ui.text("dialog"), /No requests are marked/);
  },
);

pageTest(
  "on a phone, a finding's link shows the finding, the heatmap and the graph",
  LIBRARY_PAGE,
  async (ui, tab) => {
    const [{ fragment }] = JSON.parse(output("-o", "json", LIBRARY, "-")).findings;
    await ui.goTo(fragment);
    for (const part of ["#findings", "#heatmap .plot", "figure:visible"]) {
      const { x, y, width, height } = await tab.locator(part).boundingBox();
      assert.ok(y >= 0 && y + height <= 844 && x + width <= 390, part);
    }
  },
  { viewport: { width: 390, height: 844 } },
);

for (const name of ["shop-asprof", "shop-jdk"])
  pageTest(
    `${name} opens on the code that handles requests`,
    () => page(shared(`bench/${name}.jfr.zst`)),
    async (_, tab) => {
      const texts = await textsOn(tab, "#graph-target canvas");
      assert.ok(texts.includes("Shop.search") && texts.includes("Shop.checkout"), texts.join());
    },
    { ...NEEDS_SHARED, ...WITH_TEXTS, viewport: { width: 1440, height: 900 } },
  );

const JENKINS_POLICY = "sandbox; default-src 'none'; img-src 'self'; style-src 'self';";
const server = createServer((_, reply) =>
  reply
    .writeHead(200, { "content-type": "text/html", "content-security-policy": JENKINS_POLICY })
    .end(readFileSync(LIBRARY_PAGE)),
);
await once(server.listen(0, "127.0.0.1").unref(), "listening");
after(() => server.close());

pageTest(
  "under Jenkins' policy, a plain report shows",
  new URL(`http://127.0.0.1:${server.address().port}/`),
  async (_, tab) => {
    assert.match(
      await tab.locator("#report ol").innerText(),
      /probably held in Library.rebuildIndex/,
    );
    assert.match(await tab.locator("#report table").last().innerText(), /\d%\s+Library\./);
    assert.ok((await tab.locator("#report svg").boundingBox()).height > 100);
    assert.ok((await tab.locator("#report").innerHTML()).length < 30_000);
  },
  { isFramed: true, expectedMessage: /Content Security Policy|sandboxed/ },
);
