/** A list of checkboxes over the ids in one key of the state, each with its share. */
import type { Manifest } from "../../data/manifest";
import { formatShare } from "../../data/units";
import { unswapped } from "../../state/sides";
import { flaggedIds, formatIds, parseIds } from "../../state/state";
import { formatThreads, parseThreads } from "../../state/thread_lists";
import type { App } from "../kit/app";
import { button, el, fill, muted } from "../kit/dom";

const MOST_ROWS = 500;

export type FilterKey = "threads" | "states" | "sources";

export interface Entry {
  name: string;
  ids: number[];
  /** The number beside an entry that opens. */
  count?: number;
  members?: () => Entry[];
}

export function idsIn(manifest: Manifest, key: FilterKey, text: string): number[] {
  const flags =
    key === "threads" ? parseThreads(manifest, text) : parseIds(text, manifest[key].length);
  return flags ? flaggedIds(flags) : [...manifest[key].keys()];
}

export interface Checklist {
  element: HTMLElement;
  /** Shows the state's choices, and shares of these totals or else the last ones. */
  refresh(totals?: Float64Array): void;
}

export function checklist(
  { store, manifest }: App,
  key: FilterKey,
  entries: Entry[],
  changed: () => void,
): Checklist {
  const updates: ((chosen: Set<number>, baseline: Set<number>, whole: number) => void)[] = [];
  let totals: Float64Array;
  const format = (ids: Iterable<number>) =>
    key === "threads" ? formatThreads(manifest, ids) : formatIds(ids);
  /** With the target in the plain keys, which the boxes stand for. */
  const current = () => (store.state.base ? store.state : unswapped(store.state, manifest));
  const chosen = () => new Set(idsIn(manifest, key, current()[key]));

  function refresh(next = totals): void {
    totals = next;
    const state = current();
    const base = key === "states" || state.base ? "" : state[`base-${key}`];
    const [ids, baseline] = [chosen(), new Set(base ? idsIn(manifest, key, base) : [])];
    const whole = totals.reduce((a, b) => a + b, 0);
    for (const update of updates) update(ids, baseline, whole);
  }

  function choose(ids: Set<number>): void {
    store.update({ ...current(), [key]: ids.size === manifest[key].length ? "" : format(ids) });
    changed();
  }

  function makeBaseline({ ids }: Entry): void {
    const own = new Set(ids);
    const others = (list: Iterable<number>) => [...list].filter((id) => !own.has(id));
    const target = others(chosen()).length ? others(chosen()) : others(manifest[key].keys());
    const sides = { [`base-${key}`]: format(ids), [key]: format(target) };
    store.update({ ...current(), base: "", swap: "", finding: "", ...sides });
    changed();
  }

  function row(entry: Entry): HTMLElement {
    const box = el("input", { type: "checkbox" });
    box.addEventListener("change", () => {
      const ids = chosen();
      for (const id of entry.ids) box.checked ? ids.add(id) : ids.delete(id);
      choose(ids);
    });
    const nested = el("div", { class: "nested" });
    const open = (self: HTMLElement) => {
      fill(nested, ...(nested.firstChild ? [] : rows(entry.members?.() ?? [])));
      self.ariaExpanded = String(Boolean(nested.firstChild));
      refresh();
    };
    const action = (label: string, run: () => void) =>
      button(label, run, { class: "quiet", "aria-label": `${label}: ${entry.name}` });
    const [share, asBaseline] = [muted(""), action("baseline", () => makeBaseline(entry))];
    updates.push((ids, baseline, whole) => {
      box.checked = entry.ids.every((id) => ids.has(id));
      box.indeterminate = !box.checked && entry.ids.some((id) => ids.has(id));
      asBaseline.ariaPressed = String(entry.ids.every((id) => baseline.has(id)));
      const total = entry.ids.reduce((sum, id) => sum + totals[id], 0);
      share.textContent = formatShare(total, whole);
    });
    const line = el(
      "div",
      { class: "check" },
      el("label", { title: entry.name }, box, entry.name),
      entry.members &&
        button(`${entry.count}`, open, { class: "quiet count", "aria-expanded": "false" }),
      el("span", { class: "spacer" }),
      action("only", () => choose(new Set(entry.ids))),
      key !== "states" && asBaseline,
      share,
    );
    return el("div", {}, line, nested);
  }

  function rows(list: Entry[]): HTMLElement[] {
    const more = button(`${list.length - MOST_ROWS} more`, (self) => {
      self.replaceWith(...rows(list.slice(MOST_ROWS)));
      refresh();
    });
    return [...list.slice(0, MOST_ROWS).map(row), ...(list.length > MOST_ROWS ? [more] : [])];
  }

  const all = button("all", () => choose(new Set(manifest[key].keys())), { class: "quiet" });
  const title = el("h3", {}, key[0].toUpperCase() + key.slice(1), all);
  return { element: el("section", { id: `filter-${key}` }, title, ...rows(entries)), refresh };
}
