/** Chooses the blocks that answer a question: totals wherever they do so exactly, else rows. */
import { intersecting, lowerBound, type Range } from "../base/ranges";
import type { BlockInfo, Manifest, TableInfo, ThreadGrouping, TotalsInfo } from "../data/manifest";

export interface Question {
  /** Ascending. Totals will not do where one of these cuts their cells. */
  edges: Float64Array;
  /** Only what lies in these is wanted. */
  ranges: readonly Range[];
  /** How finely it tells rows apart, besides by thread and time. */
  needs: "nothing" | "activities" | "stacks" | "rows";
  /** A flag for each thread that is wanted. */
  threads?: Uint8Array;
  /** All that it gives each thread: totals will not do that mix threads which differ in it. */
  byThread: (ArrayLike<number> | undefined)[];
}

export interface Step {
  block: BlockInfo;
  /** What the block holds lies within it. */
  hull: Range;
}

function groupsThatAgree(manifest: Manifest, { byThread }: Question): Set<ThreadGrouping> {
  const { threads, pools, sides } = manifest;
  const agree = (groupOf: (source: number, pool: number) => number) =>
    agreeInGroups(byThread, (id) => groupOf(threads[id][2], threads[id][3]));
  const groupings = new Set<ThreadGrouping>(["thread"]);
  if (agree((source) => sides[source])) groupings.add("side").add("pool");
  else if (agree((source, pool) => source * pools.length + pool)) groupings.add("pool");
  return groupings;
}

function cutsCells(edges: Float64Array, [from, to]: Range, grain: number): boolean {
  const inside = edges.subarray(lowerBound(edges, from + 1), lowerBound(edges, to));
  return inside.some((edge) => !grain || edge % grain);
}

function suffices({ hasStacks, hasActivities }: TotalsInfo, needs: Question["needs"]): boolean {
  if (needs === "activities") return hasActivities || hasStacks;
  return needs === "nothing" || (needs === "stacks" && hasStacks);
}

/** Whether each list gives all the ids of a group the same value. */
export function agreeInGroups(
  lists: readonly (ArrayLike<number> | undefined)[],
  groupOf: (id: number) => number,
): boolean {
  return lists.every((values = []) => {
    const ofGroup = new Map<number, number>();
    for (let id = 0; id < values.length; id++) {
      const group = groupOf(id);
      if (!ofGroup.has(group)) ofGroup.set(group, values[id]);
      else if (ofGroup.get(group) !== values[id]) return false;
    }
    return true;
  });
}

export function planSteps(manifest: Manifest, table: TableInfo, question: Question): Step[] {
  const { edges, ranges, needs, threads } = question;
  const groupings = groupsThatAgree(manifest, question);
  const isWanted = ({ time }: { time: Range }) => intersecting(ranges, time).length > 0;
  const stepsOf = (blocks: BlockInfo[], hull: Range) =>
    blocks.filter(isWanted).map((block) => ({ block, hull }));
  const totalsOf = ({ totals, time }: { totals: TotalsInfo[]; time: Range }) =>
    totals.find(
      (own) => groupings.has(own.by) && suffices(own, needs) && !cutsCells(edges, time, own.grain),
    );
  const whole = totalsOf(table);
  if (whole) return stepsOf(whole.blocks, table.time);

  const sources = new Uint8Array(manifest.sources.length).fill(threads ? 0 : 1);
  threads?.forEach((flag, id) => {
    sources[manifest.threads[id][2]] |= flag;
  });
  return table.partitions
    .filter(
      (partition) => isWanted(partition) && sources.subarray(...partition.sources).includes(1),
    )
    .flatMap((partition) => stepsOf((totalsOf(partition) ?? partition).blocks, partition.time));
}
