/** When each source recorded a profile. Time outside that is "not recorded", never idle. */

import { lowerBound, type Range } from "../base/ranges";
import type { Manifest, TableInfo } from "./manifest";

const decoded = new WeakMap<TableInfo, Range[][]>();

/** By source. */
export function recordedRanges(info: TableInfo): Range[][] {
  const bySource =
    decoded.get(info) ??
    info.recorded.map((steps) => {
      const ranges: Range[] = [];
      for (let i = 0, end = 0; i < steps.length; i += 2) {
        const from = end + steps[i];
        end = from + steps[i + 1];
        ranges.push([from, end]);
      }
      return ranges;
    });
  decoded.set(info, bySource);
  return bySource;
}

/** The ids of the sources that recorded anything in a range. `allowed` has a flag for each. */
export function sourcesIn(
  { sources }: Manifest,
  allowed: Uint8Array | undefined,
  [from, to]: Range,
) {
  const overlaps = (range: Range) => range[0] < to && range[1] > from;
  return [...sources.keys()].filter(
    (id) => allowed?.[id] !== 0 && sources[id].recorded.some(overlaps),
  );
}

/** How many milliseconds of `recorded` lie between each two `edges`. */
export function coverageOf(recorded: readonly Range[], edges: Float64Array): Float64Array {
  const covered = new Float64Array(edges.length - 1);
  for (const [from, to] of recorded) {
    let cell = Math.max(lowerBound(edges, from) - 1, 0);
    for (; cell < covered.length && edges[cell] < to; cell++)
      covered[cell] += Math.max(Math.min(to, edges[cell + 1]) - Math.max(from, edges[cell]), 0);
  }
  return covered;
}
