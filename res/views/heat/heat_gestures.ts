/** What the mouse and the keys do on a heatmap. */

import { clamp, hull, type Range, wholeBuckets } from "../../base/ranges";
import { isFine } from "../../data/grains";
import type { Manifest } from "../../data/manifest";
import { cellAt, rowsBetween } from "../../layout/heat_layout";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import type { Patch } from "../../state/state";
import { suitsBaseline } from "../actions/compare_actions";
import { panPatch, revealPatch, selectionPatch, zoomPatch } from "../actions/time_actions";
import type { App } from "../kit/app";
import { positionIn } from "../kit/canvas";
import { followDrag } from "../kit/dom";
import type { HeatGrid } from "./heat_paint";

/** A drag that rises or falls by more than this share of a column does not follow a row. */
const THICKEST_ROW = 0.2;

/** What moves up and down do, where they choose durations. */
export interface Upright {
  /** Between two heights on the plot. */
  dragged(from: number, to: number): Patch;
  stepped(step: 1 | -1, movesTop: boolean): Patch;
}

export interface HeatSurface {
  upright?: Upright;
  /** As it is drawn. */
  grid: HeatGrid;
  /** Of the newest state. */
  scope: Scope;
}

/** The side that a plain gesture selects for. Where both sides select on one heatmap, the target. */
function sideOf(setting: Setting, own: Scope): Scope {
  const { state, other, target } = setting;
  return other?.selection && !state["base-sources"] ? target : setting.sideLike(own);
}

/**
 * A drag selects; Shift extends, Alt adds a range, and Ctrl or Cmd selects the baseline. It selects
 * one range, unless `shapeTo` gives others. A plain drag also changes what `alsoTo` gives.
 */
export function dragSelection(
  app: App,
  event: PointerEvent,
  own: Scope,
  at: (e: MouseEvent) => Range,
  shapeTo?: (e: MouseEvent) => Range[] | undefined,
  alsoTo?: (e: MouseEvent) => Patch,
) {
  const isForBaseline = event.ctrlKey || event.metaKey;
  const side = isForBaseline ? app.setting.baseline : sideOf(app.setting, own);
  const before = side?.selection ?? [];
  const pressed = at(event);
  if (isForBaseline && !suitsBaseline(app, [pressed])) return;
  let anchor = pressed;
  if (event.shiftKey && before.length) {
    const [from, to] = hull(before);
    anchor = pressed[0] < from ? [to, to] : [from, from];
  }
  const isPlain = !(isForBaseline || event.shiftKey || event.altKey);
  followDrag(event, (moved, isDone) => {
    const [from, to] = at(moved);
    const range: Range = [Math.min(from, anchor[0]), Math.max(to, anchor[1])];
    const dragged = shapeTo?.(moved) ?? [range];
    const ranges = event.altKey ? [...before, ...dragged] : dragged;
    // A swap that is left over from a link would make the target of a first baseline.
    const patch: Patch = side
      ? { ...selectionPatch(app, side.prefix, ranges), ...(isPlain && alsoTo?.(moved)) }
      : { ...selectionPatch(app, "base-", ranges), swap: "" };
    if (isDone) app.store.update(patch);
    else app.store.preview(patch);
  });
}

/** Up and down move by the selection's length, left and right by a column. Shift moves its end. */
function stepped(grid: HeatGrid, scope: Scope, event: KeyboardEvent, manifest: Manifest): Range[] {
  const { layout } = grid;
  const ranges = scope.selection;
  if (!ranges?.length) return [grid.rangeOf(cellAt(layout, scope.window[0]))];
  const last = ranges[ranges.length - 1];
  const sign = event.key === "ArrowUp" || event.key === "ArrowLeft" ? -1 : 1;
  const isAcross = event.key === "ArrowLeft" || event.key === "ArrowRight";
  const down = event.shiftKey ? layout.period / layout.rows : last[1] - last[0];
  // A step of less than a coarse cell would only make the selection grow.
  const moved: Range = event.shiftKey
    ? [last[1] + Math.min(sign, 0), last[1] + Math.max(sign, 0)]
    : last;
  const isCoarse = (isAcross || event.shiftKey) && !isFine(manifest, moved);
  const bucket = manifest.resolution;
  const unit = (isCoarse && manifest.coarse?.grain) || bucket;
  const step = sign * Math.max(Math.round((isAcross ? layout.period : down) / unit), 1) * unit;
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

function stepSelection(
  app: App,
  { grid, scope, upright }: HeatSurface,
  event: KeyboardEvent,
): void {
  if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
  event.preventDefault();
  const step = ({ ArrowUp: 1, ArrowDown: -1 } as const)[event.key];
  if (upright && step) {
    app.store.updateSoon(upright.stepped(step, event.shiftKey));
    return;
  }
  const side = sideOf(app.setting, scope);
  const ranges = stepped(grid, side, event, app.manifest);
  app.store.updateSoon({
    ...selectionPatch(app, side.prefix, ranges),
    ...revealPatch(scope, hull(ranges)[1] - 1),
  });
}

/** Arrow keys that nothing else has a use for step the selection, wherever the focus is. */
export function listenForSpareArrows(app: App, surface: () => HeatSurface | undefined): void {
  addEventListener("keydown", (event) => {
    const isTaken =
      event.defaultPrevented ||
      document.activeElement?.closest("input, [role$=grid]") ||
      document.querySelector("dialog[open]");
    const shown = surface();
    if (shown && !isTaken && sideOf(app.setting, shown.scope).selection?.length)
      stepSelection(app, shown, event);
  });
}

/** Call it once the heatmap is drawn. */
export function listenToHeatmap(app: App, element: HTMLElement, surface: () => HeatSurface): void {
  const cellUnder = (event: MouseEvent) => surface().grid.cellAt(...positionIn(element, event));
  const rangeAt = (event: MouseEvent) => surface().grid.rangeOf(cellUnder(event));
  element.addEventListener("pointerdown", (event) => {
    const { grid, scope, upright } = surface();
    if (event.button || !grid.contains(...positionIn(element, event))) return;
    const [pressed, { layout }] = [cellUnder(event), grid];
    // Rows mean something only in columns of a period that the reader has chosen.
    const hasRows = Number(app.setting.state.period) > 0 && !event.shiftKey && !upright;
    const rowTo = (moved: MouseEvent) => {
      const cell = cellUnder(moved);
      const rise = Math.abs((cell % layout.rows) - (pressed % layout.rows));
      const rows =
        hasRows && rise <= THICKEST_ROW * layout.rows ? rowsBetween(layout, pressed, cell) : [];
      return rows.length > 1 ? rows : undefined;
    };
    const heightOf = (at: MouseEvent) => positionIn(element, at)[1];
    const bandTo =
      upright && ((moved: MouseEvent) => upright.dragged(heightOf(event), heightOf(moved)));
    dragSelection(app, event, scope, rangeAt, rowTo, bandTo);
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
  element.addEventListener("keydown", (event) => stepSelection(app, surface(), event));
}
