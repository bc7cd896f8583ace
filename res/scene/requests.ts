/** The requests that one side of a state has, by name and by class of latency. */
import type { Range } from "../base/ranges";
import { REQUEST_FIELD } from "../data/requests";
import { StackSums } from "../tree/sums";
import { loadDimension, loadLatencyClasses } from "./dimensions";
import { loadQuery } from "./queries";
import type { Scope } from "./scope";
import type { Setting } from "./setting";

export interface RequestGroup {
  /** -1 where the recording has no durations. */
  durationClass: number;
  /** Of those that start in the side's time. */
  count: number;
  /** The nanoseconds that lie in it, whenever their requests start. */
  time: number;
}

export type RequestsByName = Map<string, RequestGroup[]>;

/** By stack of the setting's profile. */
export async function askSums(
  setting: Setting,
  scope: Scope,
  measure: string,
  ranges: readonly Range[] = scope.ranges,
): Promise<StackSums> {
  const query = { ...(await loadQuery(setting, scope)), measure };
  const request = { target: { query, ranges } };
  const { cells, width } = await setting.recording.ask("sums", request, setting.signal);
  return new StackSums(cells, width);
}

/** `setting` is about the requests. Each name's groups are in order, the fastest first. */
export async function askRequests(
  setting: Setting,
  scope: Scope,
  ranges: readonly Range[] = scope.ranges,
): Promise<RequestsByName> {
  const isTimed = setting.profile.measures.some(({ name }) => name === "time");
  const [names, classes, counts, times] = await Promise.all([
    loadDimension(setting, REQUEST_FIELD),
    loadLatencyClasses(setting),
    askSums(setting, scope, "count", ranges),
    isTimed ? askSums(setting, scope, "time", ranges) : undefined,
  ]);
  const byName: RequestsByName = new Map();
  for (const [stack, durationClass] of classes.entries()) {
    const [count, time] = [counts, times].map((sums) => sums?.value(stack, stack + 1) ?? 0);
    if (!count && !time) continue;
    const [name, group] = [names.values[names.ofId[stack]], { durationClass, count, time }];
    if (!byName.get(name)?.push(group)) byName.set(name, [group]);
  }
  for (const groups of byName.values()) groups.sort((a, b) => a.durationClass - b.durationClass);
  return byName;
}

export function sumOf<T>(items: Iterable<T>, part: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += part(item);
  return sum;
}

export const countOf = (groups: readonly RequestGroup[]) => sumOf(groups, ({ count }) => count);
export const timeOf = (groups: readonly RequestGroup[]) => sumOf(groups, ({ time }) => time);
