/** Cuts a window of time into the columns and cells of a heatmap, which runs down, then across. */
import { clamp, intersect, lowerBound, type Range } from "../base/ranges";
import type { Timeline } from "./timeline";

export interface HeatLayout {
  period: number;
  rows: number;
  /** Where each column starts, and the last one ends. A longer column is a folded gap. */
  columnEdges: Float64Array;
  /** The same for cells, in whole buckets. Cell `i` is in column `i / rows`. */
  edges: Float64Array;
}

export interface HeatOptions {
  window: Range;
  resolution: number;
  /** A time at which a column starts, such as midnight. */
  origin: number;
  /** In pixels. */
  width: number;
  height: number;
  /** 0 chooses a round one. */
  period: number;
  /** Each column is one cell of time, as where durations run up it. */
  isFlat?: boolean;
  /** Samples in each millisecond. Unless the period is given, cells grow to hold a few. */
  rate?: number;
}

const [SECOND, MINUTE, HOUR, DAY] = [1e3, 6e4, 36e5, 864e5];
export const ROUND_TIMES = [
  ...[1, 2, 5, 10, 20, 50, 100, 200, 500],
  ...[1, 2, 5, 10, 15, 30].map((n) => n * SECOND),
  ...[1, 2, 5, 10, 15, 30].map((n) => n * MINUTE),
  ...[1, 2, 3, 6, 12].map((n) => n * HOUR),
  ...Array.from({ length: 17 }, (_, n) => 2 ** n * DAY),
];
const NARROWEST_COLUMN = 4;
const NARROWEST_FLAT_COLUMN = 6;
const LOWEST_ROW = 3;
const SAMPLES_IN_CELL = 2;
/** A zoom asks for detail, however sparse. */
const FEWEST_CELLS = 240;
/** So many are allowed however tall their cells are. */
const COLUMNS_OF_SPARSE = 70;
const LONGEST_UNFOLDED_GAP = 8;

function rowsFor(period: number, options: HeatOptions): number {
  const { resolution, height, isFlat, window, rate = Infinity } = options;
  if (isFlat) return 1;
  const buckets = period / resolution;
  const wanted = options.period
    ? 0
    : Math.min(SAMPLES_IN_CELL / rate, (window[1] - window[0]) / FEWEST_CELLS);
  const most = clamp(Math.floor(Math.min(height / LOWEST_ROW, period / wanted)), 1, 60);
  if (buckets <= Math.min(1.5 * most, 60)) return Math.floor(buckets);
  const cell = [...ROUND_TIMES, 40, 250, 300, 600, 3000, 4000, 20_000]
    .filter((ms) => ms % resolution === 0 && period % ms === 0 && period / ms <= most)
    .sort((a, b) => a - b)[0];
  return period / cell >= (wanted && most < 8 ? 1 : most / 2) ? period / cell : Math.min(most, 50);
}

/** Stops at `limit` columns. */
function columnsFor(periods: readonly Range[], period: number, origin: number, limit: number) {
  const indexes: number[] = [];
  for (const [from, to] of periods) {
    const [first, end] = [Math.floor((from - origin) / period), Math.ceil((to - origin) / period)];
    const next = (indexes.at(-1) ?? -Infinity) + 1;
    let index = first - next >= LONGEST_UNFOLDED_GAP ? first : next;
    for (; index <= end && indexes.length <= limit; index++) indexes.push(index);
  }
  return indexes.map((index) => origin + index * period);
}

/** The shortest round period whose columns are wide enough, and not far thinner than their cells. */
function choosePeriod(periods: readonly Range[], options: HeatOptions): number {
  const { resolution, origin, width, height } = options;
  const candidates = ROUND_TIMES.map((ms) => Math.ceil(ms / resolution) * resolution).filter(
    (ms, i) => ms === ROUND_TIMES[i] || !ROUND_TIMES.includes(resolution),
  );
  const fits = (period: number) => {
    const narrowest = options.isFlat
      ? NARROWEST_FLAT_COLUMN
      : Math.max(NARROWEST_COLUMN, height / rowsFor(period, options) / 1.5);
    const fewest = Number.isFinite(options.rate)
      ? Math.min(COLUMNS_OF_SPARSE, width / NARROWEST_FLAT_COLUMN)
      : 2;
    const limit = Math.floor(Math.max(width / narrowest, fewest));
    return columnsFor(periods, period, origin, limit + 1).length - 1 <= limit;
  };
  return candidates.find(fits) ?? candidates[candidates.length - 1];
}

const mostColumns = (width: number) => Math.max(Math.floor(width), 4);

/** The longest window that a given period shows whole, wherever in a column it starts. */
export function longestWindow({ period }: HeatLayout, width: number): number {
  return (mostColumns(width) - 1) * period;
}

/** A given period shows no more columns than there are pixels: the rest is a pan away. */
export function layoutHeat(timeline: Timeline, options: HeatOptions): HeatLayout {
  const { resolution, origin, window } = options;
  const recorded = intersect(timeline.recorded, [window]);
  const periods = recorded.length ? recorded : [window];
  const period = Math.max(options.period || choosePeriod(periods, options), resolution);
  const rows = rowsFor(period, options);
  const starts = columnsFor(periods, period, origin, mostColumns(options.width));
  const edges = new Float64Array((starts.length - 1) * rows + 1);
  for (let cell = 0; cell < edges.length; cell++) {
    const column = Math.floor(cell / rows);
    const length = (starts[column + 1] ?? starts[column]) - starts[column];
    const time = starts[column] + Math.round((length * (cell % rows)) / rows);
    edges[cell] = Math.floor(time / resolution) * resolution;
  }
  const columnEdges = Float64Array.from(starts, (_, column) => edges[column * rows]);
  return { period, rows, columnEdges, edges };
}

export function isFolded({ columnEdges, period }: HeatLayout, column: number): boolean {
  return columnEdges[column + 1] - columnEdges[column] > 3 * period;
}

/** The rectangle between two cells: the same offsets in each of its columns. */
export function rowsBetween(layout: HeatLayout, corner: number, opposite: number): Range[] {
  const { rows, edges } = layout;
  const ascending = (of: (cell: number) => number) =>
    [corner, opposite].map(of).sort((a, b) => a - b);
  const [left, right] = ascending((cell) => Math.floor(cell / rows));
  const [top, bottom] = ascending((cell) => cell % rows);
  return Array.from({ length: right - left + 1 }, (_, i) => left + i)
    .filter((column) => !isFolded(layout, column))
    .map((column) => [edges[column * rows + top], edges[column * rows + bottom + 1]]);
}

/** The cell that holds a time, or the nearest one. */
export function cellAt({ edges }: HeatLayout, time: number): number {
  return clamp(lowerBound(edges, Math.floor(time) + 1) - 1, 0, edges.length - 2);
}

/** The value that gets the full colour. Outliers lie above it, and so wash nothing out. */
export function colourCeiling(values: Float64Array): number {
  const sorted = values.filter((value) => value > 0).sort();
  return sorted[Math.floor((sorted.length - 1) * 0.99)] ?? 0;
}
