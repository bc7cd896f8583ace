/** The sortable table and call tree. Only the rows in sight are in the document. */

import { Cache } from "../../base/cache";
import { clamp } from "../../base/ranges";
import { formatShare, formatValue } from "../../data/units";
import type { Scene } from "../../scene/scene";
import { changeOf } from "../../tree/compare";
import type { Tally } from "../../tree/sums";
import { openFrameMenu, runCommand } from "../actions/commands";
import { pointedAt } from "../actions/frame_actions";
import { Aim, isFocusOrphaned } from "../kit/aim";
import type { App, View } from "../kit/app";
import { fromScene } from "../kit/app";
import { button, choices, el, fill, muted, refill } from "../kit/dom";
import { describeTally, formatDelta, formatScaled } from "../kit/frame_text";
import { below, say } from "../kit/popups";
import { changeColour, theme } from "../kit/theme";
import { whyNoSamples } from "./emptiness";
import {
  isMatch,
  nextWhere,
  sortKey,
  type TableRow,
  tableRows,
  toggleId,
  toggleOpen,
} from "./table_rows";

const ROW_HEIGHT = 22;
const INDENT = 12;
const MODES = [
  ["", "Functions"],
  ["top-down", "Call tree"],
  ["bottom-up", "Inverted tree"],
] as const;

function columnsOf({ scaling }: Scene): [key: string, title: string][] {
  return ["Self", "Total"].flatMap((title): [string, string][] => {
    const key = title.toLowerCase();
    if (!scaling) return [[key, title]];
    return [
      [`${key}-base`, `${title}, base`],
      [key, `${title}, target`],
      [`${key}-change`, `${title} change`],
    ];
  });
}

function cellsOf(scene: Scene, name: string, tally: Tally, whole: number): HTMLElement[] {
  const { scaling, measure } = scene;
  // A narrow window has room for only some of the figures.
  const title = describeTally(scene, name, tally);
  const cell = (text: string, className = "") =>
    el("div", { role: "gridcell", class: className, title }, text);
  if (!scaling) {
    const amount = cell("", "amount");
    const value = el("span", { class: "value" }, formatValue(tally.value, measure.unit));
    amount.append(value, muted(formatShare(tally.value, whole)));
    amount.style.setProperty("--share", `${(100 * tally.value) / whole}%`);
    return [amount];
  }
  const change = changeOf(tally, scaling);
  const delta = cell(formatDelta(scene, scaling, change.delta), change.certain ? "" : "muted");
  if (change.certain) delta.style.background = changeColour(change);
  const sides = [tally.base * scaling.base, tally.value * scaling.value];
  return [...sides.map((side) => cell(formatScaled(scene, scaling, side))), delta];
}

export function tableView(app: App): View {
  const { store } = app;
  const cache = new Cache();
  const [head, body] = [el("div", { class: "row head" }), el("div", { class: "rows" })];
  const label = "Table. Arrow keys move and open rows, and Enter shows callers.";
  const message = el("p", { class: "empty", role: "status" });
  const grid = el(
    "div",
    { class: "grid", role: "treegrid", tabindex: "0", "aria-label": label },
    body,
    message,
  );
  const element = el("div", { class: "view", id: "table" }, head, grid);
  let rows: TableRow[] = [];
  /** The chosen row. When that has gone, the arrow keys go on from the gap above `gap`. */
  let [cursor, gap] = [-1, 0];
  let scene: Scene;

  function pointAt(row?: TableRow): void {
    const isBottomUp = scene.state.tree === "bottom-up";
    app.pointed = row?.node ? pointedAt(scene, row.node, isBottomUp) : row && { frame: row.frame };
  }

  const indexAt = (event: MouseEvent) =>
    Math.floor((event.clientY - body.getBoundingClientRect().top) / ROW_HEIGHT);
  const aim = new Aim(grid, {
    atMouse: (event) => pointAt(event.target === grid ? undefined : rows[indexAt(event)]),
    atCursor: () => pointAt(rows[cursor]),
    atNothing: pointAt,
  });

  function rowElement(row: TableRow, index: number, whole: number, indent: number): HTMLElement {
    const { symbols, state } = scene;
    const text = symbols.label(row.frame, row.detail, state.names);
    const split = text.length - symbols.label(row.frame, row.detail, "simple").length;
    const isMarked = state.tree && isMatch(scene, row);
    const name = el(
      "div",
      { role: "rowheader", class: "name" },
      el("span", { class: "package" }, text.slice(0, split)),
      el(isMarked ? "mark" : "span", {}, text.slice(split)),
    );
    name.title = text;
    name.style.marginLeft = `${row.depth * indent}px`;
    const attributes = {
      class: "row",
      role: "row",
      id: `row-${index}`,
      "aria-level": String(row.depth + 1),
      "aria-expanded": row.children && String(row.isOpen),
      "aria-selected": String(index === cursor),
    };
    const cells = [
      ...cellsOf(scene, "Self", row.self, whole),
      ...cellsOf(scene, "Total", row.total, whole),
    ];
    const line = el("div", attributes, ...cells, name);
    line.style.top = `${index * ROW_HEIGHT}px`;
    return line;
  }

  function paint(): void {
    const first = Math.floor(grid.scrollTop / ROW_HEIGHT);
    const inSight = rows.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT));
    const whole = scene.selectionSums.total().value;
    const deepest = inSight.reduce((most, row) => Math.max(most, row.depth), 1);
    const indent = Math.min(INDENT, grid.clientWidth / 3 / deepest);
    fill(body, ...inSight.map((row, i) => rowElement(row, first + i, whole, indent)));
    grid.setAttribute("aria-activedescendant", cursor < 0 ? "" : `row-${cursor}`);
  }

  /** Scrolls as little as it takes. */
  function reveal(index: number): void {
    const top = index * ROW_HEIGHT;
    grid.scrollTop = clamp(grid.scrollTop, top + ROW_HEIGHT - grid.clientHeight, top);
  }

  function moveTo(index: number): void {
    cursor = rows.length ? clamp(index, 0, rows.length - 1) : -1;
    reveal(cursor);
    aim.useKeys(grid);
    paint();
  }

  function stepMatch(step: 1 | -1): void {
    const index = nextWhere(rows, cursor, step, (row) => isMatch(scene, row));
    if (index >= 0) moveTo(index);
    else say(scene.state.search ? "No row matches the search." : "Search for something first.");
  }

  const toggle = (row?: TableRow) => {
    if (row?.children) store.update({ open: toggleOpen(store.state.open, toggleId(scene, row)) });
  };
  grid.addEventListener("scroll", paint);
  body.addEventListener("click", (event) => {
    cursor = indexAt(event);
    paint();
    toggle(rows[cursor]);
  });
  grid.addEventListener("contextmenu", (event) => {
    const line = event.target === grid && document.getElementById(`row-${cursor}`);
    pointAt(rows[line ? cursor : indexAt(event)]);
    openFrameMenu(app, event, line ? below(line) : event);
  });
  grid.addEventListener("keydown", (event) => {
    const page = Math.floor(grid.clientHeight / ROW_HEIGHT);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: page, PageUp: -page };
    const step = { ...steps, Home: -rows.length, End: rows.length }[event.key];
    const row = rows[cursor];
    if (step) moveTo((row ? cursor : step > 0 ? gap - 1 : gap) + step);
    else if (event.altKey || !row) return;
    else if (event.key === "Enter") {
      moveTo(cursor);
      runCommand(app, "s");
    } else if (event.key === (row.isOpen ? "ArrowLeft" : "ArrowRight")) {
      moveTo(cursor);
      toggle(row);
    } else return;
    event.preventDefault();
  });

  function renderHead(): void {
    const key = sortKey(scene);
    const title = ([column, text]: readonly [string, string]) => {
      const arrow = key === column ? " ↓" : key === `-${column}` ? " ↑" : "";
      const sort = key === column ? `-${column}` : column;
      return button(text + arrow, () => store.update({ sort }), { class: "quiet" });
    };
    const choose = (tree: Scene["state"]["tree"]) => store.update({ tree, open: "", sort: "" });
    element.classList.toggle("comparing", Boolean(scene.scaling));
    refill(
      head,
      ...columnsOf(scene).map((column) => el("div", {}, title(column))),
      el("div", { class: "name" }, title(["name", "Function"])),
      choices("Rows", MODES, scene.state.tree, choose),
    );
  }

  /** The cursor stays with its function, wherever that is now. */
  function replaceRows(): void {
    const chosen = rows[cursor];
    rows = tableRows(scene);
    if (chosen) gap = cursor;
    cursor = rows.findIndex((row) => row.frame === chosen?.frame && row.id() === chosen.id());
    body.style.height = `${rows.length * ROW_HEIGHT}px`;
    const noMatch = `No function in this selection matches “${scene.state.search}”.`;
    fill(message, !rows.length && (whyNoSamples(scene) ?? noMatch));
  }

  function startOver(): void {
    [cursor, gap, grid.scrollTop] = [-1, 0, 0];
    reveal(rows.findIndex((row) => isMatch(scene, row)));
  }

  function render(next: Scene): void {
    scene = next;
    const { tree, sort, open, names, search, split } = scene.state;
    const inputs = [scene.callTree, scene.found, scene.scaling, tree, sort, open, names, theme];
    cache.get("rows", inputs, () => {
      renderHead();
      replaceRows();
    });
    cache.get("order", [scene.profile, tree, sortKey(scene), search, split], startOver);
    if (isFocusOrphaned()) grid.focus({ preventScroll: true });
    aim.renew();
    paint();
  }
  return { element, load: fromScene(render), stepMatch };
}
