// Opens a page in headless Chromium, and times what ours does. Times are in seconds.
import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../../tests/support/browser.js";

export async function inBrowser(path, work, initScript) {
  const browser = await launchChromium();
  try {
    const tab = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
    await tab.addInitScript(initScript);
    tab.setDefaultTimeout(0);
    await tab.goto(String(pathToFileURL(path)), { waitUntil: "commit" });
    const memory = async () => {
      const session = await browser.newBrowserCDPSession();
      const { processInfo } = await session.send("SystemInfo.getProcessInfo");
      const resident = ({ id }) =>
        /VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1] * 1024;
      return Math.max(...processInfo.filter(({ type }) => type === "renderer").map(resident));
    };
    return await work(tab, memory);
  } finally {
    await browser.close();
  }
}

/** Runs in our page, before its scripts. It also suits the page of the first release. */
function watchOurs() {
  const watch = { longTasks: [] };
  new PerformanceObserver((list) => watch.longTasks.push(...list.getEntries())).observe({
    type: "longtask",
  });
  const { pushState } = history;
  history.pushState = (...args) => {
    watch.firstStep ??= performance.now();
    pushState.apply(history, args);
  };
  /** When a mark is first made after `start`. */
  watch.nextMark = async (name, start) => {
    for (;;) {
      const mark = performance.getEntriesByName(name).find(({ startTime }) => startTime > start);
      if (mark) return mark.startTime;
      await new Promise(requestAnimationFrame);
    }
  };
  window.watch = watch;
}

export const inOurPage = (path, work) => inBrowser(path, work, watchOurs);

/** From the first drawing on, it clicks on the heatmap until the page takes that as a selection. */
export async function timeOpening(tab) {
  const firstMark = (name) =>
    tab.evaluate(async (mark) => (await window.watch.nextMark(mark, 0)) / 1000, name);
  const open = await firstMark("view-painted");
  const { x, y, width, height } = await tab.evaluate(() =>
    document.querySelector("#heatmap .plot").getBoundingClientRect().toJSON(),
  );
  do await tab.mouse.click(x + width / 2, y + height / 2);
  while (!(await tab.evaluate(() => window.watch.firstStep)));
  const ready = await tab.evaluate(() =>
    window.watch.nextMark("view-painted", window.watch.firstStep),
  );
  return { heatmap: await firstMark("heatmap-painted"), open, ready: ready / 1000 };
}

/** From setting the fragment until its view is drawn. */
export function timeFragment(tab, fragment) {
  return tab.evaluate(async (hash) => {
    while (document.getElementById("app").ariaBusy === "true")
      await new Promise(requestAnimationFrame);
    const start = performance.now();
    location.hash = hash;
    return ((await window.watch.nextMark("view-painted", start)) - start) / 1000;
  }, fragment);
}

/** Of the main thread, after the first view. The browser reports none under 50 ms. */
export function longestFreeze(tab) {
  return tab.evaluate(async () => {
    const { nextMark, longTasks } = window.watch;
    const firstView = await nextMark("view-painted", 0);
    // A task is reported some time after its end.
    await new Promise((resume) => setTimeout(resume, 200));
    const later = longTasks.filter(({ startTime }) => startTime > firstView);
    return Math.max(0, ...later.map(({ duration }) => duration)) / 1000;
  });
}
