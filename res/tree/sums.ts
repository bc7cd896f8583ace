/** The weight of any run of stacks, in a selection and in its baseline. */

/** The sums of the rows' squares tell how noisy the two values are. */
export interface Tally {
  value: number;
  base: number;
  squares: number;
  baseSquares: number;
}

export const TALLY_WIDTH = 4;

/** Each pair of a group and a stack that occurs is a new stack. */
export interface Split {
  dimension: string;
  /** Each has a run of the new stacks, in the order of the old. */
  groups: { value: string; first: number; end: number }[];
  /** By new stack. */
  oldStack: Uint32Array;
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
  readonly stackCount: number;

  /** `cells` has the running totals before each stack: of the value alone, or of a whole Tally. */
  constructor(
    private readonly cells: Float64Array,
    private readonly width: number,
  ) {
    this.stackCount = cells.length / width - 1;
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
