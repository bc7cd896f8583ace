/** Sums for each pair of a group and a stack that has any weight. */
import type { Rows } from "../data/block";
import type { Grouping, Sums } from "./protocol";

/** Of a pair, as against looking through a word of bits. */
const SORTING_COST = 30;

/** Stacks, in any order and with repeats, and `width` numbers for each. */
interface Entries {
  stacks: Uint32Array;
  numbers: Float64Array;
}

/** Gathers what a scan adds to `numbers`, run by run, so that it needs only one row for each stack. */
export class ThreadSplit {
  readonly numbers: Float64Array;
  private readonly byGroup: Entries[][];
  private room: Entries = { stacks: new Uint32Array(0), numbers: new Float64Array(0) };
  private used = 0;
  private count = 0;

  constructor(
    private readonly grouping: Grouping,
    private readonly stackCount: number,
    private readonly width: number,
  ) {
    this.numbers = new Float64Array(stackCount * width).fill(0);
    this.byGroup = Array.from({ length: grouping.count }, () => []);
  }

  takeRun(block: Rows, run: number, firstStack: number): void {
    const { numbers, width } = this;
    const [first, end] = [block.firstRow[run], block.firstRow[run + 1]];
    if (this.used + end - first > this.room.stacks.length) {
      const size = Math.max(end - first, block.info.rows);
      this.room = { stacks: new Uint32Array(size), numbers: new Float64Array(size * width) };
      this.used = 0;
    }
    const { stacks: ownStacks, numbers: own } = this.room;
    const { values: stacks, mask } = block.column("stack");
    let next = this.used;
    for (let row = first; row < end; row++) {
      const stack = firstStack + stacks[row & mask];
      const at = stack * width;
      if (!numbers[at] && !(width > 1 && numbers[at + 1])) continue;
      ownStacks[next] = stack;
      for (let i = 0; i < width; i++) {
        own[next * width + i] = numbers[at + i];
        numbers[at + i] = 0;
      }
      next++;
    }
    if (next === this.used) return;
    this.byGroup[this.grouping.ofId[block.threads[run]]].push({
      stacks: ownStacks.subarray(this.used, next),
      numbers: own.subarray(this.used * width, next * width),
    });
    this.count += next - this.used;
    this.used = next;
  }

  /** The cells are not running totals yet. */
  finish(): Sums {
    const { numbers, width } = this;
    const cells = new Float64Array((this.count + 1) * width);
    const oldStack = new Uint32Array(this.count);
    const starts = new Uint32Array(this.byGroup.length + 1);
    const seen = new Int32Array((this.stackCount >>> 5) + 1);
    for (const [group, lists] of this.byGroup.entries()) {
      let [end, listed] = [starts[group], 0];
      for (const entries of lists) listed += addEntries(entries, width, numbers, seen);
      const isFew = listed * SORTING_COST < seen.length;
      const sorted = isFew && Uint32Array.from(lists.flatMap(({ stacks }) => [...stacks])).sort();
      for (let i = 0, count = (sorted || seen).length; i < count; i++) {
        const word = sorted ? sorted[i] >>> 5 : i;
        for (let bits = seen[word]; bits; bits &= bits - 1) {
          const stack = (word << 5) + 31 - Math.clz32(bits & -bits);
          oldStack[end++] = stack;
          for (let k = 0; k < width; k++) {
            cells[end * width + k] = numbers[stack * width + k];
            numbers[stack * width + k] = 0;
          }
        }
        seen[word] = 0;
      }
      starts[group + 1] = end;
    }
    const pairs = starts[this.byGroup.length];
    const split = { starts, oldStack: oldStack.subarray(0, pairs) };
    return { cells: cells.subarray(0, (pairs + 1) * width), width, split };
  }
}

function addEntries(entries: Entries, width: number, into: Float64Array, seen: Int32Array): number {
  const { stacks, numbers } = entries;
  for (let i = 0; i < stacks.length; i++) {
    seen[stacks[i] >>> 5] |= 1 << stacks[i];
    for (let k = 0; k < width; k++) into[stacks[i] * width + k] += numbers[i * width + k];
  }
  return stacks.length;
}

/** Where each stack is in one group, a split only puts them in another order. */
export function splitByStack({ cells, width }: Sums, { ofId, count }: Grouping): Sums {
  const hasWeight = (stack: number) =>
    cells[(stack + 1) * width] || (width > 1 && cells[(stack + 1) * width + 1]);
  const starts = new Uint32Array(count + 1);
  for (let stack = 0; stack < ofId.length; stack++) if (hasWeight(stack)) starts[ofId[stack] + 1]++;
  for (let group = 1; group <= count; group++) starts[group] += starts[group - 1];
  const [next, oldStack] = [starts.slice(), new Uint32Array(starts[count])];
  const ordered = new Float64Array((oldStack.length + 1) * width);
  for (let stack = 0; stack < ofId.length; stack++) {
    if (!hasWeight(stack)) continue;
    const place = next[ofId[stack]]++;
    oldStack[place] = stack;
    for (let k = 0; k < width; k++)
      ordered[(place + 1) * width + k] = cells[(stack + 1) * width + k];
  }
  return { cells: ordered, width, split: { starts, oldStack } };
}
