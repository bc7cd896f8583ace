/** Weighs one side's sums, stack by stack. */
import type { Sums } from "./protocol";

/** Sums of such binary fractions are exact, so a total less its parts is 0. */
const SMALL_STEPS = 2 ** 10;
/** From here on a fraction is of no account, and would make the running totals inexact. */
const LARGE = 2 ** 10;

/** The cells are not running totals yet. `side` is 0 for the target, and 1 for the baseline. */
export function weighStacks({ cells, width, split }: Sums, side: number, weights: Float64Array) {
  for (let stack = 0, at = width + side; at < cells.length; stack++, at += width) {
    const weight = weights[split ? split.oldStack[stack] : stack];
    const value = cells[at] * weight;
    cells[at] = value < LARGE ? Math.round(value * SMALL_STEPS) / SMALL_STEPS : Math.round(value);
    if (width > 1) cells[at + 2] *= weight ** 2;
  }
}
