/** What the mouse and the keys do on a heatmap. */
import { cellAt } from "../model/heat_layout";
import { clamp, hull, type Range, wholeBuckets } from "../model/ranges";
import type { Scope } from "../model/scope";
import type { App } from "./app";
import { positionIn } from "./canvas";
import { followDrag } from "./dom";
import { GUTTER, type HeatGrid } from "./heat_paint";
import { panPatch, revealPatch, selectionPatch, zoomPatch } from "./time_actions";

export interface HeatSurface {
  grid: HeatGrid;
  scope: Scope;
}

/** A drag selects; Shift extends, Alt adds a range, and Ctrl or Cmd selects the baseline. */
export function dragSelection(
  app: App,
  event: PointerEvent,
  own: Scope,
  at: (e: MouseEvent) => Range,
) {
  const isBaseline = event.ctrlKey || event.metaKey || own.prefix !== "";
  const before = (isBaseline ? app.scene.other : own)?.selection ?? [];
  const pressed = at(event);
  let anchor = pressed;
  if (event.shiftKey && before.length) {
    const [from, to] = hull(before);
    anchor = pressed[0] < from ? [to, to] : [from, from];
  }
  followDrag(event, (moved, isDone) => {
    const [from, to] = at(moved);
    const range: Range = [Math.min(from, anchor[0]), Math.max(to, anchor[1])];
    const ranges = event.altKey ? [...before, range] : [range];
    const patch = selectionPatch(app, isBaseline ? "base-" : "", ranges);
    if (isDone) app.store.update(patch);
    else app.store.preview(patch);
  });
}

/** Up and down move by the selection's length, left and right by a column. Shift moves its end. */
function stepped({ grid, scope }: HeatSurface, event: KeyboardEvent, bucket: number): Range[] {
  const { layout } = grid;
  const ranges = scope.selection;
  if (!ranges?.length) return [grid.rangeOf(cellAt(layout, scope.window[0]))];
  const last = ranges[ranges.length - 1];
  const sign = event.key === "ArrowUp" || event.key === "ArrowLeft" ? -1 : 1;
  const isAcross = event.key === "ArrowLeft" || event.key === "ArrowRight";
  const down = event.shiftKey ? layout.period / layout.rows : last[1] - last[0];
  const step = sign * Math.max(Math.round((isAcross ? layout.period : down) / bucket), 1) * bucket;
  if (event.shiftKey)
    return [...ranges.slice(0, -1), [last[0], last[1] + step > last[0] ? last[1] + step : last[1]]];
  const [[from, to], { extent, recorded }] = [hull(ranges), scope.timeline];
  let shift = clamp(step, extent[0] - from, extent[1] - to);
  // Jump over what was not recorded.
  const next = recorded.findIndex((period) => period[1] > from + shift);
  if (next > 0 && recorded[next][0] >= to + shift)
    shift = sign > 0 ? recorded[next][0] - from : recorded[next - 1][1] - to;
  return ranges.map((range) => wholeBuckets([range[0] + shift, range[1] + shift], bucket));
}

export function listenToHeatmap(app: App, element: HTMLElement, surface: () => HeatSurface): void {
  const rangeAt = (event: MouseEvent) => {
    const { grid } = surface();
    return grid.rangeOf(grid.cellAt(...positionIn(element, event)));
  };
  element.addEventListener("pointerdown", (event) => {
    if (event.button === 0 && positionIn(element, event)[0] >= GUTTER)
      dragSelection(app, event, surface().scope, rangeAt);
  });
  // On a Mac, Ctrl and a click would open it.
  element.addEventListener("contextmenu", (event) => event.ctrlKey && event.preventDefault());
  const onWheel = (event: WheelEvent) => {
    event.preventDefault();
    const { scope, grid } = surface();
    const [across, down] = [event.deltaX, event.deltaY].map((d) => (event.deltaMode ? 30 * d : d));
    const pans = event.shiftKey || Math.abs(across) > Math.abs(down);
    app.store.updateSoon(
      pans
        ? panPatch(scope, (across || down) / grid.width)
        : zoomPatch(app, scope, 2 ** clamp(down / 200, -1, 1), rangeAt(event)[0]),
    );
  };
  element.addEventListener("wheel", onWheel, { passive: false });
  element.addEventListener("keydown", (event) => {
    if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
    event.preventDefault();
    const { scope } = surface();
    const ranges = stepped(surface(), event, app.manifest.resolution);
    app.store.updateSoon({
      ...selectionPatch(app, scope.prefix, ranges),
      ...revealPatch(scope, hull(ranges)[1] - 1),
    });
  });
}
