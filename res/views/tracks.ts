/** Context under the heatmap, column by column: pauses, CPU load and heap. */
import { binRows } from "../model/aggregate";
import { Cache } from "../model/cache";
import { coverageOf } from "../model/coverage";
import { isFolded } from "../model/heat_layout";
import type { Range } from "../model/ranges";
import type { Profile } from "../model/recording";
import type { Scope } from "../model/scope";
import { formatShare, formatValue } from "../model/units";
import type { App } from "./app";
import { positionIn, prepare } from "./canvas";
import { el } from "./dom";
import { GUTTER, type HeatGrid } from "./heat_paint";
import { hideTooltip, showTooltip } from "./popups";
import { theme } from "./theme";

const HEIGHT = 15;
/** CPU load is recorded in these parts of the whole machine. */
const FULL_LOAD = 10_000;

const isPause = ({ info }: Profile) => info.measures[0].spread === "even";

function describe(track: Profile, value: number): string {
  const { unit } = track.info.measures[0];
  const text = unit === "count" ? formatShare(value, FULL_LOAD) : formatValue(value, unit);
  return `${track.info.remark}: ${text}`;
}

export function contextTracks(app: App) {
  const cache = new Cache();
  const element = el("canvas", { class: "tracks" });
  let shown: { scope: Scope; grid: HeatGrid; values: Float64Array[] };

  function add(track: Profile, measure: number, scope: Scope, edges: Float64Array): Float64Array {
    const { blocks, info } = track;
    const threads = scope.sourceThreads;
    return binRows(
      { blocks, measure: info.measures[measure], clip: app.manifest.range, threads },
      edges,
    );
  }

  /** A pause's time in each column, or the mean of the readings, held until the next. */
  function valuesOf(track: Profile, scope: Scope, { layout }: HeatGrid): Float64Array {
    const sums = add(track, 0, scope, layout.columnEdges);
    if (isPause(track)) return sums;
    const counts = add(track, 1, scope, layout.columnEdges);
    const coverage = coverageOf(scope.recorded(track.info), layout.columnEdges);
    let held = 0;
    return sums.map((sum, column) => {
      held = counts[column] ? sum / counts[column] : coverage[column] ? held : 0;
      return held;
    });
  }

  function paint(): void {
    const { grid, values } = shown;
    const context = prepare(element, GUTTER + grid.width, HEIGHT * values.length + 3);
    context.textAlign = "right";
    app.tracks.forEach((track, line) => {
      const bottom = (line + 1) * HEIGHT - 2;
      const isLoad = track.info.measures[0].unit === "count";
      const top = isLoad ? FULL_LOAD : values[line].reduce((a, b) => Math.max(a, b), 1);
      context.fillStyle = theme.muted;
      context.fillText(track.info.title, GUTTER - 7, bottom - HEIGHT / 2 + 2);
      context.fillStyle = theme.panel;
      context.fillRect(GUTTER, bottom, grid.width, 2 - HEIGHT);
      context.fillStyle = isPause(track) ? theme.heat.colour(0.7) : theme.change.colour(0.12);
      values[line].forEach((value, column) => {
        if (!value || isFolded(grid.layout, column)) return;
        const height = Math.max((value / top) * (HEIGHT - 2), 1);
        context.fillRect(grid.x(column), bottom, grid.x(column + 1) - grid.x(column), -height);
      });
    });
  }

  element.addEventListener("pointerleave", hideTooltip);
  element.addEventListener("pointermove", (event) => {
    const column = shown.grid.columnAt(positionIn(element, event)[0]);
    const { columnEdges } = shown.grid.layout;
    showTooltip(
      event,
      app.scene.clock.range([columnEdges[column], columnEdges[column + 1]]),
      ...app.tracks.map((track, line) => describe(track, shown.values[line][column])),
    );
  });

  return {
    element,
    render(scope: Scope, grid: HeatGrid, hasRoom: boolean): void {
      const values = cache.get("values", [grid, scope.sourceThreads], () =>
        app.tracks.map((track) => valuesOf(track, scope, grid)),
      );
      shown = { scope, grid, values };
      element.hidden = !(hasRoom && values.length);
      cache.get("paint", [values, theme, devicePixelRatio], paint);
    },
    pausesIn(range: Range): string[] {
      return app.tracks.filter(isPause).flatMap((track) => {
        const [time] = add(track, 0, shown.scope, Float64Array.from(range));
        return time ? [describe(track, time)] : [];
      });
    },
  };
}
