/** What some lanes hold in each cell of time. */
import { type Range, union, wholeBuckets } from "../base/ranges";
import { IDLE_INDEX } from "../data/activities";
import { coverageOf, recordedRanges } from "../data/coverage";
import { isKnown } from "../data/grains";
import { isMerged, threadsBehind } from "../data/threads";
import { colourCeiling } from "../layout/heat_layout";
import type { Lane } from "../layout/lane_layout";
import type { Arrangement } from "./lanes";
import type { Setting } from "./setting";

export interface LaneCells {
  /** A line of cells for each activity, or else one. */
  values: Float64Array;
  /** The same per millisecond. Where the measure stands for time, that is a number of threads. */
  rates: Float64Array;
  /** The most that any cell's rates add up to, without idle time unless there is no other. */
  peak: number;
  /** How many threads it stands for. */
  size: number;
  /** By its own sources. */
  recorded: Range[];
  coverage: Float64Array;
}

export interface NearCells {
  ofLane: Map<Lane, LaneCells>;
  /** One thread's rate that gets the full colour or height. */
  top: number;
}

function recordedBy({ manifest, profile }: Setting, sources: readonly number[]): Range[] {
  const ranges = sources.flatMap((source) => recordedRanges(profile)[source] ?? []);
  return union(ranges.map((range) => wholeBuckets(range, manifest.resolution)));
}

function timesOf({ setting, edges }: Arrangement, sources: readonly number[]) {
  const { manifest } = setting;
  const recorded = recordedBy(setting, sources);
  const coverage = coverageOf(recorded, edges);
  // An estimate is a share of all of its cell, whether that was recorded or not.
  const lengths = coverage.map((ms, cell) => {
    const [from, to] = edges.subarray(cell, cell + 2);
    if (isKnown(manifest, [from, to])) return ms || manifest.resolution;
    return ms ? to - from : Infinity;
  });
  return { recorded, coverage, lengths };
}

function peakOf(rates: Float64Array, cells: number): number {
  const highest = (end: number) => {
    const sums = new Float64Array(cells);
    for (let at = 0; at < end; at++) sums[at % cells] += rates[at];
    return sums.reduce((a, b) => Math.max(a, b), 0);
  };
  return highest(Math.min(rates.length, IDLE_INDEX * cells)) || highest(rates.length);
}

/** No thread may be in two of the lanes. */
async function loadApart(shown: Arrangement, lanes: Lane[], signal: AbortSignal) {
  const { setting, query, edges, activities: layers, unitMs } = shown;
  const { manifest, recording } = setting;
  if (!lanes.length) return [];
  const ofId = new Int32Array(manifest.threads.length).fill(-1);
  for (const [index, { threads }] of lanes.entries()) for (const id of threads) ofId[id] = index;
  const grouping = { by: "thread", ofId, count: lanes.length } as const;
  const all = await recording.ask("bins", { query, edges, layers, lanes: grouping }, signal);
  const [cells, size] = [edges.length - 1, all.length / lanes.length];
  const bySources = new Map<string, ReturnType<typeof timesOf>>();
  return lanes.map((lane, index): [Lane, LaneCells] => {
    const { threads } = lane;
    const sources = [...new Set(threads.map((id) => manifest.threads[id][2]))];
    const times = bySources.get(sources.join()) ?? timesOf(shown, sources);
    bySources.set(sources.join(), times);
    const values = all.subarray(index * size, (index + 1) * size);
    const rates = values.map((value, at) => (value * (unitMs || 1)) / times.lengths[at % cells]);
    const hasMerged = threads.some((id) => isMerged(manifest, id));
    const { length } = hasMerged ? threadsBehind(manifest, threads) : threads;
    return [lane, { ...times, values, rates, peak: peakOf(rates, cells), size: length }];
  });
}

function topOf({ activities, unitMs }: Arrangement, lanes: LaneCells[]): number {
  if (activities) return unitMs ? 1 : Math.max(...lanes.map(({ peak, size }) => peak / size));
  const rates = lanes.flatMap(({ rates, size }) => Array.from(rates, (rate) => rate / size));
  return colourCeiling(Float64Array.from(rates));
}

export function loadLaneCells(setting: Setting, shown: Arrangement, first: number, end: number) {
  const { lanes, query, edges } = shown;
  return setting.load("lane cells", [lanes, query, edges, first, end], async (signal) => {
    const near = lanes.slice(first, end);
    const isInPool = ({ kind }: Lane) => kind === "member" || kind === "rest";
    const groups = [near.filter(isInPool), near.filter((lane) => !isInPool(lane))];
    const loaded = await Promise.all(groups.map((own) => loadApart(shown, own, signal)));
    const ofLane = new Map(loaded.flat());
    // Scrolling must not change what a colour means.
    const top = setting.cache.get("lane top", [lanes], () => topOf(shown, [...ofLane.values()]));
    return { ofLane, top } satisfies NearCells;
  });
}
