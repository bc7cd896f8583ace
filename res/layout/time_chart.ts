/** One thread's stacks in order of time. */
import { complement, duration, intersect, lowerBound, type Range, union } from "../base/ranges";
import type { Symbols } from "../data/symbols";
import type { Row } from "../query/protocol";
import type { StackTree } from "../tree/stack_tree";

/** Of the functions that all stacks share, this many stay, to show where the others are called. */
const SHARED_KEPT = 2;

/** The time that a row is drawn in, in milliseconds with fractions. */
export interface Slot {
  from: number;
  to: number;
  row: Row;
  /** Otherwise it has samples, whose times are known only to the bucket. */
  isTimed: boolean;
}

export interface SlotOptions {
  resolution: number;
  /** Whether a stack's rows are events with a duration of their own. */
  isTimed(stack: number): boolean;
  /** The thread's requests, in order, and whether a stack's rows lie in one. */
  requests: readonly Range[];
  isInRequest(stack: number): boolean;
}

const near = (ranges: readonly Range[], ends: readonly number[], [from, to]: Range) =>
  ranges.slice(lowerBound(ends, from), lowerBound(ends, to) + 1);

/** The time that is `share` of the way through some ranges. */
function timeThrough(ranges: readonly Range[], share: number): number {
  let left = share * duration(ranges);
  for (const [from, to] of ranges) {
    if (left < to - from) return from + left;
    left -= to - from;
  }
  return ranges[ranges.length - 1][1];
}

/**
 * Rows with a span keep their times. The others share, in order, what those leave of their bucket,
 * and each lasts for the time that it stands for. No two slots overlap.
 */
export function placeRows(rows: readonly Row[], options: SlotOptions): Slot[] {
  const { resolution, requests } = options;
  const slots: Slot[] = [];
  const buckets = new Map<number, Row[]>();
  for (const row of rows) {
    const { start, span, stack } = row;
    if (span) slots.push({ from: start, to: start + span, row, isTimed: options.isTimed(stack) });
    else if (!buckets.get(start)?.push(row)) buckets.set(start, [row]);
  }
  const taken = union(slots.map(({ from, to }) => [from, to]));
  const [takenEnds, requestEnds] = [taken, requests].map((list) => list.map(([, to]) => to));
  for (const [start, own] of buckets) {
    const bucket: Range = [start, start + resolution];
    const free = complement(near(taken, takenEnds, bucket), bucket);
    const inRequests = intersect(free, near(requests, requestEnds, bucket));
    const areInRequests = inRequests.length && own.every(({ stack }) => options.isInRequest(stack));
    const room = areInRequests ? inRequests : free;
    for (const [i, row] of room.length ? own.entries() : []) {
      const from = timeThrough(room, i / own.length);
      slots.push({ from, to: from, row, isTimed: options.isTimed(row.stack) });
    }
  }
  slots.sort((a, b) => a.from - b.from || b.to - a.to);
  let reached = -Infinity;
  for (const [i, slot] of slots.entries()) {
    const { row, isTimed } = slot;
    if (!isTimed || !row.span) {
      const next = slots[i + 1]?.from ?? Infinity;
      const end = slot.to + (row.duration / (row.count || 1) / 1e6 || resolution);
      // A gap of less than a bucket between samples comes only from the rounding of their times.
      const closesGap = !isTimed && !slots[i + 1]?.isTimed && next - end < resolution / 2 + 1;
      const [starts, ends] = requests[lowerBound(requestEnds, slot.to)] ?? [Infinity, Infinity];
      // It stays in its request, or out of the next one.
      const edge = options.isInRequest(row.stack)
        ? starts <= slot.to && ends
        : starts > slot.to && starts;
      const limit = edge || Infinity;
      slot.to = Math.max(Math.min(closesGap ? next : end, next, limit), slot.to);
    }
    slot.from = Math.max(slot.from, reached);
    reached = Math.max(reached, slot.to);
  }
  return slots.filter(({ from, to }) => from < to);
}

/** Slots that follow each other without a gap, and agree in something. */
export interface Bar {
  from: number;
  to: number;
  /** A frame, or an activity. */
  value: number;
  /** Its slots. */
  first: number;
  end: number;
}

/** A line of bars for each depth. A slot goes on the bar before it if all its callers do too. */
export function stackBars(
  slots: readonly Slot[],
  pathOf: (slot: Slot) => readonly number[],
  breaks: (before: Slot, slot: Slot) => boolean = () => false,
): Bar[][] {
  const lines: Bar[][] = [];
  for (const [index, slot] of slots.entries()) {
    const before = slots[index - 1];
    let continues = before && slot.from - before.to < 1 && !breaks(before, slot);
    for (const [depth, value] of pathOf(slot).entries()) {
      lines[depth] ??= [];
      const last = lines[depth].at(-1);
      continues &&= last?.end === index && last.value === value;
      if (last && continues) [last.to, last.end] = [slot.to, index + 1];
      else lines[depth].push({ from: slot.from, to: slot.to, value, first: index, end: index + 1 });
    }
  }
  return lines;
}

export function framesOf(tree: StackTree, stack: number): number[] {
  const frames: number[] = [];
  for (let node = tree.leaf[stack]; node; node = tree.parent[node]) frames.push(tree.frame[node]);
  return frames.reverse();
}

/**
 * Cuts off what leads to the last functions of the application that all stacks with any such function
 * share. Servers reach it along several paths, so it need not be at one depth. Returns what one lost.
 */
export function trimSharedRoots(symbols: Symbols, paths: number[][]): number[] {
  const fnOf = (frame: number) => symbols.function[frame];
  const isCode = (fn: number) => symbols.isApplication[fn];
  const withCode = paths.filter((path) => path.some((frame) => isCode(fnOf(frame))));
  const counts = new Map<number, number>();
  for (const path of withCode)
    for (const fn of new Set(path.map(fnOf))) counts.set(fn, (counts.get(fn) ?? 0) + 1);
  const shared = [...counts.keys()].filter(
    (fn) => counts.get(fn) === withCode.length && isCode(fn),
  );
  const anchor = shared.at(-SHARED_KEPT) ?? shared[0];
  const lost = withCode.map((path) =>
    path.splice(
      0,
      Math.max(
        path.findIndex((frame) => fnOf(frame) === anchor),
        0,
      ),
    ),
  );
  return lost[0] ?? [];
}
