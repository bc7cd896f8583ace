/** A strip of the whole recording that shows, and moves, the heatmap's window. */

import { Cache } from "../../base/cache";
import type { Range } from "../../base/ranges";
import { coverageOf } from "../../data/coverage";
import { cellGrain } from "../../data/grains";
import { loadMatchQuery, loadQuery } from "../../scene/queries";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import { foldedWindow, windowPatch } from "../actions/time_actions";
import type { App, Draw } from "../kit/app";
import { positionIn, prepare, snap } from "../kit/canvas";
import { el, followDrag } from "../kit/dom";
import { theme } from "../kit/theme";
import { GUTTER, type HeatGrid, hatching } from "./heat_paint";
import { loadHeat } from "./heat_values";

const HEIGHT = 18;

interface Bars {
  edges: Float64Array;
  rates: Float64Array;
  top: number;
  recorded: Range[];
  isSearch: boolean;
}

export function overview(app: App) {
  const cache = new Cache();
  const title = "The whole recording. Drag to zoom or pan; double-click to see it all.";
  const element = el("canvas", { class: "overview", title });
  let shown: { scope: Scope; width: number };

  const placeAt = (event: MouseEvent) =>
    ((positionIn(element, event)[0] - GUTTER) / shown.width) * shown.scope.timeline.length;
  element.addEventListener("dblclick", () =>
    app.store.update(windowPatch(shown.scope, 0, Infinity)),
  );
  element.addEventListener("pointerdown", (event) => {
    const { scope, width } = shown;
    const [start, length] = foldedWindow(scope);
    const pressed = placeAt(event);
    const grip = pressed >= start && pressed < start + length ? pressed - start : length / 2;
    followDrag(event, (moved, isDone) => {
      const place = placeAt(moved);
      const dragged = Math.abs(place - pressed);
      const isDrag = dragged > (3 * scope.timeline.length) / width;
      const patch =
        length < scope.timeline.length
          ? windowPatch(scope, place - grip, length)
          : windowPatch(scope, Math.min(place, pressed), isDrag ? dragged : length);
      if (isDone) app.store.update(patch);
      else app.store.preview(patch);
    });
  });

  async function load(setting: Setting, scope: Scope, grid: HeatGrid): Promise<Draw> {
    const { timeline } = scope;
    const { width } = grid;
    const recorded = scope.recorded(setting.profile);
    const cells = cache.get("cells", [recorded, timeline, width], () => {
      const [count, { extent }] = [width / 2, timeline];
      const grain = cellGrain(setting.manifest, setting.profile, extent, timeline.length / count);
      const edges = timeline.edges(extent, count, grain);
      return { edges, coverage: coverageOf(recorded, edges) };
    });
    const matching = await loadMatchQuery(setting, scope);
    const query = matching ?? (await loadQuery(setting, scope));
    const heat = await loadHeat(setting, `${scope.prefix}overview`, query, cells);
    return () =>
      paint(scope, grid, { ...heat, edges: cells.edges, recorded, isSearch: Boolean(matching) });
  }

  function paint(
    scope: Scope,
    grid: HeatGrid,
    { edges, rates, top, recorded, isSearch }: Bars,
  ): void {
    const { timeline } = scope;
    const { width } = grid;
    shown = { scope, width };
    const context = prepare(element, GUTTER + width, HEIGHT);
    const x = (time: number) => snap(GUTTER + (timeline.fold(time) / timeline.length) * width);
    const span = ([from, to]: Range) => [x(from), Math.max(x(to) - x(from), 1)] as const;
    context.textAlign = "right";
    context.fillText("All", GUTTER - 7, HEIGHT / 2);
    context.fillStyle = hatching(context);
    context.fillRect(GUTTER, 0, width, HEIGHT);
    context.fillStyle = theme.panel;
    for (const [left, length] of recorded.map(span)) context.fillRect(left, 0, length, HEIGHT);
    context.fillStyle = isSearch ? theme.match.colour(0.6) : theme.grey.colour(1);
    rates.forEach((rate, i) => {
      const [left, length] = span([edges[i], edges[i + 1]]);
      context.fillRect(left, HEIGHT, length, -Math.min(rate && rate / top, 1) * (HEIGHT - 3));
    });
    context.fillStyle = theme.accent;
    for (const [left, length] of scope.selection?.map(span) ?? [])
      context.fillRect(left, HEIGHT - 3, Math.max(length, 2), 3);
    const [from, to] = grid.range;
    if (from <= timeline.extent[0] && to >= timeline.extent[1]) return;
    const [left, length] = span([from, to]);
    context.strokeStyle = theme.text;
    context.strokeRect(left + 0.5, 0.5, Math.max(length - 1, 2), HEIGHT - 1);
  }
  return { element, load };
}
