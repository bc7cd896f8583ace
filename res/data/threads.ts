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

export function threadLabel(manifest: Manifest, thread: number): string {
  const [name, tid] = manifest.threads[thread];
  const text = tid < 0 ? `${name} together` : `${name}${name && " "}tid=${tid}`;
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
        threads[a][2] - threads[b][2] || threads[a][0].length - threads[b][0].length || a - b,
    );
  return [...pools.values()].sort((a, b) => b.total - a.total);
}
