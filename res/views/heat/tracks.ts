/** Context under the heatmap, column by column: pauses, CPU load and heap. */

import { Cache } from "../../base/cache";
import type { Range } from "../../base/ranges";
import { sourcesIn } from "../../data/coverage";
import type { TableInfo } from "../../data/manifest";
import { isPause } from "../../data/manifest";
import { formatShare, formatValue, NOT_RECORDED } from "../../data/units";
import { isFolded } from "../../layout/heat_layout";
import type { TrackValues } from "../../query/protocol";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import type { App, Draw } from "../kit/app";
import { positionIn, prepare } from "../kit/canvas";
import { type Child, el, muted } from "../kit/dom";
import { hideTooltip, showTooltip } from "../kit/popups";
import { theme } from "../kit/theme";
import { GUTTER, type HeatGrid, hatching } from "./heat_paint";

const HEIGHT = 15;
/** CPU load is recorded in these parts of the whole machine. */
const FULL_LOAD = 10_000;
const MOST_SOURCES_LISTED = 12;
/** Sources that ran at the same time show through each other. */
const SHARED_OPACITY = 0.6;

function describe({ measures }: TableInfo, { values, coverage }: TrackValues, cell: number) {
  const [{ unit }, value] = [measures[0], values[cell]];
  if (Number.isNaN(value)) return coverage[cell] ? "No reading yet" : NOT_RECORDED;
  return unit === "count" ? formatShare(value, FULL_LOAD) : formatValue(value, unit);
}

export function contextTracks(app: App) {
  const { manifest } = app;
  const cache = new Cache();
  const element = el("canvas", { class: "tracks" });
  /** `lines` has each track's values, by source. */
  let shown: { scope: Scope; grid: HeatGrid; lines: Map<number, TrackValues>[] };

  function paintLine(context: CanvasRenderingContext2D, info: TableInfo, line: number): void {
    const { grid } = shown;
    const sources = [...shown.lines[line].values()];
    const bottom = (line + 1) * HEIGHT - 2;
    const highest = (most: number, { values }: TrackValues) =>
      values.reduce((a, b) => Math.max(a, b || 0), most);
    const top = info.measures[0].unit === "count" ? FULL_LOAD : sources.reduce(highest, 1);
    const bar = (column: number, share: number) => {
      const height = Math.max(share * (HEIGHT - 2), 1);
      context.fillRect(grid.x(column), bottom, grid.x(column + 1) - grid.x(column), -height);
    };
    context.fillStyle = theme.muted;
    context.fillText(info.title, GUTTER - 7, bottom - HEIGHT / 2 + 2);
    const colour = isPause(info) ? theme.heat.colour(0.7) : theme.change.colour(0.12);
    const hatched = hatching(context);
    for (let column = 0; column < grid.columns; column++) {
      const recording = sources.filter(({ coverage }) => coverage[column]);
      context.fillStyle = recording.length ? theme.panel : hatched;
      bar(column, 1);
      if (isFolded(grid.layout, column)) continue;
      context.fillStyle = colour;
      context.globalAlpha = recording.length > 1 ? SHARED_OPACITY : 1;
      for (const { values } of recording) if (values[column]) bar(column, values[column] / top);
      context.globalAlpha = 1;
    }
  }

  function paint(): void {
    const context = prepare(
      element,
      GUTTER + shown.grid.width,
      HEIGHT * manifest.tracks.length + 3,
    );
    context.textAlign = "right";
    for (const [line, info] of manifest.tracks.entries()) paintLine(context, info, line);
  }

  function describeColumn(column: number, range: Range): Child[] {
    const sources = sourcesIn(manifest, shown.scope.sources, range);
    const textsOf = (source: number) =>
      manifest.tracks.map((info, line) =>
        describe(info, shown.lines[line].get(source) as TrackValues, column),
      );
    if (!sources.length) return [NOT_RECORDED];
    if (manifest.sources.length === 1)
      return textsOf(0).map((text, line) => `${manifest.tracks[line].remark}: ${text}`);
    const row = (tag: "th" | "td", name: string, texts: string[]) =>
      el("tr", {}, ...[name, ...texts].map((text) => el(tag, {}, text)));
    const titles = manifest.tracks.map(({ title }) => title);
    const rows = sources
      .slice(0, MOST_SOURCES_LISTED)
      .map((source) => row("td", manifest.sources[source].name, textsOf(source)));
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
      const loadLine = async (_: TableInfo, track: number) => {
        const values = await setting.recording.ask("track", { track, sources, edges }, signal);
        return new Map(sources.map((id, i) => [id, values[i]]));
      };
      return Promise.all(manifest.tracks.map(loadLine));
    });
    return () => {
      shown = { scope, grid, lines };
      element.hidden = !(hasRoom && lines.length);
      cache.get("paint", [lines, theme, devicePixelRatio], paint);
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
      manifest.tracks.flatMap((info, track) => {
        if (!isPause(info) || !shown.lines[track].get(source)?.values[column]) return [];
        const whose = all.length > 1 ? ` in ${manifest.sources[source].name}` : "";
        const asked = app.setting.recording.ask(
          "track",
          { track, sources: [source], edges },
          signal,
        );
        return asked.then(([cell]) =>
          cell.values[0] ? `${info.remark}${whose}: ${describe(info, cell, 0)}` : "",
        );
      }),
    );
    return texts.length ? Promise.all(texts) : undefined;
  }
  return { element, load, pausesIn };
}
