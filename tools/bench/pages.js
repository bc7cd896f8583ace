// The response of both pages in headless Chromium. Each action ends at its last canvas call.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { launchChromium } from "../../tests/support/browser.js";
import { openPage } from "../../tests/support/model.js";
import { scratch } from "../../tests/support/program.js";
import {
  faster,
  isFromAsyncProfiler,
  measure,
  OURS,
  PEER,
  printHead,
  printRow,
  seconds,
  smaller,
  typical,
} from "./measure.js";

/** Runs in the page: notes when each canvas was last drawn on. */
function watchCanvases() {
  window.drawn = {};
  for (const name of ["fillRect", "fillText", "putImageData", "drawImage"]) {
    const original = CanvasRenderingContext2D.prototype[name];
    CanvasRenderingContext2D.prototype[name] = function (...args) {
      const result = original.apply(this, args);
      window.drawn[this.canvas.id] = performance.now();
      return result;
    };
  }
}

/** Runs in the peer's page: waits until the flame graph has been drawn, and is still. */
async function timePeer(start) {
  for (let still = 0, last; still < 8 || !(last > start); ) {
    await new Promise((resume) => setTimeout(resume, 100));
    still = last === window.drawn.canvas ? still + 1 : 0;
    last = window.drawn.canvas;
  }
  return (window.drawn.canvas - start) / 1000;
}

/** Runs in our page. */
async function timeOurs(fragment) {
  const marks = () => performance.getEntriesByName("view-painted");
  const [start, before] = fragment === undefined ? [0, 0] : [performance.now(), marks().length];
  if (fragment !== undefined) location.hash = fragment;
  while (marks().length === before) await new Promise((resume) => setTimeout(resume, 20));
  await new Promise((resume) => setTimeout(resume, 200));
  return (marks()[before].startTime - start) / 1000;
}

/** Runs in our page: a long recording is drawn from a preview, and again once its rows are in. */
async function timeUntilRows(drawings) {
  const marks = () => performance.getEntriesByName("view-painted");
  while (marks().length < drawings) await new Promise((resume) => setTimeout(resume, 20));
  return marks()[drawings - 1].startTime / 1000;
}

async function inBrowser(path, work, initScript) {
  const browser = await launchChromium();
  try {
    const tab = await browser.newPage({ viewport: { width: 1600, height: 1000 } });
    if (initScript) await tab.addInitScript(initScript);
    await tab.goto(String(pathToFileURL(path)), {
      timeout: 0,
      waitUntil: initScript ? "commit" : "load",
    });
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

async function drivePeer(plain, withThreads) {
  const untilHeatmap = async (tab) => {
    await tab.waitForFunction(() => window.drawn?.["heatmap-canvas"], undefined, { timeout: 0 });
    return (await tab.evaluate(() => window.drawn["heatmap-canvas"])) / 1000;
  };
  const heatmap = await inBrowser(withThreads, untilHeatmap, watchCanvases);
  const actions = async (tab, memory) => {
    const time = async (code) => {
      const start = await tab.evaluate(`{ const start = performance.now(); ${code}; start }`);
      return tab.evaluate(timePeer, start);
    };
    // It opens on a list of methods, so it is asked for the flame graph as soon as it can be.
    await tab.waitForFunction("window.drawn?.canvas", undefined, { timeout: 0, polling: 5 });
    await time("renderFunc = renderTraces; renderWrapper(lastRenderFrom, lastRenderTo)");
    const open = (await tab.evaluate("window.drawn.canvas")) / 1000;
    const [from, to] = await tab.evaluate("[lastRenderFrom, lastRenderTo]");
    const middle = Math.floor((from + to) / 2);
    await time(`renderWrapper(${middle}, ${middle + 500})`);
    const select = await time(`renderWrapper(${from}, ${to})`);
    const bottomUp = await time(`renderFunc = renderTracesReversed; renderWrapper(${from}, ${to})`);
    const compare = await time(
      `renderFunc = renderTraces; renderWrapperDiff(${middle + 1}, ${to}, ${from}, ${middle})`,
    );
    return { heatmap, open, ready: open, select, bottomUp, compare, memory: await memory() };
  };
  return inBrowser(plain, actions, watchCanvases);
}

/** What the peer has no counterpart for. */
const OTHER_ACTIONS = {
  Table: "view=table",
  "Inverted call tree": "view=table&tree=bottom-up",
  Callers: "view=callers",
  "Thread lanes": "view=threads",
  Search: "search=java.util",
  "A transform": "transforms=glue",
  "Split by pool": "split=pool",
  "Split by thread": "split=thread",
  "Filter threads": "threads=0-9",
};

function driveOurs(path, { axis: [from, to], profiles }) {
  return inBrowser(path, async (tab, memory) => {
    const time = (fragment) => tab.evaluate(timeOurs, fragment);
    const open = await time(undefined);
    const ready = await tab.evaluate(timeUntilRows, profiles[0].preview ? 2 : 1);
    const heatmap = await tab.evaluate(
      () => performance.getEntriesByName("heatmap-painted")[0].startTime / 1000,
    );
    const middle = Math.floor((from + to) / 2);
    await time(`from=${middle}&to=${middle + 10_000}`);
    const select = await time(`from=${from}&to=${to}`);
    const bottomUp = await time("view=bottom-up");
    const compare = await time(`from=${middle}&to=${to}&base-from=${from}&base-to=${middle}`);
    const results = { heatmap, open, ready, select, bottomUp, compare, memory: await memory() };
    for (const [name, fragment] of Object.entries(OTHER_ACTIONS)) {
      await time("view=flame");
      results[name] = await time(fragment);
    }
    return results;
  });
}

const ACTIONS = {
  heatmap: "Open until the heatmap is drawn",
  open: "Open until the flame graph is drawn",
  ready: "Open until a selection can be drawn",
  select: "Select everything",
  bottomUp: "Bottom-up of everything",
  compare: "Compare the two halves",
};

export async function comparePages(allInputs, runs) {
  const inputs = allInputs.filter(isFromAsyncProfiler);
  const results = [];
  for (const input of inputs) {
    const [plain, withThreads, ours] = ["plain", "threads", "ours"].map((name) =>
      scratch(`${name}.html`),
    );
    measure([...PEER, "-o", "heatmap", "--cpu", input, plain]);
    measure([...PEER, "-o", "heatmap", "--cpu", "--threads", input, withThreads]);
    measure([...OURS, "--cpu", input, ours]);
    const { manifest } = await openPage(ours);
    const rounds = [];
    for (let run = 0; run < runs; run++)
      rounds.push([await drivePeer(plain, withThreads), await driveOurs(ours, manifest)]);
    results.push([0, 1].map((side) => typical(rounds.map((round) => round[side]))));
  }
  printHead("In the page", ...inputs.map((input) => basename(input, ".jfr")));
  for (const [key, title] of Object.entries(ACTIONS))
    printRow(title, ...results.map(([peer, ours]) => faster(peer[key], ours[key])));
  printRow(
    "Memory of the tab after these",
    ...results.map(([peer, ours]) => smaller(peer.memory, ours.memory)),
  );
  for (const name of Object.keys(OTHER_ACTIONS))
    printRow(name, ...results.map(([, ours]) => seconds(ours[name])));
}
