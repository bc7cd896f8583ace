/** What each stack of a profile was doing, and where it waited. */
import { ACTIVITIES, ACTIVITY_FIELD } from "../data/activities";
import type { Grouping } from "../query/protocol";
import type { StackSums } from "../tree/sums";
import { type WaitSite, WaitSites } from "../tree/wait_sites";
import { loadField, loadStacks } from "./recorded_stacks";
import type { Setting } from "./setting";

/** A wait that never ends leaves no event, so that only a thread dump may have it. */
function dumpedWait(state: string) {
  if (state.startsWith("blocked")) return "lock";
  return /^(parked|in_object_wait)/.test(state) ? "wait" : undefined;
}

/** Its groups are indexes into ACTIVITIES. Nothing for a profile that does not tell them apart. */
export async function loadActivities(
  setting: Setting,
  table = setting.profile,
): Promise<Grouping | undefined> {
  const field = await loadField(setting, table, ACTIVITY_FIELD);
  return setting.cache.get(`activities ${table.key}`, [], () => {
    if (!field) return undefined;
    const ofValue = field.values.map((value) => (ACTIVITIES as readonly string[]).indexOf(value));
    const ofId = field.codes.map((code) => ofValue[code] ?? -1);
    return { by: "stack", ofId, count: ACTIVITIES.length } as const;
  });
}

export async function loadWaitSites(setting: Setting, table = setting.profile): Promise<WaitSites> {
  const [[symbols, tree], activities, states] = await Promise.all([
    loadStacks(setting, table),
    loadActivities(setting, table),
    table.kind === "dumps" && setting.ask("dump states", [], "stackValues", { table: table.key }),
  ]);
  const waitOf = (stack: number) => {
    if (states) return dumpedWait(setting.manifest.states[states[stack]]);
    const activity = activities ? ACTIVITIES[activities.ofId[stack]] : table.kind;
    return activity === "lock" || activity === "wait" ? activity : undefined;
  };
  return setting.cache.get(`wait sites ${table.key}`, [tree], () => {
    return new WaitSites(symbols, tree, waitOf);
  });
}

export interface WeighedSite extends WaitSite {
  weight: number;
}

/** Of the stacks that are flagged, or of all. Heaviest first. */
export function weighSites(sites: WaitSites, sums: StackSums, stacks?: Uint8Array): WeighedSite[] {
  const found = new Map<string, WeighedSite>();
  for (let stack = 0; stack < sites.tree.leaf.length; stack++) {
    const weight = stacks?.[stack] === 0 ? 0 : sums.value(stack, stack + 1);
    const site = weight && sites.at(stack);
    if (!site) continue;
    const key = `${site.waiter} ${site.entry}`;
    found.set(key, { ...site, weight: weight + (found.get(key)?.weight ?? 0) });
  }
  return [...found.values()].sort((a, b) => b.weight - a.weight);
}
