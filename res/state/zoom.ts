/**
 * A zoom is a path in one graph. When the graph changes, the zoom moves to the `within` key, with
 * what made that graph, and from then on stands for the samples that were under it.
 */

import { type Dimension, rowsWith } from "../data/dimensions";
import { groupToken, type Symbols } from "../data/symbols";
import type { Query } from "../query/protocol";
import { locate } from "../tree/place";
import type { StackTree } from "../tree/stack_tree";
import { reshape } from "../tree/transforms";
import { formatState, type Patch, parseState, type State } from "./state";
import { formatSteps, parseSteps, reshaping } from "./steps";

/** Flags that leave out more rows than the filters do. */
export type Narrowing = Pick<Query, "threads" | "stacks">;

export interface Zoom extends Narrowing {
  /** The one that was zoomed to; -1 if this profile does not have it. */
  frame: number;
}

export function narrowed<T extends Narrowing>(wide: T, ...others: (Narrowing | undefined)[]): T {
  const result = { ...wide };
  for (const other of others)
    for (const key of ["threads", "stacks"] as const) {
      const [own, more] = [result[key], other?.[key]];
      result[key] = own && more ? own.map((flag, id) => flag & more[id]) : (own ?? more);
    }
  return result;
}

export function isGraph({ view }: State): boolean {
  return view === "flame" || view === "bottom-up";
}

/** The keys that give a zoom's path its meaning, and the path, as a fragment. */
function graphOf({ view, detail, split, transforms }: State, zoom = ""): string {
  const steps = formatSteps(reshaping(parseSteps(transforms)));
  return formatState({ ...parseState("", {}), view, detail, split, transforms: steps, zoom }, {});
}

/** For a patch with a path in it: the graph that was clicked, should another be on its way. */
export function graphPatch({ view, detail, split, transforms, within }: State): Patch {
  return { view, detail, split, transforms, within };
}

/** The zooms of earlier graphs, oldest first. Each is a state of its own. */
export function earlierZooms({ within }: State): State[] {
  const zooms = within.split("\n").map((line) => parseState(line, {}));
  return zooms.filter(({ zoom }) => zoom);
}

export function withinPatch(zooms: readonly State[]): Patch {
  return { within: zooms.map((state) => graphOf(state, state.zoom)).join("\n") };
}

/** Ends the latest zoom. */
export function zoomOut(state: State): Patch {
  return state.zoom ? { zoom: "" } : withinPatch(earlierZooms(state).slice(0, -1));
}

/** What keeps the zoom's meaning through a change. Back in its own graph, it is a path again. */
function carryZoom(before: State, after: State): Patch {
  if (!(before.zoom || before.within) || graphOf(before) === graphOf(after)) return {};
  const zooms = [...earlierZooms(after), ...(before.zoom && isGraph(before) ? [before] : [])];
  const last = zooms.at(-1);
  if (!last || graphOf(last) !== graphOf(after)) return { ...withinPatch(zooms), zoom: "" };
  return { ...withinPatch(zooms.slice(0, -1)), zoom: last.zoom };
}

/** A patch that says nothing of the zoom keeps it, whatever it does to the graph. */
export function applyPatch(state: State, patch: Patch): State {
  const next = { ...state, ...patch };
  return "zoom" in patch ? next : { ...next, ...carryZoom(state, next) };
}

/** The value whose group has this token. */
export function groupOf({ name, values }: Dimension, token?: string): string | undefined {
  return values.find((value) => groupToken(name, value) === token);
}

/** `tree` has had the state's transforms, and `split` is the state's. */
export function zoomOf(symbols: Symbols, tree: StackTree, state: State, split?: Dimension): Zoom {
  const path = state.zoom.split(".");
  const group = split && groupOf(split, path.shift());
  const rows = split && rowsWith(split, (value) => value === group);
  if (split && !path.length)
    return { ...rows, frame: group === undefined ? -1 : symbols.groupMarker(split.name, group) };
  const place = { path, detail: state.detail, isBottomUp: state.view === "bottom-up" };
  return narrowed<Zoom>(locate(tree, symbols, place), rows);
}

export function earlierZoomOf(symbols: Symbols, tree: StackTree, state: State, split?: Dimension) {
  return zoomOf(symbols, reshape(tree, symbols, parseSteps(state.transforms)), state, split);
}
