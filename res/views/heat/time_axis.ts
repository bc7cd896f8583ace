/** The heatmap's columns on the screen. All that shows time below it lines up with them. */
import { clamp } from "../../base/ranges";
import { cellGrain } from "../../data/grains";
import { layoutHeat, longestWindow } from "../../layout/heat_layout";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import { limitWindow } from "../actions/time_actions";
import { GUTTER, HeatGrid } from "./heat_paint";

export const HEATMAPS_ID = "heatmaps";

/** Wall-clock samples of all threads come at once, so cells that miss their beat would be stripes. */
function shortestCell({ manifest: { sources, resolution }, profile }: Setting): number {
  const interval = profile.kind === "wall" && sources.find((s) => s.intervals.wall)?.intervals.wall;
  const cells = [1, 2, 3, 4, 5, 10].map((count) => count * resolution);
  const beat = Math.round(Number(interval) / 1e6) || 1;
  return cells.find((ms) => ms % beat === 0) ?? Math.ceil(beat / resolution) * resolution;
}

/** Of whichever heatmap the state shows: `xOf` and `timeAt` convert, between `left` and `right`. */
export function timeAxis({ ofTab: setting }: Setting, side?: Scope): HeatGrid {
  const scope = side ? setting.sideLike(side) : setting.main;
  const { timeline, window } = scope;
  const { clock, state, manifest, profile } = setting;
  const resolution = shortestCell(setting);
  const room = (document.getElementById(HEATMAPS_ID) as HTMLElement).clientWidth;
  const width = Math.max(room - GUTTER, 50);
  const share = state["base-sources"] ? 0.09 : state.finding ? 0.13 : 0.19;
  const height = Math.round(clamp(innerHeight * share, 64, 260));
  const table = profile.totals.length && profile;
  const hasRows = !setting.plotted;
  const inputs = [timeline, window, width, height, clock, state.period, resolution, table, hasRows];
  const grid = setting.cache.get(`${scope.prefix}time axis`, inputs, () => {
    const period = clamp(Number(state.period) || 0, 0, 1e12);
    // A finding's row should not be cut by the columns' ends.
    const beat = manifest.findings.find((finding) => finding.period_ms === period);
    const start = beat ? Math.round(beat.occurrences[0].from - period / 3) : timeline.extent[0];
    const origin = period ? start : -clock.offset(window[0]);
    const options = { window, resolution, origin, width, height, period };
    const finest = layoutHeat(timeline, options);
    const grain = cellGrain(manifest, profile, window, finest.period / finest.rows);
    const layout =
      grain > resolution ? layoutHeat(timeline, { ...options, resolution: grain }) : finest;
    const whole = { ...layout, rows: 1, edges: layout.columnEdges };
    return new HeatGrid(hasRows ? layout : whole, width, height);
  });
  limitWindow(scope, Number(state.period) > 0 ? longestWindow(grid.layout, width) : Infinity);
  return grid;
}
