// Opens pages from file:// in Chromium, and fails a test on any console message or request.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launchChromium } from "./browser.js";

const browser = await launchChromium();
after(() => browser.close());

class Driver {
  constructor(tab) {
    this.tab = tab;
  }

  /** Waits until the page has drawn its state and written it to the URL. */
  async settle() {
    await this.tab.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),
    );
    await this.tab.waitForSelector("#app[aria-busy=false]");
  }

  async goTo(fragment) {
    await this.tab.evaluate(
      (hash) => {
        location.hash = hash;
      },
      String(new URLSearchParams(fragment)),
    );
    await this.settle();
  }

  async fragment() {
    await this.settle();
    return Object.fromEntries(
      new URLSearchParams(await this.tab.evaluate(() => location.hash.slice(1))),
    );
  }

  /** For changes that reach the URL only after a pause. */
  async fragmentWith(text) {
    await this.tab.waitForFunction((wanted) => location.hash.includes(wanted), text);
    return this.fragment();
  }

  async text(selector) {
    await this.settle();
    return this.tab.locator(selector).innerText();
  }

  async total() {
    await this.settle();
    return Number(await this.tab.getAttribute("#selection-total", "data-value"));
  }

  async press(...keys) {
    for (const key of keys) {
      await this.tab.keyboard.press(key);
      await this.settle();
    }
  }

  async click(name, role = "button") {
    await this.tab.getByRole(role, { name }).first().click();
    await this.settle();
  }

  /** A point given as shares of an element's width and height. */
  async point(selector, x, y) {
    const box = await this.tab.locator(selector).first().boundingBox();
    return [box.x + x * box.width, box.y + y * box.height];
  }

  async drag(from, to, { key, selector = "#heatmap .plot", midway } = {}) {
    const { mouse, keyboard } = this.tab;
    if (key) await keyboard.down(key);
    await mouse.move(...(await this.point(selector, ...from)));
    await mouse.down();
    await mouse.move(...(await this.point(selector, ...to)), { steps: 3 });
    await this.settle();
    await midway?.();
    await mouse.up();
    if (key) await keyboard.up(key);
    await this.settle();
  }

  /** Moves the mouse to the frame at a depth from the root, and returns its tooltip. */
  async hoverFrame(x, depth, { graph = "target", isIcicle = false } = {}) {
    await this.settle();
    const [left, edge] = await this.point(`#graph-${graph} canvas`, x, isIcicle ? 0 : 1);
    this.mouse = [left, edge + (isIcicle ? 1 : -1) * (depth * 17 + 8)];
    await this.tab.mouse.move(...this.mouse, { steps: 2 });
    return (await this.tab.locator(".tooltip").allInnerTexts()).join();
  }

  picture(selector) {
    return this.tab
      .locator(selector)
      .first()
      .evaluate((canvas) => canvas.toDataURL());
  }

  async tableNames() {
    await this.settle();
    return this.tab.locator("#table .rows .name").allTextContents();
  }
}

/** `path` may be a URL. `prepare` runs in the page, before its scripts. */
export function pageTest(
  name,
  path,
  body,
  { skip, prepare, isFramed, expectedMessage, ...options } = {},
) {
  test(name, { skip }, async () => {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 900 },
      timezoneId: "UTC",
      ...options,
    });
    const tab = await context.newPage();
    tab.setDefaultTimeout(20_000);
    const faults = [];
    const place = typeof path === "function" ? path() : path;
    const url = String(place instanceof URL ? place : pathToFileURL(place));
    if (prepare) await tab.addInitScript(prepare);
    tab.on(
      "console",
      (message) => expectedMessage?.test(message.text()) || faults.push(message.text()),
    );
    tab.on("pageerror", (error) => faults.push(error.stack));
    const isOwn = (address) => address.split("#")[0] === url || address.startsWith("blob:");
    tab.on("request", (request) => isOwn(request.url()) || faults.push(request.url()));
    try {
      await tab.goto(url);
      if (!isFramed) await tab.waitForSelector("#app[aria-busy=false], .failure");
      await body(new Driver(tab), tab);
      assert.deepEqual(await tab.locator(".failure:not(.expected)").allInnerTexts(), []);
    } finally {
      await context.close();
      assert.deepEqual(faults, []);
    }
  });
}
