/** A frame's numbers in words, for tooltips and tables. */

import type { Measure } from "../../data/manifest";
import { ROLE } from "../../data/symbols";
import { formatShare, formatTotal, formatValue } from "../../data/units";
import type { Scene } from "../../scene/scene";
import type { CallNode } from "../../tree/call_tree";
import { changeOf, type Scale, type Scaling } from "../../tree/compare";
import type { Tally } from "../../tree/sums";
import { theme } from "./theme";

const PER: Partial<Record<Scale, string>> = { rate: "/s", request: " each" };

/** For a value that has been multiplied by its side's scaling. */
export function formatScaled({ measure }: Scene, { scale }: Scaling, value: number): string {
  if (scale === "share") return formatShare(value, 1);
  return formatValue(value, measure.unit) + ((value && PER[scale]) || "");
}

export function formatDelta(scene: Scene, scaling: Scaling, delta: number): string {
  return (delta > 0 ? "+" : delta < 0 ? "−" : "") + formatScaled(scene, scaling, Math.abs(delta));
}

/** Unscaled, with the baseline's first in a comparison. */
export function formatSides({ base, value }: Tally, measure: Measure, compares: boolean): string {
  return (compares ? [base, value] : [value]).map((side) => formatTotal(side, measure)).join(" → ");
}

export function describeTally(scene: Scene, name: string, tally: Tally): string {
  const { scaling, measure, selectionSums } = scene;
  if (!scaling) {
    const share = formatShare(tally.value, selectionSums.total().value);
    return `${name}: ${formatTotal(tally.value, measure)} (${share})`;
  }
  const [base, value] = [tally.base * scaling.base, tally.value * scaling.value];
  const { delta, certain } = changeOf(tally, scaling);
  const ratio =
    base && value ? `${delta > 0 ? "+" : "−"}${formatShare(Math.abs(delta), base)}` : "";
  const verdict = !delta ? "no change" : ratio || (value ? "target only" : "baseline only");
  const sides = [base, value].map((side) => formatScaled(scene, scaling, side)).join(" → ");
  return `${name}: ${sides} (${verdict}${delta && !certain ? ", within noise" : ""})`;
}

/** How the frame's code ran, and the library of native code. */
export function describeOrigin({ symbols }: Scene, { frame, kinds, total }: CallNode): string {
  const fn = symbols.function[frame];
  if (!(symbols.role[fn] <= ROLE.native)) return "";
  const share = (weight: number) => formatShare(weight, total.value + total.base);
  const names =
    typeof kinds === "number"
      ? [kinds > 0 && theme.kinds[kinds].name]
      : kinds.map((weight, kind) => weight && `${theme.kinds[kind].name} ${share(weight)}`);
  return [...names, symbols.role[fn] === ROLE.native && symbols.owner[fn]]
    .filter(Boolean)
    .join(" · ");
}
