/** Draws a latency heatmap's cells, scale and percentiles. */
import { formatValue } from "../../data/units";
import { isFolded } from "../../layout/heat_layout";
import type { Histogram, LatencyRows } from "../../layout/latency_layout";
import { snap } from "../kit/canvas";
import { type Ramp, theme } from "../kit/theme";
import { GUTTER, type HeatGrid, hatching } from "./heat_paint";

/** One slow request is what the reader looks for, so it has a colour that stands out. */
const FAINTEST = 0.38;

export const PERCENTILES = [
  { name: "p50", share: 0.5, dashes: [] },
  { name: "p99", share: 0.99, dashes: [4, 3] },
];

export interface LatencyFrame {
  grid: HeatGrid;
  rows: LatencyRows;
}

export function mostInCell(histogram: Histogram, rows: LatencyRows): number {
  let most = 0;
  for (let column = 0; column < histogram.columns; column++)
    for (let row = 0; row < rows.count; row++)
      most = Math.max(most, histogram.count(column, rows.classesOf(row)));
  return most;
}

/** `coverage` is by column. */
export function paintGround(
  context: CanvasRenderingContext2D,
  { grid, rows }: LatencyFrame,
  coverage: Float64Array,
) {
  const hatched = hatching(context);
  for (const [column, ms] of coverage.entries()) {
    context.fillStyle = ms && !isFolded(grid.layout, column) ? theme.grey.colour(0) : hatched;
    context.fillRect(grid.x(column), 0, grid.x(column + 1) - grid.x(column), grid.height);
  }
  context.textAlign = "right";
  for (const { ns, y } of rows.ticks()) {
    context.fillStyle = theme.line;
    context.fillRect(GUTTER - 4, snap(y), grid.width + 4, 1);
    context.fillStyle = theme.muted;
    context.fillText(formatValue(ns, "ns"), GUTTER - 7, Math.max(y, 6));
  }
}

/** Colours are on a log scale up to `top`, as a tail is far thinner than the bulk. */
export function paintCounts(
  context: CanvasRenderingContext2D,
  { grid, rows }: LatencyFrame,
  histogram: Histogram,
  ramp: Ramp,
  top: number,
): void {
  for (let row = 0; row < rows.count; row++) {
    const [y0, y1] = [snap(rows.y(row + 1)), snap(rows.y(row))];
    for (let column = 0; column < grid.columns; column++) {
      const count = histogram.count(column, rows.classesOf(row));
      if (!count) continue;
      const share = Math.log(Math.max(count, 1)) / Math.log(Math.max(top, 2));
      context.fillStyle = ramp.colour(FAINTEST + (1 - FAINTEST) * share);
      context.fillRect(grid.x(column), y0, grid.x(column + 1) - grid.x(column), y1 - y0);
    }
  }
}

/** `lines` has each percentile's nanoseconds by column. */
export function paintPercentiles(
  context: CanvasRenderingContext2D,
  { grid, rows }: LatencyFrame,
  lines: readonly Float64Array[],
) {
  context.save();
  context.strokeStyle = theme.text;
  context.globalAlpha = 0.7;
  context.lineJoin = "round";
  for (const [i, line] of lines.entries()) {
    context.setLineDash(PERCENTILES[i].dashes);
    context.beginPath();
    for (const [column, ns] of line.entries()) {
      if (!ns) continue;
      const y = rows.y(rows.place(ns));
      if (line[column - 1]) context.lineTo(grid.x(column), y);
      else context.moveTo(grid.x(column), y);
      context.lineTo(grid.x(column + 1), y);
    }
    context.stroke();
  }
  context.restore();
}
