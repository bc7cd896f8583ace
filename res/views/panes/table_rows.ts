/** The rows of the table: functions with their lines, or a call tree, as far as they are open. */

import { type Detail, frameToken, hashOf } from "../../data/symbols";
import type { Scene } from "../../scene/scene";
import { nodesAboveMatches } from "../../scene/tree_matches";
import type { CallNode } from "../../tree/call_tree";
import { changeOf } from "../../tree/compare";
import { type FunctionRow, groupTable } from "../../tree/function_table";
import type { Tally } from "../../tree/sums";

export interface TableRow extends FunctionRow {
  detail: Detail;
  depth: number;
  node?: CallNode;
  /** Missing when there is nothing below it. */
  children?: () => TableRow[];
  /** Names it from one drawing to the next. */
  id(): string;
  /** Whether it is open unless the user says otherwise. */
  isOpen: boolean;
  /** Whether a search has opened it. */
  leadsToMatch?: boolean;
}

/** A child with nearly all of its parent's weight opens with it. */
const NEARLY_ALL = 0.9;
const NO_TALLY: Tally = { value: 0, base: 0, squares: 0, baseSquares: 0 };
const tablesOfGroup = new WeakMap<CallNode, Partial<Record<Detail, FunctionRow[]>>>();

export function sortKey({ state, scaling }: Scene): string {
  const isValid = /^-?(name|self|total)$/.test(state.sort) || (scaling && state.sort);
  const column = state.tree ? "total" : "self";
  return isValid ? state.sort : scaling ? `${column}-change` : column;
}

/** Keys are like "self", "total-base" or "self-change"; a leading "-" reverses the order. */
function sorted(scene: Scene, rows: TableRow[]): TableRow[] {
  const key = sortKey(scene);
  const [column, aspect] = key.replace(/^-/, "").split("-");
  const { scaling, symbols, state } = scene;
  const rank = (row: TableRow): [number | string, number] => {
    if (column === "name") return [symbols.label(row.frame, row.detail, state.names), 0];
    const tally = column === "self" ? row.self : row.total;
    if (aspect !== "change" || !scaling)
      return [-(aspect ? tally.base : tally.value), -row.total.value];
    const { certain, delta } = changeOf(tally, scaling);
    return [-Math.abs(certain), -Math.abs(delta)];
  };
  const ranked = rows.map((row) => ({ row, rank: rank(row) }));
  ranked.sort(({ rank: a }, { rank: b }) => (a[0] < b[0] ? -1 : a[0] > b[0] ? 1 : a[1] - b[1]));
  return (key.startsWith("-") ? ranked.reverse() : ranked).map(({ row }) => row);
}

export function isMatch({ found, symbols }: Scene, { frame }: { frame: number }): boolean {
  return Boolean(found?.[symbols.function[frame]]);
}

function nodeRow({ callTree, state }: Scene, node: CallNode, depth: number): TableRow {
  const { frame, total } = node;
  const parent = node.parent as CallNode;
  const isOpen = parent.direction !== "leaves" && total.value > NEARLY_ALL * parent.total.value;
  const id = () => callTree.idOf(node);
  return { frame, total, self: total, detail: state.detail, depth, node, id, isOpen };
}

function treeRows(scene: Scene): TableRow[] {
  const { callTree, state } = scene;
  const isBottomUp = state.tree === "bottom-up";
  const aboveMatches = nodesAboveMatches(scene, isBottomUp);
  const rowsUnder = (parent: CallNode, depth: number): TableRow[] =>
    callTree.children(parent).map((node) => {
      const row = nodeRow(scene, node, depth);
      if (parent.direction !== "leaves") row.self = isBottomUp ? NO_TALLY : callTree.self(node);
      if (callTree.children(node).length) row.children = () => rowsUnder(node, depth + 1);
      row.leadsToMatch = aboveMatches.has(node);
      return row;
    });
  return rowsUnder(scene.root(isBottomUp), 0);
}

function functionsOf(scene: Scene, detail: Detail, group?: CallNode): FunctionRow[] {
  if (!group) return scene.functions(detail);
  const tables = tablesOfGroup.get(group) ?? {};
  tablesOfGroup.set(group, tables);
  tables[detail] ??= groupTable(scene.callTree, group, detail);
  return tables[detail];
}

/** Of the whole selection, or of one group of a split. */
function functionRows(scene: Scene, group?: CallNode): TableRow[] {
  const { symbols, state, found } = scene;
  const [prefix, top] = group ? [scene.callTree.idOf(group), 1] : ["", 0];
  const rowOf = (row: FunctionRow, detail: Detail, depth: number): TableRow => {
    const id = () => prefix + frameToken(symbols, row.frame, detail);
    return { ...row, detail, depth, id, isOpen: false };
  };
  const linesOf = (fn: number) =>
    functionsOf(scene, "lines", group).filter((line) => symbols.function[line.frame] === fn);
  const hasLines = (first: number): boolean => {
    const hasNext = symbols.function[first + 1] === symbols.function[first];
    return !state.detail && (symbols.line[first] > 0 || (hasNext && hasLines(first + 1)));
  };
  return functionsOf(scene, state.detail, group)
    .filter((own) => !found || isMatch(scene, own))
    .map((own) => {
      const row = rowOf(own, state.detail, top);
      if (hasLines(own.frame))
        row.children = () =>
          linesOf(symbols.function[own.frame]).map((line) => rowOf(line, "lines", top + 1));
      return row;
    });
}

function groupRows(scene: Scene): TableRow[] {
  const { callTree, state, found } = scene;
  const hasMatch = (group: CallNode) =>
    functionsOf(scene, state.detail, group).some((row) => isMatch(scene, row));
  return callTree
    .children(scene.root(false))
    .filter((group) => !found || hasMatch(group))
    .map((group) => ({
      ...nodeRow(scene, group, 0),
      children: () => functionRows(scene, group),
      leadsToMatch: Boolean(found),
    }));
}

/**
 * Names a row in the list of those that the user has opened or closed. What was chosen before a
 * search must not hide its matches, so the rows that it opens have names of their own.
 */
export function toggleId({ state }: Scene, row: TableRow): string {
  return row.leadsToMatch ? hashOf(row.id() + state.search).toString(36) : row.id();
}

export function tableRows(scene: Scene): TableRow[] {
  const { state } = scene;
  const toggled = new Set(state.open ? state.open.split(",") : []);
  const top = (state.tree ? treeRows : state.split ? groupRows : functionRows)(scene);
  const rows: TableRow[] = [];
  const pending = sorted(scene, top).reverse();
  for (let row = pending.pop(); row; row = pending.pop()) {
    rows.push(row);
    if (row.leadsToMatch) row.isOpen = true;
    if (toggled.size && row.children && toggled.has(toggleId(scene, row))) row.isOpen = !row.isOpen;
    if (row.isOpen && row.children)
      for (const child of sorted(scene, row.children()).reverse()) pending.push(child);
  }
  return rows;
}

/** The list of opened and closed things, with one of them changed. */
export function toggleOpen(list: string, id: string): string {
  const ids = new Set(list ? list.split(",") : []);
  if (!ids.delete(id)) ids.add(id);
  return [...ids].join();
}

/** The first index past `from` that passes the test, going round the ends; -1 if there is none. */
export function nextWhere<T>(
  list: readonly T[],
  from: number,
  step: 1 | -1,
  test: (item: T) => boolean,
): number {
  const start = from < 0 && step < 0 ? 0 : from;
  for (let count = 1; count <= list.length; count++) {
    const index = (start + step * count + list.length) % list.length;
    if (test(list[index])) return index;
  }
  return -1;
}
