/** A strip of the whole recording that shows, and moves, the heatmap's window. */
import { Cache } from "../../base/cache";
import type { Range } from "../../base/ranges";
import { coverageOf } from "../../data/coverage";
import type { Scene } from "../../scene/scene";
import type { Scope } from "../../scene/scope";
import { foldedWindow, windowPatch } from "../actions/time_actions";
import type { App } from "../kit/app";
import { positionIn, prepare, snap } from "../kit/canvas";
import { el, followDrag } from "../kit/dom";
import { theme } from "../kit/theme";
import { GUTTER, type HeatGrid, hatching } from "./heat_paint";
import { heatOf } from "./heat_values";

const HEIGHT = 18;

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

  function render(scene: Scene, scope: Scope, grid: HeatGrid): void {
    const { timeline } = scope;
    const { width } = grid;
    const query = scene.matchQuery(scope) ?? scene.query(scope);
    shown = { scope, width };
    const recorded = scope.recorded(scene.profile.info);
    const { edges, rates, top } = cache.get("bars", [query, recorded, timeline, width], () => {
      const edges = timeline.edges(timeline.extent, width / 2, scene.grain);
      return { edges, ...heatOf(query, edges, coverageOf(recorded, edges)) };
    });
    const context = prepare(element, GUTTER + width, HEIGHT);
    const x = (time: number) => snap(GUTTER + (timeline.fold(time) / timeline.length) * width);
    const span = ([from, to]: Range) => [x(from), Math.max(x(to) - x(from), 1)] as const;
    context.textAlign = "right";
    context.fillText("All", GUTTER - 7, HEIGHT / 2);
    context.fillStyle = hatching(context);
    context.fillRect(GUTTER, 0, width, HEIGHT);
    context.fillStyle = theme.panel;
    for (const [left, length] of recorded.map(span)) context.fillRect(left, 0, length, HEIGHT);
    context.fillStyle = scene.found ? theme.match.colour(0.6) : theme.grey.colour(1);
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
  return { element, render };
}
