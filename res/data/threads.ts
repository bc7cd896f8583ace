/** Names threads and gathers them into pools. */
import type { Manifest } from "./manifest";

export interface Pool {
  name: string;
  threads: number[];
}

function withSource(manifest: Manifest, thread: number, text: string): string {
  const { sources, threads } = manifest;
  return sources.length > 1 ? `${text} · ${sources[threads[thread][2]].name}` : text;
}

/** Whether it holds what the threads of one source's pool did where a page has no full detail. */
export const isMerged = ({ threads }: Manifest, thread: number) => threads[thread][1] < 0;

export function threadLabel(manifest: Manifest, thread: number): string {
  const [name, tid] = manifest.threads[thread];
  const text = isMerged(manifest, thread) ? `${name} (merged)` : `${name}${name && " "}tid=${tid}`;
  return withSource(manifest, thread, text);
}

export function poolName({ threads, pools }: Manifest, thread: number): string {
  return pools[threads[thread][3]];
}

const poolsByManifest = new WeakMap<Manifest, Map<string, number[]>>();

/** Every thread of each pool, whichever profiles it is in. */
export function allPools(manifest: Manifest): Map<string, number[]> {
  const known = poolsByManifest.get(manifest);
  if (known) return known;
  const pools = new Map<string, number[]>();
  for (const thread of manifest.threads.keys()) {
    const name = poolName(manifest, thread);
    if (!pools.get(name)?.push(thread)) pools.set(name, [thread]);
  }
  poolsByManifest.set(manifest, pools);
  return pools;
}

/** All that are of the same pool and source, the thread itself too. */
export function siblingsOf(manifest: Manifest, thread: number): number[] {
  const pool = allPools(manifest).get(poolName(manifest, thread)) as number[];
  return pool.filter((id) => manifest.threads[id][2] === manifest.threads[thread][2]);
}

/** The recorded threads that these are, or stand for. */
export function threadsBehind(manifest: Manifest, threads: readonly number[]): number[] {
  const all = threads.flatMap((id) => (isMerged(manifest, id) ? siblingsOf(manifest, id) : id));
  return [...new Set(all)].filter((id) => !isMerged(manifest, id));
}

/** Whether they are only some of the threads that have been merged into one. */
export function partsMergedPool(manifest: Manifest, threads: readonly number[]): boolean {
  const chosen = new Set(threads);
  const isParted = (ids: number[]) => new Set(ids.map((id) => chosen.has(id))).size > 1;
  return manifest.threads.some(
    (_, id) => isMerged(manifest, id) && isParted(siblingsOf(manifest, id)),
  );
}

/** The threads that are `listed`, heaviest pool first. */
export function poolsOf(manifest: Manifest, totals: Float64Array, listed = totals): Pool[] {
  const pools = new Map<string, Pool & { total: number }>();
  totals.forEach((total, thread) => {
    if (!listed[thread]) return;
    const name = poolName(manifest, thread);
    const pool = pools.get(name) ?? { name, threads: [], total: 0 };
    pools.set(name, pool);
    pool.threads.push(thread);
    pool.total += total;
  });
  const { threads } = manifest;
  for (const pool of pools.values())
    pool.threads.sort(
      (a, b) =>
        threads[a][2] - threads[b][2] ||
        Number(isMerged(manifest, b)) - Number(isMerged(manifest, a)) ||
        threads[a][0].length - threads[b][0].length ||
        a - b,
    );
  return [...pools.values()].sort((a, b) => b.total - a.total);
}
