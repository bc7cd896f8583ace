/** Sets slow requests against faster ones of the same names. The method is in docs/comparing.md. */
import { clamp, intersect } from "../base/ranges";
import { classStart } from "../data/latency";
import type { TableInfo } from "../data/manifest";
import { REQUEST_FIELD, requestsOf } from "../data/requests";
import { loadDimension } from "./dimensions";
import { loadQuery } from "./queries";
import {
  askRequests,
  countOf,
  type RequestGroup,
  type RequestsByName,
  sumOf,
  timeOf,
} from "./requests";
import type { Scope } from "./scope";
import type { Setting } from "./setting";

export interface Pairing {
  slow: RequestsByName;
  /** How many faster ones have a name of theirs. */
  fastCount: number;
  /** What the sums of the slow and the fast side are divided by, to be those of one request. */
  divisors: { slow: number; fast: number };
  /** By name: what the fast side's rows are multiplied by, to have the slow side's mix of names. */
  weights: Map<string, number>;
  /** The share of the slow ones whose name has no faster ones. */
  unmatched: number;
  /** In nanoseconds: how much longer a slow one takes. */
  extraTime: number;
}

/** How many requests the rows in a time are of. One that its ends cut counts only in part. */
function worthOf(groups: readonly RequestGroup[]): number {
  return sumOf(groups, ({ durationClass, count, time }) =>
    time
      ? clamp(count, time / classStart(durationClass + 1), time / classStart(durationClass))
      : count,
  );
}

function pair(slow: RequestsByName, fast: RequestsByName): Pairing {
  const whole = sumOf(slow.values(), worthOf);
  const matched = [...slow].flatMap(([name, own]) => {
    const faster = fast.get(name);
    return faster ? { name, faster, share: worthOf(own) / whole, worth: worthOf(faster) } : [];
  });
  // The effective size of a weighted sample. It keeps the weights near 1, as the test for noise needs.
  const divisor = 1 / sumOf(matched, ({ share, worth }) => share ** 2 / worth);
  const usualTime = sumOf(matched, ({ faster, share, worth }) => (share * timeOf(faster)) / worth);
  const lonely = [...slow].filter(([name]) => !fast.has(name));
  return {
    slow,
    fastCount: sumOf(matched, ({ faster }) => countOf(faster)),
    divisors: { slow: whole, fast: matched.length ? divisor : 0 },
    weights: new Map(matched.map(({ name, share, worth }) => [name, (divisor * share) / worth])),
    unmatched: sumOf(lonely, ([, own]) => worthOf(own) / whole),
    extraTime: whole && sumOf(slow.values(), timeOf) / whole - usualTime,
  };
}

/** Nothing unless the state has that baseline. Only time in which the profile was recorded counts. */
export async function loadPairing(setting: Setting): Promise<Pairing | undefined> {
  const { state, profile, manifest } = setting;
  if (state.base !== "fast") return undefined;
  const requests = setting.about(requestsOf(manifest) as TableInfo);
  const sides = [requests.main, requests.other as Scope];
  const queries = await Promise.all(sides.map((side) => loadQuery(requests, side)));
  return setting.load("pairing", [profile, sides[0].ranges, ...queries], async (signal) => {
    const ask = (side: Scope) =>
      askRequests(requests.until(signal), side, intersect(side.ranges, side.recorded(profile)));
    return pair(...(await Promise.all([ask(sides[0]), ask(sides[1])])));
  });
}

/** For each of the profile's stacks. As recorded, a name either counts or does not. */
export async function loadFastWeights(setting: Setting, { weights }: Pairing, asRecorded = false) {
  const { values, ofId } = await loadDimension(setting, REQUEST_FIELD);
  const ofName = values.map((name) =>
    asRecorded ? Number(weights.has(name)) : (weights.get(name) ?? 0),
  );
  return new Float64Array(ofId.length).map((_, stack) => ofName[ofId[stack]]);
}
