/** Single rows, for views that show events one by one. */
import { intersecting } from "../base/ranges";
import type { Rows } from "../data/block";
import type { Row, RowList, RowsRequest, Side } from "./protocol";

const ORDERS = {
  time: (a: Row, b: Row) => a.start - b.start,
  longest: (a: Row, b: Row) => b.duration - a.duration,
};

/** The side's query is that of the block's own table. */
export function visitRows(
  block: Rows,
  { query: { threads, stacks, durations }, ranges }: Side,
  { firstStack, resolution }: { firstStack: number; resolution: number },
  visit: (row: Row) => void,
): void {
  const [shortest, tooLong] = (!block.info.isFolded && durations) || [0, Infinity];
  const cell = (name: string, row: number) => {
    const { values, mask } = block.column(name);
    return values[row & mask];
  };
  const [hasDuration, hasOwner] = [block.has("duration"), block.has("owner")];
  for (const [run, thread] of block.threads.entries()) {
    if (threads?.[thread] === 0) continue;
    const { values, mask } = block.column("stack");
    for (let at = block.firstRow[run]; at < block.firstRow[run + 1]; at++) {
      const stack = values[at & mask];
      if (stacks?.[stack] === 0) continue;
      const [start, span] = [block.info.time[0] + cell("start", at), cell("span", at)];
      if (!intersecting(ranges, [start, start + (span || resolution)]).length) continue;
      const duration = hasDuration ? cell("duration", at) : 0;
      if (duration < shortest || duration >= tooLong) continue;
      const [count, owner] = [cell("count", at), hasOwner ? cell("owner", at) - 1 : -1];
      visit({ start, span, thread, stack: firstStack + stack, count, duration, owner });
    }
  }
}

export class RowLister {
  private readonly list: RowList = { rows: [], isCut: false, folded: 0 };
  /** The last of those that stayed, once some have gone. */
  private last?: Row;

  constructor(private readonly request: RowsRequest) {}

  add(row: Row, isFolded: boolean): void {
    const { order, limit } = this.request;
    if (isFolded) this.list.folded += row.count;
    else if (this.last && ORDERS[order](row, this.last) >= 0) return;
    else if (this.list.rows.push(row) > 2 * limit) this.finish();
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
