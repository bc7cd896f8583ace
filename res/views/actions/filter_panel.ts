/** Lists the profile's dimensions, to choose values, a baseline and a split. */

import { Latest } from "../../base/shared_work";
import { THREAD_DIMENSIONS } from "../../data/dimensions";
import type { Manifest } from "../../data/manifest";
import { allPools, poolsOf, threadLabel, threadsBehind } from "../../data/threads";
import { dimensionNames, loadDimension } from "../../scene/dimensions";
import { loadScene, type Scene } from "../../scene/scene";
import type { Setting } from "../../scene/setting";
import { Shares } from "../../scene/shares";
import { indexChoice, valueChoice } from "../../state/choices";
import type { App } from "../kit/app";
import { dimensionTitle } from "../kit/choice_text";
import { el } from "../kit/dom";
import { openDialog } from "../kit/popups";
import { type Checklist, checklist, type Entry, type List } from "./checklist";

const FIRST_ROWS = 6;

interface Section extends List {
  totalsIn(shares: Shares): Promise<Float64Array>;
  /** As they were when it was made. */
  totals: Float64Array;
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
    return { name, ids, count: threadsBehind(manifest, listed).length, members };
  }
  return poolsOf(manifest, totals, present).map(({ name, threads }) =>
    entry(name, allPools(manifest).get(name) as number[], threads),
  );
}

function heaviestFirst(names: readonly string[], totals: Float64Array): Entry[] {
  return names
    .map((name, id) => ({ name, ids: [id] }))
    .sort((a, b) => totals[b.ids[0]] - totals[a.ids[0]]);
}

async function sourceSection({ manifest }: Scene, shares: Shares): Promise<Section> {
  const totals = await shares.bySource();
  return {
    ...{ key: "sources", title: "Sources", splits: ["source"], firstRows: FIRST_ROWS, totals },
    choice: indexChoice(manifest, "sources"),
    entries: heaviestFirst(
      manifest.sources.map(({ name }) => name),
      totals,
    ),
    totalsIn: (later) => later.bySource(),
  };
}

async function valueSection(scene: Scene, shares: Shares, name: string): Promise<Section> {
  const dimension = await loadDimension(scene, name);
  const totals = await shares.byValue(dimension);
  return {
    ...{
      key: `by-${name}`,
      title: dimensionTitle(name),
      splits: [name],
      firstRows: FIRST_ROWS,
      totals,
    },
    choice: valueChoice(dimension),
    holdsClasses: dimension.holdsClasses,
    entries: heaviestFirst(dimension.values, totals),
    totalsIn: (later) => later.byValue(dimension),
  };
}

async function threadSection(scene: Scene, shares: Shares): Promise<Section> {
  const [totals, present] = await Promise.all([shares.byThread(), scene.unfilteredTotals()]);
  return {
    ...{ key: "threads", title: "Threads", splits: ["pool", "thread"], totals },
    choice: indexChoice(scene.manifest, "threads"),
    entries: poolEntries(scene.manifest, totals, present),
    totalsIn: (later) => later.byThread(),
  };
}

async function loadSections(scene: Scene): Promise<Section[]> {
  const shares = new Shares(scene);
  const sections = await Promise.all([
    ...(scene.manifest.sources.length > 1 ? [sourceSection(scene, shares)] : []),
    ...dimensionNames(scene)
      .filter((name) => !THREAD_DIMENSIONS.has(name))
      .map((name) => valueSection(scene, shares, name)),
    threadSection(scene, shares),
  ]);
  // Samples of the CPU all have one state, which tells nothing.
  return sections.filter(({ key, entries }) => key !== "by-state" || entries.length > 1);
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
  let lists: { section: Section; list: Checklist }[] = [];

  async function showShares(setting: Setting): Promise<void> {
    const scene = await loadScene(setting);
    const shares = new Shares(scene);
    const totals = await Promise.all(lists.map(({ section }) => section.totalsIn(shares)));
    note.textContent = describeShares(scene);
    for (const [i, { list }] of lists.entries()) list.refresh(totals[i]);
  }

  function changed(): void {
    for (const { list } of lists) list.refresh();
    app.work(showShares(app.setting.until(latest.next())));
  }

  async function fillIn(setting: Setting): Promise<void> {
    const scene = await loadScene(setting);
    const sections = await loadSections(scene);
    lists = sections.map((section) => ({ section, list: checklist(app, section, changed) }));
    for (const { section, list } of lists) list.refresh(section.totals);
    note.textContent = describeShares(scene);
    dialog.append(...lists.map(({ list }) => list.element));
  }
  app.work(fillIn(app.setting.until(latest.next())));
}
