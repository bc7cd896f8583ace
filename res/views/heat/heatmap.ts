/** One heatmap with its legend, context tracks and overview. Comparing sources shows two. */

import { Cache } from "../../base/cache";
import { clamp, duration } from "../../base/ranges";
import { coverageOf, sourcesIn } from "../../data/coverage";
import { formatAmount, formatMs, formatShare, formatTotal, NOT_RECORDED } from "../../data/units";
import { isFolded, layoutHeat, longestWindow } from "../../layout/heat_layout";
import type { Scene } from "../../scene/scene";
import type { Scope } from "../../scene/scope";
import type { Prefix } from "../../state/state";
import { limitWindow } from "../actions/time_actions";
import { describeScope } from "../bars/compare_bar";
import type { App, View } from "../kit/app";
import { positionIn, prepare } from "../kit/canvas";
import { el, fill, muted, swatch } from "../kit/dom";
import { hideTooltip, showTooltip } from "../kit/popups";
import { theme } from "../kit/theme";
import { findingMarks } from "./finding_marks";
import { listenForSpareArrows, listenToHeatmap } from "./heat_gestures";
import {
  AXIS_HEIGHT,
  GUTTER,
  HeatGrid,
  paintAxes,
  paintCells,
  paintSelections,
} from "./heat_paint";
import { heatOf } from "./heat_values";
import { overview } from "./overview";
import { nameSources, sourceBand } from "./source_band";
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

function selectionsOn({ main, other, state }: Scene, scope: Scope, isAlone: boolean) {
  const colours =
    state.swap && other ? [theme.baseline, theme.accent] : [theme.accent, theme.baseline];
  return [other, main].flatMap((side) =>
    side?.selection && (isAlone || side === scope)
      ? [{ ranges: side.selection, colour: colours[side === main ? 0 : 1] }]
      : [],
  );
}

/** The rates that get the full colour: of all rows, and of the search's matches. */
interface Tops {
  all: number;
  matches: number;
}

/** The baseline's heatmap and the main one, on one scale of colours. */
export function heatmaps(app: App): View[] {
  const [base, main] = [heatmap(app, "base-"), heatmap(app, "")];
  const selections = new Cache();
  /** The one whose selection changed last. */
  let active = main;
  listenForSpareArrows(app, () => active.surface());

  function render(scene: Scene): void {
    const pair = scene.state["base-sources"] ? scene.other : undefined;
    base.element.hidden = !pair;
    const measured = [
      ...(pair ? [base.measure(scene, pair)] : []),
      main.measure(scene, scene.main),
    ];
    const tops = {
      all: Math.max(...measured.map(({ heat }) => heat.top)),
      matches: Math.max(...measured.map(({ found }) => found?.top ?? 0)),
    };
    if (pair) base.draw(tops);
    main.draw(tops);
    for (const { scope } of measured)
      selections.get(scope.prefix, [scope.selection], () => {
        if (scope.selection) active = scope.prefix ? base : main;
      });
    if (!pair?.selection) active = main;
  }
  return [{ element: el("div", {}, base.element, main.element), render }];
}

function heatmap(app: App, prefix: Prefix) {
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
  const band = sourceBand(app.manifest);
  const element = el(
    "section",
    { class: "heatmap", id: `${prefix}heatmap` },
    caption,
    band.element,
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
    if (Number(state.period) > 0) limitWindow(scope, longestWindow(grid.layout, width));
    const { edges } = grid.layout;
    const recorded = scope.recorded(scene.profile.info);
    const coverage = cache.get("coverage", [grid, recorded], () => coverageOf(recorded, edges));
    const [query, matching] = [scene.query(scope), scene.matchQuery(scope)];
    const heat = cache.get("heat", [coverage, query], () => heatOf(query, edges, coverage));
    const found = cache.get("found", [coverage, matching], () => {
      return matching && heatOf(matching, edges, coverage);
    });
    return { scene, scope, grid, coverage, heat, found };
  }

  function paint(tops: Tops): void {
    // What it told of is gone, and after an arrow key nothing else takes it away.
    if (element.matches(":hover")) hideTooltip();
    const { scene, scope, grid, coverage, heat, found } = shown;
    const context = prepare(cells, GUTTER + grid.width, grid.height + AXIS_HEIGHT);
    const { timeline } = scope;
    const { extent } = timeline;
    const all = { rates: heat.rates, top: tops.all };
    const matches = found && { rates: found.rates, top: tops.matches };
    paintCells(context, grid, { all, matches, coverage, extent });
    paintAxes(context, grid, scene.clock);
    const cellMs = grid.layout.period / grid.layout.rows;
    const rate = (matches ?? all).top;
    const most = scene.state["base-sources"]
      ? Infinity
      : (found ?? heat).values.reduce((a, b) => Math.max(a, b), 0);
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
    const { scene, scope, grid, coverage, heat, found } = shown;
    const { manifest } = scene;
    const column = Math.floor(cell / grid.layout.rows);
    const range = isFolded(grid.layout, column) ? grid.columnRange(column) : grid.rangeOf(cell);
    const sources = manifest.sources.length > 1 ? sourcesIn(manifest, scope.sources, range) : [];
    const value = heat.values[cell];
    showTooltip(
      event,
      scene.clock.range(range),
      coverage[cell] || value ? formatTotal(value, scene.measure) : NOT_RECORDED,
      found && value > 0 && `${formatShare(found.values[cell], value)} match the search`,
      ...tracks.pausesIn(range),
      sources.length > 0 && muted(nameSources(manifest, sources)),
    );
  }

  const leave = () => {
    hideTooltip();
    if (shown) paintMarks();
  };
  plot.addEventListener("pointerleave", leave);
  plot.addEventListener("pointermove", (event) => {
    const [x, y] = positionIn(plot, event);
    const isOnCells = shown?.grid.contains(x, y);
    plot.style.cursor = isOnCells ? "" : "default";
    if (!isOnCells) return leave();
    paintMarks(shown.grid.cellAt(x, y));
    describeCell(event, shown.grid.cellAt(x, y));
  });
  listenToHeatmap(app, plot, () => shown);

  function draw(tops: Tops): void {
    const { scene, scope } = shown;
    const isPair = Boolean(scene.state["base-sources"]);
    const side = scope === scene.target ? "Target" : "Baseline";
    fill(caption, isPair && el("b", { class: side }, side), isPair && describeScope(scene, scope));
    const inputs = [shown.heat, shown.found, tops.all, tops.matches, theme, devicePixelRatio];
    cache.get("paint", inputs, () => paint(tops));
    cache.get("band", [shown.grid], () => band.render(scope, shown.grid));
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
  return {
    element,
    surface: () => shown,
    measure(scene: Scene, scope: Scope) {
      shown = measureHeat(scene, scope);
      return shown;
    },
    draw,
  };
}
