/** The weight of any run of stacks, in a selection and in its baseline. */
import { type Query, weighStacks } from "./aggregate";
import type { Range } from "./ranges";
import { accumulate } from "./streams";

/** The sums of the rows' squares tell how noisy the two values are. */
export interface Tally {
  value: number;
  base: number;
  squares: number;
  baseSquares: number;
}

export const TALLY_WIDTH = 4;

export interface Side {
  query: Query;
  ranges: readonly Range[];
}

export function tallyAt(cells: Float64Array, at: number): Tally {
  return {
    value: cells[at],
    base: cells[at + 1],
    squares: cells[at + 2],
    baseSquares: cells[at + 3],
  };
}

export class StackSums {
  /** Running totals before each stack: of the value alone, or of a whole Tally. */
  private readonly cells: Float64Array;
  private readonly width: number;

  constructor(
    readonly stackCount: number,
    target: Side,
    baseline?: Side,
    restacked?: readonly Uint32Array[],
  ) {
    const width = baseline ? TALLY_WIDTH : 1;
    // Fresh memory that is read before it is written costs two page faults, not one.
    const cells = new Float64Array((stackCount + 1) * width).fill(0);
    (baseline ? [target, baseline] : [target]).forEach(({ query, ranges }, i) => {
      const table = { cells, width, valueAt: width + i, squaresAt: baseline ? width + 2 + i : 0 };
      weighStacks(query, ranges, table, restacked);
    });
    for (let i = 0; i < width; i++) accumulate(cells, i, width);
    this.cells = cells;
    this.width = width;
  }

  value(first: number, end: number): number {
    return this.cells[end * this.width] - this.cells[first * this.width];
  }

  /** Of both sides together. */
  weight(first: number, end: number): number {
    const { cells, width } = this;
    const base = width > 1 ? cells[end * width + 1] - cells[first * width + 1] : 0;
    return this.value(first, end) + base;
  }

  /** Adds to the Tally that tallyAt() reads, and returns the weight. */
  addTo(into: Float64Array, at: number, first: number, end: number): number {
    const { cells, width } = this;
    const value = cells[end * width] - cells[first * width];
    into[at] += value;
    for (let i = 1; i < width; i++)
      into[at + i] += cells[end * width + i] - cells[first * width + i];
    return width > 1 ? this.weight(first, end) : value;
  }

  /** Of all stacks, or of the flagged ones. */
  total(stacks?: Uint8Array): Tally {
    const sum = new Float64Array(TALLY_WIDTH);
    if (!stacks) this.addTo(sum, 0, 0, this.stackCount);
    for (let stack = 0; stacks && stack < this.stackCount; stack++)
      if (stacks[stack]) this.addTo(sum, 0, stack, stack + 1);
    return tallyAt(sum, 0);
  }
}
