// Where the page is opened: other screens, servers, frames and browsers.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { after } from "node:test";
import { PLAIN_HOST } from "../support/browser.js";
import { doMainJobs, JOBS_PAGE } from "../support/main_jobs.js";
import { pageTest } from "../support/page_driver.js";
import { file, page, sample } from "../support/program.js";

const HTML = readFileSync(JOBS_PAGE, "utf8");
const LIBRARY = page(sample("library.jfr"));

function doJobs(tab, frame = tab) {
  return doMainJobs(tab, frame, async (action) => {
    const [download] = await Promise.all([tab.waitForEvent("download"), action()]);
    return readFileSync(await download.path());
  });
}

pageTest("the main jobs work at twice the pixel density", JOBS_PAGE, (_, tab) => doJobs(tab), {
  deviceScaleFactor: 2,
});

const server = createServer((_, reply) => reply.setHeader("content-type", "text/html").end(HTML));
await once(server.listen(0, "127.0.0.1").unref(), "listening");
after(() => server.close());
const SERVED = new URL(`http://${PLAIN_HOST}:${server.address().port}/`);

pageTest("the main jobs work over plain http", SERVED, async (_, tab) => {
  assert.equal(await tab.evaluate(() => "clipboard" in navigator), false);
  await doJobs(tab);
});

for (const sandbox of ["", 'sandbox="allow-scripts allow-downloads"']) {
  const content = HTML.replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  const style = "position: fixed; inset: 0; width: 100%; height: 100%; border: 0";
  const notebook = `<!doctype html><meta charset="utf-8"><iframe ${sandbox} style="${style}" srcdoc="${content}"></iframe>`;
  pageTest(
    `the main jobs work in an <iframe srcdoc ${sandbox}>`,
    file("notebook.html", notebook),
    (_, tab) => doJobs(tab, tab.frames()[1]),
    { isFramed: true },
  );
}

pageTest(
  "clicks work while the browser refuses steps, and the link catches up",
  JOBS_PAGE,
  async (ui, tab) => {
    await tab.evaluate(() => {
      history.pushState = () => {
        throw new DOMException("too many steps", "SecurityError");
      };
    });
    await ui.click("Table");
    assert.ok((await ui.tableNames()).includes("A.read"));
    assert.deepEqual(await ui.fragment(), {});
    await tab.evaluate(() => delete history.pushState);
    await ui.fragmentWith("view=table");
  },
);

function failureTest(name, html, expected, prepare) {
  const check = async (_, tab) => {
    assert.match(await tab.locator(".failure").innerText(), expected);
    await tab.locator(".failure").evaluate((message) => message.classList.add("expected"));
  };
  pageTest(name, file("failing.html", html), check, { prepare });
}

const tooOld = (lack) =>
  new RegExp(`^This browser is too old.*${lack}.*Chromium 111.*Firefox 119.*Safari 17.2`);

for (const [feature, removal] of [
  ["DecompressionStream", "delete window.DecompressionStream"],
  ["reset", "delete CanvasRenderingContext2D.prototype.reset"],
  ["ariaBusy", "delete Element.prototype.ariaBusy"],
  ["oklch", "CSS.supports = () => false"],
])
  failureTest(`a browser without ${feature} is told so`, HTML, tooOld(feature), removal);

/** The page as it would be with a viewer in a syntax that this browser does not know. */
function withFutureSyntax() {
  const hash = (script) => createHash("sha256").update(script).digest("base64");
  const [, viewer] = [...HTML.matchAll(/<script>(.*?)<\/script>/gs)].at(-1);
  return HTML.replace(viewer, "a |> b").replace(hash(viewer), hash("a |> b"));
}

failureTest(
  "a browser that cannot parse the script is told so",
  withFutureSyntax(),
  tooOld("syntax"),
  'addEventListener("error", (event) => event.preventDefault())',
);

for (const [damage, text] of [
  ["a changed byte", "AAAA"],
  ["a byte that is not base 64", "!!!!"],
])
  failureTest(
    `${damage} is blamed on the file`,
    HTML.replace(/(id="part-1">.{20}).{4}/, `$1${text}`),
    /^This file is damaged/,
  );

failureTest(
  "a worker that cannot start is no damage",
  HTML,
  /^This page cannot be shown: the browser did not run its worker \(too many\)/,
  'Worker = function () { throw new Error("too many") }',
);

pageTest(
  "a host that forbids workers is named",
  file(
    "strict.html",
    HTML.replace(
      "<head>",
      `<head><meta http-equiv="Content-Security-Policy" content="worker-src 'none'">`,
    ),
  ),
  async (_, tab) => {
    assert.match(await tab.locator(".failure").innerText(), /security policy.*forbids workers/);
    await tab.locator(".failure").evaluate((message) => message.classList.add("expected"));
  },
  { expectedMessage: /worker-src 'none'/ },
);

pageTest(
  "the page needs no Uint8Array.fromBase64",
  JOBS_PAGE,
  async (ui) => assert.equal(await ui.total(), 100),
  { prepare: "delete Uint8Array.fromBase64" },
);

pageTest("a tooltip goes when a key changes the view", JOBS_PAGE, async (ui, tab) => {
  await ui.hoverFrame(0.2, 2);
  await ui.press("Tab");
  assert.equal(await tab.locator(".tooltip").count(), 1);
  await ui.press("3");
  assert.equal(await tab.locator(".tooltip").count(), 0);
});

/** Runs in the page: the controls and figures that reach past a side, or whose text is cut. */
function cutOff() {
  const wanted = ".bar button, .bar input, #selection-range, #findings button, dialog";
  return [...document.querySelectorAll(wanted)]
    .filter((element) => {
      const { left, right } = element.getBoundingClientRect();
      return left < 0 || right > innerWidth || element.scrollWidth > element.clientWidth + 1;
    })
    .map((element) => element.textContent.slice(0, 40));
}

for (const width of [390, 720, 1000])
  pageTest(
    `tabs, bars and dialogs fit ${width} pixels`,
    LIBRARY,
    async (ui, tab) => {
      await ui.click(/^Wall clock/, "tab");
      const plot = () => tab.locator("#heatmap .plot").boundingBox();
      const { y } = await plot();
      await ui.drag([0.3, 0.2], [0.5, 0.6]);
      assert.equal((await plot()).y, y);
      await ui.press("R");
      for (const key of ["?", "i", "T", "t"]) {
        await ui.press(key);
        assert.deepEqual(await tab.evaluate(cutOff), []);
        await ui.press("Escape");
      }
    },
    { viewport: { width, height: 800 } },
  );

/** Runs in the page: keeps each line of text that a canvas is given. */
function watchText() {
  window.lines = [];
  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (text, x, y, ...rest) {
    window.lines.push({ text, y });
    fillText.call(this, text, x, y, ...rest);
  };
}

pageTest(
  "the PNG wraps text as the page does",
  LIBRARY,
  async (ui, tab) => {
    const sentence = tab.locator(".sentence").first();
    const { y, height } = await sentence.boundingBox();
    await tab.evaluate(watchText);
    await ui.press("e");
    const lines = (await tab.evaluate("lines")).filter((at) => at.y > y && at.y < y + height);
    const letters = (text) => text.replace(/\s/g, "");
    assert.equal(
      letters(lines.map(({ text }) => text).join("")),
      letters(await sentence.textContent()),
    );
    assert.ok(lines.at(-1).y - lines[0].y > 10);
  },
  { viewport: { width: 390, height: 800 } },
);
