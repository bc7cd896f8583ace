/** The first part of the payload, which describes the others. See docs/payload.md. */
import type { Range } from "../base/ranges";

export const PAYLOAD_VERSION = 2;

export type Unit = "count" | "bytes" | "ns";
export type Spread = "none" | "samples" | "even";

export interface Measure {
  name: string;
  label: string;
  unit: Unit;
  spread: Spread;
  column: string;
  total: number;
  /** In a --diff: the baseline's and the target's. */
  sides?: [number, number];
  /** The recorder left events out, and nothing tells how many. */
  lower_bound?: true;
}

export interface BlockInfo {
  part: number;
  rows: number;
  time: Range;
  /** Each row is a sum of others, and spans their cell of time. */
  isFolded: boolean;
}

/** A pool here is that of one source, and a side is one of a --diff. */
export type ThreadGrouping = "thread" | "pool" | "side";

export interface TotalsInfo {
  by: ThreadGrouping;
  hasStacks: boolean;
  /** Without stacks: a row still names one that has its activity. */
  hasActivities: boolean;
  /** The length of its cells; 0 when all its time is one. */
  grain: number;
  blocks: BlockInfo[];
}

export interface PartitionInfo {
  time: Range;
  sources: [first: number, end: number];
  totals: TotalsInfo[];
  blocks: BlockInfo[];
}

/** A profile, or a track of the context. */
export interface TableInfo {
  key: string;
  kind: string;
  title: string;
  remark: string;
  /** By source, the edges of its recorded ranges, each less the one before; see coverage.ts. */
  recorded: number[][];
  /** Those that hold values, the count first. */
  columns: string[];
  /** What a row's span means. */
  spread: Spread;
  /** Those of state, class and the fields in which its stacks can differ. */
  dimensions: string[];
  time: Range;
  totals: TotalsInfo[];
  partitions: PartitionInfo[];
  stackParts: number[];
  stacks: number;
  nodes: number;
  measures: Measure[];
  /** The keys of the tables whose rows it uses. Its stacks are theirs, one table after another. */
  members: string[];
  /** Its rows are added up by pool and in cells this long, but for the slowest; else 0. */
  grain: number;
}

export interface Source {
  name: string;
  shift: number;
  /** When the JVM started, or 0. */
  started: number;
  recorded: Range[];
  facts: { label: string; value: string }[];
  /** Nanoseconds between samples, by profile, where that is known. */
  intervals: Record<string, number>;
}

export interface Finding {
  kind: string;
  sources: number[];
  /** Where it is best seen. */
  profile: string;
  text: string;
  details: string;
  advice: string;
  period_ms: number | null;
  occurrences: { from: number; to: number; source: number }[];
  /** The most telling first, and the profile that they are in. */
  frames: string[];
  frames_profile: string;
  fragment: string;
}

/** One whose tid is below 0 stands for the threads of its pool, in a coarsened page. */
export type Thread = readonly [name: string, tid: number, source: number, pool: number];

export interface Field {
  name: string;
  values: string[];
  holdsClasses: boolean;
}

/** What a page gave up to fit its size. */
export interface Coarsening {
  /** Rows are added up by pool, and by cells that start at multiples of this... */
  grain: number;
  /** ...except in these times, at whose edges cells stop too. */
  fine: Range[];
  /** For the reader. */
  text: string;
}

export interface Manifest {
  version: number;
  title: string;
  view: Record<string, string>;
  resolution: number;
  axis: Range;
  range: Range;
  functions: number;
  frames: number;
  sources: Source[];
  threads: Thread[];
  pools: string[];
  /** By source: 1 for the target of a --diff, else 0. */
  sides: number[];
  /** By source, in bytes; 0 where it is unknown. */
  heapLimits: number[];
  states: string[];
  /** Those that sets of labels name. */
  labelFields: Field[];
  /** The names of the input's fields, by what became of them. */
  fields: Record<"stand_ins" | "put_in" | "folded" | "left_out", string[]>;
  coarse?: Coarsening;
  notes: { level: "damage" | "remark"; file: string; text: string }[];
  profiles: TableInfo[];
  tracks: TableInfo[];
  /** Tables that only serve as members. */
  supplements: TableInfo[];
  findings: Finding[];
  /** What to say when there are none. */
  verdict: string;
  blind_spots: { text: string; remedy: string }[];
}

export const isPause = (track: TableInfo) => track.measures[0].spread === "even";
