/** The rows of a latency heatmap, in which durations run up on a log scale, and its percentiles. */
import { clamp, type Range } from "../base/ranges";
import {
  CLASS_COUNT,
  CLASSES_PER_DECADE,
  classMiddle,
  classStart,
  percentileAt,
} from "../data/latency";

const LOWEST_ROW = 3;
const LABEL_HEIGHT = 16;
/** A percentile of one column alone would be its noise, so it takes in up to this many on each side. */
const MOST_NEIGHBOURS = 8;
/** It takes in columns until this many events lie above it. */
const EVENTS_ABOVE = 3;

/** How many events of each class of duration start in each column. */
export class Histogram {
  readonly columns: number;
  /** The classes that have any: the first, and the one after the last. */
  readonly classes: Range;

  constructor(private readonly counts: Float64Array) {
    this.columns = counts.length / CLASS_COUNT;
    const [first, last] = [counts.findIndex(Boolean), counts.findLastIndex(Boolean)];
    this.classes =
      first < 0
        ? [CLASS_COUNT, 0]
        : [Math.floor(first / this.columns), Math.floor(last / this.columns) + 1];
  }

  count(column: number, [first, end]: Range = this.classes): number {
    let sum = 0;
    for (let own = first; own < end; own++) sum += this.counts[own * this.columns + column] ?? 0;
    return sum;
  }

  /** In nanoseconds, of a run of columns. NaN where they are empty. */
  percentile(share: number, [from, to]: Range = [0, this.columns]): number {
    const [first, end] = this.classes;
    const counts: number[] = [];
    for (let own = first; own < end; own++) {
      let sum = 0;
      for (let column = from; column < to; column++)
        sum += this.counts[own * this.columns + column];
      counts.push(sum);
    }
    const at = percentileAt(counts, share);
    return at < 0 ? Number.NaN : classMiddle(first + at);
  }

  /** The percentile around each column. NaN for an empty one. */
  line(share: number): Float64Array {
    const totals = new Float64Array(this.columns).map((_, column) => this.count(column));
    return totals.map((own, column) => {
      if (!own) return Number.NaN;
      let reach = 0;
      for (let sum = own; reach < MOST_NEIGHBOURS && sum * (1 - share) < EVENTS_ABOVE; ) {
        reach++;
        sum += (totals[column - reach] ?? 0) + (totals[column + reach] ?? 0);
      }
      return this.percentile(share, [
        Math.max(column - reach, 0),
        Math.min(column + reach + 1, this.columns),
      ]);
    });
  }
}

/** Row 0 is the lowest. Each is one class, or a few where the height is short. */
export class LatencyRows {
  readonly count: number;
  private readonly first: number;
  private readonly step: number;

  /** With room for all that the histograms have, and for a decade at least. */
  constructor(
    histograms: readonly Histogram[],
    readonly height: number,
  ) {
    const lowest = Math.min(...histograms.map(({ classes }) => classes[0]));
    const end = Math.max(...histograms.map(({ classes }) => classes[1]));
    const used = Math.max(end - lowest, 0);
    const spare = Math.ceil(Math.max(CLASSES_PER_DECADE - used, 0.12 * used) / 2);
    this.step = Math.ceil((used + 2 * spare) / (height / LOWEST_ROW));
    this.first = Math.max(lowest - spare, 0);
    this.count = Math.ceil((used + 2 * spare) / this.step);
  }

  classesOf(row: number): Range {
    return [this.first + row * this.step, this.first + (row + 1) * this.step];
  }

  /** The nanoseconds at which a row starts. */
  start(row: number): number {
    return classStart(this.classesOf(row)[0]);
  }

  /** How many rows, with a fraction, lie below a duration. */
  place(ns: number): number {
    return clamp((Math.log10(ns) * CLASSES_PER_DECADE - this.first) / this.step, 0, this.count);
  }

  y(place: number): number {
    return this.height * (1 - place / this.count);
  }

  rowAt(y: number): number {
    return clamp(Math.floor((1 - y / this.height) * this.count), 0, this.count - 1);
  }

  /** Between two edges of rows. At the heatmap's own edge it is open, and so holds what is not drawn. */
  band(bottom: number, top: number): Range {
    return [bottom > 0 ? this.start(bottom) : 0, top < this.count ? this.start(top) : Infinity];
  }

  /** Round durations that are far enough apart for labels; powers of ten come first. */
  ticks(): { ns: number; y: number }[] {
    const ticks: { ns: number; y: number }[] = [];
    const decade = (this.height * CLASSES_PER_DECADE) / (this.count * this.step);
    const digits =
      decade > 3.4 * LABEL_HEIGHT ? [1, 2, 5] : decade > 2.2 * LABEL_HEIGHT ? [1, 3] : [1];
    for (const digit of digits)
      for (let power = 0; power < CLASS_COUNT / CLASSES_PER_DECADE; power++) {
        const ns = digit * 10 ** power;
        const y = this.y(this.place(ns));
        const isFree = ticks.every((other) => Math.abs(other.y - y) >= LABEL_HEIGHT);
        if (y > 0 && y < this.height && isFree) ticks.push({ ns, y });
      }
    return ticks;
  }
}
