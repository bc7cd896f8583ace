/** The same arithmetic as src/model/measure.c, so that page and text agree to the last unit. */

/** How much of `base` lies less than `elapsed` after the start of a `span` above 0. */
export function spreadBefore(isEven: boolean, base: number, span: number, elapsed: number): number {
  if (elapsed <= 0) return 0;
  if (elapsed > span) return base;
  if (!isEven) return Math.ceil((elapsed * (base - 1)) / span);
  const whole = Math.floor(base / span);
  return whole * elapsed + Math.floor(((base - whole * span) * elapsed) / span);
}

/** The part of a batch's value that `samples` of its `count` stand for. */
export function shareOfSamples(value: number, samples: number, count: number): number {
  return value === count || !samples
    ? samples
    : samples === count
      ? value
      : Math.floor((value / count) * samples);
}
