/** Draws the lanes' names and cells. */
import { complement, intersect, type Range } from "../../base/ranges";
import { isMerged } from "../../data/threads";
import { formatValue } from "../../data/units";
import { isFolded, ROUND_TIMES } from "../../layout/heat_layout";
import type { Lane } from "../../layout/lane_layout";
import type { LaneCells, NearCells } from "../../scene/lane_cells";
import type { Charts } from "../../scene/lane_charts";
import type { Arrangement } from "../../scene/lanes";
import { GUTTER, type HeatGrid, hatching, heatShare, paintTimeAxis } from "../heat/heat_paint";
import { fitText, snap } from "../kit/canvas";
import { theme } from "../kit/theme";
import { laneAmount, laneLabel, shortLabel, totalOf } from "./lane_text";

export const CAPTION_HEIGHT = 16;
export const LANE_GAP = 2;
export const LOWEST_STRIP = 12;
const STACKED_STRIP = 34;
const INDENT = 10;
const TICK_PITCH = 120;

/** All that is on the screen. */
export interface LaneScene extends Arrangement {
  grid: HeatGrid;
  charts?: Charts;
  /** Where each lane starts, and the last one ends. */
  tops: Float64Array;
}

/** A closed thread of a pool has only the gutter for its name. */
export const captionHeight = ({ kind, isOpen }: Lane) =>
  kind === "member" && !isOpen ? 0 : CAPTION_HEIGHT;

export function standsForMany({ setting }: Arrangement, { threads }: Lane): boolean {
  return threads.length > 1 || isMerged(setting.manifest, threads[0]);
}

export const stripHeight = (shown: Arrangement, lane: Lane) =>
  shown.activities && lane.kind !== "member" && standsForMany(shown, lane)
    ? STACKED_STRIP
    : LOWEST_STRIP;

/** At least a pixel wide. */
export function spanOf(grid: HeatGrid, [from, to]: Range): [x: number, width: number] {
  const [left, right] = [snap(grid.xOf(from)), snap(grid.xOf(to))];
  return [left, Math.max(right - left, 1)];
}

export function paintLabel(
  context: CanvasRenderingContext2D,
  shown: LaneScene,
  lane: Lane,
  y: number,
): void {
  context.textAlign = "left";
  context.fillStyle = theme.text;
  if (!captionHeight(lane)) {
    const share = Math.round((100 * totalOf(shown.totals, lane)) / shown.whole);
    const name = fitText(context, [shortLabel(shown, lane)], GUTTER - INDENT - (share ? 28 : 4));
    context.fillText(name, INDENT, y + LOWEST_STRIP / 2 + 0.5);
    context.fillStyle = theme.muted;
    context.textAlign = "right";
    if (share && !lane.isPartial)
      context.fillText(`${share}%`, GUTTER - 3, y + LOWEST_STRIP / 2 + 0.5);
    return;
  }
  const left = lane.kind === "member" || lane.kind === "rest" ? INDENT : 0;
  const name = fitText(context, [laneLabel(shown, lane)], shown.grid.width / 2);
  const middle = y + CAPTION_HEIGHT / 2 + 1;
  context.fillText(name, left, middle);
  context.fillStyle = theme.muted;
  context.fillText(laneAmount(shown, lane), left + context.measureText(name).width + 10, middle);
}

/** A round number of threads that leaves room for the lane's busiest cell. */
function scaleOf({ unitMs }: Arrangement, { peak, size }: LaneCells): number {
  if (!unitMs) return peak;
  const step = 10 ** Math.max(Math.floor(Math.log10(peak)), 0);
  return Math.max(Math.min(Math.ceil(peak / step - 0.01) * step, size), 1);
}

function paintStacked(
  context: CanvasRenderingContext2D,
  xs: readonly number[],
  { rates }: LaneCells,
  [bottom, height, top]: [bottom: number, height: number, top: number],
): void {
  const count = xs.length - 1;
  const reached = new Float64Array(count);
  for (const [activity, colour] of theme.activities.entries()) {
    context.fillStyle = colour;
    for (let cell = 0, at = activity * count; cell < count; cell++, at++) {
      if (!rates[at]) continue;
      // However little there is, it must not look like none.
      const low = reached[cell];
      reached[cell] = Math.min(low + Math.max((rates[at] / top) * height, 1), height);
      const [y0, y1] = [snap(bottom - reached[cell]), snap(bottom - low)];
      context.fillRect(xs[cell], y0, xs[cell + 1] - xs[cell], y1 - y0);
    }
  }
}

/** Hatches what a lane has no data for, inside the time that any source recorded. */
export function paintUnrecorded(
  context: CanvasRenderingContext2D,
  { grid, setting }: LaneScene,
  recorded: readonly Range[],
  [y, height]: [number, number],
): void {
  const gaps = intersect(complement(recorded, setting.main.timeline.extent), [grid.range]);
  if (!gaps.length) return;
  const hatch = hatching(context);
  for (const [x, width] of gaps.map((gap) => spanOf(grid, gap))) {
    context.clearRect(x, y, width, height);
    context.fillStyle = hatch;
    context.fillRect(x, y, width, height);
  }
}

/** `xs` has the places of the cells' edges. */
export function paintStrip(
  context: CanvasRenderingContext2D,
  shown: LaneScene,
  near: NearCells,
  xs: readonly number[],
  lane: Lane,
  y: number,
): void {
  const cells = near.ofLane.get(lane);
  const height = stripHeight(shown, lane);
  const { coarse } = shown.setting.manifest;
  context.fillStyle = theme.panel;
  context.fillRect(xs[0], y, xs[xs.length - 1] - xs[0], height);
  if (!cells) return;
  if (lane.isPartial && coarse) paintUnrecorded(context, shown, coarse.fine, [y, height]);
  if (shown.activities) {
    const top = standsForMany(shown, lane) ? scaleOf(shown, cells) : near.top;
    paintStacked(context, xs, cells, [y + height, height, top]);
    if (height === STACKED_STRIP && shown.unitMs) {
      context.fillStyle = theme.muted;
      context.textAlign = "right";
      context.fillText(formatValue(top, "count"), GUTTER - 7, y + 5);
      context.fillText("0", GUTTER - 7, y + height - 4);
      for (const tick of [y, y + height - 1]) context.fillRect(GUTTER - 4, tick, 4, 1);
    }
  } else {
    const ramp = shown.isSearch ? theme.match : theme.heat;
    cells.rates.forEach((rate, cell) => {
      if (!rate) return;
      context.fillStyle = ramp.colour(0.1 + 0.9 * heatShare(rate / cells.size / near.top));
      context.fillRect(xs[cell], y, xs[cell + 1] - xs[cell], height);
    });
  }
  paintUnrecorded(context, shown, cells.recorded, [y, height]);
}

export function paintLaneAxis(context: CanvasRenderingContext2D, shown: LaneScene, height: number) {
  const { grid, setting } = shown;
  const { layout, columns, width } = grid;
  const length = layout.period * columns;
  const step = ROUND_TIMES.find((ms) => ms >= (length * TICK_PITCH) / width) ?? length;
  const ticks: { x: number; text: string }[] = [];
  for (let column = 0; column < columns; column++) {
    if (isFolded(layout, column)) continue;
    const [from, to] = grid.columnRange(column);
    const offset = setting.clock.offset(from);
    for (let time = Math.ceil((from + offset) / step) * step - offset; time < to; time += step)
      ticks.push({ x: snap(grid.xOf(time)), text: setting.clock.time(time, step) });
  }
  paintTimeAxis(context, ticks, height - 4, GUTTER + width, height / 2 - 1);
}
