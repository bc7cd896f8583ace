/** Changes to the selection and to the heatmap's window. */
import { clamp, hull, intersect, type Range, union } from "../../base/ranges";
import type { Scope } from "../../scene/scope";
import { type Patch, type Prefix, rangesPatch } from "../../state/state";
import type { App } from "../kit/app";

const FEWEST_BUCKETS = 25;

const longestWindows = new Map<Prefix, number>();

/** A heatmap with short columns draws less than its window holds; zoom and pan go by what is drawn. */
export function limitWindow({ prefix }: Scope, length: number): void {
  longestWindows.set(prefix, length);
}

const fitted = ({ prefix }: Scope, length: number) =>
  Math.min(length, longestWindows.get(prefix) ?? length);

export function selectionPatch(app: App, prefix: Prefix, ranges: readonly Range[]): Patch {
  return { ...rangesPatch(prefix, intersect(union(ranges), [app.manifest.axis])), finding: "" };
}

/** `start` and `length` are on the folded scale. Of more than can be drawn, the middle is. */
export function windowPatch(scope: Scope, start: number, length: number): Patch {
  const { timeline, prefix } = scope;
  const drawn = fitted(scope, length);
  const text =
    length < timeline.length ? timeline.window(start + (length - drawn) / 2, drawn).join() : "";
  return { [`${prefix}window`]: text };
}

/** What is drawn of the window. */
export function foldedWindow(scope: Scope): [start: number, length: number] {
  const [start, end] = scope.window.map((time) => scope.timeline.fold(time));
  return [start, fitted(scope, end - start)];
}

/** `anchor`, a time, stays where it is on the screen. */
export function zoomPatch(app: App, scope: Scope, factor: number, anchor?: number): Patch {
  const [start, length] = foldedWindow(scope);
  const fixed =
    anchor === undefined
      ? start + length / 2
      : clamp(scope.timeline.fold(anchor), start, start + length);
  const zoomed = fitted(scope, Math.max(length * factor, FEWEST_BUCKETS * app.manifest.resolution));
  return windowPatch(scope, fixed - ((fixed - start) * zoomed) / length, zoomed);
}

export function panPatch(scope: Scope, share: number): Patch {
  const [start, length] = foldedWindow(scope);
  return windowPatch(scope, start + share * length, length);
}

/** Centres the window on a time, unless it shows it already. */
export function revealPatch(scope: Scope, time: number): Patch {
  const [[start, length], place] = [foldedWindow(scope), scope.timeline.fold(time)];
  if (place >= start && place < start + length) return {};
  return windowPatch(scope, place - length / 2, length);
}

/** A window that shows a range with a little time on each side. */
export function framePatch(app: App, scope: Scope, [from, to]: Range): Patch {
  const [start, end] = [scope.timeline.fold(from), scope.timeline.fold(to)];
  const length = Math.max(1.2 * (end - start), FEWEST_BUCKETS * app.manifest.resolution);
  return windowPatch(scope, (start + end - length) / 2, length);
}

export function zoomToSelection(app: App): void {
  const { main, other, state } = app.setting;
  const scope = !main.selection && state["base-sources"] && other?.selection ? other : main;
  app.store.update(
    framePatch(app, scope, hull(scope.ranges.length ? scope.ranges : [scope.window])),
  );
}
