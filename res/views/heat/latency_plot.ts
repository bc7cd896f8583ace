/** A heatmap of durations: time across, and how long each request or event took upwards. */
import { Cache } from "../../base/cache";
import { intersecting, type Range } from "../../base/ranges";
import { sourcesIn } from "../../data/coverage";
import {
  formatAmount,
  formatEstimate,
  formatMs,
  formatTotal,
  formatValue,
  NOT_RECORDED,
} from "../../data/units";
import { LatencyRows } from "../../layout/latency_layout";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import { describeBand } from "../../state/bands";
import type { Prefix } from "../../state/state";
import type { App } from "../kit/app";
import { prepare } from "../kit/canvas";
import { fill, muted, swatch } from "../kit/dom";
import { hideTooltip, showTooltip } from "../kit/popups";
import { theme } from "../kit/theme";
import { type HeatSurface, listenToHeatmap } from "./heat_gestures";
import { AXIS_HEIGHT, type HeatGrid, paintColumnLabels, paintSelections } from "./heat_paint";
import { bandOf, uprightOf } from "./latency_gestures";
import {
  type LatencyFrame,
  mostInCell,
  PERCENTILES,
  paintCounts,
  paintGround,
  paintPercentiles,
} from "./latency_paint";
import { loadLatencies } from "./latency_values";
import {
  followHover,
  gapsEntry,
  type LoadedPlot,
  legendEntry,
  type Plot,
  plotElements,
  sidesOn,
} from "./plot";
import { nameSources } from "./source_band";

const LABEL =
  "Latency heatmap. Left and right move the selection. Up and down move its least duration, and with Shift its greatest.";
const COARSENED = "Coarsened: this page has no single durations here";

type Shown = LatencyFrame &
  Awaited<ReturnType<typeof loadLatencies>> & {
    setting: Setting;
    scope: Scope;
    /** Each percentile, by column. */
    lines: Float64Array[];
  };

function describeCell(event: MouseEvent, shown: Shown, column: number, row: number): void {
  const { setting, scope, grid, rows, histogram, found, table, counter, lines } = shown;
  const { manifest } = setting;
  const range = grid.columnRange(column);
  const [count, matching] = [histogram, found].map(
    (own) => own?.count(column, rows.classesOf(row)) ?? 0,
  );
  const format = Number.isInteger(count) ? formatTotal : formatEstimate;
  const band = describeBand([rows.start(row), rows.start(row + 1)]);
  const none = counter.lower_bound ? "none recorded" : "none";
  const missing =
    shown.isPartial && intersecting(scope.recorded(table), range).length ? COARSENED : NOT_RECORDED;
  const percentiles = lines.map(
    (line, i) => `${PERCENTILES[i].name} ${formatValue(line[column], "ns")}`,
  );
  const sources = manifest.sources.length > 1 ? sourcesIn(manifest, scope.sources, range) : [];
  showTooltip(
    event,
    setting.clock.range(range),
    shown.coverage[column] || count ? `${band}: ${count ? format(count, counter) : none}` : missing,
    found && count > 0 && `${formatValue(matching, "count")} match the search`,
    lines[0][column] > 0 && muted(`Around then: ${percentiles.join(", ")}`),
    sources.length > 0 && muted(nameSources(manifest, sources)),
  );
}

export function latencyPlot(app: App, prefix: Prefix): Plot {
  const cache = new Cache();
  const { cells, marks, element, legend } = plotElements(LABEL);
  let shown: Shown;
  const surface = (): HeatSurface =>
    shown && {
      grid: shown.grid,
      scope: app.setting.sideLike(shown.scope),
      upright: uprightOf(app, shown.rows, shown.histogram),
    };

  function paint(top: number): void {
    if (element.matches(":hover")) hideTooltip();
    const { setting, scope, grid, histogram, found, recorded, isPartial, counter } = shown;
    const context = prepare(cells, grid.right, grid.height + AXIS_HEIGHT);
    paintGround(context, shown, shown.coverage);
    paintCounts(context, shown, histogram, found ? theme.grey : theme.heat, top);
    if (found) paintCounts(context, shown, found, theme.match, top);
    paintPercentiles(context, shown, shown.lines);
    paintColumnLabels(context, grid, setting.clock);
    const most = formatAmount(Math.max(Math.round(top), 1), counter);
    fill(
      legend,
      setting.bandKey === "latency" && legendEntry("", "Drag over the slow ones to see why"),
      gapsEntry(scope, recorded, isPartial ? "coarsened, so without single durations" : undefined),
      ...(top
        ? [
            ...PERCENTILES.map(({ name }) => legendEntry(swatch("", `stroke ${name}`), name)),
            "1",
            swatch((found ? theme.match : theme.heat).gradient, "ramp"),
            `${most} in a cell of ${formatMs(grid.layout.period)}`,
          ]
        : [`No ${counter.label === "count" ? "events" : counter.label} here`]),
    );
  }

  function paintMarks(hovered?: [column: number, row: number]): void {
    if (!shown) return;
    const { grid, rows } = shown;
    const { setting } = app;
    const context = prepare(marks, grid.right, grid.height + AXIS_HEIGHT);
    const rectangles = sidesOn(setting, prefix).flatMap(({ side, colour }) => {
      const band = bandOf(setting, side);
      if (!side.selection && !band) return [];
      const [bottom, top] = (band ?? [0, Infinity]).map((ns) => rows.y(rows.place(ns)));
      const outline = (range: Range) => {
        const [path, [left, right]] = [new Path2D(), range.map((time) => grid.xOf(time))];
        if (left < right) path.rect(left, top, Math.max(right - left, 1), bottom - top);
        return path;
      };
      return { outlines: side.ranges.map(outline), colour };
    });
    paintSelections(context, grid, rectangles);
    if (!hovered) return;
    const [x, y] = [grid.x(hovered[0]), rows.y(hovered[1] + 1)];
    context.lineWidth = 1;
    context.strokeStyle = theme.text;
    context.strokeRect(x, y, grid.x(hovered[0] + 1) - x, rows.y(hovered[1]) - y);
  }

  followHover(
    element,
    () => shown?.grid,
    (event, x, y) => {
      const cell: [number, number] = [shown.grid.columnAt(x), shown.rows.rowAt(y)];
      paintMarks(cell);
      describeCell(event, shown, ...cell);
    },
    () => {
      hideTooltip();
      paintMarks();
    },
  );

  async function load(setting: Setting, scope: Scope, grid: HeatGrid): Promise<LoadedPlot> {
    const loaded = await loadLatencies(setting, scope, grid);
    const { histogram, found } = loaded;
    function draw(all: readonly LoadedPlot[]): void {
      if (!shown) listenToHeatmap(app, element, surface);
      const histograms = all.flatMap((plot) => plot.histogram ?? []);
      cache.get("paint", [...histograms, found, theme, devicePixelRatio], () => {
        const rows = new LatencyRows(histograms, grid.height);
        const lines = PERCENTILES.map(({ share }) => histogram.line(share));
        shown = { ...loaded, setting, scope, grid, rows, lines };
        paint(Math.max(...histograms.map((own) => mostInCell(own, rows))));
      });
      paintMarks();
    }
    return { histogram, draw };
  }
  return { element, legend, surface, load, paintMarks };
}
