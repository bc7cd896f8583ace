/** Stretches of time in epoch milliseconds. A list of them is ascending and apart. */

/** From inclusive, to exclusive. */
export type Range = readonly [from: number, to: number];

export function clamp(value: number, low: number, high: number): number {
  return Math.min(Math.max(value, low), high);
}

/** The first index from `first` on whose value is at least `wanted`, or `end`. */
export function lowerBound(
  sorted: ArrayLike<number>,
  wanted: number,
  first = 0,
  end = sorted.length,
): number {
  let low = first;
  let high = end;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Along the line through the points, which is level beyond its ends. `xs` ascends. */
export function interpolate(x: number, xs: ArrayLike<number>, ys: ArrayLike<number>): number {
  const i = clamp(lowerBound(xs, x), 1, xs.length - 1);
  return ys[i - 1] + clamp((x - xs[i - 1]) / (xs[i] - xs[i - 1]), 0, 1) * (ys[i] - ys[i - 1]);
}

/** Takes ranges in any order. */
export function union(ranges: readonly Range[]): Range[] {
  const joined: [number, number][] = [];
  for (const [from, to] of ranges.filter(([a, b]) => a < b).sort((a, b) => a[0] - b[0])) {
    const last = joined.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else joined.push([from, to]);
  }
  return joined;
}

export function intersect(a: readonly Range[], b: readonly Range[]): Range[] {
  const shared: Range[] = [];
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const [from, to] = [Math.max(a[i][0], b[j][0]), Math.min(a[i][1], b[j][1])];
    if (from < to) shared.push([from, to]);
    if (a[i][1] < b[j][1]) i++;
    else j++;
  }
  return shared;
}

/** Those that share some time with a range, uncut. */
export function intersecting(ranges: readonly Range[], [from, to]: Range): Range[] {
  return ranges.filter((range) => range[0] < to && range[1] > from);
}

export function complement(ranges: readonly Range[], within: Range): Range[] {
  const starts = [-Infinity, ...ranges.map((range) => range[1])];
  return intersect(
    starts.map((from, i) => [from, ranges[i]?.[0] ?? Infinity]),
    [within],
  );
}

export function hull(ranges: readonly Range[]): Range {
  return [ranges[0][0], ranges[ranges.length - 1][1]];
}

export function duration(ranges: readonly Range[]): number {
  return ranges.reduce((sum, [from, to]) => sum + to - from, 0);
}

export function wholeBuckets([from, to]: Range, bucket: number): Range {
  return [Math.floor(from / bucket) * bucket, Math.ceil(to / bucket) * bucket];
}
