/** The sortable table and call tree. Only the rows in sight are in the document. */
import { Cache } from "../model/cache";
import { changeOf } from "../model/compare";
import { clamp } from "../model/ranges";
import type { Scene } from "../model/scene";
import type { Tally } from "../model/sums";
import { formatShare, formatValue } from "../model/units";
import type { App, View } from "./app";
import { openFrameMenu, pointedAt, runCommand } from "./commands";
import { button, choices, el, fill, muted, refill } from "./dom";
import { formatDelta, formatScaled } from "./frame_text";
import { below } from "./popups";
import { sortKey, type TableRow, tableRows, toggleOpen } from "./table_rows";
import { changeColour, theme } from "./theme";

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

function cellsOf(scene: Scene, tally: Tally, whole: number): HTMLElement[] {
  const { scaling, measure } = scene;
  const cell = (text: string, className = "") =>
    el("div", { role: "gridcell", class: className }, text);
  if (!scaling) {
    const amount = cell(formatValue(tally.value, measure.unit), "amount");
    amount.append(muted(formatShare(tally.value, whole)));
    amount.style.setProperty("--share", `${(100 * tally.value) / whole}%`);
    return [amount];
  }
  const change = changeOf(tally, scaling);
  const delta = cell(formatDelta(scene, scaling, change.delta), change.certain ? "" : "muted");
  if (change.certain) delta.style.background = changeColour(change);
  else delta.title = "Within sampling noise";
  const sides = [tally.base * scaling.base, tally.value * scaling.value];
  return [...sides.map((side) => cell(formatScaled(scene, scaling, side))), delta];
}

export function tableView(app: App): View {
  const { store } = app;
  const cache = new Cache();
  const [head, body] = [el("div", { class: "row head" }), el("div", { class: "rows" })];
  const label = "Table. Arrow keys move and open rows, and Enter shows callers.";
  const grid = el(
    "div",
    { class: "grid", role: "treegrid", tabindex: "0", "aria-label": label },
    body,
  );
  const element = el("div", { class: "view", id: "table" }, head, grid);
  let rows: TableRow[] = [];
  let cursor = -1;
  let scene: Scene;

  function pointAt(row?: TableRow): void {
    const isBottomUp = scene.state.tree === "bottom-up";
    app.pointed = row?.node ? pointedAt(scene, row.node, isBottomUp) : row && { frame: row.frame };
  }

  function rowElement(row: TableRow, index: number, whole: number, indent: number): HTMLElement {
    const { symbols, state, found } = scene;
    const text = symbols.label(row.frame, row.detail, state.names);
    const split = text.length - symbols.label(row.frame, row.detail, "simple").length;
    const isMatch = state.tree && found?.[symbols.function[row.frame]];
    const name = el(
      "div",
      { role: "rowheader", class: "name" },
      el("span", { class: "package" }, text.slice(0, split)),
      el(isMatch ? "mark" : "span", {}, text.slice(split)),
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
    const cells = [row.self, row.total].flatMap((tally) => cellsOf(scene, tally, whole));
    const line = el("div", attributes, ...cells, name);
    line.style.top = `${index * ROW_HEIGHT}px`;
    return line;
  }

  function paint(): void {
    body.style.height = `${rows.length * ROW_HEIGHT}px`;
    const first = Math.floor(grid.scrollTop / ROW_HEIGHT);
    const inSight = rows.slice(first, first + Math.ceil(innerHeight / ROW_HEIGHT));
    const whole = scene.sums.total().value;
    const deepest = inSight.reduce((most, row) => Math.max(most, row.depth), 1);
    const indent = Math.min(INDENT, grid.clientWidth / 3 / deepest);
    fill(body, ...inSight.map((row, i) => rowElement(row, first + i, whole, indent)));
    grid.setAttribute("aria-activedescendant", `row-${cursor}`);
  }

  function moveTo(index: number): void {
    cursor = clamp(index, 0, rows.length - 1);
    const top = cursor * ROW_HEIGHT;
    grid.scrollTop = clamp(grid.scrollTop, top + ROW_HEIGHT - grid.clientHeight, top);
    pointAt(rows[cursor]);
    paint();
  }

  const toggle = (row?: TableRow) => {
    if (row?.children) store.update({ open: toggleOpen(store.state.open, row.id()) });
  };
  const indexAt = (event: MouseEvent) =>
    Math.floor((event.clientY - body.getBoundingClientRect().top) / ROW_HEIGHT);
  grid.addEventListener("scroll", paint);
  body.addEventListener("pointermove", (event) => pointAt(rows[indexAt(event)]));
  body.addEventListener("pointerleave", () => pointAt(rows[cursor]));
  body.addEventListener("click", (event) => {
    moveTo(indexAt(event));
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
    if (step) moveTo(cursor + step);
    else if (event.altKey || !row) return;
    else if (event.key === "Enter") runCommand(app, "s");
    else if (event.key === (row.isOpen ? "ArrowLeft" : "ArrowRight")) toggle(row);
    else return;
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

  function render(next: Scene): void {
    scene = next;
    const { tree, sort, open, names } = scene.state;
    const inputs = [scene.callTree, scene.found, scene.scaling, tree, sort, open, names, theme];
    rows = cache.get("rows", inputs, () => {
      renderHead();
      return tableRows(scene);
    });
    pointAt(rows[cursor]);
    paint();
  }
  return { element, render };
}
