/** A choice of threads, as a link holds it. */
import type { Manifest } from "../data/manifest";
import { allPools } from "../data/threads";
import { formatIds, parseIds } from "./state";

/** Indexes on the first line, and a pool's name on each other. Empty means all, and gives nothing. */
export function parseThreads(manifest: Manifest, text: string): Uint8Array | undefined {
  if (!text) return undefined;
  const [ids, ...names] = text.split("\n");
  const flags = parseIds(ids || "none", manifest.threads.length) as Uint8Array;
  for (const name of names) for (const id of allPools(manifest).get(name) ?? []) flags[id] = 1;
  return flags;
}

/** A pool goes by its name; several do where that is shorter than their threads' indexes. */
export function formatThreads(manifest: Manifest, threads: Iterable<number>): string {
  const all = new Set(threads);
  const single = new Set(all);
  const names: string[] = [];
  for (const [name, members] of allPools(manifest)) {
    if (members.length < 2 || name.includes("\n") || !members.every((id) => all.has(id))) continue;
    names.push(name);
    for (const id of members) single.delete(id);
  }
  const named = [single.size ? formatIds(single) : "", ...names].join("\n");
  const isOnePool = names.length === 1 && !single.size;
  return isOnePool || (named && named.length < formatIds(all).length) ? named : formatIds(all);
}
