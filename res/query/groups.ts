/** The groups that a split tells apart. */
import type { Manifest } from "../data/manifest";
import { tokenOf } from "../data/symbols";
import { poolName, threadLabel } from "../data/threads";
import type { Grouping } from "./protocol";

export type SplitBy = "thread" | "pool" | "state" | "source";

/** By state, or else by thread. */
function groupNames(manifest: Manifest, by: SplitBy): string[] {
  if (by === "state") return manifest.states;
  return manifest.threads.map(([, , source], thread) => {
    if (by === "source") return manifest.sources[source].name;
    return (by === "pool" ? poolName : threadLabel)(manifest, thread);
  });
}

/** Flags the states, or else the threads, of the group whose frame has this token. */
export function groupIds(manifest: Manifest, by: SplitBy, token: string) {
  const labels = groupNames(manifest, by).map((name) => `[${name}]`);
  const flags = Uint8Array.from(labels, (label) => Number(tokenOf(label) === token));
  return { flags, label: labels[flags.indexOf(1)] as string | undefined };
}

export function groupsOf(manifest: Manifest, by: SplitBy): { names: string[]; grouping: Grouping } {
  const nameOfId = groupNames(manifest, by);
  const names = [...new Set(nameOfId)];
  const groupOfName = new Map(names.map((name, group) => [name, group]));
  const ofId = Int32Array.from(nameOfId, (name) => groupOfName.get(name) as number);
  return {
    names,
    grouping: { by: by === "state" ? "state" : "thread", ofId, count: names.length },
  };
}
