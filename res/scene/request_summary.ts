/** The selection's requests: their figures by name, and the slowest ones. */
import { ACTIVITY_FIELD } from "../data/activities";
import { classMiddle, classOf, percentileAt } from "../data/latency";
import { busyOf, REQUEST_FIELD } from "../data/requests";
import type { Row } from "../query/protocol";
import { loadDimension } from "./dimensions";
import { loadQuery } from "./queries";
import { askRequests, askSums, countOf, type RequestGroup, timeOf } from "./requests";
import type { Setting } from "./setting";

/** Those that started before the selection are among them, and then go. */
const MOST_ASKED = 500;
const MOST_LISTED = 50;

export const SHOWN_PERCENTILES = { p50: 0.5, p90: 0.9, p99: 0.99, max: 1 };

export interface NameFigures {
  name: string;
  count: number;
  /** As SHOWN_PERCENTILES has them, in nanoseconds. NaN where the recording has no durations. */
  percentiles: number[];
  time: number;
  /** The nanoseconds of each activity. Nothing without busy time. */
  activities?: Map<string, number>;
}

export type NamedRow = Row & { name: string };

export interface RequestSummary {
  /** The most time first. */
  names: NameFigures[];
  slowest: NamedRow[];
  /** How many the page holds only as sums. */
  folded: number;
}

async function askActivities(requests: Setting) {
  const table = busyOf(requests.manifest);
  if (!table?.dimensions.includes(REQUEST_FIELD)) return undefined;
  const busy = requests.about(table);
  const [names, activities, sums] = await Promise.all([
    loadDimension(busy, REQUEST_FIELD),
    loadDimension(busy, ACTIVITY_FIELD),
    askSums(busy, busy.main, "time"),
  ]);
  const byName = names.values.map(() => new Map<string, number>());
  for (let stack = 0; stack < sums.stackCount; stack++) {
    const time = sums.value(stack, stack + 1);
    const [own, activity] = [byName[names.ofId[stack]], activities.values[activities.ofId[stack]]];
    if (time) own.set(activity, (own.get(activity) ?? 0) + time);
  }
  return new Map(names.values.map((name, id) => [name, byName[id]]));
}

async function askSlowest(requests: Setting) {
  const { main, recording, signal } = requests;
  const [query, names] = await Promise.all([
    loadQuery(requests, main),
    loadDimension(requests, REQUEST_FIELD),
  ]);
  const request = { query, ranges: main.ranges, order: "longest", limit: MOST_ASKED } as const;
  const { rows, folded } = await recording.ask("rows", request, signal);
  const own = rows.filter(
    ({ start, duration }) =>
      duration && main.ranges.some(([from, to]) => start >= from && start < to),
  );
  return {
    rows: own.map((row) => ({ ...row, name: names.values[names.ofId[row.stack]] })),
    folded,
  };
}

/** Each is its class's middle, or exact where `longest`, the name's slowest rows, reach that far down. */
function percentilesOf(groups: readonly RequestGroup[], longest: readonly Row[]): number[] {
  const timed = groups.filter(({ durationClass }) => durationClass >= 0);
  const counts = timed.map(({ count }) => count);
  const whole = countOf(timed);
  return Object.values(SHOWN_PERCENTILES).map((share) => {
    const own = timed[percentileAt(counts, share)]?.durationClass;
    const exact = longest[Math.floor(whole * (1 - share) + 1e-9)]?.duration;
    return exact && classOf(exact) === own ? exact : classMiddle(own);
  });
}

/** `requests` is about the requests. */
export async function loadRequestSummary(requests: Setting): Promise<RequestSummary> {
  const inputs = [await loadQuery(requests, requests.main), requests.main.ranges];
  return requests.load("request summary", inputs, async (signal) => {
    const own = requests.until(signal);
    const [byName, activities, { rows, folded }] = await Promise.all([
      askRequests(own, own.main),
      askActivities(own),
      askSlowest(own),
    ]);
    const names = [...byName].map(([name, groups]) => ({
      name,
      count: countOf(groups),
      percentiles: percentilesOf(
        groups,
        rows.filter((row) => row.name === name),
      ),
      time: timeOf(groups),
      activities: activities && (activities.get(name) ?? new Map()),
    }));
    names.sort((a, b) => b.time - a.time || b.count - a.count);
    return { names, slowest: rows.slice(0, MOST_LISTED), folded };
  });
}
