/** Chooses threads, states and sources, and which of them are the baseline. */
import { binRows } from "../model/aggregate";
import type { Manifest } from "../model/manifest";
import type { Scene } from "../model/scene";
import { formatIds, parseIds } from "../model/state";
import { poolName, poolsOf, threadLabel } from "../model/threads";
import { formatShare } from "../model/units";
import type { App } from "./app";
import { button, el, fill, muted } from "./dom";
import { openDialog } from "./popups";

const MOST_ROWS = 500;

function idsIn(text: string, count: number): number[] {
  const flags = parseIds(text, count);
  return Array.from({ length: count }, (_, id) => id).filter((id) => flags?.[id] !== 0);
}

/** Only those that the profile has. */
export function describeThreads({ manifest, unfilteredThreadTotals }: Scene, text: string): string {
  const ids = idsIn(text, manifest.threads.length).filter((id) => unfilteredThreadTotals[id]);
  if (ids.length === 1) return threadLabel(manifest, ids[0]);
  const pools = new Set(ids.map((id) => poolName(manifest, id)));
  return `${pools.size === 1 ? `${[...pools][0]}, ` : ""}${ids.length} threads`;
}

export function describeSources({ sources }: Manifest, text: string): string {
  const ids = idsIn(text, sources.length);
  return ids.length === 1 ? sources[ids[0]].name : `${ids.length} sources`;
}

interface Entry {
  name: string;
  ids: number[];
  members?: () => Entry[];
}

/** A list of checkboxes over the ids in one key of the state. */
function checklist(
  { store }: App,
  key: "threads" | "states" | "sources",
  totals: Float64Array,
  entries: Entry[],
): HTMLElement {
  const whole = totals.reduce((a, b) => a + b, 0);
  const boxes = new Map<HTMLInputElement, Entry>();
  const chosen = () => new Set(idsIn(store.state[key], totals.length));
  const showChosen = () => {
    const ids = chosen();
    for (const [box, entry] of boxes) {
      box.checked = entry.ids.every((id) => ids.has(id));
      box.indeterminate = !box.checked && entry.ids.some((id) => ids.has(id));
    }
  };
  const choose = (ids: Set<number>) => {
    store.update({ [key]: ids.size === totals.length ? "" : formatIds(ids) });
    showChosen();
  };
  const makeBaseline = ({ ids }: Entry) => {
    const own = new Set(ids);
    const others = (list: Iterable<number>) => [...list].filter((id) => !own.has(id));
    const target = others(chosen()).length ? others(chosen()) : others(totals.keys());
    store.update({ [`base-${key}`]: formatIds(ids), [key]: formatIds(target) });
    showChosen();
  };

  function row(entry: Entry): HTMLElement {
    const box = el("input", { type: "checkbox" });
    boxes.set(box, entry);
    box.addEventListener("change", () => {
      const ids = chosen();
      for (const id of entry.ids) box.checked ? ids.add(id) : ids.delete(id);
      choose(ids);
    });
    const nested = el("div", { class: "nested" });
    const open = (self: HTMLElement) => {
      fill(nested, ...(nested.firstChild ? [] : rows(entry.members?.() ?? [])));
      self.ariaExpanded = String(Boolean(nested.firstChild));
      showChosen();
    };
    const total = entry.ids.reduce((sum, id) => sum + totals[id], 0);
    const action = (label: string, run: () => void) =>
      button(label, run, { class: "quiet", "aria-label": `${label}: ${entry.name}` });
    const line = el(
      "div",
      { class: "check" },
      el("label", { title: entry.name }, box, entry.name),
      entry.members &&
        button(`${entry.ids.length}`, open, { class: "quiet count", "aria-expanded": "false" }),
      el("span", { class: "spacer" }),
      action("only", () => choose(new Set(entry.ids))),
      key !== "states" && action("baseline", () => makeBaseline(entry)),
      muted(formatShare(total, whole)),
    );
    return el("div", {}, line, nested);
  }

  function rows(list: Entry[]): HTMLElement[] {
    const more = button(`${list.length - MOST_ROWS} more`, (self) => {
      self.replaceWith(...rows(list.slice(MOST_ROWS)));
      showChosen();
    });
    return [...list.slice(0, MOST_ROWS).map(row), ...(list.length > MOST_ROWS ? [more] : [])];
  }

  const all = button("all", () => choose(new Set(totals.keys())), { class: "quiet" });
  const title = el("h3", {}, key[0].toUpperCase() + key.slice(1), all);
  const section = el("section", { id: `filter-${key}` }, title, ...rows(entries));
  showChosen();
  return section;
}

export function showFilters(app: App): void {
  const { manifest, scene } = app;
  const byThread = scene.unfilteredThreadTotals;
  const one = (name: string, id: number): Entry => ({ name, ids: [id] });
  const thread = (id: number) => one(threadLabel(manifest, id), id);
  const pools = poolsOf(manifest, byThread).map(({ name, threads }) =>
    threads.length > 1
      ? { name, ids: threads, members: () => threads.map(thread) }
      : thread(threads[0]),
  );
  const bySource = new Float64Array(manifest.sources.length);
  manifest.threads.forEach(([, , source], id) => {
    bySource[source] += byThread[id];
  });
  const sources = manifest.sources.map(({ name }, id) => one(name, id));
  const query = { blocks: scene.profile.blocks, measure: scene.measure, clip: manifest.range };
  const ofId = Int32Array.from(manifest.states.keys());
  const lanes = { by: "state", ofId, count: ofId.length } as const;
  const byState = binRows(query, Float64Array.from(manifest.axis), lanes);
  const states = manifest.states.map(one).filter((_, id) => byState[id]);
  openDialog(
    "Filter",
    "filters",
    sources.length > 1 && checklist(app, "sources", bySource, sources),
    states.length > 1 && checklist(app, "states", byState, states),
    checklist(app, "threads", byThread, pools),
  );
}
