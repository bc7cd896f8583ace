/** Tells stacks apart by their rows' thread, pool, state or source. */
import type { Manifest } from "./manifest";
import type { Block } from "./rows";
import { poolName, threadLabel } from "./threads";

export type SplitBy = "thread" | "pool" | "state" | "source";

/** Each pair of a group and a stack that occurs is a new stack. */
export interface Split {
  /** Each has a run of the new stacks, in the order of the old. */
  groups: { name: string; first: number; end: number }[];
  /** By new stack. */
  oldStack: Uint32Array;
  /** For each block, its rows' new stacks. */
  restacked: Uint32Array[];
}

function groupNames(manifest: Manifest, by: SplitBy): string[] {
  if (by === "state") return manifest.states;
  return manifest.threads.map(([, , source], thread) => {
    if (by === "source") return manifest.sources[source].name;
    return (by === "pool" ? poolName : threadLabel)(manifest, thread);
  });
}

/** Replaces stacks by new numbers from `first` on, and notes the old ones. Returns their end. */
function renumber(
  stacks: Uint32Array,
  first: number,
  numberOf: Int32Array,
  oldStack: Uint32Array,
): number {
  let end = first;
  for (let i = 0; i < stacks.length; i++) {
    if (numberOf[stacks[i]] >= first) continue;
    numberOf[stacks[i]] = first;
    oldStack[end++] = stacks[i];
  }
  oldStack.subarray(first, end).sort();
  for (let stack = first; stack < end; stack++) numberOf[oldStack[stack]] = stack;
  for (let i = 0; i < stacks.length; i++) stacks[i] = numberOf[stacks[i]];
  return end;
}

export function splitRows(
  manifest: Manifest,
  blocks: readonly Block[],
  stackCount: number,
  by: SplitBy,
): Split {
  const nameOfId = groupNames(manifest, by);
  const names = [...new Set(nameOfId)];
  const groupOfName = new Map(names.map((name, group) => [name, group]));
  const groupOfId = Int32Array.from(nameOfId, (name) => groupOfName.get(name) as number);
  /** Gives each row the next place of its group: a counting sort, once `starts` are right. */
  const placeRows = (block: Block, starts: Uint32Array): Uint32Array => {
    const { values, mask } = block.column(by === "state" ? "state" : "thread");
    const places = new Uint32Array(block.rows);
    for (let row = 0; row < places.length; row++)
      places[row] = starts[groupOfId[values[row & mask]]]++;
    return places;
  };
  const starts = new Uint32Array(names.length + 1);
  for (const block of blocks) placeRows(block, starts.subarray(1));
  for (let group = 1; group <= names.length; group++) starts[group] += starts[group - 1];

  const byGroup = new Uint32Array(starts[names.length]);
  const cursors = starts.slice();
  const restacked = blocks.map((block) => {
    const [places, stacks] = [placeRows(block, cursors), block.stack];
    for (let row = 0; row < places.length; row++) byGroup[places[row]] = stacks[row];
    return places;
  });
  const groups: Split["groups"] = [];
  const oldStack = new Uint32Array(byGroup.length);
  const numberOf = new Int32Array(stackCount).fill(-1);
  let end = 0;
  names.forEach((name, group) => {
    const first = end;
    end = renumber(byGroup.subarray(starts[group], starts[group + 1]), first, numberOf, oldStack);
    if (first < end) groups.push({ name, first, end });
  });
  for (const places of restacked)
    for (let row = 0; row < places.length; row++) places[row] = byGroup[places[row]];
  return { groups, oldStack: oldStack.subarray(0, end), restacked };
}
