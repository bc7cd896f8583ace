// Seeded random walks of real actions. After each step, the total, the export and the link agree.
import assert from "node:assert/strict";
import { pageTest } from "../support/page_driver.js";
import { page, sample, seededRandom } from "../support/program.js";
import { SERVICE } from "../support/service.js";
import { saved } from "../support/shown.js";

const STEPS = Number(process.env.WALK_STEPS ?? 25);
const PAGES = {
  one: page(sample("library.jfr")),
  merged: page(sample("library.jfr"), sample("library-jdk.jfr")),
  diff: page("--diff", sample("library.jfr"), sample("library-next.jfr")),
  requests: page(SERVICE),
};

function actionsOf(ui, random) {
  const { tab } = ui;
  const pick = (list) => list[random(list.length)];
  const point = () => [0.1 + random(85) / 100, 0.1 + random(70) / 100];
  async function clickAny(selector) {
    const all = tab.locator(`${selector}:visible`);
    const count = Math.min(await all.count(), 6);
    if (count) await all.nth(random(count)).click();
  }
  const pointAtFrame = async () => tab.mouse.move(...(await ui.point("main", ...point())));
  /** Low in a flame graph and high in an icicle, where there are frames. */
  async function clickGraph() {
    const canvas = ".graphs figure:not([hidden]) canvas";
    if (!(await tab.locator(`${canvas}:visible`).count())) return;
    const isIcicle = (await ui.fragment()).view === "bottom-up";
    const [x, y] = point();
    await tab.mouse.click(...(await ui.point(canvas, x, isIcicle ? y / 2 : 1 - y / 2)));
    // A box of narrow frames lists them.
    if (await tab.locator("dialog[open]").count()) await ui.press("Enter");
  }
  async function inDialog(key, selector) {
    await ui.press(key);
    await clickAny(selector);
    await ui.press("Escape");
  }
  return {
    tab: () => clickAny('[role="tab"]'),
    select: () => ui.drag(point(), point()),
    clear: () => ui.press("Escape"),
    filter: () => inDialog("T", '.filters [aria-label^="only"]'),
    untick: () => inDialog("T", '.filters [type="checkbox"]'),
    split: () => inDialog("T", '.filters [aria-label^="split"]'),
    transform: () => pointAtFrame().then(() => ui.press(pick([..."fFmdcCrgu"]))),
    crumb: () => clickAny(".crumb button"),
    zoom: clickGraph,
    zoomAgain: clickGraph,
    view: () => ui.press(pick([..."111223"])),
    async display() {
      await ui.click(/Display/);
      const items = tab.getByRole("menuitemcheckbox", {
        name: /Line numbers|Pool|State|Class|Request/,
      });
      await items.nth(random(await items.count())).click();
    },
    compare: () =>
      pick([
        () => ui.press(pick([..."RbxXL"])),
        () => ui.drag(point(), point(), { key: "Control" }),
        () => inDialog("T", '.filters [aria-label^="baseline"]'),
      ])(),
    plot: () => ui.press("l"),
    async slowRequests() {
      if (!(await tab.getByRole("tab", { name: "Requests" }).count())) return;
      await ui.click("Requests", "tab");
      await ui.drag(point(), [0.95, 0.02]);
    },
    request: () => clickAny("#requests button"),
    async back() {
      if (await tab.evaluate(() => location.hash)) await tab.goBack();
    },
  };
}

/** The export's lines in order; none when the page says that the view is empty. */
async function exported(ui) {
  await ui.settle();
  await ui.tab.evaluate(() => document.querySelector(".toast")?.remove());
  const file = saved(ui, "E").catch(() => "");
  const isEmpty = /nothing to save/.test(await ui.tab.locator(".toast").innerText());
  return isEmpty
    ? []
    : String(await file)
        .trim()
        .split("\n")
        .sort();
}

async function shown(ui) {
  const texts = await ui.tab
    .locator(":is(.crumbs, #comparison, #verdict, #requests):visible")
    .allInnerTexts();
  return { total: await ui.total(), lines: await exported(ui), texts };
}

for (const [seed, [name, path]] of Object.entries(PAGES).entries())
  pageTest(`a random walk agrees with its export and its link: ${name}`, path, async (ui, tab) => {
    const random = seededRandom(seed + Number(process.env.WALK_SEED ?? 1));
    const actions = Object.entries(actionsOf(ui, random));
    const fresh = new ui.constructor(await tab.context().newPage());
    const steps = [];
    if (path === PAGES.requests)
      await ui.goTo({ profile: "requests", latency: "100,", base: "fast" });
    while (steps.length < STEPS) {
      const [action, run] = actions[random(actions.length)];
      steps.push(action);
      await tab.bringToFront();
      await run();
      const link = await ui.fragment();
      const here = await shown(ui);
      const story = `after ${steps.join(", ")}: ${tab.url()}`;

      // The total is of the selection, which is the baseline where the rest is the target.
      const column = link.swap ? -2 : -1;
      const sum = here.lines.reduce((all, line) => all + Number(line.split(" ").at(column)), 0);
      const zoomed = /Zoom\s.* ([\d,]+) samples?$/m.exec(here.texts.join())?.[1];
      // The total counts requests, and the export has what was done in them.
      if (link.profile === "requests")
        assert.match(here.texts.join(), /inside the requests/, story);
      else if (zoomed && !link.zoom && !link.swap)
        assert.equal(sum.toLocaleString("en"), zoomed, story);
      else if (link.zoom || link.within) assert.ok(sum <= here.total, story);
      else assert.equal(sum, here.total, story);

      await fresh.tab.bringToFront();
      await fresh.tab.goto("about:blank");
      await fresh.tab.goto(tab.url());
      await fresh.settle();
      assert.deepEqual(await shown(fresh), here, story);
    }
  });
