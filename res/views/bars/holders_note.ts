/** Offers the holders where most of the selection waits, and says how they were found. */
import { isFine } from "../../data/grains";
import { formatMs, formatShare, listBriefly } from "../../data/units";
import { type Holding, loadHolding } from "../../scene/holders";
import type { Scene } from "../../scene/scene";
import { loadWaitSites, weighSites } from "../../scene/waits";
import { holdersPatch } from "../actions/holder_actions";
import type { App, Draw } from "../kit/app";
import { button, type Child, el, muted, refill } from "../kit/dom";

const MOSTLY = 0.5;
/** Other profiles are mostly idle time, or have no waits. */
const OF_WAITS = ["busy", "lock", "wait", "dumps"];

/**
 * Where most of the holders' time goes: to a call that a taker makes, or else to a taker. Without
 * takers, to the innermost function of the application.
 */
function mainWork({ symbols, tree, sums }: Scene, { takers }: Holding): string {
  const isBlamed = symbols.select((fn) =>
    takers.size ? takers.has(fn) : symbols.isApplication[fn],
  );
  const fnAt = (node: number) => symbols.function[tree.frame[node]];
  const [calls, callers] = [new Map<string, number>(), new Map<string, number>()];
  const add = (into: Map<string, number>, key: string, weight: number) =>
    into.set(key, (into.get(key) ?? 0) + weight);
  tree.leaf.forEach((leaf, stack) => {
    const weight = sums.value(stack, stack + 1);
    let [node, callee] = [weight && leaf, 0];
    while (node && !isBlamed[fnAt(node)]) [node, callee] = [tree.parent[node], node];
    if (!node) return;
    add(callers, `${fnAt(node)}`, weight);
    if (callee && symbols.isApplication[fnAt(callee)])
      add(calls, `${fnAt(node)} ${fnAt(callee)}`, weight);
  });
  const whole = sums.total().value;
  const [path, weight] = [...calls, ...callers].find(([, own]) => own > MOSTLY * whole) ?? [];
  if (!path || !weight) return "";
  const names = path.split(" ").map((fn) => symbols.name(Number(fn), "simple"));
  return `${formatShare(weight, whole)} in ${names.join(" › ")}`;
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
    const work = holding && mainWork(scene, holding);
    const { coarse } = scene.manifest;
    const isRough = coarse && !scene.main.ranges.every((range) => isFine(scene.manifest, range));
    const caveat = isRough
      ? ` Outside full detail, that is known only to ${formatMs(coarse.grain)}.`
      : "";
    const content = holding
      ? [el("span", {}, work && el("b", {}, `${work}. `), muted(howFound(scene, holding) + caveat))]
      : await offer(scene);
    return () => {
      element.classList.toggle("found", Boolean(holding));
      refill(element, ...content);
    };
  }
  return { element, load };
}
