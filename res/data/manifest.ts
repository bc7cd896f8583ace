/** The first part of the payload, which describes the others. See docs/payload.md. */
import type { Range } from "../base/ranges";

export const PAYLOAD_VERSION = 1;

export type Unit = "count" | "bytes" | "ns";
export type Spread = "none" | "samples" | "even";
export type ValueColumn =
  | "count"
  | "duration"
  | "bytes"
  | "periods"
  | "jvm_load"
  | "heap_used"
  | "unreleased_count"
  | "unreleased_bytes"
  | "interval";

export interface Measure {
  name: string;
  label: string;
  unit: Unit;
  spread: Spread;
  base: ValueColumn;
  factor?: ValueColumn;
  total: number;
  /** The recorder left events out, and nothing tells how many. */
  lower_bound?: true;
}

export interface BlockInfo {
  part: number;
  rows: number;
  time: Range;
}

export interface ProfileInfo {
  key: string;
  kind: string;
  title: string;
  remark: string;
  /** By source, the edges of its recorded ranges, each less the one before; see coverage.ts. */
  recorded: number[][];
  blocks: BlockInfo[];
  stackParts: number[];
  stacks: number;
  nodes: number;
  measures: Measure[];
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
  text: string;
  details: string;
  period_ms: number | null;
  occurrences: { from: number; to: number; source: number }[];
  /** The most telling first, and the profile that they are in. */
  frames: string[];
  frames_profile: string;
  fragment: string;
}

export type Thread = readonly [name: string, tid: number, source: number];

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
  states: string[];
  notes: { level: "damage" | "remark"; file: string; text: string }[];
  profiles: ProfileInfo[];
  tracks: ProfileInfo[];
  findings: Finding[];
  /** What to say when there are none. */
  verdict: string;
}

export const isPause = (track: ProfileInfo) => track.measures[0].spread === "even";

/** On a page made with --diff, a measure's total adds the baseline to the target, so none shows. */
export function showsTotals(manifest: Manifest): boolean {
  return !manifest.view["base-sources"];
}
