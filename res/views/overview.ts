/** A strip of the whole recording that shows, and moves, the heatmap's window. */
import { Cache } from "../model/cache";
import { coverageOf } from "../model/coverage";
import type { Range } from "../model/ranges";
import type { Scene } from "../model/scene";
import type { Scope } from "../model/scope";
import type { App } from "./app";
import { positionIn, prepare, snap } from "./canvas";
import { el, followDrag } from "./dom";
import { GUTTER, type HeatGrid } from "./heat_paint";
import { heatOf } from "./heatmap";
import { theme } from "./theme";
import { foldedWindow, windowPatch } from "./time_actions";

const HEIGHT = 18;

export function overview(app: App) {
  const cache = new Cache();
  const title = "The whole recording. Drag to zoom or pan; double-click to see it all.";
  const element = el("canvas", { class: "overview", title });
  let shown: { scope: Scope; width: number; end: number };

  const placeAt = (event: MouseEvent) =>
    ((positionIn(element, event)[0] - GUTTER) / shown.width) * shown.scope.timeline.length;
  element.addEventListener("dblclick", () =>
    app.store.update(windowPatch(shown.scope, 0, Infinity)),
  );
  element.addEventListener("pointerdown", (event) => {
    const { scope, width, end } = shown;
    // With a short period, less is drawn than the window holds.
    const [start, wanted] = foldedWindow(scope);
    const length = Math.min(wanted, scope.timeline.fold(end) - start);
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
    shown = { scope, width, end: grid.layout.edges[grid.layout.edges.length - 1] };
    const { edges, shares } = cache.get("bars", [query, timeline, width], () => {
      const edges = timeline.edges(timeline.extent, width / 2, scene.grain);
      return {
        edges,
        ...heatOf(query, edges, coverageOf(scope.recorded(scene.profile.info), edges)),
      };
    });
    const context = prepare(element, GUTTER + width, HEIGHT);
    const x = (time: number) => snap(GUTTER + (timeline.fold(time) / timeline.length) * width);
    const span = ([from, to]: Range) => [x(from), Math.max(x(to) - x(from), 1)] as const;
    context.textAlign = "right";
    context.fillText("All", GUTTER - 7, HEIGHT / 2);
    context.fillStyle = theme.panel;
    context.fillRect(GUTTER, 0, width, HEIGHT);
    context.fillStyle = scene.found ? theme.match.colour(0.6) : theme.grey.colour(1);
    shares.forEach((share, i) => {
      const [left, length] = span([edges[i], edges[i + 1]]);
      context.fillRect(left, HEIGHT, length, -Math.min(share, 1) * (HEIGHT - 3));
    });
    context.fillStyle = theme.accent;
    for (const [left, length] of scope.selection?.map(span) ?? [])
      context.fillRect(left, HEIGHT - 3, Math.max(length, 2), 3);
    const { edges: drawn } = grid.layout;
    const [from, to] = [drawn[0], drawn[drawn.length - 1]];
    if (from <= timeline.extent[0] && to >= timeline.extent[1]) return;
    const [left, length] = span([from, to]);
    context.strokeStyle = theme.text;
    context.strokeRect(left + 0.5, 0.5, Math.max(length - 1, 2), HEIGHT - 1);
  }
  return { element, render };
}
