/** A list of checkboxes over the ids of one choice, each with its share. */
import { formatShare, grouped } from "../../data/units";
import type { Choice } from "../../state/choices";
import { unswapped } from "../../state/sides";
import type { App } from "../kit/app";
import { button, el, fill, muted } from "../kit/dom";

const MOST_ROWS = 500;
/** A list with more entries gets a field to find them. */
const MOST_WITHOUT_FIELD = 10;

export interface Entry {
  name: string;
  ids: number[];
  /** The number beside an entry that opens. */
  count?: number;
  members?: () => Entry[];
}

export interface List {
  /** Names its section in the page. */
  key: string;
  title: string;
  choice: Choice;
  entries: Entry[];
  /** The dimensions that it offers to split by. */
  splits: string[];
  /** Where a name is too long, its package gives way. */
  holdsClasses?: boolean;
  /** How many entries show at first, where other lists have to stay in sight. */
  firstRows?: number;
}

export interface Checklist {
  element: HTMLElement;
  /** Shows the state's choices, and shares of these totals or else the last ones. */
  refresh(totals?: Float64Array): void;
}

/** Where an entry's name does not have the text, those of its members that do. */
function matching(entries: Entry[], text: string): Entry[] {
  return entries.flatMap((entry) =>
    entry.name.toLowerCase().includes(text) ? [entry] : matching(entry.members?.() ?? [], text),
  );
}

export function checklist({ store, manifest }: App, list: List, changed: () => void): Checklist {
  const { choice, entries, firstRows = MOST_ROWS } = list;
  let updates: ((chosen: Set<number>, baseline: Set<number>, whole: number) => void)[] = [];
  let totals: Float64Array = new Float64Array(choice.ids.length);
  /** With the target in the plain keys, which the boxes stand for. */
  const current = () => (store.state.base ? store.state : unswapped(store.state, manifest));
  const chosen = () => new Set(choice.read(current(), "") ?? choice.ids);
  const baseline = () => new Set(store.state.base ? [] : choice.read(current(), "base-"));

  const splitButtons = list.splits.map((name) => {
    const toggle = () => {
      store.update({ split: store.state.split === name ? "" : name });
      changed();
    };
    const label = `split by ${name}`;
    return button(list.splits.length > 1 ? label : "split", toggle, {
      class: "quiet",
      "aria-label": label,
    });
  });

  function refresh(next = totals): void {
    totals = next;
    const [ids, base] = [chosen(), baseline()];
    const whole = totals.reduce((a, b) => a + b, 0);
    for (const update of updates) update(ids, base, whole);
    for (const [i, own] of splitButtons.entries())
      own.ariaPressed = String(store.state.split === list.splits[i]);
  }

  function choose(ids: Iterable<number>): void {
    store.update({ ...current(), ...choice.write(current(), "", [...ids]) });
    changed();
  }

  function makeBaseline({ ids }: Entry): void {
    const own = new Set(ids);
    const others = (all: Iterable<number>) => [...all].filter((id) => !own.has(id));
    const target = others(chosen()).length ? others(chosen()) : others(choice.ids);
    const state = current();
    const sides = { ...choice.write(state, "base-", ids), ...choice.write(state, "", target) };
    store.update({ ...state, base: "", swap: "", finding: "", ...sides });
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
    const name = entry.name || "(empty)";
    const action = (label: string, run: () => void) =>
      button(label, run, { class: "quiet", "aria-label": `${label}: ${name}` });
    const [share, asBaseline] = [muted(""), action("baseline", () => makeBaseline(entry))];
    updates.push((ids, base, whole) => {
      box.checked = entry.ids.every((id) => ids.has(id));
      box.indeterminate = !box.checked && entry.ids.some((id) => ids.has(id));
      asBaseline.ariaPressed = String(entry.ids.every((id) => base.has(id)));
      const total = entry.ids.reduce((sum, id) => sum + totals[id], 0);
      share.textContent = formatShare(total, whole);
    });
    const cut = list.holdsClasses ? name.lastIndexOf(".") + 1 : 0;
    const line = el(
      "div",
      { class: "check" },
      el(
        "label",
        { title: name },
        box,
        cut > 0 && el("span", { class: "package" }, name.slice(0, cut)),
        el("span", {}, name.slice(cut)),
      ),
      entry.members &&
        button(`${entry.count}`, open, { class: "quiet count", "aria-expanded": "false" }),
      el("span", { class: "spacer" }),
      action("only", () => choose(entry.ids)),
      asBaseline,
      share,
    );
    return el("div", {}, line, nested);
  }

  function rows(all: Entry[], shows = (_: Entry, i: number) => i < MOST_ROWS): HTMLElement[] {
    const rest = all.filter((entry, i) => !shows(entry, i));
    const showRest = (self: HTMLElement) => {
      self.replaceWith(...rows(rest));
      refresh();
    };
    const more = button(`${grouped(rest.length)} more`, showRest, { class: "quiet" });
    return [...all.filter(shows).map(row), ...(rest.length ? [more] : [])];
  }

  /** The heaviest, and the few that have been singled out. */
  function openingRows(): HTMLElement[] {
    const [ids, base] = [chosen(), baseline()];
    const having = (test: (id: number) => boolean) => entries.filter((own) => own.ids.some(test));
    const sets = [
      (id: number) => ids.has(id),
      (id: number) => !ids.has(id),
      (id: number) => base.has(id),
    ].map(having);
    const singled = new Set(sets.filter(({ length }) => length <= firstRows).flat());
    const count = entries.length > firstRows + 1 ? firstRows : entries.length;
    return rows(entries, (entry, i) => i < count || singled.has(entry));
  }

  const body = el("div", {}, ...openingRows());
  const field = el("input", {
    type: "search",
    placeholder: "Find",
    "aria-label": `Find in ${list.title}`,
  });
  field.addEventListener("input", () => {
    const text = field.value.trim().toLowerCase();
    updates = [];
    const found = text ? rows(matching(entries, text)) : openingRows();
    fill(body, ...found, !found.length && muted("None has that text."));
    refresh();
  });
  const heading = el(
    "div",
    { class: "heading" },
    el("h3", {}, list.title),
    button("all", () => choose(choice.ids), { class: "quiet", "aria-label": `all: ${list.title}` }),
    ...splitButtons,
    el("span", { class: "spacer" }),
    entries.length > MOST_WITHOUT_FIELD && field,
  );
  return { element: el("section", { id: `filter-${list.key}` }, heading, body), refresh };
}
