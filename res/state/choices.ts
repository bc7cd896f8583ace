/** Reads and writes one side's choice of threads, of sources, or of a dimension's values. */
import type { Dimension } from "../data/dimensions";
import type { Manifest } from "../data/manifest";
import {
  admits,
  conditionFor,
  conditionOn,
  conditionsPatch,
  overridden,
  ownConditions,
} from "./conditions";
import { flaggedIds, formatIds, type Patch, type Prefix, parseIds, type State } from "./state";
import { formatThreads, parseThreads } from "./thread_lists";

export interface Choice {
  ids: number[];
  /** Nothing where this side sets none. */
  read(state: State, prefix: Prefix): number[] | undefined;
  write(state: State, prefix: Prefix, chosen: readonly number[]): Patch;
}

/** Threads and sources go by index, since their names can repeat. */
export function indexChoice(manifest: Manifest, key: "threads" | "sources"): Choice {
  const ids = [...manifest[key].keys()];
  const isThreads = key === "threads";
  return {
    ids,
    read(state, prefix) {
      const text = state[`${prefix}${key}`];
      const flags = isThreads ? parseThreads(manifest, text) : parseIds(text, ids.length);
      return flags && flaggedIds(flags);
    },
    write(_, prefix, chosen) {
      if (!prefix && chosen.length === ids.length) return { [key]: "" };
      return { [prefix + key]: isThreads ? formatThreads(manifest, chosen) : formatIds(chosen) };
    },
  };
}

export function valueChoice(dimension: Dimension): Choice {
  const { name, values, holdsClasses } = dimension;
  const ids = [...values.keys()];
  return {
    ids,
    read(state, prefix) {
      const condition = conditionOn(ownConditions(state, prefix), name);
      const isAdmitted = condition && admits(condition, holdsClasses);
      return isAdmitted && ids.filter((id) => isAdmitted(values[id]));
    },
    write(state, prefix, chosen) {
      const condition = conditionFor(dimension, new Set(chosen));
      return conditionsPatch(prefix, overridden(ownConditions(state, prefix), [condition]));
    },
  };
}

/** Leaves, on both sides, only the ids that are kept. */
export function narrowingPatch(state: State, choice: Choice, keeps: (id: number) => boolean) {
  const base = choice.read(state, "base-");
  return {
    ...choice.write(state, "", (choice.read(state, "") ?? choice.ids).filter(keeps)),
    ...(base && choice.write(state, "base-", base.filter(keeps))),
  };
}
