/** What rows can be filtered and split by. Values are spelled as in src/query/dimension.c. */
import type { Manifest, TableInfo } from "./manifest";
import { poolName } from "./threads";

export const NO_VALUE = "(none)";
export const OTHER_VALUES = "(other values)";

export interface Dimension {
  name: string;
  /** Those that some thread, or some stack of the profile, has. */
  values: string[];
  by: "thread" | "stack";
  /** For each thread or stack, an index into `values`. */
  ofId: Int32Array;
  /** Its values have dots, and may be asked for with slashes. */
  holdsClasses?: boolean;
}

/** `codes` has a small number for each id. Those that are spelled alike become one value. */
export function dimensionOf(
  name: string,
  by: Dimension["by"],
  codes: Int32Array,
  spell: (code: number) => string,
): Dimension {
  const indexes = new Map<string, number>();
  const ofCode = new Int32Array(codes.reduce((a, b) => Math.max(a, b), 0) + 1).fill(-1);
  const ofId = codes.map((code) => {
    if (ofCode[code] < 0) {
      const value = spell(code);
      ofCode[code] = indexes.get(value) ?? indexes.size;
      indexes.set(value, ofCode[code]);
    }
    return ofCode[code];
  });
  return { name, values: [...indexes.keys()], by, ofId };
}

/** The first of the manifest's states stands for none. */
export const stateName = ({ states }: Manifest, id: number) => (id ? states[id] : NO_VALUE);

export type ThreadSpeller = (manifest: Manifest, thread: number) => string;

export const THREAD_DIMENSIONS = new Map<string, ThreadSpeller>([
  ["thread", ({ threads }, id) => threads[id][0] || NO_VALUE],
  ["pool", poolName],
  ["source", ({ threads, sources }, id) => sources[threads[id][2]].name],
]);

export function threadDimension(manifest: Manifest, name: string, spell: ThreadSpeller) {
  const ids = Int32Array.from(manifest.threads.keys());
  return dimensionOf(name, "thread", ids, (id) => spell(manifest, id));
}

export function hasDimension(profile: TableInfo, name: string): boolean {
  return THREAD_DIMENSIONS.has(name) || profile.dimensions.includes(name);
}

/** A flag for each thread, or each stack, whose value is wanted. */
export function rowsWith({ values, by, ofId }: Dimension, isWanted: (value: string) => boolean) {
  const wanted = Uint8Array.from(values, (value) => Number(isWanted(value)));
  const flags = new Uint8Array(ofId.length).map((_, id) => wanted[ofId[id]]);
  return by === "thread" ? { threads: flags } : { stacks: flags };
}

export function totalsByValue({ values, ofId }: Dimension, totalOf: (id: number) => number) {
  const totals = new Float64Array(values.length);
  for (let id = 0; id < ofId.length; id++) totals[ofId[id]] += totalOf(id);
  return totals;
}
