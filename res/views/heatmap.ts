/** One heatmap with its legend, context tracks and overview. Comparing sources shows two. */
import { binRows, type Query } from "../model/aggregate";
import { Cache } from "../model/cache";
import { coverageOf } from "../model/coverage";
import { colourCeiling, isFolded, layoutHeat } from "../model/heat_layout";
import { clamp, duration } from "../model/ranges";
import type { Scene } from "../model/scene";
import type { Scope } from "../model/scope";
import type { Prefix } from "../model/state";
import { formatAmount, formatMs, formatShare, formatTotal } from "../model/units";
import type { App, View } from "./app";
import { positionIn, prepare } from "./canvas";
import { describeScope } from "./compare_bar";
import { el, fill, swatch } from "./dom";
import { findingMarks } from "./finding_marks";
import { listenToHeatmap } from "./heat_gestures";
import {
  AXIS_HEIGHT,
  GUTTER,
  HeatGrid,
  paintAxes,
  paintCells,
  paintSelections,
} from "./heat_paint";
import { overview } from "./overview";
import { hideTooltip, showTooltip } from "./popups";
import { theme } from "./theme";
import { contextTracks } from "./tracks";

const SHORT_WINDOW = 850;

/** Wall-clock samples of all threads come at once, so cells that miss their beat would be stripes. */
function shortestCell({ manifest: { sources }, profile, grain }: Scene): number {
  const interval =
    profile.info.kind === "wall" && sources.find((s) => s.intervals.wall)?.intervals.wall;
  const cells = [1, 2, 3, 4, 5, 10].map((count) => count * grain);
  const beat = Math.round(Number(interval) / 1e6) || 1;
  return cells.find((ms) => ms % beat === 0) ?? Math.ceil(beat / grain) * grain;
}

/** Colours follow the rate, so that cells of unequal length compare. `top` is per millisecond. */
export function heatOf(query: Query, edges: Float64Array, coverage: Float64Array, givenTop = 0) {
  const values = binRows(query, edges);
  const rates = values.map((value, i) => value && value / (coverage[i] || edges[i + 1] - edges[i]));
  const top = givenTop || colourCeiling(rates);
  return { values, top, shares: rates.map((rate) => rate && rate / top) };
}

function selectionsOn({ main, other, state }: Scene, scope: Scope, isAlone: boolean) {
  const colours =
    state.swap && other ? [theme.baseline, theme.accent] : [theme.accent, theme.baseline];
  return [other, main].flatMap((side) =>
    side?.selection && (isAlone || side === scope)
      ? [{ ranges: side.selection, colour: colours[side === main ? 0 : 1] }]
      : [],
  );
}

/** The baseline's heatmap and the main one, which takes its scale of colours from the first. */
export function heatmaps(app: App): View[] {
  const shared = { top: 0 };
  return [heatmap(app, "base-", shared), heatmap(app, "", shared)];
}

function heatmap(app: App, prefix: Prefix, shared: { top: number }): View {
  const cache = new Cache();
  const [cells, marks] = [el("canvas"), el("canvas", { class: "overlay" })];
  const label = "Heatmap. Arrow keys move the selection, and Shift extends it.";
  const plot = el(
    "div",
    { class: "plot", tabindex: "0", role: "application", "aria-label": label },
    cells,
    marks,
  );
  const [caption, legend] = [el("div", { class: "caption" }), el("div", { class: "legend" })];
  const [flags, tracks, strip] = [findingMarks(app), contextTracks(app), overview(app)];
  const element = el(
    "section",
    { class: "heatmap", id: `${prefix}heatmap` },
    caption,
    flags.element,
    plot,
    tracks.element,
    strip.element,
    legend,
  );
  let shown: ReturnType<typeof measureHeat>;

  function measureHeat(scene: Scene, scope: Scope) {
    const { timeline, window } = scope;
    const { clock, state } = scene;
    const resolution = shortestCell(scene);
    const width = Math.max(element.clientWidth - GUTTER, 50);
    const share = state["base-sources"] ? 0.09 : state.finding ? 0.13 : 0.19;
    const height = Math.round(clamp(innerHeight * share, 64, 260));
    const grid = cache.get(
      "grid",
      [timeline, window, width, height, clock, state.period, resolution],
      () => {
        const period = clamp(Number(state.period) || 0, 0, 1e12);
        // A finding's row should not be cut by the columns' ends.
        const beat = app.manifest.findings.find((finding) => finding.period_ms === period);
        const start = beat ? Math.round(beat.occurrences[0].from - period / 3) : timeline.extent[0];
        const origin = period ? start : -clock.offset(window[0]);
        const options = { window, resolution, origin, width, height, period };
        return new HeatGrid(layoutHeat(timeline, options), width, height);
      },
    );
    const { edges } = grid.layout;
    const recorded = scope.recorded(scene.profile.info);
    const coverage = cache.get("coverage", [grid, recorded], () => coverageOf(recorded, edges));
    const [query, matching] = [scene.query(scope), scene.matchQuery(scope)];
    const top = !prefix && state["base-sources"] ? shared.top : 0;
    const heat = cache.get("heat", [grid, query, top], () => heatOf(query, edges, coverage, top));
    if (prefix) shared.top = heat.top;
    const found = cache.get("found", [grid, matching], () => {
      return matching && heatOf(matching, edges, coverage);
    });
    return { scene, scope, grid, coverage, heat, found };
  }

  function paint(): void {
    const { scene, scope, grid, coverage, heat, found } = shown;
    const context = prepare(cells, GUTTER + grid.width, grid.height + AXIS_HEIGHT);
    const { timeline } = scope;
    const { extent } = timeline;
    paintCells(context, grid, { shares: heat.shares, matches: found?.shares, coverage, extent });
    paintAxes(context, grid, scene.clock);
    const cellMs = grid.layout.period / grid.layout.rows;
    const { values, top: rate } = found ?? heat;
    const most =
      heat.top === shared.top && scene.other
        ? Infinity
        : values.reduce((a, b) => Math.max(a, b), 0);
    const top = formatAmount(Math.min(rate * cellMs, most), scene.measure);
    legend.style.visibility = rate ? "" : "hidden";
    const ramp = swatch((found ? theme.match : theme.heat).gradient, "ramp");
    const hasGaps = duration(scope.recorded(scene.profile.info)) < extent[1] - extent[0];
    fill(
      legend,
      hasGaps && swatch("", "swatch hatched"),
      hasGaps && el("span", { class: "apart" }, "not recorded"),
      "0",
      ramp,
      `≥ ${top} in a cell of ${formatMs(cellMs)}`,
    );
  }

  function paintMarks(hovered?: number): void {
    const { scene, scope, grid } = shown;
    const context = prepare(marks, GUTTER + grid.width, grid.height + AXIS_HEIGHT);
    paintSelections(context, grid, selectionsOn(scene, scope, !scene.state["base-sources"]));
    context.lineWidth = 1;
    context.strokeStyle = theme.text;
    if (hovered !== undefined) context.stroke(grid.outline(grid.rangeOf(hovered)));
  }

  function describeCell(event: MouseEvent, cell: number): void {
    const { scene, grid, coverage, heat, found } = shown;
    const column = Math.floor(cell / grid.layout.rows);
    const { columnEdges } = grid.layout;
    const range = isFolded(grid.layout, column)
      ? ([columnEdges[column], columnEdges[column + 1]] as const)
      : grid.rangeOf(cell);
    const value = heat.values[cell];
    showTooltip(
      event,
      scene.clock.range(range),
      coverage[cell] || value ? formatTotal(value, scene.measure) : "Not recorded",
      found && value > 0 && `${formatShare(found.values[cell], value)} match the search`,
      ...tracks.pausesIn(range),
    );
  }

  const leave = () => {
    hideTooltip();
    if (shown) paintMarks();
  };
  plot.addEventListener("pointerleave", leave);
  plot.addEventListener("pointermove", (event) => {
    const [x, y] = positionIn(plot, event);
    if (!shown || x < GUTTER || y > shown.grid.height) return leave();
    paintMarks(shown.grid.cellAt(x, y));
    describeCell(event, shown.grid.cellAt(x, y));
  });
  listenToHeatmap(app, plot, () => shown);

  function render(scene: Scene): void {
    const isPair = Boolean(scene.state["base-sources"]);
    const scope = prefix ? scene.other : scene.main;
    element.hidden = Boolean(prefix) && !isPair;
    if (element.hidden || !scope) return;
    const side = scope === scene.target ? "Target" : "Baseline";
    fill(caption, isPair && el("b", { class: side }, side), isPair && describeScope(scene, scope));
    shown = measureHeat(scene, scope);
    cache.get("paint", [shown.heat, shown.found, theme, devicePixelRatio], paint);
    paintMarks();
    flags.render(scope, shown.grid);
    tracks.render(
      scope,
      shown.grid,
      !isPair && (innerHeight > SHORT_WINDOW || !scene.state.finding),
    );
    strip.render(scene, scope, shown.grid);
  }
  element.hidden = Boolean(prefix);
  return { element, render };
}
