/** Why a view has nothing to show. */
import { hasDimension, NO_VALUE } from "../../data/dimensions";
import type { Scene } from "../../scene/scene";
import { admits, describeCondition, isOpen } from "../../state/conditions";

/** Nothing if there are samples. */
export function whyNoSamples({
  sums,
  target,
  baseline,
  profile,
  state,
  manifest,
}: Scene): string | undefined {
  if (sums.weight(0, sums.stackCount)) return undefined;
  if (![target, baseline].some((side) => side?.exposure(profile).seconds))
    return "Not recorded: this profile has no data for the selected time and sources.";
  const conditions = target.conditions.filter((own) => !isOpen(own));
  const lacking = conditions.find(
    (own) => !hasDimension(profile, own.name) && !admits(own)(NO_VALUE),
  );
  if (lacking) {
    const { name } = lacking;
    return manifest.fields.left_out.includes(name)
      ? `The field ${name} was left out of this page. Convert again with --field ${name}.`
      : `Nothing has ${describeCondition(lacking)}: ${profile.title} has no ${name}.`;
  }
  const isNarrowed = state.transforms || state.threads || state.within;
  if (isNarrowed) return "Nothing in this selection is left by the filters, transforms and zoom.";
  const wanted = conditions.map(describeCondition).join(" and ");
  return `Nothing in this selection${wanted && ` has ${wanted}`}.`;
}
