/** The steps of time in which a page can answer quickly, and exactly. */
import { duration, intersect, lowerBound, type Range, union, wholeBuckets } from "../base/ranges";
import type { Manifest, TableInfo, TotalsInfo } from "./manifest";

/** With fewer, each is worth a cell of its own. */
const FEWEST_SAMPLES = 100;

const grainOf = (totals: readonly TotalsInfo[]) => totals.find(({ grain }) => grain)?.grain ?? 0;

/** The tables that hold its rows. */
const holders = ({ profiles }: Manifest, table: TableInfo) =>
  profiles.filter(({ key }) => table.members.includes(key)).concat(table);

const tableGrain = (manifest: Manifest, table: TableInfo) =>
  grainOf(holders(manifest, table).flatMap(({ totals }) => totals));

/** Wall-clock samples of all threads come at once, so cells that miss their beat would be stripes. */
export function shortestCell({ sources, resolution }: Manifest, table: TableInfo): number {
  const isWall = table.kind === "wall" || table.members.includes("wall");
  const interval = isWall && sources.find((s) => s.intervals.wall)?.intervals.wall;
  const cells = [1, 2, 3, 4, 5, 10].map((count) => count * resolution);
  const beat = Math.round(Number(interval) / 1e6) || 1;
  return cells.find((ms) => ms % beat === 0) ?? Math.ceil(beat / resolution) * resolution;
}

/** The rows in each millisecond, where they are points in time; else, or for a handful, Infinity. */
export function sampleRate({ sources }: Manifest, table: TableInfo): number {
  const count = table.measures.find(({ column }) => column === "count")?.total ?? 0;
  const isSampled = table.spread !== "even" && count >= FEWEST_SAMPLES;
  return isSampled
    ? count / duration(union(sources.flatMap(({ recorded }) => recorded)))
    : Infinity;
}

/** Whether all of this time has full detail. */
export function isFine({ coarse }: Manifest, window: Range): boolean {
  const [shared] = coarse ? intersect(coarse.fine, [window]) : [window];
  return shared?.[0] === window[0] && shared[1] === window[1];
}

/**
 * What cells of about this length should be a multiple of, for the table's totals to serve them. In a
 * coarsened page nothing finer is known.
 */
export function cellGrain(manifest: Manifest, table: TableInfo, window: Range, cellMs: number) {
  const grain = tableGrain(manifest, table);
  if (table.grain) return Math.max(table.grain, grain);
  return grain && (grain <= cellMs || !isFine(manifest, window)) ? grain : manifest.resolution;
}

/** The same for cells that are each of one thread. */
export function laneGrain(manifest: Manifest, table: TableInfo, window: Range, cellMs: number) {
  const partitions = holders(manifest, table).flatMap((own) => own.partitions);
  const grain = Math.max(table.grain, grainOf(partitions.flatMap(({ totals }) => totals)));
  // Cells of up to twice the width are worth sparing every row.
  if (table.grain || (grain && grain <= 2 * cellMs)) return grain;
  return manifest.coarse && !isFine(manifest, window) ? manifest.coarse.grain : manifest.resolution;
}

/** Whether the page knows exactly which stacks and threads a range has. */
export function isKnown(manifest: Manifest, range: Range): boolean {
  return !manifest.coarse || knownRange(manifest, range).every((time, end) => time === range[end]);
}

/** Whether the table's totals give these cells, which are then exact however coarse its rows are. */
export function totalsFit(
  manifest: Manifest,
  table: TableInfo,
  edges: Float64Array,
  rows: { threads?: Uint8Array; stacks?: Uint8Array },
): boolean {
  const { threads, sides } = manifest;
  const grain = tableGrain(manifest, table);
  const keptSides = new Set(
    threads.flatMap(([, , source], id) => (rows.threads?.[id] === 0 ? [] : sides[source])),
  );
  const partsSide = threads.some(
    ([, , source], id) => rows.threads?.[id] === 0 && keptSides.has(sides[source]),
  );
  return !rows.stacks && !partsSide && edges.every((edge) => edge % grain === 0);
}

/** The shortest range around one whose stacks the page knows exactly. */
export function knownRange({ resolution, coarse }: Manifest, range: Range): Range {
  const [from, to] = wholeBuckets(range, resolution);
  if (!coarse) return [from, to];
  const edges = coarse.fine.flat();
  const [wideFrom, wideTo] = wholeBuckets([from, to], coarse.grain);
  // An odd place is after the start of a fine time, and before its end.
  const [first, last] = [lowerBound(edges, from + 1), lowerBound(edges, to)];
  return [
    first % 2 ? from : Math.max(wideFrom, edges[first - 1] ?? wideFrom),
    last % 2 ? to : Math.min(wideTo, edges[last] ?? wideTo),
  ];
}
