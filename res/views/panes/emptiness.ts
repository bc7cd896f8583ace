/** Why a view has nothing to show. */
import { hasDimension, NO_VALUE } from "../../data/dimensions";
import type { Manifest } from "../../data/manifest";
import { hasLatency } from "../../data/requests";
import type { Scene } from "../../scene/scene";
import { admits, describeCondition, isOpen } from "../../state/conditions";

/** Whether the recording may have these values, behind stand-ins or among those that were folded. */
function isDisguised({ fields, labelFields }: Manifest, name: string, values: readonly string[]) {
  const shown = labelFields.find((field) => field.name === name)?.values ?? [];
  const isPartial = [...fields.stand_ins, ...fields.folded].includes(name);
  return isPartial && !values.some((value) => value === NO_VALUE || shown.includes(value));
}

/** Nothing if there are samples. */
export function whyNoSamples({
  sums,
  target,
  baseline,
  profile,
  state,
  manifest,
  durations,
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
  if (target.latency && !hasLatency(profile))
    return `${profile.title} has nothing inside a timed request.`;
  const isNarrowed =
    state.transforms || state.threads || state.within || target.latency || durations;
  if (isNarrowed) return "Nothing in this selection is left by the filters, transforms and zoom.";
  const hidden = conditions.find(
    ({ name, only }) => only.length && isDisguised(manifest, name, only),
  );
  if (hidden)
    return `This page does not tell ${describeCondition(hidden)} apart. Convert again with --where ${hidden.name}=${hidden.only[0]}.`;
  const wanted = conditions.map(describeCondition).join(" and ");
  return `Nothing in this selection${wanted && ` has ${wanted}`}.`;
}
