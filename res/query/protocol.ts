/** What the page can ask about rows and stacks. It is all plain data, to cross to a worker. */
import type { Range } from "../base/ranges";
import type { SymbolColumns } from "../data/symbols";
import type { StackTree } from "../tree/stack_tree";

/** Some times for each of some threads, or for all threads of each of some sources. */
export interface ThreadTimes {
  by: "thread" | "source";
  /** By id: the starts and ends of ranges that are apart, ascending. */
  edges: Map<number, Float64Array>;
}

/** Which rows count, and as what. A missing list of flags keeps everything. */
export interface Query {
  /** The key of a profile, or of a track of pauses. */
  table: string;
  measure: string;
  threads?: Uint8Array;
  stacks?: Uint8Array;
  /** In nanoseconds: only events that took this long themselves. Folded rows never do. */
  durations?: Range;
  /** Only the parts of rows that lie in their thread's times. */
  during?: ThreadTimes;
  /** Of busy time: the time that threads waited for work counts too. */
  withIdle?: boolean;
  /** By thread: what its rows are multiplied by. */
  weights?: Float64Array;
}

export interface Side {
  query: Query;
  ranges: readonly Range[];
}

/** Gives each thread or stack a group below `count`. Lanes are of threads, and -1 leaves one out. */
export interface Grouping {
  by: "thread" | "stack";
  ofId: Int32Array;
  count: number;
}

export interface WeighedSide extends Side {
  /** What each stack's sum is multiplied by. */
  stackWeights?: Float64Array;
}

export interface SumsRequest {
  target: WeighedSide;
  baseline?: WeighedSide;
  splitBy?: Grouping;
}

export interface Sums {
  /** As StackSums takes them. With a baseline they are whole tallies. */
  cells: Float64Array;
  width: number;
  /**
   * Each pair of a group and a stack that has weight is a new stack, and `cells` is by those. Group
   * `i` has the new stacks from `starts[i]` to `starts[i + 1]`, in the order of the old ones.
   */
  split?: { starts: Uint32Array; oldStack: Uint32Array };
}

export interface BinsRequest {
  query: Query;
  /** Ascending multiples of the resolution. */
  edges: Float64Array;
  /** Each gets a line of cells. */
  lanes?: Grouping;
  /** Within a lane, each group of stacks gets a line; or each class of the events' own durations. */
  layers?: Grouping | "duration";
  /** Without it, a duration that crosses many cells may be a nanosecond off in each. */
  isExact?: boolean;
}

export interface TotalsRequest extends Side {
  /** Without it there is one total. */
  by?: "thread";
}

export interface RowsRequest extends Side {
  /** Which rows come first, and so stay within the limit. */
  order: "time" | "longest";
  limit: number;
}

/** A sample, a batch of samples or a duration. */
export interface Row {
  /** Without a span it is that of its bucket, in which a thread's rows keep their true order. */
  start: number;
  span: number;
  thread: number;
  stack: number;
  count: number;
  /** Nanoseconds; 0 where the table has no time. */
  duration: number;
  /** The thread that held the lock, or -1. */
  owner: number;
}

export interface RowList {
  rows: Row[];
  /** Whether the limit left some out. */
  isCut: boolean;
  /** How many samples or events the page holds only as sums. */
  folded: number;
}

/** When the rows happened, in each source; or for each thread, when it was their `owner`. */
export interface TimesRequest extends Side {
  by: ThreadTimes["by"];
}

export interface TrackRequest {
  /** An index into the manifest's tracks. */
  track: number;
  measure: string;
  sources: readonly number[];
  edges: Float64Array;
}

export interface TrackValues {
  /** NaN where there is none: the track was not recorded, or its first reading is still to come. */
  values: Float64Array;
  coverage: Float64Array;
}

/** Each kind of request, and its answer. An answer's arrays are the asker's to keep. */
interface Exchanges {
  sums: [SumsRequest, Sums];
  bins: [BinsRequest, Float64Array];
  totals: [TotalsRequest, Float64Array];
  rows: [RowsRequest, RowList];
  times: [TimesRequest, ThreadTimes];
  track: [TrackRequest, TrackValues[]];
  tree: [{ table: string }, StackTree];
  /** By stack: its state, or else its value of one of `labelFields`, or their count for none. */
  stackValues: [{ table: string; field?: number }, Int32Array];
  symbols: [undefined, SymbolColumns];
}

export type Kind = keyof Exchanges;
export type Request<K extends Kind> = Exchanges[K][0];
export type Answer<K extends Kind> = Exchanges[K][1];

export type Ask = <K extends Kind>(
  kind: K,
  request: Request<K>,
  signal?: AbortSignal,
) => Promise<Answer<K>>;
