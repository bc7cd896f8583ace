/** Durations are classed on a log scale, as in src/model/latency.h. */

export const CLASSES_PER_DECADE = 25;
/** Up to 10^16 ns. */
export const CLASS_COUNT = 16 * CLASSES_PER_DECADE;

/** The field that holds the class of a row's request, in decimal. It is no dimension to show. */
export const LATENCY_FIELD = "(latency)";

export const classOf = (ns: number) =>
  Math.min(Math.floor(Math.log10(Math.max(ns, 1)) * CLASSES_PER_DECADE), CLASS_COUNT - 1);

/** The nanoseconds at which a class starts. A class plus a half gives its middle. */
export const classStart = (durationClass: number) => 10 ** (durationClass / CLASSES_PER_DECADE);

export const classMiddle = (durationClass: number) => classStart(durationClass + 0.5);

/** The index of the count that holds a percentile, by nearest rank; -1 where all are 0. */
export function percentileAt(counts: readonly number[], share: number): number {
  const rank = share * counts.reduce((a, b) => a + b, 0);
  let below = 0;
  return counts.findIndex((count) => {
    below += count;
    return count > 0 && below >= rank * (1 - 1e-12);
  });
}
