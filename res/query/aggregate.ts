/** The two passes over rows: adding them up by stack, and by cell of time. */

import { clamp, intersecting, lowerBound, type Range } from "../base/ranges";
import type { Measure } from "../data/manifest";
import { spreadBefore } from "../data/measure";
import type { Block, Column } from "../data/rows";
import type { Grouping, Query } from "./protocol";

/** A query, with what its names stand for. */
export interface RowQuery extends Omit<Query, "measure"> {
  measure: Measure;
  /** Intervals count only inside it. */
  clip: Range;
}

const ONES: Column = { values: Uint16Array.of(1), mask: 0, most: 1 };
const ZEROS: Column = { values: Uint16Array.of(0), mask: 0, most: 0 };
let scratch = new Float64Array(0);

function applyFlags(
  into: Float64Array,
  rows: number,
  flags: Uint8Array | Float64Array,
  by: Omit<Column, "most">,
) {
  const { values, mask } = by;
  for (let row = 0; row < rows; row++) into[row] *= flags[values[row & mask]];
}

/** What each row's base is multiplied by: 0 where it is filtered out. Valid until the next call. */
function multipliers(block: Block, query: RowQuery): Column {
  const factor = query.measure.factor ? block.column(query.measure.factor) : ONES;
  const { threads, states, stacks, weights } = query;
  if (!threads && !states && !stacks && !weights) return factor;
  if (scratch.length < block.rows) scratch = new Float64Array(block.rows);
  if (factor.mask) scratch.set(factor.values);
  else scratch.fill(factor.most, 0, block.rows);
  if (threads) applyFlags(scratch, block.rows, threads, block.column("thread"));
  if (weights) applyFlags(scratch, block.rows, weights, block.column("thread"));
  if (states) applyFlags(scratch, block.rows, states, block.column("state"));
  if (stacks) applyFlags(scratch, block.rows, stacks, { values: block.stack, mask: -1 });
  return { values: scratch, mask: -1, most: factor.most };
}

/** The columns that a pass over one block reads. */
function columnsOf(block: Block, query: RowQuery) {
  const span = query.measure.spread === "none" ? ZEROS : block.column("span");
  const start = span.most ? block.column("start") : ZEROS;
  return {
    base: block.column(query.measure.base),
    multiplier: multipliers(block, query),
    span,
    start,
    /** How long after its bucket's start a row can end. */
    reach: span.most + start.most,
  };
}
type Columns = ReturnType<typeof columnsOf>;

/** A row of `width` numbers for each stack; see StackSums. */
export interface WeightTable {
  cells: Float64Array;
  width: number;
  /** Where in `cells` stack 0 has its value, and the sum of its rows' squares (0 for nowhere). */
  valueAt: number;
  squaresAt: number;
}

/** The rows that count whole: this loop is all that a large selection costs. */
function weighRows(
  first: number,
  end: number,
  { base, multiplier }: Columns,
  stackOf: Uint32Array,
  { cells, width, valueAt, squaresAt }: WeightTable,
): void {
  const { values: bases, mask: baseMask } = base;
  const { values: factors, mask: factorMask } = multiplier;
  if (!(baseMask || factorMask || squaresAt)) {
    const value = base.most * multiplier.most;
    for (let row = first; row < end; row++) cells[stackOf[row] * width + valueAt] += value;
    return;
  }
  for (let row = first; row < end; row++) {
    const value = bases[row & baseMask] * factors[row & factorMask];
    const at = stackOf[row] * width;
    cells[at + valueAt] += value;
    if (squaresAt) cells[at + squaresAt] += value * value;
  }
}

function weighBlock(
  block: Block,
  query: RowQuery,
  columns: Columns,
  [from, to]: Range,
  stackOf: Uint32Array,
  table: WeightTable,
): void {
  const { firstRow } = block;
  const { base, multiplier, span, start, reach } = columns;
  const { cells, width, valueAt, squaresAt } = table;
  const [clipFrom, clipTo] = reach
    ? [clamp(from, ...query.clip), clamp(to, ...query.clip)]
    : [from, to];
  const isEven = query.measure.spread === "even";
  const [first, inside, end] = [from - reach, clipFrom, to].map((time) => block.bucketFrom(time));
  const insideEnd = Math.max(block.bucketFrom(clipTo - reach), inside);
  if (insideEnd <= end) weighRows(firstRow[inside], firstRow[insideEnd], columns, stackOf, table);
  for (let bucket = first; bucket < end; bucket++) {
    if (bucket === inside) bucket = insideEnd;
    const time = block.timeOf(bucket);
    for (let row = firstRow[bucket]; bucket < end && row < firstRow[bucket + 1]; row++) {
      const [whole, length] = [base.values[row & base.mask], span.values[row & span.mask]];
      const begin = time + start.values[row & start.mask];
      const part = length
        ? spreadBefore(isEven, whole, length, clipTo - begin) -
          spreadBefore(isEven, whole, length, clipFrom - begin)
        : whole * Number(time >= from);
      const value = part * multiplier.values[row & multiplier.mask];
      cells[stackOf[row] * width + valueAt] += value;
      if (squaresAt) cells[stackOf[row] * width + squaresAt] += value * value;
    }
  }
}

/** Adds each row's part in `ranges` to the stack that `stackOf` gives it. */
export function weighStacks(
  block: Block,
  query: RowQuery,
  ranges: readonly Range[],
  table: WeightTable,
  stackOf?: Uint32Array,
): void {
  const touching = intersecting(ranges, block.time);
  if (!touching.length) return;
  const columns = columnsOf(block, query);
  for (const range of touching)
    weighBlock(block, query, columns, range, stackOf ?? block.stack, table);
}

/** The total between each two `edges`; see BinsRequest. */
export class Bins {
  readonly cells: Float64Array;
  readonly count: number;
  private readonly clipped: Float64Array;
  /** Changes in value per millisecond, so that a long duration costs no more than a short one. */
  private readonly slopes: Float64Array;
  private readonly isEven: boolean;

  constructor(
    readonly edges: Float64Array,
    private readonly query: RowQuery,
    readonly lanes?: Grouping,
    isExact = false,
  ) {
    this.count = edges.length - 1;
    this.cells = new Float64Array(this.count * (lanes?.count ?? 1));
    this.isEven = query.measure.spread === "even";
    this.slopes = new Float64Array(this.isEven && !isExact ? this.cells.length : 0);
    const [low, high] = query.clip;
    this.clipped = query.measure.spread === "none" ? edges : edges.map((t) => clamp(t, low, high));
  }

  get range(): Range {
    return [this.edges[0], this.edges[this.count]];
  }

  addBlock(block: Block): void {
    const { base, multiplier, span, start, reach } = columnsOf(block, this.query);
    const { edges, clipped, cells, count, lanes } = this;
    const { firstRow } = block;
    const id = lanes ? block.column(lanes.by) : ZEROS;
    const isUniform = !(base.mask || multiplier.mask);
    const { values: bases, mask: baseMask } = base;
    const { values: factors, mask: factorMask } = multiplier;
    const end = block.bucketFrom(edges[count]);
    let cell = Math.max(lowerBound(edges, block.time[0]) - 1, 0);
    for (let bucket = block.bucketFrom(edges[0] - reach); bucket < end; bucket++) {
      const time = block.timeOf(bucket);
      while (edges[cell + 1] <= time) cell++;
      const first = firstRow[bucket];
      // Without spans, all the buckets in a cell are one run of rows.
      if (!reach) bucket = block.bucketFrom(edges[cell + 1], bucket + 1) - 1;
      const last = firstRow[bucket + 1];
      if (!(reach || lanes)) {
        let sum = isUniform ? (last - first) * base.most * multiplier.most : 0;
        for (let row = first; !isUniform && row < last; row++)
          sum += bases[row & baseMask] * factors[row & factorMask];
        cells[cell] += sum;
        continue;
      }
      for (let row = first; row < last; row++) {
        const offset = lanes ? lanes.ofId[id.values[row & id.mask]] * count : 0;
        const factor = factors[row & factorMask];
        if (offset < 0 || !factor) continue;
        const value = bases[row & baseMask];
        const length = reach && span.values[row & span.mask];
        const begin = length ? time + start.values[row & start.mask] : time;
        if (length && (begin < clipped[cell] || begin + length >= clipped[cell + 1]))
          this.spread(offset, cell, begin, length, value, factor);
        else if (begin >= edges[0]) cells[offset + cell] += value * factor;
      }
    }
  }

  private spread(
    offset: number,
    first: number,
    begin: number,
    length: number,
    base: number,
    factor: number,
  ): void {
    const { clipped, cells, count, isEven } = this;
    let done = spreadBefore(isEven, base, length, clipped[first] - begin);
    for (let cell = first; cell < count && done < base; cell++) {
      if (this.slopes.length && cell === first + 1 && clipped[cell + 4] < begin + length) {
        const last = Math.min(lowerBound(clipped, begin + length), count) - 1;
        this.slopes[offset + cell] += (base * factor) / length;
        this.slopes[offset + last] -= (base * factor) / length;
        cell = last;
        done = spreadBefore(isEven, base, length, clipped[cell] - begin);
      }
      const upTo = spreadBefore(isEven, base, length, clipped[cell + 1] - begin);
      cells[offset + cell] += (upTo - done) * factor;
      done = upTo;
    }
  }

  finish(): Float64Array {
    const { clipped, cells, count, slopes } = this;
    for (let at = 0, slope = 0; at < slopes.length; at++) {
      slope += slopes[at];
      // A real slope is near a million; what rounding leaves behind must not tint empty cells.
      if (slope < 1) slope = 0;
      cells[at] += Math.round(slope * (clipped[(at % count) + 1] - clipped[at % count]));
    }
    return cells;
  }
}
