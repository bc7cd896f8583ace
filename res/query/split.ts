import type { Block, Column } from "../data/rows";
import type { Grouping, Sums } from "./protocol";

type Split = NonNullable<Sums["split"]>;

export interface RowSplit extends Split {
  /** For each block, its rows' new stacks. */
  restacked: Uint32Array[];
}

/** Of a row, as against looking through a word of bits. */
const SORTING_COST = 30;

function markStacks(stacks: Uint32Array, seen: Int32Array): void {
  for (let i = 0, count = stacks.length; i < count; i++) {
    const stack = stacks[i] | 0;
    seen[stack >> 5] |= 1 << stack;
  }
}

/** Numbers the stacks of one group after another, each group's in the order of the old numbers. */
class Renumbering {
  readonly oldStack: Uint32Array;
  end = 0;
  private readonly numberOf: Uint32Array;
  /** A bit for each old stack; all clear between groups. */
  private readonly seen: Int32Array;

  constructor(stackCount: number, rows: number) {
    this.oldStack = new Uint32Array(rows);
    this.numberOf = new Uint32Array(stackCount);
    this.seen = new Int32Array((stackCount >>> 5) + 1);
  }

  /** Replaces the group's stacks by their new numbers. */
  addGroup(stacks: Uint32Array): void {
    const { seen, numberOf, oldStack } = this;
    markStacks(stacks, seen);
    const isFew = stacks.length * SORTING_COST < seen.length;
    const sorted = isFew ? stacks.slice().sort() : undefined;
    let { end } = this;
    for (let i = 0, count = (sorted ?? seen).length; i < count; i++) {
      const word = sorted ? sorted[i] >>> 5 : i;
      for (let bits = seen[word]; bits; bits &= bits - 1) {
        const stack = (word << 5) + 31 - Math.clz32(bits & -bits);
        oldStack[end] = stack;
        numberOf[stack] = end++;
      }
      seen[word] = 0;
    }
    this.end = end;
    lookUp(stacks, numberOf);
  }
}

function countRows({ rows }: Block, { values, mask }: Column, counts: Uint32Array): void {
  for (let row = 0; row < rows; row++) counts[values[row & mask]]++;
}

/** Puts each row's stack in the next place of its group, and returns those places. */
function placeRows(
  { stack }: Block,
  { values, mask }: Column,
  groupOfId: Int32Array,
  cursors: Uint32Array,
  byGroup: Uint32Array,
): Uint32Array {
  const places = new Uint32Array(stack.length);
  for (let row = 0; row < places.length; row++) {
    const place = cursors[groupOfId[values[row & mask]]]++;
    places[row] = place;
    byGroup[place] = stack[row];
  }
  return places;
}

function lookUp(places: Uint32Array, table: Uint32Array): void {
  for (let row = 0, count = places.length; row < count; row++) places[row] = table[places[row]];
}

export function splitRows(
  blocks: readonly Block[],
  stackCount: number,
  { by, ofId: groupOfId, count }: Grouping,
): RowSplit {
  const idsOf = (block: Block) => block.column(by);
  const starts = new Uint32Array(count + 1);
  const rowsOfId = new Uint32Array(groupOfId.length);
  for (const block of blocks) countRows(block, idsOf(block), rowsOfId);
  for (const [id, group] of groupOfId.entries()) starts[group + 1] += rowsOfId[id];
  for (let group = 1; group <= count; group++) starts[group] += starts[group - 1];

  const byGroup = new Uint32Array(starts[count]);
  const cursors = starts.slice();
  const restacked = blocks.map((block) =>
    placeRows(block, idsOf(block), groupOfId, cursors, byGroup),
  );
  const numbers = new Renumbering(stackCount, byGroup.length);
  const firstStacks = starts.map((first, group) => {
    if (group) numbers.addGroup(byGroup.subarray(starts[group - 1], first));
    return numbers.end;
  });
  for (const places of restacked) lookUp(places, byGroup);
  return { starts: firstStacks, oldStack: numbers.oldStack.subarray(0, numbers.end), restacked };
}

/** Leaves out the new stacks that weigh nothing. `cells` are not running totals yet. */
export function withoutEmpty(
  cells: Float64Array,
  width: number,
  { starts, oldStack }: RowSplit,
): Sums {
  let [stack, kept] = [0, 0];
  const keptStarts = starts.map((end) => {
    for (; stack < end; stack++) {
      const at = (stack + 1) * width;
      if (!cells[at] && !(width > 1 && cells[at + 1])) continue;
      oldStack[kept++] = oldStack[stack];
      for (let i = 0; i < width; i++) cells[kept * width + i] = cells[at + i];
    }
    return kept;
  });
  const split = { starts: keptStarts, oldStack: oldStack.slice(0, kept) };
  return { cells: cells.slice(0, (kept + 1) * width), width, split };
}
