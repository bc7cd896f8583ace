/** The heatmap's columns on the screen. All that shows time below it lines up with them. */
import { clamp } from "../../base/ranges";
import { cellGrain, sampleRate, shortestCell } from "../../data/grains";
import { layoutHeat, longestWindow } from "../../layout/heat_layout";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import { limitWindow } from "../actions/time_actions";
import { GUTTER, HeatGrid } from "./heat_paint";

export const HEATMAPS_ID = "heatmaps";

const LEAST_HEIGHT = 40;

/** As the reader has set it, which can be less than is drawn. */
export function heatHeight({ state, manifest, plotted }: Setting): number {
  const hasStrips = manifest.profiles.length > 1 && !plotted;
  const share = state["base-sources"] ? 0.07 : state.finding ? 0.11 : hasStrips ? 0.13 : 0.19;
  const chosen = Number(state["heat-height"]);
  return Math.round(
    chosen > 0 ? Math.min(chosen, innerHeight) : clamp(innerHeight * share, 56, 260),
  );
}

/** Whether the reader has pushed the edge so far up that strips and tracks go too. */
export const isSqueezed = (setting: Setting) => heatHeight(setting) < LEAST_HEIGHT;

/** Of whichever heatmap the state shows: `xOf` and `timeAt` convert, between `left` and `right`. */
export function timeAxis({ ofTab: setting }: Setting, side?: Scope): HeatGrid {
  const scope = side ? setting.sideLike(side) : setting.main;
  const { timeline, window } = scope;
  const { clock, state, manifest, profile } = setting;
  const resolution = shortestCell(manifest, profile);
  const room = (document.getElementById(HEATMAPS_ID) as HTMLElement).clientWidth;
  const width = Math.max(room - GUTTER, 50);
  const height = Math.max(heatHeight(setting), LEAST_HEIGHT);
  const rate = sampleRate(manifest, profile);
  const table = profile.totals.length && profile;
  const isFlat = Boolean(setting.plotted);
  const inputs = [
    timeline,
    window,
    width,
    height,
    clock,
    state.period,
    resolution,
    table,
    isFlat,
    rate,
  ];
  const grid = setting.cache.get(`${scope.prefix}time axis`, inputs, () => {
    const period = clamp(Number(state.period) || 0, 0, 1e12);
    // A finding's row should not be cut by the columns' ends.
    const beat = manifest.findings.find((finding) => finding.period_ms === period);
    const start = beat ? Math.round(beat.occurrences[0].from - period / 3) : timeline.extent[0];
    const origin = period ? start : -clock.offset(window[0]);
    const options = { window, resolution, origin, width, height, period, isFlat, rate };
    const finest = layoutHeat(timeline, options);
    const grain = cellGrain(manifest, profile, window, finest.period / finest.rows);
    const layout =
      grain > resolution ? layoutHeat(timeline, { ...options, resolution: grain }) : finest;
    return new HeatGrid(layout, width, height);
  });
  limitWindow(scope, Number(state.period) > 0 ? longestWindow(grid.layout, width) : Infinity);
  return grid;
}
