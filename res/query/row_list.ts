/** Single rows, for views that show events one by one. */
import { intersecting } from "../base/ranges";
import type { Block } from "../data/block";
import type { Query, Row, RowList, RowsRequest } from "./protocol";

const ORDERS = {
  time: (a: Row, b: Row) => a.start - b.start,
  longest: (a: Row, b: Row) => b.duration - a.duration,
};

export class RowLister {
  private readonly list: RowList = { rows: [], isCut: false, folded: 0 };
  /** The last of those that stayed, once some have gone. */
  private last?: Row;

  constructor(
    private readonly request: RowsRequest,
    private readonly resolution: number,
  ) {}

  /** `query` is that of the block's own table. */
  add(block: Block, { threads, stacks, durations }: Query, firstStack: number): void {
    const { ranges, order, limit } = this.request;
    const [shortest, tooLong] = durations ?? [0, Infinity];
    const cell = (name: string, row: number) => {
      const { values, mask } = block.column(name);
      return values[row & mask];
    };
    const [hasDuration, hasOwner] = [block.has("duration"), block.has("owner")];
    for (const [run, thread] of block.threads.entries()) {
      if (threads?.[thread] === 0) continue;
      for (let at = block.firstRow[run]; at < block.firstRow[run + 1]; at++) {
        const [stack, span] = [cell("stack", at), cell("span", at)];
        const start = block.info.time[0] + cell("start", at);
        if (stacks?.[stack] === 0) continue;
        if (!intersecting(ranges, [start, start + (span || this.resolution)]).length) continue;
        const count = cell("count", at);
        if (block.info.isFolded) {
          this.list.folded += count;
          continue;
        }
        const duration = hasDuration ? cell("duration", at) : 0;
        if (duration < shortest || duration >= tooLong) continue;
        const owner = hasOwner ? cell("owner", at) - 1 : -1;
        const row = { start, span, thread, stack: firstStack + stack, count, duration, owner };
        if (this.last && ORDERS[order](row, this.last) >= 0) continue;
        if (this.list.rows.push(row) > 2 * limit) this.finish();
      }
    }
  }

  finish(): RowList {
    const { list, request } = this;
    list.rows.sort(ORDERS[request.order]);
    if (list.rows.length > request.limit) {
      list.rows.length = request.limit;
      [list.isCut, this.last] = [true, list.rows[request.limit - 1]];
    }
    return list;
  }
}
