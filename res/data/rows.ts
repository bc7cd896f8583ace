/** A block of a profile's rows, in order of bucket. A column is decoded when it is first used. */

import { lowerBound, type Range } from "../base/ranges";
import type { BlockInfo } from "./manifest";
import { accumulate, Reader, streamsOf } from "./streams";

const COLUMNS = [
  "start",
  "span",
  "thread",
  "state",
  "count",
  "duration",
  "bytes",
  "periods",
  "jvm_load",
  "heap_used",
  "unreleased_count",
  "unreleased_bytes",
  "interval",
] as const;
export type ColumnName = (typeof COLUMNS)[number];

/** Row `i` has `values[i & mask]`: the mask is 0 when all rows share one value, else -1. */
export interface Column {
  values: Uint16Array | Uint32Array | Float64Array;
  mask: number;
  most: number;
}

function decodeColumn(stream: Reader, rows: number): Column {
  const least = stream.next();
  const wide = stream.isDone ? new Float64Array(1) : stream.nextMany(rows);
  let most = least;
  for (let row = 0; row < wide.length; row++) {
    wide[row] += least;
    if (wide[row] > most) most = wide[row];
  }
  const Narrowest = most < 2 ** 16 ? Uint16Array : most < 2 ** 32 ? Uint32Array : Float64Array;
  const values = new Narrowest(wide.length);
  values.set(wide);
  return { values, mask: wide.length === 1 ? 0 : -1, most };
}

function countVarints(bytes: Uint8Array): number {
  let count = bytes.length;
  for (let i = 0; i < bytes.length; i++) count -= bytes[i] >> 7;
  return count;
}

export class Block {
  readonly rows: number;
  /** From the first bucket to the end of the last row. */
  readonly time: Range;
  /** One more than there are buckets. */
  readonly firstRow: Uint32Array;
  /** For each bucket, how many resolutions it lies after the first. */
  private readonly buckets: Uint32Array | Float64Array;
  /** Each holds only its own bytes, and only until it is decoded. */
  private readonly columns = {} as Record<ColumnName, Column | Reader>;
  private stacks: Uint32Array | Reader;

  constructor(
    part: Uint8Array,
    info: BlockInfo,
    private readonly resolution: number,
  ) {
    const [steps, sizes, ...streams] = streamsOf(part);
    const [stacks, ...columns] = streams.map(({ bytes }) => new Reader(bytes.slice()));
    this.stacks = stacks;
    for (const [i, name] of COLUMNS.entries()) this.columns[name] = columns[i];
    this.rows = info.rows;
    this.time = info.time;
    const count = countVarints(steps.bytes);
    const isShort = (info.time[1] - info.time[0]) / resolution < 2 ** 32;
    this.buckets = new (isShort ? Uint32Array : Float64Array)(count);
    this.buckets.set(accumulate(steps.nextMany(count)));
    this.firstRow = new Uint32Array(count + 1);
    this.firstRow.set(accumulate(sizes.nextMany(count)), 1);
  }

  timeOf(bucket: number): number {
    return this.time[0] + this.buckets[bucket] * this.resolution;
  }

  /** The first bucket at or after `time`, given that none before `first` is. */
  bucketFrom(time: number, first = 0): number {
    const { buckets } = this;
    const wanted = Math.ceil((time - this.time[0]) / this.resolution);
    const most = first < buckets.length ? Math.max(wanted - buckets[first], 0) : 0;
    return lowerBound(buckets, wanted, first, Math.min(first + most, buckets.length));
  }

  get stack(): Uint32Array {
    if (!(this.stacks instanceof Reader)) return this.stacks;
    const [stacks, firstRow] = [new Uint32Array(this.rows), this.firstRow];
    const steps = this.stacks.nextMany(this.rows);
    // Buckets of one or two rows would make a loop for each of them slow.
    stacks.fill(0xffffffff);
    for (let bucket = 0; bucket < firstRow.length - 1; bucket++) stacks[firstRow[bucket]] = 0;
    for (let row = 0, stack = 0; row < stacks.length; row++) {
      stack = (stack & stacks[row]) + (steps[row] | 0);
      stacks[row] = stack;
    }
    this.stacks = stacks;
    return stacks;
  }

  column(name: ColumnName): Column {
    const held = this.columns[name];
    const column = held instanceof Reader ? decodeColumn(held, this.rows) : held;
    this.columns[name] = column;
    return column;
  }
}
