/** Self and total of every function or line. A recursive stack counts once in a total. */

import type { Detail } from "../data/symbols";
import type { CallNode, CallTree } from "./call_tree";
import type { StackTree } from "./stack_tree";
import { type Split, type StackSums, TALLY_WIDTH, type Tally, tallyAt } from "./sums";

export interface FunctionRow {
  frame: number;
  self: Tally;
  total: Tally;
}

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
  return rowsOf(countedUntil, selves, totals);
}

/** The same for one of the groups at the root of a split tree. */
export function groupTable(calls: CallTree, group: CallNode, detail: Detail): FunctionRow[] {
  const { symbols, sums } = calls;
  const { frame, parent, leaf } = calls.tree;
  const { dimension, groups, oldStack } = calls.split as Split;
  const isOwn = ({ value }: Split["groups"][0]) =>
    symbols.groupMarker(dimension, value) === group.frame;
  const { first, end } = groups.find(isOwn) as Split["groups"][0];
  const keys = symbols.keys(detail);
  const totals = new Float64Array(keys.length * TALLY_WIDTH);
  const selves = new Float64Array(totals.length);
  const countedUntil = new Int32Array(keys.length);
  for (let stack = first; stack < end; stack++) {
    if (!sums.weight(stack, stack + 1)) continue;
    let node = leaf[oldStack[stack]];
    sums.addTo(selves, keys[frame[node]] * TALLY_WIDTH, stack, stack + 1);
    for (; node; node = parent[node]) {
      const key = keys[frame[node]];
      if (countedUntil[key] > stack) continue;
      countedUntil[key] = stack + 1;
      sums.addTo(totals, key * TALLY_WIDTH, stack, stack + 1);
    }
  }
  return rowsOf(countedUntil, selves, totals);
}

function rowsOf(isCounted: Int32Array, selves: Float64Array, totals: Float64Array): FunctionRow[] {
  const rows: FunctionRow[] = [];
  for (let key = 0; key < isCounted.length; key++) {
    const at = key * TALLY_WIDTH;
    if (isCounted[key])
      rows.push({ frame: key, self: tallyAt(selves, at), total: tallyAt(totals, at) });
  }
  return rows;
}
