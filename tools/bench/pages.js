import { basename } from "node:path";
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
import { inBrowser, inOurPage, timeFragment, timeOpening } from "./tab.js";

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

/** The peer, too, is left to come to rest between actions. */
const REST_MS = 200;

function driveOurs(path, { axis: [from, to] }) {
  return inOurPage(path, async (tab, memory) => {
    const time = async (fragment) => {
      await tab.waitForTimeout(REST_MS);
      return timeFragment(tab, fragment);
    };
    const opening = await timeOpening(tab);
    const middle = Math.floor((from + to) / 2);
    await time(`from=${middle}&to=${middle + 10_000}`);
    const select = await time(`from=${from}&to=${to}`);
    const bottomUp = await time("view=bottom-up");
    const compare = await time(`from=${middle}&to=${to}&base-from=${from}&base-to=${middle}`);
    const results = { ...opening, select, bottomUp, compare, memory: await memory() };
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
