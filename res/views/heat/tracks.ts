/** Context under the heatmap, column by column: pauses, CPU load, heap and threads. */

import { Cache } from "../../base/cache";
import type { Range } from "../../base/ranges";
import { sourcesIn } from "../../data/coverage";
import { isPause } from "../../data/manifest";
import { formatShare, formatValue, NOT_RECORDED } from "../../data/units";
import type { TrackValues } from "../../query/protocol";
import { type Gauge, gaugesOf } from "../../scene/gauges";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import type { App, Draw } from "../kit/app";
import { positionIn } from "../kit/canvas";
import { type Child, el, muted, swatch } from "../kit/dom";
import { hideTooltip, showTooltip } from "../kit/popups";
import { sourceColour, theme } from "../kit/theme";
import type { HeatGrid } from "./heat_paint";
import { FULL_LOAD, type Line, paintTracks } from "./track_paint";

const MOST_SOURCES_LISTED = 12;

function describe({ measure }: Gauge, { values, coverage }: TrackValues, cell: number) {
  const value = values[cell];
  if (Number.isNaN(value)) return coverage[cell] ? "No reading yet" : NOT_RECORDED;
  return measure.label === "load"
    ? formatShare(value, FULL_LOAD)
    : formatValue(Math.round(value), measure.unit);
}

export function contextTracks(app: App) {
  const { manifest } = app;
  const gauges = gaugesOf(manifest);
  const cache = new Cache();
  const element = el("canvas", { class: "tracks" });
  let shown: { scope: Scope; grid: HeatGrid; lines: Line[] };

  function describeColumn(column: number, range: Range): Child[] {
    const sources = sourcesIn(manifest, shown.scope.sources, range);
    const textsOf = (source: number) =>
      shown.lines.map((line) =>
        describe(line.gauge, line.sources.get(source) as TrackValues, column),
      );
    if (!sources.length) return [NOT_RECORDED];
    if (manifest.sources.length === 1)
      return textsOf(0).map((text, line) => `${gauges[line].description}: ${text}`);
    const row = (tag: "th" | "td", name: Child, texts: string[]) =>
      el("tr", {}, ...[name, ...texts].map((text) => el(tag, {}, text)));
    const titles = gauges.map(({ name }) => name);
    const rows = sources
      .slice(0, MOST_SOURCES_LISTED)
      .map((source) =>
        row(
          "td",
          el("span", {}, swatch(sourceColour(source)), manifest.sources[source].name),
          textsOf(source),
        ),
      );
    const more = sources.length - rows.length;
    return [
      el("table", { class: "by-source" }, row("th", "Source", titles), ...rows),
      more > 0 && muted(`and ${more} more; Filter chooses among them`),
    ];
  }

  element.addEventListener("pointerleave", hideTooltip);
  element.addEventListener("pointermove", (event) => {
    const column = shown.grid.columnAt(positionIn(element, event)[0]);
    const range = shown.grid.columnRange(column);
    showTooltip(event, app.setting.clock.range(range), ...describeColumn(column, range));
  });

  async function load(
    setting: Setting,
    scope: Scope,
    grid: HeatGrid,
    hasRoom: boolean,
  ): Promise<Draw> {
    const lines = await setting.load(`${scope.prefix}tracks`, [grid, scope.sources], (signal) => {
      const sources = sourcesIn(manifest, scope.sources, grid.range);
      const edges = grid.layout.columnEdges;
      const loadLine = async (gauge: Gauge) => {
        const request = { track: gauge.track, measure: gauge.measure.name, sources, edges };
        const values = await setting.recording.ask("track", request, signal);
        return { gauge, sources: new Map(sources.map((id, i) => [id, values[i]])) };
      };
      return Promise.all(gauges.map(loadLine));
    });
    return () => {
      shown = { scope, grid, lines };
      element.hidden = !(hasRoom && lines.length);
      cache.get("paint", [lines, theme, devicePixelRatio], () =>
        paintTracks(element, grid, lines, manifest.heapLimits),
      );
    };
  }

  /** A line for each pause in a part of a column. Nothing, at once, where the column has none. */
  function pausesIn(
    column: number,
    range: Range,
    signal: AbortSignal,
  ): Promise<string[]> | undefined {
    const all = sourcesIn(manifest, shown.scope.sources, range);
    const edges = Float64Array.from(range);
    const texts = all.slice(0, MOST_SOURCES_LISTED).flatMap((source) =>
      shown.lines.flatMap(({ gauge, sources }) => {
        const { info, track, measure } = gauge;
        if (!isPause(info) || !sources.get(source)?.values[column]) return [];
        const whose = all.length > 1 ? ` in ${manifest.sources[source].name}` : "";
        const asked = app.setting.recording.ask(
          "track",
          { track, measure: measure.name, sources: [source], edges },
          signal,
        );
        return asked.then(([cell]) =>
          cell.values[0] ? `${info.remark}${whose}: ${describe(gauge, cell, 0)}` : "",
        );
      }),
    );
    return texts.length ? Promise.all(texts) : undefined;
  }
  return { element, load, pausesIn };
}
