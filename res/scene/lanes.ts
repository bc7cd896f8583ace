/** The lanes of a state, with their totals. */
import type { Range } from "../base/ranges";
import { IDLE_INDEX } from "../data/activities";
import { laneGrain, shortestCell } from "../data/grains";
import { type Lane, layoutLanes } from "../layout/lane_layout";
import type { Grouping, Query } from "../query/protocol";
import { parseIds } from "../state/state";
import { narrowed } from "../state/zoom";
import { loadMatchQuery, loadQuery } from "./queries";
import type { Setting } from "./setting";
import { loadEarlierZooms } from "./stacks";
import { loadActivities } from "./waits";

/** A thread that is seen in fewer cells than this is short-lived. */
const BRIEFEST_CELLS = 2;
/** The profiles that have all of a thread's time. */
const OF_ALL_TIME = ["busy", "wall"];

export interface Arrangement {
  setting: Setting;
  /** Of the cells. */
  query: Query;
  /** Of the opened lanes, where a search lights up its matches and hides nothing. */
  chartQuery: Query;
  isSearch: boolean;
  /** Where the cells are coloured by them. */
  activities?: Grouping;
  /** The time that one of the measure's units stands for, or 0. */
  unitMs: number;
  edges: Float64Array;
  lanes: Lane[];
  /** By thread: what orders the lanes; the totals in the selection, and their busy part. */
  orders: readonly Float64Array[];
  totals: Float64Array;
  busy: Float64Array;
  whole: number;
}

function unitMsOf({ profile, measure }: Setting): number {
  if (measure.unit === "ns") return 1e-6;
  const time = measure.name === "samples" && profile.measures.find(({ unit }) => unit === "ns");
  return time ? time.total / measure.total / 1e6 : 0;
}

function edgesOf(setting: Setting, [from, to]: Range, count: number): Float64Array {
  const { manifest, profile, main } = setting;
  const { timeline } = main;
  const window: Range = [Math.max(from, timeline.extent[0]), Math.min(to, timeline.extent[1])];
  const cellMs = (timeline.fold(to) - timeline.fold(from)) / count;
  const grain = laneGrain(manifest, profile, window, cellMs);
  const step = grain > manifest.resolution ? grain : shortestCell(manifest, profile);
  return setting.cache.get("lane edges", [timeline, ...window, count, step], () =>
    timeline.edges(window, count, step),
  );
}

async function loadQueries(setting: Setting) {
  const { main, profile } = setting;
  const [all, matching, { within }, activities] = await Promise.all([
    loadQuery(setting, main),
    loadMatchQuery(setting, main),
    loadEarlierZooms(setting),
    loadActivities(setting),
  ]);
  return setting.cache.get("lane queries", [all, matching, within, activities], () => {
    const counted = narrowed(matching ?? all, within);
    const isBusy = profile.kind === "busy";
    const chartQuery = { ...narrowed(all, within), withIdle: isBusy };
    const working =
      !isBusy && activities?.ofId.includes(IDLE_INDEX)
        ? new Uint8Array(profile.stacks).map((_, id) => Number(activities.ofId[id] !== IDLE_INDEX))
        : undefined;
    return {
      counted,
      busy: working && narrowed(counted, { stacks: working }),
      query: matching || !isBusy ? counted : chartQuery,
      chartQuery,
      isSearch: Boolean(matching),
      activities: matching ? undefined : activities,
    };
  });
}

/** In about `count` cells of the time that is `drawn`. `heldOrders` keeps lanes where they are. */
export async function loadArrangement(
  setting: Setting,
  drawn: Range,
  count: number,
  heldOrders?: Arrangement["orders"],
): Promise<Arrangement> {
  const { manifest, main, state, profile, cache } = setting;
  const { counted, busy: busyQuery, ...shown } = await loadQueries(setting);
  const edges = edgesOf(setting, drawn, count);
  const [{ ranges }, from, to] = [main, edges[0], edges[edges.length - 1]];
  const totalsIn = (name: string, query: Query, key: unknown, ranges: Range[]) =>
    setting.ask(name, [query, key], "totals", { query, ranges, by: "thread" });
  const inSight = totalsIn("lanes in sight", shown.query, edges, [[from, to]]);
  const isAllInSight = ranges[0] === manifest.axis && from <= ranges[0][0] && to >= ranges[0][1];
  const [listed, totals, working] = await Promise.all([
    inSight,
    isAllInSight && counted === shown.query
      ? inSight
      : totalsIn("lane totals", counted, ranges, ranges),
    busyQuery && totalsIn("busy lane totals", busyQuery, ranges, ranges),
  ]);
  const busy = working ?? totals;
  const orders = heldOrders ?? cache.get("lane orders", [busy, totals], () => [busy, totals]);
  const unitMs = unitMsOf(setting);
  const lanes = cache.get("lanes", [orders, listed, state.open, state.lanes], () => {
    const showsLives = unitMs && OF_ALL_TIME.includes(profile.kind) && !shown.query.stacks;
    const briefest = showsLives ? (BRIEFEST_CELLS * (to - from)) / count / unitMs : 0;
    const opened = narrowed({ threads: parseIds(state.lanes, listed.length) }, counted).threads;
    const options = { listed, orders, briefest, pools: state.open };
    return layoutLanes(manifest, { ...options, opened: state.lanes ? opened : undefined });
  });
  const whole = totals.reduce((a, b) => a + b, 0);
  return { ...shown, setting, unitMs, edges, lanes, orders, totals, busy, whole };
}
