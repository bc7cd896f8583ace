/** Chooses threads, states and sources, and which of them are the baseline. */
import type { Manifest } from "../../data/manifest";
import { allPools, poolName, poolsOf, threadLabel } from "../../data/threads";
import type { Scene } from "../../scene/scene";
import { parseIds } from "../../state/state";
import { parseThreads } from "../../state/thread_lists";
import { narrowed } from "../../state/zoom";
import type { App } from "../kit/app";
import { el } from "../kit/dom";
import { openDialog } from "../kit/popups";
import { checklist, type Entry, type FilterKey, idsIn } from "./checklist";

/** Only those that the profile has, unless it has none of them. */
export function describeThreads({ manifest, unfilteredThreadTotals }: Scene, text: string): string {
  const chosen = idsIn(manifest, "threads", text);
  const present = chosen.filter((id) => unfilteredThreadTotals[id]);
  const named = present.length ? present : chosen;
  if (named.length === 1 && !text.includes("\n")) return threadLabel(manifest, named[0]);
  const pools = new Set(named.map((id) => poolName(manifest, id)));
  const count = `${present.length} thread${present.length === 1 ? "" : "s"}`;
  return pools.size === 1 ? `${[...pools][0]}, ${count}` : count;
}

export function describeSources(manifest: Manifest, text: string): string {
  const ids = idsIn(manifest, "sources", text);
  return ids.length === 1 ? manifest.sources[ids[0]].name : `${ids.length} sources`;
}

/** Totals in the selection. Each list follows the other lists' choices, and not its own. */
function totalsOf({ scene, store, manifest }: App, key: FilterKey): Float64Array {
  const { state } = store;
  const { target } = scene;
  const own = (other: FilterKey) => (other === key ? "" : state[other]);
  const sources = parseIds(own("sources"), manifest.sources.length);
  const query = narrowed(
    {
      ...scene.query(target),
      threads: parseThreads(manifest, own("threads")),
      states: parseIds(own("states"), manifest.states.length),
    },
    { threads: sources && Uint8Array.from(manifest.threads, (thread) => sources[thread[2]]) },
    scene.zoom,
  );
  const totals = scene.totalsBy(key === "states" ? "state" : "thread", query, target.ranges);
  if (key !== "sources") return totals;
  const bySource = new Float64Array(manifest.sources.length);
  for (const [id, [, , source]] of manifest.threads.entries()) bySource[source] += totals[id];
  return bySource;
}

/** A pool is all threads of its name, also those that this profile lacks; it opens by source. */
function poolEntries({ manifest, unfilteredThreadTotals }: Scene, totals: Float64Array): Entry[] {
  const thread = (id: number): Entry => ({ name: threadLabel(manifest, id), ids: [id] });
  const sourceOf = (id: number) => manifest.threads[id][2];
  function entry(name: string, ids: number[], listed: number[]): Entry {
    if (ids.length === 1) return thread(ids[0]);
    const sources = [...new Set(listed.map(sourceOf))];
    const part = (source: number) => {
      const [own, shown] = [ids, listed].map((all) => all.filter((id) => sourceOf(id) === source));
      return entry(`${name} · ${manifest.sources[source].name}`, own, shown);
    };
    const members = () => (sources.length > 1 ? sources.map(part) : listed.map(thread));
    return { name, ids, count: listed.length, members };
  }
  return poolsOf(manifest, totals, unfilteredThreadTotals).map(({ name, threads }) =>
    entry(name, allPools(manifest).get(name) as number[], threads),
  );
}

export function showFilters(app: App): void {
  const { manifest, scene } = app;
  const one = (name: string, id: number): Entry => ({ name, ids: [id] });
  const unfiltered = { blocks: scene.profile.blocks, measure: scene.measure, clip: manifest.range };
  const byState = scene.totalsBy("state", unfiltered, [manifest.axis]);
  const entries: Record<FilterKey, Entry[]> = {
    sources: manifest.sources.map(({ name }, id) => one(name, id)),
    states: manifest.states.map(one).filter((_, id) => byState[id]),
    threads: poolEntries(scene, totalsOf(app, "threads")),
  };
  const keys = (Object.keys(entries) as FilterKey[]).filter(
    (key) => key === "threads" || entries[key].length > 1,
  );
  const lists = keys.map((key) => checklist(app, key, entries[key], refresh));
  function refresh(): void {
    for (const [i, list] of lists.entries()) list.refresh(totalsOf(app, keys[i]));
  }
  refresh();
  const { zoom, symbols, target } = scene;
  const scope = [
    `Shares of the ${target.selection ? "selection" : "whole recording"}`,
    zoom && zoom.frame >= 0 && `zoomed to ${symbols.label(zoom.frame, "", "simple")}`,
  ];
  const note = el("p", { class: "muted" }, scope.filter(Boolean).join(", "));
  openDialog("Filter", "filters", note, ...lists.map((list) => list.element));
}
