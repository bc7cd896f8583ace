/** One heatmap with its legend, context tracks and overview. Comparing sources shows two. */

import { Cache } from "../../base/cache";
import { duration, intersecting } from "../../base/ranges";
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
import { describeScope } from "../bars/compare_bar";
import type { App, Draw, View } from "../kit/app";
import { positionIn, prepare } from "../kit/canvas";
import { el, fill, muted, swatch } from "../kit/dom";
import { hideTooltip, showTooltip } from "../kit/popups";
import { theme } from "../kit/theme";
import { findingMarks } from "./finding_marks";
import { listenForSpareArrows, listenToHeatmap } from "./heat_gestures";
import {
  AXIS_HEIGHT,
  GUTTER,
  type HeatGrid,
  paintAxes,
  paintCells,
  paintFineTimes,
  paintSelections,
} from "./heat_paint";
import { loadHeat } from "./heat_values";
import { overview } from "./overview";
import { nameSources, sourceBand } from "./source_band";
import { HEATMAPS_ID, timeAxis } from "./time_axis";
import { contextTracks } from "./tracks";

const SHORT_WINDOW = 850;

function selectionsOn({ main, other, state }: Setting, prefix: Prefix) {
  const isAlone = !state["base-sources"];
  const colours =
    state.swap && other ? [theme.baseline, theme.accent] : [theme.accent, theme.baseline];
  return [other, main].flatMap((side) =>
    side?.selection && (isAlone || side.prefix === prefix)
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
export function heatmaps(app: App): View {
  const [base, main] = [heatmap(app, "base-"), heatmap(app, "")];
  const element = el("div", { id: HEATMAPS_ID }, base.element, main.element);
  const selections = new Cache();
  /** The one whose selection changed last. */
  let active = main;
  listenForSpareArrows(app, () => active.surface());

  async function load(setting: Setting): Promise<Draw> {
    const pair = setting.state["base-sources"] ? setting.other : undefined;
    const loaded = await Promise.all([
      ...(pair ? [base.load(setting, pair)] : []),
      main.load(setting, setting.main),
    ]);
    const tops = {
      all: Math.max(...loaded.map(({ heat }) => heat.top)),
      matches: Math.max(...loaded.map(({ found }) => found?.top ?? 0)),
    };
    return () => {
      base.element.hidden = !pair;
      for (const { draw } of loaded) draw(tops);
      for (const { scope } of loaded)
        selections.get(scope.prefix, [scope.selection], () => {
          if (scope.selection) active = scope.prefix ? base : main;
        });
      if (!pair?.selection) active = main;
    };
  }

  function sketch(): void {
    for (const { paintMarks } of [base, main]) paintMarks();
  }
  return { element, sketch, load };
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
    const context = prepare(cells, GUTTER + grid.width, grid.height + AXIS_HEIGHT);
    const { timeline } = scope;
    const { extent } = timeline;
    const all = { rates: heat.rates, top: tops.all };
    const matches = found && { rates: found.rates, top: tops.matches };
    paintCells(context, grid, { all, matches, coverage, extent });
    const fine = intersecting(setting.manifest.coarse?.fine ?? [], grid.range);
    paintFineTimes(context, grid, fine);
    paintAxes(context, grid, setting.clock);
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
    const hasGaps = duration(scope.recorded(setting.profile)) < extent[1] - extent[0];
    fill(
      legend,
      fine.length > 0 && swatch("", "swatch fine"),
      fine.length > 0 && el("span", { class: "apart" }, "full detail"),
      hasGaps && swatch("", "swatch hatched"),
      hasGaps && el("span", { class: "apart" }, "not recorded"),
      "0",
      ramp,
      `≥ ${top} in a cell of ${formatMs(cellMs)}`,
    );
  }

  /** The selections are those of the newest state, so that they follow the mouse at once. */
  function paintMarks(hovered?: number): void {
    if (!shown) return;
    const { grid } = shown;
    const context = prepare(marks, GUTTER + grid.width, grid.height + AXIS_HEIGHT);
    paintSelections(context, grid, selectionsOn(app.setting, prefix));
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

  const leave = () => {
    hideTooltip();
    pauseRequests.cancel();
    paintMarks();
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

  async function load(setting: Setting, scope: Scope) {
    const grid = timeAxis(setting, scope);
    const isPair = Boolean(setting.state["base-sources"]);
    const hasRoom = !isPair && (innerHeight > SHORT_WINDOW || !setting.state.finding);
    const [loaded, description, drawTracks, drawStrip] = await Promise.all([
      loadCells(setting, scope, grid),
      isPair && describeScope(setting, scope),
      tracks.load(setting, scope, grid, hasRoom),
      strip.load(setting, scope, grid),
    ]);
    function draw(tops: Tops): void {
      if (!shown) listenToHeatmap(app, plot, surface);
      shown = loaded;
      element.hidden = false;
      const side = scope === setting.target ? "Target" : "Baseline";
      fill(caption, isPair && el("b", { class: side }, side), description);
      const inputs = [shown.heat, shown.found, tops.all, tops.matches, theme, devicePixelRatio];
      cache.get("paint", inputs, () => paint(tops));
      cache.get("band", [grid], () => band.render(scope, grid));
      paintMarks();
      flags.render(scope, grid);
      drawTracks();
      drawStrip();
    }
    return { ...loaded, draw };
  }
  element.hidden = true;
  return { element, surface, load, paintMarks };
}
