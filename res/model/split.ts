/** Puts each row's thread, pool, state or source under its stack as a root. */
import type { Manifest } from "./manifest";
import type { Block } from "./rows";
import { PathCopier, type StackTree, TreeBuilder } from "./stack_tree";
import type { Symbols } from "./symbols";
import { poolName, threadLabel } from "./threads";

export type SplitBy = "thread" | "pool" | "state" | "source";

/** Each pair of a group and a stack that occurs is a new stack. */
export interface Split {
  groups: { name: string; stacks: Uint32Array }[];
  /** For each block, its rows' new stacks. */
  restacked: Uint32Array[];
  stackCount: number;
}

function groupNames(manifest: Manifest, by: SplitBy): string[] {
  if (by === "state") return manifest.states;
  return manifest.threads.map(([, , source], thread) => {
    if (by === "source") return manifest.sources[source].name;
    return (by === "pool" ? poolName : threadLabel)(manifest, thread);
  });
}

/** Replaces stacks by new numbers from `first` on, and returns the old ones in that order. */
function renumber(stacks: Uint32Array, first: number, numberOf: Int32Array): Uint32Array {
  const distinct: number[] = [];
  for (let i = 0; i < stacks.length; i++) {
    if (numberOf[stacks[i]] >= first) continue;
    numberOf[stacks[i]] = first;
    distinct.push(stacks[i]);
  }
  const sorted = Uint32Array.from(distinct).sort();
  for (let i = 0; i < sorted.length; i++) numberOf[sorted[i]] = first + i;
  for (let i = 0; i < stacks.length; i++) stacks[i] = numberOf[stacks[i]];
  return sorted;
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
  const split: Split = { groups: [], restacked, stackCount: 0 };
  const numberOf = new Int32Array(stackCount).fill(-1);
  names.forEach((name, group) => {
    const own = byGroup.subarray(starts[group], starts[group + 1]);
    const stacks = renumber(own, split.stackCount, numberOf);
    if (stacks.length) split.groups.push({ name, stacks });
    split.stackCount += stacks.length;
  });
  for (const places of restacked)
    for (let row = 0; row < places.length; row++) places[row] = byGroup[places[row]];
  return split;
}

export function splitTree(tree: StackTree, symbols: Symbols, split: Split): StackTree {
  const nodesPerStack = Math.max(tree.frame.length / tree.leaf.length, 6);
  const builder = new TreeBuilder(
    split.stackCount,
    Math.ceil(split.stackCount * nodesPerStack),
    true,
  );
  const copier = new PathCopier(builder, tree.parent, tree.frame);
  for (const { name, stacks } of split.groups) {
    builder.push(symbols.marker(`[${name}]`));
    for (let i = 0; i < stacks.length; i++) {
      copier.moveTo(tree.leaf[stacks[i]]);
      builder.endStack();
    }
    copier.moveTo(0);
    builder.pop();
  }
  return builder.finish();
}
