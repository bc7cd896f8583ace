/** Changes to the two sides of a comparison. */
import type { Manifest } from "../data/manifest";
import { anyValue, conditionOn, conditionsOf, conditionsPatch, ownConditions } from "./conditions";
import { formatIds, type Patch, rangesPatch, type State } from "./state";

function exchangeConditions(state: State): Patch {
  const target = ownConditions(state, "");
  const base = ownConditions(state, "base-").map(
    ({ name }) => conditionOn(target, name) ?? anyValue(name),
  );
  return {
    ...conditionsPatch("", conditionsOf(state, "base-")),
    ...conditionsPatch("base-", base),
  };
}

/** A key that the baseline leaves empty follows the target, so "all" has to be spelled out. */
export function exchangeSides(state: State, { axis, threads, sources }: Manifest): Patch {
  // No keys say that the target is the rest, or the faster requests.
  if (state.swap || state.base) return { swap: state.swap ? "" : "1" };
  const exchange = (key: "threads" | "sources" | "from" | "to" | "window", all = ""): Patch => ({
    [key]: state[`base-${key}`],
    [`base-${key}`]: state[key] || all,
  });
  const whole = rangesPatch("", state["base-sources"] || state.from || state.to ? [] : [axis]);
  const hasOwnTime = state["base-sources"] || state["base-from"] || state["base-to"];
  return {
    ...exchangeConditions(state),
    ...(state["base-threads"] && exchange("threads", formatIds(threads.keys()))),
    ...(state["base-sources"] && exchange("sources", formatIds(sources.keys()))),
    ...(state["base-sources"] && exchange("window")),
    ...(hasOwnTime && { ...exchange("from", whole.from), ...exchange("to", whole.to) }),
  };
}

/** The same comparison with the baseline in the `base-` keys, as the controls expect it. */
export function unswapped(state: State, manifest: Manifest): State {
  const plain = { ...state, swap: "" } as const;
  return state.swap && !state.base ? { ...plain, ...exchangeSides(plain, manifest) } : plain;
}
