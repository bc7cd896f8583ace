/** The rows of the table: functions with their lines, or a call tree, as far as they are open. */
import type { CallNode } from "../model/call_tree";
import { changeOf } from "../model/compare";
import type { FunctionRow } from "../model/function_table";
import type { Scene } from "../model/scene";
import type { Tally } from "../model/sums";
import { type Detail, frameToken } from "../model/symbols";

export interface TableRow extends FunctionRow {
  detail: Detail;
  depth: number;
  node?: CallNode;
  /** Missing when there is nothing below it. */
  children?: () => TableRow[];
  /** Names it in the list of rows that the user has opened or closed. */
  id(): string;
  /** Whether it is open unless the user says otherwise. */
  isOpen: boolean;
}

/** A child with nearly all of its parent's weight opens with it. */
const NEARLY_ALL = 0.9;
const NOTHING: Tally = { value: 0, base: 0, squares: 0, baseSquares: 0 };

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

function treeRows(scene: Scene, parent: CallNode, depth: number): TableRow[] {
  const { callTree, state } = scene;
  return callTree.children(parent).map((node) => {
    const isLeafLevel = parent.direction === "leaves";
    const upSelf = isLeafLevel ? node.total : NOTHING;
    return {
      frame: node.frame,
      total: node.total,
      self: state.tree === "top-down" ? callTree.self(node) : upSelf,
      detail: state.detail,
      depth,
      node,
      children: callTree.children(node).length ? () => treeRows(scene, node, depth + 1) : undefined,
      id: () => callTree.idOf(node),
      isOpen: !isLeafLevel && node.total.value > NEARLY_ALL * parent.total.value,
    };
  });
}

function functionRows(scene: Scene): TableRow[] {
  const { symbols, state, found } = scene;
  const rowOf = (row: FunctionRow, detail: Detail, depth: number): TableRow => {
    const id = () => frameToken(symbols, row.frame, detail);
    return { ...row, detail, depth, id, isOpen: false };
  };
  const linesOf = (fn: number) =>
    scene.functions("lines").filter((line) => symbols.function[line.frame] === fn);
  const hasLines = (first: number): boolean => {
    const hasNext = symbols.function[first + 1] === symbols.function[first];
    return !state.detail && (symbols.line[first] > 0 || (hasNext && hasLines(first + 1)));
  };
  return scene
    .functions(state.detail)
    .filter(({ frame }) => !found || found[symbols.function[frame]])
    .map((own) => {
      const row = rowOf(own, state.detail, 0);
      if (hasLines(own.frame))
        row.children = () => linesOf(symbols.function[own.frame]).map((l) => rowOf(l, "lines", 1));
      return row;
    });
}

export function tableRows(scene: Scene): TableRow[] {
  const { state } = scene;
  const toggled = new Set(state.open ? state.open.split(",") : []);
  const top = state.tree
    ? treeRows(scene, scene.root(state.tree === "bottom-up"), 0)
    : functionRows(scene);
  const rows: TableRow[] = [];
  const pending = sorted(scene, top).reverse();
  for (let row = pending.pop(); row; row = pending.pop()) {
    rows.push(row);
    if (toggled.size && row.children && toggled.has(row.id())) row.isOpen = !row.isOpen;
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
