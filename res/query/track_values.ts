/** What a context track says of one source, cell by cell. Sources are never mixed. */

import { intersecting, lowerBound } from "../base/ranges";
import type { Block } from "../data/block";
import { coverageOf, recordedRanges } from "../data/coverage";
import type { Manifest, Measure, TableInfo } from "../data/manifest";
import { isPause } from "../data/manifest";
import type { TrackValues } from "./protocol";
import { binsSink, Scan } from "./scan";

export interface Track {
  info: TableInfo;
  blocks: Block[];
}

/** A row of a track, which may stand for several readings. */
interface Reading {
  time: number;
  sum: number;
  count: number;
}

type Readings = { readings: Reading[]; times: number[] }[];

const decoded = new WeakMap<Measure, Readings>();

/** By source, and in order of time. */
function readingsOf({ sources, threads }: Manifest, track: Track, measure: Measure): Readings {
  const known = decoded.get(measure);
  if (known) return known;
  const found = sources.map((): Reading[] => []);
  for (const block of track.blocks) {
    const [sumAt, countAt, startAt] = [measure.column, "count", "start"].map((name) => {
      const { values, mask } = block.column(name);
      return (row: number) => values[row & mask];
    });
    for (const [run, thread] of block.threads.entries())
      for (let row = block.firstRow[run]; row < block.firstRow[run + 1]; row++) {
        const time = block.info.time[0] + startAt(row);
        found[threads[thread][2]].push({ time, sum: sumAt(row), count: countAt(row) });
      }
  }
  const bySource = found.map((readings) => {
    readings.sort((a, b) => a.time - b.time);
    return { readings, times: readings.map(({ time }) => time) };
  });
  decoded.set(measure, bySource);
  return bySource;
}

/** The mean of the readings in each cell, or else the last one since the recording (re)started. */
function readingsIn(
  manifest: Manifest,
  track: Track,
  measure: Measure,
  source: number,
  edges: Float64Array,
) {
  const { readings, times } = readingsOf(manifest, track, measure)[source];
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

function pausesIn(
  manifest: Manifest,
  track: Track,
  measure: Measure,
  source: number,
  edges: Float64Array,
) {
  const threads = Uint8Array.from(manifest.threads, (thread) => Number(thread[2] === source));
  const table = track.info.key;
  const sink = binsSink(edges.length - 1, undefined, 0, true);
  const scan = new Scan({ table, measure, clip: manifest.range, threads }, edges, sink);
  for (const block of track.blocks)
    if (intersecting([[edges[0], edges[edges.length - 1]]], block.info.time).length)
      scan.add(block, track.info.time);
  scan.finish();
  return sink.numbers;
}

export function trackValues(
  manifest: Manifest,
  track: Track,
  name: string,
  source: number,
  edges: Float64Array,
): TrackValues {
  const coverage = coverageOf(recordedRanges(track.info)[source], edges);
  const measure = track.info.measures.find((own) => own.name === name) as Measure;
  const values = (isPause(track.info) ? pausesIn : readingsIn)(
    manifest,
    track,
    measure,
    source,
    edges,
  );
  return { values: values.map((value, cell) => (coverage[cell] ? value : Number.NaN)), coverage };
}
