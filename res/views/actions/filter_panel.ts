/** Chooses threads, states and sources, and which of them are the baseline. */

import { Latest } from "../../base/shared_work";
import type { Manifest } from "../../data/manifest";
import { allPools, poolName, poolsOf, threadLabel } from "../../data/threads";
import { loadQuery } from "../../scene/queries";
import type { Scene } from "../../scene/scene";
import { loadScene } from "../../scene/scene";
import type { Setting } from "../../scene/setting";
import { parseIds } from "../../state/state";
import { parseThreads } from "../../state/thread_lists";
import { narrowed } from "../../state/zoom";
import type { App } from "../kit/app";
import { el } from "../kit/dom";
import { openDialog } from "../kit/popups";
import type { Checklist } from "./checklist";
import { checklist, type Entry, type FilterKey, idsIn } from "./checklist";

/** Only those that the profile has, unless it has none of them. */
export async function describeThreads(setting: Setting, text: string): Promise<string> {
  const { manifest } = setting;
  const totals = await setting.unfilteredTotals("thread");
  const chosen = idsIn(manifest, "threads", text);
  const present = chosen.filter((id) => totals[id]);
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
async function totalsOf(scene: Scene, key: FilterKey): Promise<Float64Array> {
  const { state, manifest, target, signal } = scene;
  const own = (other: FilterKey) => (other === key ? "" : state[other]);
  const sources = parseIds(own("sources"), manifest.sources.length);
  const query = narrowed(
    {
      ...(await loadQuery(scene, target)),
      threads: parseThreads(manifest, own("threads")),
      states: parseIds(own("states"), manifest.states.length),
    },
    { threads: sources && Uint8Array.from(manifest.threads, (thread) => sources[thread[2]]) },
    scene.zoom,
  );
  const by = key === "states" ? "state" : "thread";
  const totals = await scene.recording.ask("totals", { query, ranges: target.ranges, by }, signal);
  if (key !== "sources") return totals;
  const bySource = new Float64Array(manifest.sources.length);
  for (const [id, [, , source]] of manifest.threads.entries()) bySource[source] += totals[id];
  return bySource;
}

/** A pool is all threads of its name, also those that this profile lacks; it opens by source. */
function poolEntries(manifest: Manifest, totals: Float64Array, present: Float64Array): Entry[] {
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
  return poolsOf(manifest, totals, present).map(({ name, threads }) =>
    entry(name, allPools(manifest).get(name) as number[], threads),
  );
}

async function loadEntries(setting: Setting): Promise<Record<FilterKey, Entry[]>> {
  const { manifest } = setting;
  const [byState, byThread, selected] = await Promise.all([
    setting.unfilteredTotals("state"),
    setting.unfilteredTotals("thread"),
    loadScene(setting).then((scene) => totalsOf(scene, "threads")),
  ]);
  const one = (name: string, id: number): Entry => ({ name, ids: [id] });
  return {
    sources: manifest.sources.map(({ name }, id) => one(name, id)),
    states: manifest.states.map(one).filter((_, id) => byState[id]),
    threads: poolEntries(manifest, selected, byThread),
  };
}

function describeShares({ zoom, symbols, target }: Scene): string {
  const scope = [
    `Shares of the ${target.selection ? "selection" : "whole recording"}`,
    zoom && zoom.frame >= 0 && `zoomed to ${symbols.label(zoom.frame, "", "simple")}`,
  ];
  return scope.filter(Boolean).join(", ");
}

/** The dialog opens at once, so that it gets the next key, and fills when the totals are in. */
export function showFilters(app: App): void {
  const latest = new Latest();
  const note = el("p", { class: "muted" }, "Adding up…");
  const dialog = openDialog("Filter", "filters", note);
  dialog.addEventListener("close", () => latest.cancel());
  let lists: { key: FilterKey; list: Checklist }[] = [];

  async function showShares(setting: Setting): Promise<void> {
    const scene = await loadScene(setting);
    const totals = await Promise.all(lists.map(({ key }) => totalsOf(scene, key)));
    note.textContent = describeShares(scene);
    for (const [i, { list }] of lists.entries()) list.refresh(totals[i]);
  }

  function changed(): void {
    for (const { list } of lists) list.refresh();
    app.work(showShares(app.setting.until(latest.next())));
  }

  async function fillIn(setting: Setting): Promise<void> {
    const entries = await loadEntries(setting);
    lists = (Object.keys(entries) as FilterKey[])
      .filter((key) => key === "threads" || entries[key].length > 1)
      .map((key) => ({ key, list: checklist(app, key, entries[key], changed) }));
    await showShares(setting);
    dialog.append(...lists.map(({ list }) => list.element));
  }
  app.work(fillIn(app.setting.until(latest.next())));
}
