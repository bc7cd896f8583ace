/** The heatmap in which time runs down each column, then across. */
import { Cache } from "../../base/cache";
import { intersecting } from "../../base/ranges";
import { Latest } from "../../base/shared_work";
import { coverageOf, sourcesIn } from "../../data/coverage";
import { isKnown, totalsFit } from "../../data/grains";
import {
  formatAmount,
  formatEstimate,
  formatMs,
  formatShare,
  formatTotal,
  NOT_RECORDED,
} from "../../data/units";
import { isFolded } from "../../layout/heat_layout";
import type { Query } from "../../query/protocol";
import { loadMatchQuery, loadQuery } from "../../scene/queries";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import type { Prefix } from "../../state/state";
import type { App } from "../kit/app";
import { prepare } from "../kit/canvas";
import { fill, muted, swatch } from "../kit/dom";
import { hideTooltip, showTooltip } from "../kit/popups";
import { theme } from "../kit/theme";
import { listenToHeatmap } from "./heat_gestures";
import {
  AXIS_HEIGHT,
  type HeatGrid,
  paintCells,
  paintColumnLabels,
  paintFineTimes,
  paintOffsets,
  paintSelections,
} from "./heat_paint";
import { loadHeat } from "./heat_values";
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
import type { contextTracks } from "./tracks";

const LABEL = "Heatmap. Arrow keys move the selection, and Shift extends it.";

type Tops = NonNullable<LoadedPlot["tops"]>;

export function timePlot(app: App, prefix: Prefix, tracks: ReturnType<typeof contextTracks>): Plot {
  const cache = new Cache();
  const { cells, marks, element, legend } = plotElements(LABEL);
  let shown: Awaited<ReturnType<typeof loadCells>>;
  const pauseRequests = new Latest();
  const surface = () => shown && { grid: shown.grid, scope: app.setting.sideLike(shown.scope) };

  async function loadCells(setting: Setting, scope: Scope, grid: HeatGrid) {
    const { edges } = grid.layout;
    const recorded = scope.recorded(setting.profile);
    const coverage = cache.get("coverage", [grid, recorded], () => coverageOf(recorded, edges));
    const heatOf = (name: string, query: Query) =>
      loadHeat(setting, prefix + name, query, { edges, coverage });
    const [heat, found] = await Promise.all([
      loadQuery(setting, scope).then((query) => heatOf("heat", query)),
      loadMatchQuery(setting, scope).then((query) => query && heatOf("found heat", query)),
    ]);
    const { manifest, profile } = setting;
    const isExact =
      !manifest.coarse || totalsFit(manifest, profile, edges, await loadQuery(setting, scope));
    return { setting, scope, grid, coverage, heat, found, isExact };
  }

  function paint(tops: Tops): void {
    // What it told of is gone, and after an arrow key nothing else takes it away.
    if (element.matches(":hover")) hideTooltip();
    pauseRequests.cancel();
    const { setting, scope, grid, coverage, heat, found } = shown;
    const context = prepare(cells, grid.right, grid.height + AXIS_HEIGHT);
    const { timeline } = scope;
    const { extent } = timeline;
    const all = { rates: heat.rates, top: tops.all };
    const matches = found && { rates: found.rates, top: tops.matches };
    paintCells(context, grid, { all, matches, coverage, extent });
    const fine = intersecting(setting.manifest.coarse?.fine ?? [], grid.range);
    paintFineTimes(context, grid, fine);
    paintColumnLabels(context, grid, setting.clock);
    paintOffsets(context, grid);
    const cellMs = grid.layout.period / grid.layout.rows;
    const rate = (matches ?? all).top;
    const most = setting.state["base-sources"]
      ? Infinity
      : (found ?? heat).values.reduce((a, b) => Math.max(a, b), 0);
    const ceiling = Math.min(rate * cellMs, most);
    const top = formatAmount(
      setting.manifest.coarse ? Math.max(Math.round(ceiling), 1) : ceiling,
      setting.measure,
    );
    legend.style.visibility = rate ? "" : "hidden";
    const ramp = swatch((found ? theme.match : theme.heat).gradient, "ramp");
    fill(
      legend,
      fine.length > 0 && legendEntry(swatch("", "swatch fine"), "full detail"),
      gapsEntry(scope, scope.recorded(setting.profile)),
      "0",
      ramp,
      `≥ ${top} in a cell of ${formatMs(cellMs)}`,
    );
  }

  function paintMarks(hovered?: number): void {
    if (!shown) return;
    const { grid } = shown;
    const context = prepare(marks, grid.right, grid.height + AXIS_HEIGHT);
    const selections = sidesOn(app.setting, prefix).flatMap(({ side: { selection }, colour }) =>
      selection ? { outlines: selection.map((range) => grid.outline(range)), colour } : [],
    );
    paintSelections(context, grid, selections);
    context.lineWidth = 1;
    context.strokeStyle = theme.text;
    if (hovered !== undefined) context.stroke(grid.outline(grid.rangeOf(hovered)));
  }

  function describeCell(event: MouseEvent, cell: number): void {
    const { setting, scope, grid, coverage, heat, found, isExact } = shown;
    const { manifest } = setting;
    const column = Math.floor(cell / grid.layout.rows);
    const range = isFolded(grid.layout, column) ? grid.columnRange(column) : grid.rangeOf(cell);
    const sources = manifest.sources.length > 1 ? sourcesIn(manifest, scope.sources, range) : [];
    const value = heat.values[cell];
    const hasRows = isKnown(manifest, grid.rangeOf(cell));
    const format = isExact || hasRows ? formatTotal : formatEstimate;
    const matching = found && formatShare(Math.min(found.values[cell], value), value);
    const show = (pauses: string[]) =>
      showTooltip(
        event,
        setting.clock.range(range),
        coverage[cell] || value ? format(value, setting.measure) : NOT_RECORDED,
        found && value > 0 && `${hasRows ? "" : "about "}${matching} match the search`,
        ...pauses,
        sources.length > 0 && muted(nameSources(manifest, sources)),
      );
    show([]);
    const pauses = tracks.pausesIn(column, range, pauseRequests.next());
    if (pauses) app.work(pauses.then(show));
  }

  followHover(
    element,
    () => shown?.grid,
    (event, x, y) => {
      paintMarks(shown.grid.cellAt(x, y));
      describeCell(event, shown.grid.cellAt(x, y));
    },
    () => {
      hideTooltip();
      pauseRequests.cancel();
      paintMarks();
    },
  );

  async function load(setting: Setting, scope: Scope, grid: HeatGrid): Promise<LoadedPlot> {
    const loaded = await loadCells(setting, scope, grid);
    function draw(plots: readonly LoadedPlot[]): void {
      if (!shown) listenToHeatmap(app, element, surface);
      shown = loaded;
      const [all, matches] = (["all", "matches"] as const).map((key) =>
        Math.max(...plots.map(({ tops }) => tops?.[key] ?? 0)),
      );
      const inputs = [shown.heat, shown.found, all, matches, theme, devicePixelRatio];
      cache.get("paint", inputs, () => paint({ all, matches }));
      paintMarks();
    }
    return { tops: { all: loaded.heat.top, matches: loaded.found?.top ?? 0 }, draw };
  }
  return { element, legend, surface, load, paintMarks };
}
