/** Dimensions, and choices of threads, sources and time, in words. */
import type { Range } from "../../base/ranges";
import { ACTIVITY_FIELD } from "../../data/activities";
import { THREAD_DIMENSIONS } from "../../data/dimensions";
import { isFine } from "../../data/grains";
import type { Manifest } from "../../data/manifest";
import { REQUEST_FIELD, requestsOf } from "../../data/requests";
import { partsMergedPool, poolName, threadLabel, threadsBehind } from "../../data/threads";
import { formatMs, grouped } from "../../data/units";
import type { Setting } from "../../scene/setting";
import { flaggedIds, parseIds } from "../../state/state";
import { parseThreads } from "../../state/thread_lists";

const BUILT_IN = ["state", "class", ACTIVITY_FIELD, REQUEST_FIELD];

/** A field's name stays as it was recorded, and as --where takes it. */
export function dimensionTitle(name: string): string {
  const isField = !THREAD_DIMENSIONS.has(name) && !BUILT_IN.includes(name);
  return isField ? name : name[0].toUpperCase() + name.slice(1);
}

const idsOf = (flags: Uint8Array | undefined, all: readonly unknown[]) =>
  flags ? flaggedIds(flags) : [...all.keys()];

/** Only those that the profile has, unless it has none of them. */
export async function describeThreads(setting: Setting, text: string): Promise<string> {
  const { manifest } = setting;
  const totals = await setting.unfilteredTotals();
  const chosen = idsOf(parseThreads(manifest, text), manifest.threads);
  const present = chosen.filter((id) => totals[id]);
  const named = present.length ? present : chosen;
  const caveat = partsMergedPool(manifest, chosen) ? " (told apart only in full detail)" : "";
  if (named.length === 1 && !text.includes("\n")) return threadLabel(manifest, named[0]) + caveat;
  const pools = new Set(named.map((id) => poolName(manifest, id)));
  const { length } = threadsBehind(manifest, present);
  const count = `${length} thread${length === 1 ? "" : "s"}${caveat}`;
  return pools.size === 1 ? `${[...pools][0]}, ${count}` : count;
}

/** Why a selection in a coarsened page may be longer than what was asked for. */
export function describeSteps({ manifest }: Setting, ranges: readonly Range[]): string {
  const { coarse } = manifest;
  const isCoarse = coarse && !ranges.every((range) => isFine(manifest, range));
  return isCoarse ? `in steps of ${formatMs(coarse.grain)}` : "";
}

export function describeSources({ sources }: Manifest, text: string): string {
  const ids = idsOf(parseIds(text, sources.length), sources);
  return ids.length === 1 ? sources[ids[0]].name : `${ids.length} sources`;
}

export function formatRequests({ manifest }: Setting, count: number, kind = ""): string {
  const isPartial = count && requestsOf(manifest)?.measures[0].lower_bound;
  const words = [
    isPartial && "at least",
    grouped(count),
    kind,
    Math.round(count) === 1 ? "request" : "requests",
  ];
  return words.filter(Boolean).join(" ");
}
