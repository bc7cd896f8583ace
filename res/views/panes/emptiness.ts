/** Why a view has nothing to show. */
import type { Scene } from "../../scene/scene";

/** Nothing if there are samples. */
export function whyNoSamples({
  sums,
  target,
  baseline,
  profile,
  state,
}: Scene): string | undefined {
  if (sums.weight(0, sums.stackCount)) return undefined;
  if (![target, baseline].some((side) => side?.exposure(profile).seconds))
    return "Not recorded: this profile has no data for the selected time and sources.";
  const isNarrowed = state.transforms || state.threads || state.states || state.within;
  return `Nothing in this selection${isNarrowed ? " is left by the filters, transforms and zoom" : ""}.`;
}
