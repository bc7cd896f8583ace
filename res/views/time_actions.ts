/** Changes to the selection and to the heatmap's window. */
import { clamp, hull, intersect, type Range, union, wholeBuckets } from "../model/ranges";
import type { Scope } from "../model/scope";
import { type Patch, type Prefix, rangesPatch } from "../model/state";
import type { App } from "./app";

const FEWEST_BUCKETS = 25;

export function selectionPatch(app: App, prefix: Prefix, ranges: readonly Range[]): Patch {
  return { ...rangesPatch(prefix, intersect(union(ranges), [app.manifest.axis])), finding: "" };
}

/** `start` and `length` are on the folded scale. */
export function windowPatch({ timeline, prefix }: Scope, start: number, length: number): Patch {
  const text = length < timeline.length ? timeline.window(start, length).join() : "";
  return { [`${prefix}window`]: text };
}

export function foldedWindow({ timeline, window }: Scope): [start: number, length: number] {
  const start = timeline.fold(window[0]);
  return [start, timeline.fold(window[1]) - start];
}

/** `anchor`, a time, stays where it is on the screen. */
export function zoomPatch(app: App, scope: Scope, factor: number, anchor?: number): Patch {
  const [start, length] = foldedWindow(scope);
  const fixed =
    anchor === undefined
      ? start + length / 2
      : clamp(scope.timeline.fold(anchor), start, start + length);
  const zoomed = Math.max(length * factor, FEWEST_BUCKETS * app.manifest.resolution);
  return windowPatch(scope, fixed - ((fixed - start) * zoomed) / length, zoomed);
}

export function panPatch(scope: Scope, share: number): Patch {
  const [start, length] = foldedWindow(scope);
  return windowPatch(scope, start + share * length, length);
}

/** Centres the window on a time, unless it shows it already. */
export function revealPatch(scope: Scope, time: number): Patch {
  if (time >= scope.window[0] && time < scope.window[1]) return {};
  const [, length] = foldedWindow(scope);
  return windowPatch(scope, scope.timeline.fold(time) - length / 2, length);
}

export function zoomToSelection(app: App): void {
  const scope = app.scene.main;
  const [from, to] = hull(scope.ranges.length ? scope.ranges : [scope.window]);
  const [start, end] = [scope.timeline.fold(from), scope.timeline.fold(to)];
  const length = Math.max(1.2 * (end - start), FEWEST_BUCKETS * app.manifest.resolution);
  app.store.update(windowPatch(scope, (start + end - length) / 2, length));
}

/** Selects the second around a time in `text`, and zooms to the minutes around it. */
export function goToTime(app: App, text: string): string | undefined {
  const { clock, main, other } = app.scene;
  const { axis, resolution, sources } = app.manifest;
  const scopes = other && app.store.state["base-sources"] ? [main, other] : [main];
  const source = sources.find((_, id) => main.sources?.[id] !== 0);
  const jvmStart = source?.started ? source.started + source.shift : undefined;
  const time = clock.parse(
    text,
    scopes.flatMap(({ timeline }) => timeline.recorded),
    jvmStart,
  );
  if (!(Math.abs(time) < 8e15)) return "There is no time in that text.";
  const scope = scopes.find(
    ({ timeline }) => intersect(timeline.recorded, [[time, time + 1000]]).length,
  );
  if (!scope)
    return `${clock.date(time)} ${clock.time(time, 1000)} was not recorded; the page covers ${clock.range(axis)}. Is the time zone right?`;
  // A log that gives whole seconds means any moment in that second.
  const from = time % 1000 ? time - 500 : time;
  const length = Math.min(foldedWindow(scope)[1], Math.max(300_000, 5000 * resolution));
  app.store.update({
    ...selectionPatch(app, scope.prefix, [wholeBuckets([from, from + 1000], resolution)]),
    ...windowPatch(scope, scope.timeline.fold(time) - length / 2, length),
  });
  return undefined;
}
