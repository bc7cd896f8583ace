/** Which lanes there are, and in which order. */
import type { Manifest } from "../data/manifest";
import { isMerged } from "../data/threads";

/** A larger pool starts closed. */
const LARGEST_OPEN_POOL = 8;
/** A pool with more threads than this lists only its busiest. */
const MOST_LISTED = 300;
const BUSIEST_LISTED = 20;
const OPENED = ":1";

export interface Lane {
  /** The `rest` are those threads of an open pool that have no lane of their own. */
  kind: "thread" | "pool" | "member" | "rest";
  threads: number[];
  /** A pool shows its threads, and a thread its stacks. */
  isOpen: boolean;
  /** Outside the times of full detail, its pool's merged lane has what it did. */
  isPartial: boolean;
  /** Another member has the same name. */
  hasTwin?: boolean;
}

export interface LaneOptions {
  /** By thread: above 0 for those that are in sight. */
  listed: Float64Array;
  /** By thread, the first deciding: heaviest first. */
  orders: readonly Float64Array[];
  /** A thread whose `listed` is below this is too short-lived for a lane of its own in a pool. */
  briefest: number;
  /** The state's `open`. */
  pools: string;
  /** A flag for each thread that shows its stacks. */
  opened?: Uint8Array;
}

/** By pool. The list names a thread of each: "7" is closed, and "7:1" open. */
function chosenPools({ threads }: Manifest, text: string): Map<number, string> {
  const chosen = new Map<number, string>();
  for (const [token, id] of text.matchAll(/(\d+)(?::1)?/g))
    if (threads[Number(id)]) chosen.set(threads[Number(id)][3], token);
  return chosen;
}

export function togglePool(manifest: Manifest, text: string, { threads: [id], isOpen }: Lane) {
  const chosen = chosenPools(manifest, text);
  return [...chosen.set(manifest.threads[id][3], id + (isOpen ? "" : OPENED)).values()].join();
}

/** The first `count` in an order, without sorting them all. */
function firstOf(ids: readonly number[], count: number, compare: (a: number, b: number) => number) {
  const first: number[] = [];
  for (const id of ids) {
    if (first.length >= count && compare(id, first[count - 1]) >= 0) continue;
    first.splice(first.findLastIndex((own) => compare(own, id) < 0) + 1, 0, id);
    first.length = Math.min(first.length, count);
  }
  return first;
}

function membersOf(manifest: Manifest, pool: number[], options: LaneOptions): Lane[] {
  const { threads } = manifest;
  const { listed, orders, briefest, opened } = options;
  const compare = (a: number, b: number) =>
    Number(isMerged(manifest, b)) - Number(isMerged(manifest, a)) ||
    orders.reduce((sign, order) => sign || order[b] - order[a], 0) ||
    threads[a][2] - threads[b][2] ||
    threads[a][0].length - threads[b][0].length ||
    a - b;
  const hasMerged = pool.some((id) => isMerged(manifest, id));
  const brief = hasMerged ? 0 : pool.reduce((sum, id) => sum + Number(listed[id] < briefest), 0);
  const lasting = brief > LARGEST_OPEN_POOL ? pool.filter((id) => listed[id] >= briefest) : pool;
  const own = new Set([
    ...(lasting.length > MOST_LISTED ? firstOf(lasting, BUSIEST_LISTED, compare) : lasting),
    ...(opened ? pool.filter((id) => opened[id]).slice(0, MOST_LISTED) : []),
  ]);
  const names = [...own].map((id) => threads[id][0]);
  const lanes = [...own].sort(compare).map(
    (id): Lane => ({
      kind: "member",
      threads: [id],
      isOpen: Boolean(opened?.[id]) && !isMerged(manifest, id),
      isPartial: hasMerged && !isMerged(manifest, id),
      hasTwin: names.indexOf(threads[id][0]) !== names.lastIndexOf(threads[id][0]),
    }),
  );
  const rest = pool.filter((id) => !own.has(id));
  if (rest.length) lanes.push({ kind: "rest", threads: rest, isOpen: false, isPartial: hasMerged });
  return lanes;
}

export function layoutLanes(manifest: Manifest, options: LaneOptions): Lane[] {
  const { listed, orders, opened } = options;
  const pools: { id: number; threads: number[]; weights: number[] }[] = [];
  manifest.threads.forEach(([, , , id], thread) => {
    if (!listed[thread] && !opened?.[thread]) return;
    pools[id] ??= { id, threads: [], weights: orders.map(() => 0) };
    pools[id].threads.push(thread);
    for (let i = 0; i < orders.length; i++) pools[id].weights[i] += orders[i][thread];
  });
  const chosen = chosenPools(manifest, options.pools);
  return pools
    .filter(Boolean)
    .sort((a, b) => a.weights.reduce((sign, own, i) => sign || b.weights[i] - own, 0))
    .flatMap(({ id, threads }): Lane[] => {
      const hasMerged = threads.some((own) => isMerged(manifest, own));
      const hasOpened = Boolean(opened && threads.some((own) => opened[own]));
      if (threads.length === 1)
        return [{ kind: "thread", threads, isOpen: hasOpened && !hasMerged, isPartial: false }];
      // Of a merged pool, only its own lane is whole.
      const startsOpen = hasOpened || (threads.length <= LARGEST_OPEN_POOL && !hasMerged);
      const isOpen = chosen.get(id)?.endsWith(OPENED) ?? startsOpen;
      const pool: Lane = { kind: "pool", threads, isOpen, isPartial: false };
      return isOpen ? [pool, ...membersOf(manifest, threads, options)] : [pool];
    });
}
