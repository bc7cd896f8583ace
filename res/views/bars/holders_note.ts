/** Offers the holders where most of the selection waits, and says how they were found. */
import { formatShare, listBriefly } from "../../data/units";
import { type Holding, loadHolding } from "../../scene/holders";
import type { Scene } from "../../scene/scene";
import { loadWaitSites, weighSites } from "../../scene/waits";
import { isLambdaGlue, isRuntime } from "../../tree/wait_sites";
import { holdersPatch } from "../actions/holder_actions";
import type { App, Draw } from "../kit/app";
import { button, type Child, el, muted, refill } from "../kit/dom";

const MOSTLY = 0.5;
/** Other profiles are mostly idle time, or have no waits. */
const OF_WAITS = ["busy", "lock", "wait"];

/** The innermost function of the application that has the most weight, with its share. */
function mainWork({ symbols, tree, sums }: Scene): string {
  const weights = new Map<number, number>();
  const isCode = symbols.select((fn) => !isRuntime(symbols, fn) && !isLambdaGlue(symbols, fn));
  tree.leaf.forEach((leaf, stack) => {
    const weight = sums.value(stack, stack + 1);
    let node = weight && leaf;
    while (node && !isCode[symbols.function[tree.frame[node]]]) node = tree.parent[node];
    const fn = symbols.function[tree.frame[node]];
    if (node) weights.set(fn, (weights.get(fn) ?? 0) + weight);
  });
  const [heaviest] = [...weights].sort((a, b) => b[1] - a[1]);
  const whole = sums.total().value;
  if (!heaviest || heaviest[1] < MOSTLY * whole) return "";
  return `${formatShare(heaviest[1], whole)} in ${symbols.name(heaviest[0], "simple")}`;
}

function howFound(scene: Scene, { site, found, takers, acquirers, during }: Holding): string {
  const names = (functions: Iterable<number>) =>
    listBriefly([...new Set([...functions].map((fn) => scene.symbols.name(fn, "simple")))]);
  if (!site || !during.edges.size) return "Nothing in this page waits there.";
  if (found === "named")
    return "Named by the recorder: for each wait, the thread that held the lock last.";
  const inside = `threads in ${names(takers.keys())}`;
  if (found === "blocked")
    return `Inferred: ${inside} that wait for a lock elsewhere, as none was seen working there. This may be a deadlock.`;
  const takes = acquirers.size
    ? `past their call to ${names([...acquirers].slice(-1))}`
    : "past where they take it";
  return `Inferred, as the recorder names none: ${inside}, ${takes}, while others waited.`;
}

export function describeHolders({ state, symbols, plotted, profile }: Scene): string {
  const [name] = state.holders.split(";");
  const fn = symbols.named(name).indexOf(1);
  const caveat = plotted && plotted !== profile ? " (not in the plot above)" : "";
  return `what ${fn < 0 ? name : symbols.name(fn, "simple")} waits for${caveat}`;
}

export function holdersNote(app: App) {
  const element = el("span", { class: "holders" });

  async function offer(scene: Scene): Promise<Child[]> {
    const { profile, main, symbols, sums } = scene;
    if (!OF_WAITS.includes(profile.kind) && !(profile.kind === "wall" && main.selection)) return [];
    const sites = await loadWaitSites(scene);
    const waits = scene.cache.get("waits", [sites, sums], () => weighSites(sites, sums));
    const [[site], whole] = [waits, sums.total().value];
    if (waits.reduce((sum, { weight }) => sum + weight, 0) <= MOSTLY * whole) return [];
    const run = () => app.store.update(holdersPatch(scene, site));
    const name = symbols.name(site.waiter, "simple");
    return [
      button("Show the holders", run, { title: "The threads that held it then (H)" }),
      muted(`${formatShare(site.weight, whole)} waits in ${name}`),
    ];
  }

  async function load(scene: Scene): Promise<Draw> {
    const holding = await loadHolding(scene);
    const work = holding && mainWork(scene);
    const content = holding
      ? [el("span", {}, work && el("b", {}, `${work}. `), muted(howFound(scene, holding)))]
      : await offer(scene);
    return () => {
      element.classList.toggle("found", Boolean(holding));
      refill(element, ...content);
    };
  }
  return { element, load };
}
