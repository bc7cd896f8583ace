/** Self and total of every function or line. A recursive stack counts once in a total. */
import type { StackTree } from "./stack_tree";
import { type StackSums, TALLY_WIDTH, type Tally, tallyAt } from "./sums";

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
  const rows: FunctionRow[] = [];
  for (let key = 0; key < keys.length; key++) {
    const at = key * TALLY_WIDTH;
    if (countedUntil[key])
      rows.push({ frame: key, self: tallyAt(selves, at), total: tallyAt(totals, at) });
  }
  return rows;
}
