/** A block of a profile's rows, in order of bucket. A column is decoded when it is first used. */
import type { BlockInfo } from "./manifest";
import type { Range } from "./ranges";
import { type Reader, streamsOf } from "./streams";

const COLUMNS = ["start", "span", "thread", "state", "count", "amount", "extra"] as const;
export type ColumnName = (typeof COLUMNS)[number];

/** Row `i` has `values[i & mask]`: the mask is 0 when all rows share one value, else -1. */
export interface Column {
  values: Uint16Array | Uint32Array | Float64Array;
  mask: number;
  most: number;
}

let scratch = new Float64Array(0);

function decodeColumn(stream: Reader, rows: number): Column {
  const least = stream.next();
  const count = stream.isDone ? 1 : rows;
  if (scratch.length < count) scratch = new Float64Array(count);
  const wide = scratch;
  let most = least;
  for (let row = 0; row < count; row++) {
    wide[row] = stream.isDone ? least : least + stream.next();
    if (wide[row] > most) most = wide[row];
  }
  const Narrowest = most < 2 ** 16 ? Uint16Array : most < 2 ** 32 ? Uint32Array : Float64Array;
  const values = new Narrowest(count);
  for (let row = 0; row < count; row++) values[row] = wide[row];
  return { values, mask: count === 1 ? 0 : -1, most };
}

export class Block {
  readonly rows: number;
  /** From the first bucket to the end of the last row. */
  readonly time: Range;
  readonly bucketTimes: Float64Array;
  /** One more than there are buckets. */
  readonly firstRow: Uint32Array;
  private readonly streams: Reader[];
  private readonly columns: Partial<Record<ColumnName, Column>> = {};
  private stackColumn?: Uint32Array;

  constructor(part: Uint8Array, info: BlockInfo, resolution: number) {
    const [steps, sizes, ...streams] = streamsOf(part);
    this.streams = streams;
    this.rows = info.rows;
    this.time = info.time;
    const times = new Float64Array(steps.bytes.length);
    const firstRow = new Uint32Array(times.length + 1);
    let count = 0;
    for (let time = info.time[0]; !steps.isDone; count++) {
      time += steps.next() * resolution;
      times[count] = time;
      firstRow[count + 1] = firstRow[count] + sizes.next();
    }
    this.bucketTimes = times.subarray(0, count);
    this.firstRow = firstRow.subarray(0, count + 1);
  }

  get stack(): Uint32Array {
    if (this.stackColumn) return this.stackColumn;
    const [stacks, steps, firstRow] = [new Uint32Array(this.rows), this.streams[0], this.firstRow];
    for (let bucket = 1, row = 0; bucket < firstRow.length; bucket++) {
      for (let stack = 0; row < firstRow[bucket]; row++) {
        stack += steps.next();
        stacks[row] = stack;
      }
    }
    this.stackColumn = stacks;
    return stacks;
  }

  column(name: ColumnName): Column {
    this.columns[name] ??= decodeColumn(this.streams[1 + COLUMNS.indexOf(name)], this.rows);
    return this.columns[name];
  }
}
