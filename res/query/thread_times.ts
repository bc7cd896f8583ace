/** Finds when rows happened, and cuts other rows down to such times. */
import { lowerBound, type Range, union } from "../base/ranges";
import type { Rows } from "../data/block";
import type { Manifest, Spread } from "../data/manifest";
import { spreadBefore } from "../data/measure";
import { type Column, narrowest } from "../data/numbers";
import type { Query, Row, ThreadTimes } from "./protocol";

const FEWEST_TO_JOIN = 1 << 16;

/** A sample stands for the time until the next one. */
function rangeOf({ start, span, count, duration }: Row, spread: Spread, resolution: number): Range {
  if (span && spread === "even") return [start, start + span];
  const sampleMs = spread === "even" ? 0 : Math.round(duration / count / 1e6);
  return [start, start + span + Math.max(sampleMs, resolution)];
}

export class TimesGatherer {
  private readonly lists = new Map<number, { ranges: Range[]; limit: number }>();

  constructor(
    private readonly manifest: Manifest,
    private readonly by: ThreadTimes["by"],
  ) {}

  add(row: Row, spread: Spread): void {
    const id = this.by === "source" ? this.manifest.threads[row.thread][2] : row.owner;
    if (id < 0) return;
    const list = this.lists.get(id) ?? { ranges: [], limit: FEWEST_TO_JOIN };
    this.lists.set(id, list);
    if (list.ranges.push(rangeOf(row, spread, this.manifest.resolution)) < list.limit) return;
    list.ranges = union(list.ranges);
    list.limit = FEWEST_TO_JOIN + 2 * list.ranges.length;
  }

  finish(): ThreadTimes {
    const edges = new Map<number, Float64Array>();
    for (const [id, { ranges }] of this.lists)
      edges.set(id, Float64Array.from(union(ranges).flat()));
    return { by: this.by, edges };
  }
}

/** A part of a row. `share` is its part of the row's values. */
interface Piece {
  row: number;
  start: number;
  span: number;
  count: number;
  share: number;
}

/** The part of a row with a span that lies between two offsets from its start. */
function pieceOf(whole: Piece, spread: Spread, from: number, to: number): Piece | undefined {
  const { row, start, span, count } = whole;
  if (spread === "even") {
    const length = Math.min(to, span) - from;
    return { row, start: start + from, span: length, count, share: length / span };
  }
  const [first, end] = [from, to].map((offset) => spreadBefore(false, count, span, offset));
  if (first === end) return undefined;
  const [head, tail] = [first, end - 1].map((sample) => Math.floor((sample * span) / (count - 1)));
  const share = (end - first) / count;
  return { row, start: start + head, span: tail - head, count: end - first, share };
}

/** What a block holds of a query's times. A row without a span, or a folded one, stays whole. */
export function rowsDuring(
  block: Rows,
  spread: Spread,
  { during, stacks, threads: wanted }: Query,
  { threads, resolution }: Manifest,
): Rows {
  if (!during) return block;
  const { info } = block;
  const cell = (name: string, row: number) => {
    const { values, mask } = block.column(name);
    return values[row & mask];
  };
  const pieces: Piece[] = [];
  const firstRow = new Uint32Array(block.firstRow.length);
  for (const [run, thread] of block.threads.entries()) {
    const edges = during.edges.get(during.by === "source" ? threads[thread][2] : thread);
    const own = edges && wanted?.[thread] !== 0 ? block.column("stack") : undefined;
    for (let row = block.firstRow[run]; edges && own && row < block.firstRow[run + 1]; row++) {
      if (stacks?.[own.values[row & own.mask]] === 0) continue;
      const [start, span] = [cell("start", row), cell("span", row)];
      const begin = info.time[0] + start;
      const staysWhole = !span || info.isFolded || spread === "none";
      const end = begin + (span || resolution) + Number(!staysWhole && spread === "samples");
      for (let at = lowerBound(edges, begin + 1) & ~1; edges[at] < end; at += 2) {
        const whole = { row, start, span, count: cell("count", row), share: 1 };
        const [from, to] = [Math.max(edges[at] - begin, 0), edges[at + 1] - begin];
        const piece = staysWhole ? whole : pieceOf(whole, spread, from, to);
        if (piece) pieces.push(piece);
        if (staysWhole) break;
      }
    }
    firstRow[run + 1] = pieces.length;
  }
  const valueOfPiece = (name: string, piece: Piece, index: number) => {
    // An event counts once, however it is cut.
    if (name === "count" && spread === "even" && pieces[index - 1]?.row === piece.row) return 0;
    if (name === "start" || name === "span" || name === "count") return piece[name];
    const isAmount = name !== "stack" && name !== "owner";
    return Math.round(cell(name, piece.row) * (isAmount ? piece.share : 1));
  };
  const columns = new Map<string, Column>();
  return {
    threads: block.threads,
    firstRow,
    info: { ...info, rows: pieces.length },
    has: (name) => block.has(name),
    column(name) {
      const column =
        columns.get(name) ??
        narrowest(Float64Array.from(pieces, (piece, index) => valueOfPiece(name, piece, index)));
      columns.set(name, column);
      return column;
    },
  };
}
