/** Some rows of a table, in runs of one thread. A column is decoded when it is first used. */
import type { BlockInfo, TableInfo } from "./manifest";
import {
  type Column,
  decodeForecast,
  decodePlanes,
  type Forecast,
  narrowest,
  ONES,
  type Planes,
  readForecast,
  readPlanes,
  unzigzag,
} from "./numbers";
import { accumulate, Reader } from "./streams";

/** What a scan reads of a block. */
export type Rows = Pick<Block, "threads" | "firstRow" | "info" | "has" | "column">;

export class Block {
  /** By run. */
  readonly threads: Uint32Array;
  /** One more than there are runs. */
  readonly firstRow: Uint32Array;
  private readonly forecasts = new Map<string, Forecast>();
  private readonly starts: { steps: Planes; offsets: Planes };
  private readonly stacks: { common: Uint32Array; codes: Planes };
  private readonly decoded = new Map<string, Column>();
  private readonly packedBytes: number;

  constructor(
    part: Uint8Array,
    readonly info: BlockInfo,
    private readonly table: TableInfo,
    private readonly resolution: number,
  ) {
    const reader = new Reader(part);
    const list = (count: number) => decodePlanes(readPlanes(reader), count);
    const runs = reader.next();
    this.threads = Uint32Array.from(accumulate(list(runs)));
    this.firstRow = new Uint32Array(runs + 1);
    this.firstRow.set(accumulate(list(runs)), 1);
    for (const name of ["count", "span"]) this.forecasts.set(name, readForecast(reader));
    this.starts = { steps: readPlanes(reader), offsets: readPlanes(reader) };
    const common = Uint32Array.of(...(info.isFolded ? [] : list(reader.next())), 0);
    this.stacks = { common, codes: readPlanes(reader) };
    for (const name of [...table.columns.slice(1), info.isFolded ? "weight" : "owner"])
      if (!reader.isDone) this.forecasts.set(name, readForecast(reader));
    this.packedBytes = part.length;
  }

  get bytes(): number {
    return [...this.decoded.values()].reduce(
      (sum, c) => sum + c.values.byteLength,
      this.packedBytes,
    );
  }

  has(name: string): boolean {
    return this.forecasts.has(name);
  }

  /** Frees the decoded columns. */
  forget(): void {
    this.decoded.clear();
  }

  /** "start" counts from the block's own, and is that of its bucket in a row without a span. */
  column(name: string): Column {
    const column = this.decoded.get(name) ?? narrowest(this.decode(name));
    this.decoded.set(name, column);
    return column;
  }

  private decode(name: string): Float64Array {
    const { rows, isFolded } = this.info;
    if (name === "start") return this.decodeStarts();
    if (name === "stack") return isFolded ? this.decodeStackSteps() : this.decodeStacks();
    const spread = isFolded ? "none" : this.table.spread;
    if (name === "span" && spread === "samples") return this.decodeBatchSpans();
    const basis =
      name === "count" || name === "span"
        ? ONES
        : this.column(name === "duration" && spread === "even" ? "span" : "count");
    return decodeForecast(this.forecasts.get(name) as Forecast, rows, basis);
  }

  private decodeBatchSpans(): Float64Array {
    const { values: counts, mask } = this.column("count");
    const spans = new Float64Array(this.info.rows);
    let batches = 0;
    for (let row = 0; row < spans.length; row++) {
      spans[batches] = counts[row & mask] - 1;
      batches += Number(counts[row & mask] > 1);
    }
    const forecast = this.forecasts.get("span") as Forecast;
    const own = decodeForecast(forecast, batches, { values: spans, mask: -1 });
    const ownMask = own.length === 1 ? 0 : -1;
    for (let row = 0, batch = 0; row < spans.length; row++)
      spans[row] = counts[row & mask] > 1 ? own[batch++ & ownMask] : 0;
    return spans;
  }

  private decodeStarts(): Float64Array {
    const { firstRow, resolution, info } = this;
    const { values: spans, mask } = this.column("span");
    const offsets = narrowest(
      decodePlanes(this.starts.offsets, this.starts.offsets[0]?.length ?? info.rows),
    ).values;
    const starts = decodePlanes(this.starts.steps, info.rows);
    const reach = info.isFolded ? 0 : 1;
    for (let run = 0, next = 0; run < this.threads.length; run++) {
      for (let row = firstRow[run], end = firstRow[run + 1], bucket = 0; row < end; row++) {
        bucket += unzigzag(starts[row]);
        starts[row] = bucket * resolution;
        if (!spans[row & mask]) continue;
        starts[row] += offsets[next++];
        bucket = Math.floor((starts[row] + reach * spans[row & mask]) / resolution);
      }
    }
    return starts;
  }

  private decodeStacks(): Float64Array {
    const { common, codes } = this.stacks;
    const stacks = decodePlanes(codes, this.info.rows);
    const count = common.length - 1;
    // Common or not is a matter of chance, so this does without a branch: the list ends in a 0.
    for (let row = 0; row < stacks.length; row++) {
      const beyond = (stacks[row] | 0) - count;
      const isCommon = beyond >> 31;
      stacks[row] = common[count + (beyond & isCommon)] + (beyond & ~isCommon);
    }
    return stacks;
  }

  private decodeStackSteps(): Float64Array {
    const { firstRow } = this;
    const { values: starts, mask } = this.column("start");
    const stacks = decodePlanes(this.stacks.codes, this.info.rows);
    for (let run = 0; run < this.threads.length; run++)
      for (let row = firstRow[run] + 1; row < firstRow[run + 1]; row++)
        if (starts[row & mask] === starts[(row - 1) & mask]) stacks[row] += stacks[row - 1];
    return stacks;
  }
}
