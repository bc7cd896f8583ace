/** The one pass over rows: each row's part in each cell of time is added to some number. */
import { clamp, lowerBound, type Range } from "../base/ranges";
import type { Rows } from "../data/block";
import type { Measure } from "../data/manifest";
import { shareOfSamples, spreadBefore } from "../data/measure";
import { type Column, ONES } from "../data/numbers";
import type { Grouping, Query } from "./protocol";

/** A query, with what its names stand for. */
export interface RowQuery extends Omit<Query, "measure"> {
  measure: Measure;
  /** Intervals count only inside it. */
  clip: Range;
  /** Gives each row a number that takes the place of its stack, in `stacks` and in the sink. */
  recode?: (block: Rows) => Column;
}

/** A part goes to `numbers` at the sum of three places. A place below 0 leaves it out. */
export interface Sink {
  numbers: Float64Array;
  ofCell: Int32Array;
  ofThread?: Int32Array;
  /** A stack's place is this many times its number. */
  perStack: number;
  /** The number of the table's first stack, where tables share a sink. */
  firstStack?: number;
  /** How far after a part's place its square is added; 0 for nowhere. */
  squaresAt: number;
  /**
   * Only where cells have consecutive places: changes in value per millisecond, so that a long
   * duration costs no more than a short one. Each cell may then be a nanosecond off.
   */
  slopes?: Float64Array;
}

export const edgesOf = (ranges: readonly Range[]) => Float64Array.from(ranges.flat());

/** For the edges of ranges: all that is in any of them goes to one place. */
export function rangesSink(numbers: Float64Array, ranges: readonly Range[], place: number): Sink {
  const length = Math.max(2 * ranges.length - 1, 0);
  const ofCell = Int32Array.from({ length }, (_, cell) => (cell % 2 ? -1 : place));
  return { numbers, ofCell, perStack: 0, squaresAt: 0 };
}

/** A line of cells for each layer of each lane. Layers take the place of stacks. */
export function binsSink(cells: number, lanes?: Grouping, layers = 0, hasSlopes = false): Sink {
  const perLane = cells * (layers || 1);
  const size = perLane * (lanes?.count ?? 1);
  return {
    numbers: new Float64Array(size),
    ofCell: new Int32Array(cells).map((_, cell) => cell),
    ofThread: lanes?.ofId.map((lane) => lane * perLane),
    perStack: layers ? cells : 0,
    squaresAt: 0,
    slopes: hasSlopes ? new Float64Array(size) : undefined,
  };
}

const ZEROS: Column = { values: Uint16Array.of(0), mask: 0, most: 0 };

export class Scan {
  /** With one more cell at each end, which reaches for ever and is left out. */
  private readonly edges: Float64Array;
  private readonly clipped: Float64Array;
  private readonly ofCell: Int32Array;
  private block!: Rows;
  private hull!: Range;
  private value = ONES;
  private stack = ZEROS;
  /** The thread's place and weight, in the run at hand. */
  private at = 0;
  private weight = 1;

  constructor(
    private readonly query: RowQuery,
    edges: Float64Array,
    private readonly sink: Sink,
  ) {
    this.edges = new Float64Array(edges.length + 2).fill(Infinity).fill(-Infinity, 0, 1);
    this.edges.set(edges, 1);
    this.clipped = this.edges.map((time) => clamp(time, ...query.clip));
    this.ofCell = new Int32Array(edges.length + 1).fill(-1);
    this.ofCell.set(sink.ofCell, 1);
  }

  /** All that the rows hold lies within `hull`. `afterRun` follows each run that may have added. */
  add(block: Rows, hull: Range, afterRun?: (run: number) => void): void {
    const { query, sink } = this;
    const { threads, firstRow, info } = block;
    const time = [Math.max(info.time[0], hull[0]), Math.min(info.time[1], hull[1])];
    const cell = this.cellAt(time[0]);
    const isClipped =
      !info.isFolded &&
      query.measure.spread !== "none" &&
      (info.time[0] < query.clip[0] || info.time[1] > query.clip[1]);
    const isInOneCell = time[1] <= this.edges[cell + 1] && !isClipped;
    [this.block, this.hull] = [block, hull];
    let recoded: Column | undefined;
    for (let run = 0; run < threads.length; run++) {
      this.at = sink.ofThread?.[threads[run]] ?? 0;
      this.weight = query.weights?.[threads[run]] ?? 1;
      if (this.at < 0 || query.threads?.[threads[run]] === 0) continue;
      this.value = block.column(query.measure.column);
      this.at += (sink.firstStack ?? 0) * sink.perStack;
      recoded ??= query.recode?.(block);
      this.stack = recoded ?? (query.stacks || sink.perStack ? block.column("stack") : ZEROS);
      if (isInOneCell) this.addWhole(firstRow[run], firstRow[run + 1], cell, 1);
      else if (info.isFolded) this.addFolded(firstRow[run], firstRow[run + 1]);
      else this.addTimed(firstRow[run], firstRow[run + 1]);
      afterRun?.(run);
    }
  }

  private cellAt(time: number): number {
    return lowerBound(this.edges, time + 1) - 1;
  }

  private sumOf(first: number, end: number): number {
    const { values, mask } = this.value;
    const { values: stacks, mask: stackMask } = this.stack;
    const flags = this.query.stacks;
    if (!mask && !flags) return (end - first) * values[0];
    let sum = 0;
    for (let row = first; row < end; row++)
      sum += values[row & mask] * (flags ? flags[stacks[row & stackMask]] : 1);
    return sum;
  }

  /** Rows of which one share lies in one cell. This loop is all that a wide selection costs. */
  private addWhole(first: number, end: number, cell: number, share: number): void {
    if (this.ofCell[cell] < 0) return;
    const { numbers, perStack, squaresAt } = this.sink;
    const [at, factor] = [this.at + this.ofCell[cell], this.weight * share];
    if (!perStack) {
      numbers[at] += factor * this.sumOf(first, end);
      return;
    }
    const { values, mask } = this.value;
    const { values: stacks, mask: stackMask } = this.stack;
    const flags = this.query.stacks;
    const like = squaresAt && this.block.info.isFolded ? this.block.column("weight") : ONES;
    for (let row = first; row < end; row++) {
      const stack = stacks[row & stackMask];
      if (flags && !flags[stack]) continue;
      const value = values[row & mask] * factor;
      numbers[at + stack * perStack] += value;
      if (squaresAt)
        numbers[at + stack * perStack + squaresAt] +=
          (value * value) / like.values[row & like.mask];
    }
  }

  /** Where an edge cuts a folded row's time, the row is shared out evenly, which is an estimate. */
  private addFolded(first: number, end: number): void {
    const { block, edges, ofCell, hull, sink } = this;
    const [start, span] = [block.column("start"), block.column("span")];
    for (let next = first; first < end; first = next) {
      const own = start.values[first & start.mask];
      while (next < end && start.values[next & start.mask] === own) next++;
      const from = Math.max(block.info.time[0] + own, hull[0]);
      const to = Math.min(block.info.time[0] + own + span.values[first & span.mask], hull[1]);
      const sum = sink.perStack ? 0 : this.weight * this.sumOf(first, next);
      for (let cell = this.cellAt(from); edges[cell] < to; cell++) {
        const share = (Math.min(edges[cell + 1], to) - Math.max(edges[cell], from)) / (to - from);
        if (sink.perStack) this.addWhole(first, next, cell, share);
        else if (ofCell[cell] >= 0) sink.numbers[this.at + ofCell[cell]] += sum * share;
      }
    }
  }

  private addTimed(first: number, end: number): void {
    const { block, edges, clipped, ofCell, weight } = this;
    const { numbers, perStack, squaresAt } = this.sink;
    const { values, mask } = this.value;
    const { values: stacks, mask: stackMask } = this.stack;
    const { values: starts, mask: startMask } = block.column("start");
    const { values: spans, mask: spanMask } =
      this.query.measure.spread === "none" ? ZEROS : block.column("span");
    const [flags, origin] = [this.query.stacks, block.info.time[0]];
    for (let row = first, cell = 0; row < end; row++) {
      const stack = stacks[row & stackMask];
      if (flags && !flags[stack]) continue;
      const begin = origin + starts[row & startMask];
      if (begin >= edges[cell + 1]) cell++;
      if (begin < edges[cell] || begin >= edges[cell + 1]) cell = this.cellAt(begin);
      const at = this.at + stack * perStack;
      const length = spans[row & spanMask];
      if (length && (begin < clipped[cell] || begin + length >= clipped[cell + 1])) {
        this.addSpread(row, at, cell, begin, length);
      } else if (ofCell[cell] >= 0) {
        const value = values[row & mask] * weight;
        numbers[at + ofCell[cell]] += value;
        if (squaresAt) numbers[at + ofCell[cell] + squaresAt] += value * value;
      }
    }
  }

  private addSpread(row: number, at: number, first: number, begin: number, length: number): void {
    const { clipped, ofCell, weight } = this;
    const { numbers, squaresAt, slopes } = this.sink;
    const isEven = this.query.measure.spread === "even";
    const whole = this.value.values[row & this.value.mask];
    const counts = isEven ? this.value : this.block.column("count");
    const count = counts.values[row & counts.mask];
    const before = (cell: number) =>
      shareOfSamples(whole, spreadBefore(isEven, count, length, clipped[cell] - begin), count);
    const lastCell = ofCell.length - 1;
    let cell = Math.max(first, 1);
    for (let done = before(cell), second = cell + 1; cell < lastCell && done < whole; cell++) {
      if (slopes && isEven && cell === second && clipped[cell + 4] < begin + length) {
        const last = Math.min(lowerBound(clipped, begin + length), lastCell) - 1;
        slopes[at + ofCell[cell]] += (whole * weight) / length;
        slopes[at + ofCell[last]] -= (whole * weight) / length;
        cell = last;
        done = before(cell);
      }
      const upTo = before(cell + 1);
      const part = (upTo - done) * weight;
      done = upTo;
      if (ofCell[cell] < 0) continue;
      numbers[at + ofCell[cell]] += part;
      if (squaresAt) numbers[at + ofCell[cell] + squaresAt] += part * part;
    }
  }

  /** Adds what the slopes stand for. */
  finish(): void {
    const { clipped } = this;
    const { numbers, slopes, ofCell } = this.sink;
    for (let at = 0, slope = 0; slopes && at < slopes.length; at++) {
      slope += slopes[at];
      // A real slope is near a million; what rounding leaves behind must not tint empty cells.
      if (slope < 1) slope = 0;
      const cell = (at % ofCell.length) + 1;
      numbers[at] += Math.round(slope * (clipped[cell + 1] - clipped[cell]));
    }
  }
}
