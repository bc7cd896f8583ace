/** Whether a difference between two sides is real. The method is in docs/comparing.md. */
import type { Tally } from "./sums";

export type Scale = "rate" | "share" | "absolute" | "request";

/** What each side's values are multiplied by before they are set against each other. */
export interface Scaling {
  scale: Scale;
  value: number;
  base: number;
  /** Of the baseline's sampling interval to the target's; it is part of `base`. */
  intervalRatio: number;
  /** A side that did not record the profile at all, so that no change is real. */
  lacking?: "target" | "baseline";
}

export interface Change {
  delta: number;
  /** The part of `delta` beyond noise; 0 when all of it may be noise. */
  certain: number;
  /** `certain` as a share of the larger side, from -1 to 1. */
  strength: number;
  /** A real change in something that the other side lacks altogether. */
  isOneSided: boolean;
}

/** A graph has thousands of frames; at this distance, chance colours one in 16,000. */
const NOISE_SIGMAS = 4;

export interface Exposure {
  total: number;
  seconds: number;
  requests?: number;
  /** The time that one unit of the measure stands for, where that differs between the sides. */
  interval: number;
}

export function scalingOf(scale: Scale, target: Exposure, baseline: Exposure): Scaling {
  const per = ({ total, seconds, requests }: Exposure) =>
    1 / ({ rate: seconds, share: total, absolute: 1, request: requests }[scale] || Infinity);
  const ratio = baseline.interval / target.interval;
  const intervalRatio = scale !== "share" && ratio > 0 && ratio < Infinity ? ratio : 1;
  const lacking = !target.seconds ? "target" : !baseline.seconds ? "baseline" : undefined;
  return { scale, value: per(target), base: per(baseline) * intervalRatio, intervalRatio, lacking };
}

export function changeOf(tally: Tally, scaling: Scaling): Change {
  const [value, base] = [tally.value * scaling.value, tally.base * scaling.base];
  // The first holds if both sides have one rate; the second guards against one heavy row.
  const pooled = scaling.value * scaling.base * (tally.squares + tally.baseSquares);
  const apart = scaling.value ** 2 * tally.squares + scaling.base ** 2 * tally.baseSquares;
  const noise = NOISE_SIGMAS * Math.sqrt(Math.max(pooled, apart));
  const delta = value - base;
  const certain =
    Math.abs(delta) > noise && !scaling.lacking ? delta - Math.sign(delta) * noise : 0;
  return {
    delta,
    certain,
    strength: certain && certain / Math.max(value, base),
    isOneSided: certain !== 0 && !(value && base),
  };
}
