/** The whole view, as the URL fragment holds it. docs/page.md lists the keys. */
import { intersect, type Range, union } from "../base/ranges";
import { knownRange } from "../data/grains";
import type { Manifest } from "../data/manifest";

/** The first choice is the default. */
const CHOICES = {
  view: ["flame", "bottom-up", "table", "callers", "threads"],
  tree: ["", "top-down", "bottom-up"],
  detail: ["", "lines", "bci"],
  names: ["", "dotted", "simple"],
  order: ["name", "weight"],
  flip: ["", "1"],
  palette: ["kind", "package"],
  theme: ["", "light", "dark"],
  base: ["", "rest", "fast"],
  heat: ["", "latency", "gc"],
  strips: ["", "profiles", "sources"],
  swap: ["", "1"],
  scale: ["rate", "share", "absolute"],
  graph: ["", "base", "target", "base-diff", "target-diff"],
} as const;

const TEXTS = [
  ...["profile", "measure", "from", "to", "window", "threads", "sources", "split"],
  ...["latency", "duration"],
  ...["base-from", "base-to", "base-window", "base-threads", "base-sources"],
  ...["period", "zone", "search", "transforms", "zoom", "within", "min-width", "sort", "open"],
  ...["function", "threshold", "finding"],
  ...["lanes", "holders", "unfolded", "app", "heat-height"],
] as const;

/** A link can repeat these. The state has them as text too, so that equal lists are `===`. */
const LISTS = ["where", "base-where"] as const;

export const parseList = (text: string): string[] => (text ? JSON.parse(text) : []);
export const formatList = (items: readonly string[]) => (items.length ? JSON.stringify(items) : "");

export type State = {
  readonly [Key in keyof typeof CHOICES]: (typeof CHOICES)[Key][number];
} & Readonly<Record<(typeof TEXTS | typeof LISTS)[number], string>>;
export type Patch = Partial<State>;

/** Starts the keys of one side of a comparison. */
export type Prefix = "" | "base-";

/** A key that is missing keeps the value that the page opens on. Unknown keys are ignored. */
export function parseState(fragment: string, opening: Record<string, string>): State {
  const given = new URLSearchParams(fragment.replace(/^#/, ""));
  const text = (key: string) => given.get(key) ?? opening[key] ?? "";
  const state: Record<string, string> = {};
  for (const key of TEXTS) state[key] = text(key);
  for (const key of LISTS) state[key] = formatList(given.getAll(key).filter(Boolean));
  for (const [key, choices] of Object.entries(CHOICES))
    state[key] = choices.find((choice) => choice === text(key)) ?? choices[0];
  return state as State;
}

export function formatState(state: State, opening: Record<string, string>): string {
  const defaults: Record<string, string> = parseState("", opening);
  const changed = Object.entries(state).filter(([key, value]) => value !== defaults[key]);
  const pairs = changed.flatMap(([key, value]) =>
    (LISTS.some((list) => list === key) ? parseList(value) : [value]).map((item) => [key, item]),
  );
  return String(new URLSearchParams(pairs)).replace(/%2[1CF]|%3[AD]/g, decodeURIComponent);
}

/** How the page looks, which stays as the reader has set it when a whole view is put up. */
export function looksOf(state: State): Patch {
  const { theme, zone, names, palette, order, flip, app, strips } = state;
  return {
    theme,
    zone,
    names,
    palette,
    order,
    flip,
    app,
    strips,
    "heat-height": state["heat-height"],
  };
}

/** `from=1,5&to=3,9` is two ranges; a missing end is the axis's. Nothing when neither is given. */
export function parseRanges(from: string, to: string, manifest: Manifest) {
  const { axis } = manifest;
  if (!from && !to) return undefined;
  const [starts, ends] = [from.split(","), to.split(",")];
  const ranges = starts.map((start, i) =>
    knownRange(manifest, [Number(start || axis[0]), Number(ends[i] || axis[1])]),
  );
  return intersect(union(ranges), [axis]);
}

export function rangesPatch(prefix: Prefix, ranges: readonly Range[]): Patch {
  const [from, to] = [0, 1].map((end) => ranges.map((range) => range[end]).join(","));
  return prefix ? { "base-from": from, "base-to": to, base: "" } : { from, to };
}

/** "0-3,7" gives a flag for each id below `count`. Empty means all, and gives nothing. */
export function parseIds(text: string, count: number): Uint8Array | undefined {
  if (!text) return undefined;
  const flags = new Uint8Array(count);
  for (const [, first, last] of text.matchAll(/(\d+)(?:-(\d+))?/g))
    flags.fill(1, Number(first), Number(last ?? first) + 1);
  return flags;
}

export function flaggedIds(flags: Uint8Array): number[] {
  return [...flags.keys()].filter((id) => flags[id]);
}

export function formatIds(ids: Iterable<number>): string {
  const runs = union([...ids].map((id) => [id, id + 1]));
  const text = runs.map(([first, end]) => (end - first > 1 ? `${first}-${end - 1}` : first));
  return text.join(",") || "none";
}
