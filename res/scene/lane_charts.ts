/** The opened lanes: each thread's stacks in order of time, its requests, and the JVM's pauses. */
import { hull, intersecting, type Range } from "../base/ranges";
import { IDLE_INDEX } from "../data/activities";
import { shortestCell } from "../data/grains";
import { isPause, type Manifest, type TableInfo } from "../data/manifest";
import { REQUEST_FIELD, requestsOf } from "../data/requests";
import type { Symbols } from "../data/symbols";
import {
  type Bar,
  framesOf,
  placeRows,
  type Slot,
  stackBars,
  trimSharedRoots,
} from "../layout/time_chart";
import type { Query, Row } from "../query/protocol";
import { narrowed } from "../state/zoom";
import type { StackTree } from "../tree/stack_tree";
import type { Arrangement } from "./lanes";
import { loadField, loadSymbols } from "./recorded_stacks";
import type { Setting } from "./setting";
import { loadMatches, loadShape } from "./stacks";
import { loadActivities } from "./waits";

/** More than this would leave no bar wide enough to point at. */
export const MOST_ROWS = 3000;
/** Counts come from totals and rows do not, but a row can be a batch of many samples. */
const MOST_COUNTED = 3 * MOST_ROWS;
const MOST_CHARTS = 24;
const MOST_PAUSES = 2000;

export interface ChartRequest {
  range: Range;
  name: string;
  row: Row;
  /** Nanoseconds of it in which the thread has no busy time. Only on that tab. */
  unaccounted?: number;
}

export interface Pause {
  track: TableInfo;
  range: Range;
  row: Row;
}

export interface Chart {
  slots: Slot[];
  /** The top line. Its values are activities, or -1. */
  activities: Bar[];
  frames: Bar[][];
  /** The frames that were cut off above those. */
  roots: number[];
  requests: ChartRequest[];
  pauses: Pause[];
}

export interface NoChart {
  why: "many rows" | "many charts" | "folded";
  /** About how many rows there are. */
  count: number;
}

export interface Charts {
  ofThread: Map<number, Chart | NoChart>;
  symbols: Symbols;
  /** After the transforms. */
  tree: StackTree;
  /** The functions that the search finds. */
  found?: Uint8Array;
}

const rangeOf = ({ start, span, duration }: Row): Range => [
  start,
  start + (span || duration / 1e6),
];

function timedStacks({ profiles, supplements }: Manifest, profile: TableInfo) {
  const tables = [...profiles, ...supplements];
  const members = profile.members.flatMap((key) => tables.filter((own) => own.key === key));
  return (stack: number) => {
    let left = stack;
    for (const { stacks, spread } of members) {
      if (left < stacks) return spread === "even";
      left -= stacks;
    }
    return profile.spread === "even";
  };
}

function onlyThread({ threads }: Manifest, thread: number) {
  return { threads: new Uint8Array(threads.length).fill(1, thread, thread + 1) };
}

function listRows(setting: Setting, query: Query, range: Range) {
  const request = { query, ranges: [range], order: "time", limit: MOST_ROWS } as const;
  return setting.recording.ask("rows", request, setting.signal);
}

async function loadRequests(setting: Setting, thread: number, range: Range) {
  const table = requestsOf(setting.manifest);
  if (!table) return [];
  const query = { table: table.key, measure: "count", ...onlyThread(setting.manifest, thread) };
  const [{ rows, isCut }, names] = await Promise.all([
    listRows(setting, query, range),
    loadField(setting, table, REQUEST_FIELD),
  ]);
  return (isCut ? [] : rows).map(
    (row): ChartRequest => ({
      range: rangeOf(row),
      name: names?.values[names.codes[row.stack]] ?? "request",
      row,
    }),
  );
}

async function loadPauses(setting: Setting, source: number, range: Range): Promise<Pause[]> {
  const { manifest, recording, signal } = setting;
  const threads = Uint8Array.from(manifest.threads, (thread) => Number(thread[2] === source));
  const lists = manifest.tracks.filter(isPause).map(async (track) => {
    const query = { table: track.key, measure: track.measures[0].name, threads };
    const request = { query, ranges: [range], order: "longest", limit: MOST_PAUSES } as const;
    const { rows } = await recording.ask("rows", request, signal);
    return rows.map((row) => ({ track, range: rangeOf(row), row }));
  });
  return (await Promise.all(lists)).flat();
}

/** A sample counts for as much of its time as its slot has in the range. */
function accountedNs(slots: readonly Slot[], [from, to]: Range): number {
  let ns = 0;
  for (const slot of slots) {
    const shared = Math.min(slot.to, to) - Math.max(slot.from, from);
    if (shared > 0) ns += (slot.row.duration * shared) / (slot.to - slot.from);
  }
  return ns;
}

async function loadChart(
  setting: Setting,
  { chartQuery }: Arrangement,
  { symbols, tree }: Pick<Charts, "symbols" | "tree">,
  thread: number,
  drawn: Range,
): Promise<Omit<Chart, "pauses"> | NoChart> {
  const { manifest, profile } = setting;
  const only = onlyThread(manifest, thread);
  const [{ rows, isCut, folded }, requests, activities, inRequest] = await Promise.all([
    // A sample from just before the window reaches into it.
    listRows(setting, narrowed(chartQuery, only), [
      drawn[0] - shortestCell(manifest, profile),
      drawn[1],
    ]),
    loadRequests(setting, thread, drawn),
    loadActivities(setting),
    loadField(setting, profile, REQUEST_FIELD),
  ]);
  if (isCut) return { why: "many rows", count: 2 * MOST_ROWS };
  if (folded && !rows.length) return { why: "folded", count: folded };
  const options = {
    resolution: manifest.resolution,
    isTimed: timedStacks(manifest, profile),
    requests: inRequest ? requests.map(({ range }) => range) : [],
    isInRequest: (stack: number) => Boolean(inRequest?.values[inRequest.codes[stack]]),
  };
  if (profile.kind === "busy" && options.requests.length) {
    // What the filters hide and what lies outside the window are accounted for too.
    const own = await listRows(setting, { ...setting.unfiltered, ...only }, hull(options.requests));
    const slots = placeRows(own.rows, options).filter(({ row }) => options.isInRequest(row.stack));
    for (const request of own.isCut || own.folded ? [] : requests)
      request.unaccounted = Math.max(request.row.duration - accountedNs(slots, request.range), 0);
  }
  const slots = placeRows(rows, options).filter(
    ({ from, to }) => intersecting([drawn], [from, to]).length,
  );
  const activityOf = ({ row }: Slot) => activities?.ofId[row.stack] ?? -1;
  const working = slots.filter((slot) => activityOf(slot) !== IDLE_INDEX);
  const stacks = new Set((working.length ? working : slots).map(({ row }) => row.stack));
  const keys = symbols.keys(setting.state.detail);
  const paths = new Map(
    [...stacks].map((stack) => [stack, framesOf(tree, stack).map((frame) => keys[frame])]),
  );
  const roots = trimSharedRoots(symbols, [...paths.values()]);
  const frames = stackBars(slots, ({ row }) => paths.get(row.stack) ?? []);
  const [top = []] = stackBars(
    slots,
    (slot) => [activityOf(slot)],
    (before, slot) => before.isTimed || slot.isTimed,
  );
  return { slots, activities: top, frames, roots, requests };
}

async function loadOpened(setting: Setting, shown: Arrangement, opened: number[]) {
  const { manifest, recording, signal } = setting;
  const drawn: Range = [shown.edges[0], shown.edges[shown.edges.length - 1]];
  const query = { ...shown.chartQuery, measure: "count" };
  const [symbols, { tree }, counts] = await Promise.all([
    loadSymbols(setting),
    loadShape(setting),
    recording.ask("totals", { query, ranges: [drawn], by: "thread" }, signal),
  ]);
  const pauses = new Map<number, Promise<Pause[]>>();
  const loadOne = async (thread: number, index: number): Promise<Chart | NoChart> => {
    const [count, source] = [counts[thread], manifest.threads[thread][2]];
    if (index >= MOST_CHARTS) return { why: "many charts", count };
    if (count > MOST_COUNTED) return { why: "many rows", count };
    const loading = pauses.get(source) ?? loadPauses(setting, source, drawn);
    pauses.set(source, loading);
    const [chart, own] = await Promise.all([
      loadChart(setting, shown, { symbols, tree }, thread, drawn),
      loading,
    ]);
    return "why" in chart ? chart : { ...chart, pauses: own };
  };
  const charts = await Promise.all(opened.map(loadOne));
  return { ofThread: new Map(opened.map((thread, i) => [thread, charts[i]])), symbols, tree };
}

/** Nothing while no lane is open. */
export async function loadCharts(
  setting: Setting,
  shown: Arrangement,
): Promise<Charts | undefined> {
  const { state } = setting;
  const opened = shown.lanes.flatMap(({ kind, isOpen, threads }) =>
    isOpen && kind !== "pool" ? threads : [],
  );
  if (!opened.length) return undefined;
  // Another order of the same charts need not load them again.
  const ids = [...opened.slice(0, MOST_CHARTS).sort(), ...opened.slice(MOST_CHARTS)];
  const inputs = [shown.chartQuery, shown.edges, ids.join(), state.transforms, state.detail];
  const [charts, { found }] = await Promise.all([
    setting.load("lane charts", inputs, (signal) => loadOpened(setting.until(signal), shown, ids)),
    loadMatches(setting),
  ]);
  return { ...charts, found };
}
