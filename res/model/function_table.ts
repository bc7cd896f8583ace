/** Self and total of every function or line. A recursive stack counts once in a total. */
import type { CallNode, CallTree } from "./call_tree";
import type { StackTree } from "./stack_tree";
import { type StackSums, TALLY_WIDTH, type Tally, tallyAt } from "./sums";

export interface FunctionRow {
  frame: number;
  self: Tally;
  total: Tally;
}

export const NO_TALLY: Readonly<Tally> = { value: 0, base: 0, squares: 0, baseSquares: 0 };

/** `keys` is from Symbols.keys(). The rows are in order of frame. */
export function functionTable(
  tree: StackTree,
  sums: StackSums,
  keys: readonly number[],
): FunctionRow[] {
  const { frame, next, firstStack, endStack, leaf } = tree;
  const totals = new Float64Array(keys.length * TALLY_WIDTH);
  const selves = new Float64Array(totals.length);
  const countedUntil = new Int32Array(keys.length);
  for (let node = 1; node < frame.length; ) {
    if (!sums.weight(firstStack[node], endStack[node])) {
      node = next[node];
      continue;
    }
    const key = keys[frame[node]];
    if (node >= countedUntil[key]) {
      countedUntil[key] = next[node];
      sums.addTo(totals, key * TALLY_WIDTH, firstStack[node], endStack[node]);
    }
    node++;
  }
  for (let stack = 0; stack < leaf.length; stack++)
    sums.addTo(selves, keys[frame[leaf[stack]]] * TALLY_WIDTH, stack, stack + 1);
  const rows: FunctionRow[] = [];
  for (let key = 0; key < keys.length; key++) {
    const at = key * TALLY_WIDTH;
    if (countedUntil[key])
      rows.push({ frame: key, self: tallyAt(selves, at), total: tallyAt(totals, at) });
  }
  return rows;
}

function add(into: Tally, { value, base, squares, baseSquares }: Tally): void {
  into.value += value;
  into.base += base;
  into.squares += squares;
  into.baseSquares += baseSquares;
}

/** The same for what is under one node of a top-down tree, such as a group of a split. */
export function functionsUnder(calls: CallTree, top: CallNode): FunctionRow[] {
  const rows = new Map<number, FunctionRow>();
  const onPath = new Set<number>();
  // A number is a frame whose outermost call ends there.
  const pending: (CallNode | number)[] = [...calls.children(top)];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (typeof node === "number") {
      onPath.delete(node);
      continue;
    }
    const { frame } = node;
    const row = rows.get(frame) ?? { frame, self: { ...NO_TALLY }, total: { ...NO_TALLY } };
    rows.set(frame, row);
    add(row.self, calls.self(node));
    if (!onPath.has(frame)) {
      add(row.total, node.total);
      onPath.add(frame);
      pending.push(frame);
    }
    for (const child of calls.children(node)) pending.push(child);
  }
  return [...rows.values()].sort((a, b) => a.frame - b.frame);
}
