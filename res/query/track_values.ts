/** What a context track says of one source, cell by cell. Sources are never mixed. */

import { intersecting, lowerBound } from "../base/ranges";
import { coverageOf, recordedRanges } from "../data/coverage";
import type { Manifest, ProfileInfo } from "../data/manifest";
import { isPause } from "../data/manifest";
import type { Block } from "../data/rows";
import { Bins } from "./aggregate";
import type { TrackValues } from "./protocol";

export interface Track {
  info: ProfileInfo;
  blocks: Block[];
}

/** A row of a track, which may stand for several readings. */
interface Reading {
  time: number;
  sum: number;
  count: number;
}

const decoded = new WeakMap<Track, { readings: Reading[]; times: number[] }[]>();

/** By source, and in order of time. */
function readingsOf({ sources, threads }: Manifest, track: Track) {
  const known = decoded.get(track);
  if (known) return known;
  const found = sources.map((): Reading[] => []);
  for (const block of track.blocks) {
    const [sumAt, countAt] = track.info.measures.map(({ base, factor }) => {
      const [bases, factors] = [block.column(base), factor && block.column(factor)];
      return (row: number) =>
        bases.values[row & bases.mask] * (factors ? factors.values[row & factors.mask] : 1);
    });
    const thread = block.column("thread");
    for (let bucket = 0, row = 0; row < block.rows; row++) {
      while (block.firstRow[bucket + 1] <= row) bucket++;
      const source = threads[thread.values[row & thread.mask]][2];
      found[source].push({ time: block.timeOf(bucket), sum: sumAt(row), count: countAt(row) });
    }
  }
  const bySource = found.map((readings) => {
    readings.sort((a, b) => a.time - b.time);
    return { readings, times: readings.map(({ time }) => time) };
  });
  decoded.set(track, bySource);
  return bySource;
}

/** The mean of the readings in each cell, or else the last one since the recording (re)started. */
function readingsIn(manifest: Manifest, track: Track, source: number, edges: Float64Array) {
  const { readings, times } = readingsOf(manifest, track)[source];
  const starts = recordedRanges(track.info)[source].map(([from]) => from);
  return edges.slice(1).map((to, cell) => {
    const end = lowerBound(times, to);
    let first = lowerBound(times, edges[cell]);
    const started = starts[lowerBound(starts, to) - 1];
    if (first === end && times[end - 1] + manifest.resolution > started) first--;
    let [sum, count] = [0, 0];
    for (let row = first; row < end; row++) {
      sum += readings[row].sum;
      count += readings[row].count;
    }
    return sum / count;
  });
}

function pausesIn(manifest: Manifest, track: Track, source: number, edges: Float64Array) {
  const threads = Uint8Array.from(manifest.threads, (thread) => Number(thread[2] === source));
  const {
    key: table,
    measures: [measure],
  } = track.info;
  const bins = new Bins(edges, { table, measure, clip: manifest.range, threads });
  for (const block of track.blocks)
    if (intersecting([bins.range], block.time).length) bins.addBlock(block);
  return bins.finish();
}

export function trackValues(
  manifest: Manifest,
  track: Track,
  source: number,
  edges: Float64Array,
): TrackValues {
  const coverage = coverageOf(recordedRanges(track.info)[source], edges);
  const values = (isPause(track.info) ? pausesIn : readingsIn)(manifest, track, source, edges);
  return { values: values.map((value, cell) => (coverage[cell] ? value : Number.NaN)), coverage };
}
