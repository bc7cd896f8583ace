/** A link can say some things in two ways. The page works with one of them. */
import { NO_VALUE, stateName, THREAD_DIMENSIONS } from "../data/dimensions";
import type { Manifest } from "../data/manifest";
import { indexChoice } from "./choices";
import {
  admits,
  apartFrom,
  type Condition,
  conditionsOf,
  conditionsPatch,
  noValue,
  overridden,
  ownConditions,
} from "./conditions";
import { flaggedIds, type Prefix, parseIds, parseState, type State } from "./state";

/**
 * Conditions on thread, pool and source become the `threads` and `sources` that they choose. One
 * that chooses none stays, to say why the view is empty.
 */
function withIndexes(state: State, manifest: Manifest, prefix: Prefix, key: "threads" | "sources") {
  const choice = indexChoice(manifest, key);
  const meets = (condition: Condition) => {
    const [isAdmitted, spell] = [admits(condition), THREAD_DIMENSIONS.get(condition.name)];
    if (!spell || (condition.name === "source") !== (key === "sources")) return () => false;
    return (id: number) =>
      isAdmitted(key === "sources" ? manifest.sources[id].name : spell(manifest, id));
  };
  const moved = conditionsOf(state, prefix).filter((own) => choice.ids.some(meets(own)));
  const own = ownConditions(state, prefix);
  const left = apartFrom(own, moved);
  if (left.length === own.length) return state;
  const before = choice.read(state, prefix) ?? choice.ids;
  const chosen = moved.reduce((ids, condition) => ids.filter(meets(condition)), before);
  return { ...state, ...choice.write(state, prefix, chosen), ...conditionsPatch(prefix, left) };
}

/** `states` has indexes for what `where=state=…` names. */
function withStates(state: State, manifest: Manifest, text: string): State {
  const flags = parseIds(text, manifest.states.length);
  if (!flags) return state;
  const only = flaggedIds(flags).map((id) => stateName(manifest, id));
  const condition = only.length ? { name: "state", only, except: [] } : noValue("state", NO_VALUE);
  return { ...state, ...conditionsPatch("", overridden([condition], ownConditions(state, ""))) };
}

export function readLink(fragment: string, manifest: Manifest): State {
  const states = new URLSearchParams(fragment.replace(/^#/, "")).get("states") ?? "";
  let state = withStates(parseState(fragment, manifest.view), manifest, states);
  // The baseline is first, as it takes conditions from the target.
  for (const prefix of ["base-", ""] as const)
    for (const key of ["sources", "threads"] as const)
      state = withIndexes(state, manifest, prefix, key);
  return state;
}
