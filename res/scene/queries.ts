/** The rows that a state counts. */
import type { Query } from "../query/protocol";
import type { BandKey } from "../state/bands";
import { narrowed } from "../state/zoom";
import { loadRowsMeeting, loadStacksInRequests } from "./dimensions";
import { loadHolderRows } from "./holders";
import type { Scope } from "./scope";
import type { Setting } from "./setting";
import { loadMatches, loadShape } from "./stacks";

/**
 * Waits for the stacks only where transforms or conditions may have dropped some. A latency heatmap
 * shows what lies outside its rectangle too, and so asks `without` the key that holds it.
 */
export async function loadQuery(setting: Setting, scope: Scope, without?: BandKey): Promise<Query> {
  const { unfiltered, profile, state } = setting;
  const { threads, conditions, prefix } = scope;
  const latency = without === "latency" ? undefined : scope.latency;
  const durations = without === "duration" ? undefined : setting.durations;
  const [holders, stacks, meeting, taking] = await Promise.all([
    loadHolderRows(setting),
    state.transforms ? loadShape(setting).then(({ kept }) => kept) : undefined,
    setting.load(`${prefix}rows meeting`, [profile, conditions], (signal) =>
      loadRowsMeeting(setting.until(signal), conditions),
    ),
    loadStacksInRequests(setting, { prefix, latency }),
  ]);
  const inputs = [unfiltered, threads, meeting, stacks, taking, durations, holders];
  const rows = { ...unfiltered, threads, stacks, durations, during: holders?.during };
  return setting.cache.get(`${prefix}query ${without}`, inputs, () =>
    narrowed(rows, meeting, holders, taking),
  );
}

/** The same rows, less those that the search does not find. */
export async function loadMatchQuery(
  setting: Setting,
  scope: Scope,
  without?: BandKey,
): Promise<Query | undefined> {
  const [query, { stacks }] = await Promise.all([
    loadQuery(setting, scope, without),
    loadMatches(setting),
  ]);
  return (
    stacks &&
    setting.cache.get(`${scope.prefix}match query ${without}`, [query, stacks], () =>
      narrowed(query, { stacks }),
    )
  );
}
