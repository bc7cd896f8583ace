/** Draws the rows of context under the heatmap, each with its scale. */

import { formatShare, formatValue } from "../../data/units";
import { isFolded } from "../../layout/heat_layout";
import type { TrackValues } from "../../query/protocol";
import type { Gauge } from "../../scene/gauges";
import { prepare } from "../kit/canvas";
import { sourceColour, theme } from "../kit/theme";
import { type HeatGrid, hatching } from "./heat_paint";

const HEIGHT = 26;
/** CPU load is recorded in these parts of the whole machine. */
export const FULL_LOAD = 10_000;
/** With this as the least scale, routine pauses stay low. */
const LEAST_PAUSE_SCALE = 0.25;
const AREA_OPACITY = 0.35;

/** One gauge's values, by source. */
export interface Line {
  gauge: Gauge;
  sources: Map<number, TrackValues>;
}

/** Pauses count as a share of the time. */
function levelAt({ row }: Gauge, { values, coverage }: TrackValues, column: number): number {
  return row === "Pauses" ? values[column] / 1e6 / coverage[column] : values[column];
}

function scaleOf(
  lines: readonly Line[],
  heapLimits: readonly number[],
): [top: number, text: string] {
  const { row } = lines[0].gauge;
  if (row === "CPU load") return [FULL_LOAD, "100%"];
  let top = 0;
  for (const { gauge, sources } of lines)
    for (const [source, own] of sources) {
      if (row === "Heap") top = Math.max(top, heapLimits[source]);
      for (const column of own.values.keys()) top = Math.max(top, levelAt(gauge, own, column) || 0);
    }
  if (row !== "Pauses") return [top, formatValue(top, lines[0].gauge.measure.unit)];
  top = Math.min(Math.ceil(top / LEAST_PAUSE_SCALE) || 1, 4) * LEAST_PAUSE_SCALE;
  return [top, formatShare(top, 1).replace(".0", "")];
}

function colourOf({ isBackdrop, row }: Gauge, source?: number): string {
  if (isBackdrop) return theme.grey.colour(0.4);
  if (source !== undefined) return sourceColour(source);
  return row === "Pauses" ? theme.heat.colour(0.7) : theme.change.colour(0);
}

/** One source is an area, and several are lines of their own colours. */
function paintLine(
  context: CanvasRenderingContext2D,
  grid: HeatGrid,
  line: Line,
  bottom: number,
  top: number,
) {
  const { gauge, sources } = line;
  const isSolid = gauge.isBackdrop || gauge.row === "Pauses";
  for (const [source, own] of sources) {
    context.fillStyle = colourOf(gauge, sources.size > 1 ? source : undefined);
    for (let column = 0; column < grid.columns; column++) {
      const level = levelAt(gauge, own, column);
      if (!level || isFolded(grid.layout, column)) continue;
      const height = Math.max(Math.min(level / top, 1) * (HEIGHT - 3), 1);
      const [x, width] = [grid.x(column), grid.x(column + 1) - grid.x(column)];
      context.fillRect(x, bottom - height, width, isSolid ? height : Math.min(height, 1.5));
      if (isSolid || sources.size > 1) continue;
      context.globalAlpha = AREA_OPACITY;
      context.fillRect(x, bottom - height, width, height);
      context.globalAlpha = 1;
    }
  }
}

export function paintTracks(
  canvas: HTMLCanvasElement,
  grid: HeatGrid,
  all: readonly Line[],
  heapLimits: readonly number[],
): void {
  const rows = [...new Set(all.map(({ gauge }) => gauge.row))];
  const context = prepare(canvas, grid.right, HEIGHT * rows.length + 1);
  const hatched = hatching(context);
  context.textAlign = "right";
  for (const [index, row] of rows.entries()) {
    const lines = all.filter(({ gauge }) => gauge.row === row);
    const bottom = (index + 1) * HEIGHT - 2;
    const [top, scale] = scaleOf(lines, heapLimits);
    context.fillStyle = theme.text;
    context.fillText(row, grid.left - 4, bottom - 17);
    context.fillStyle = theme.muted;
    context.fillText(top ? `0–${scale}` : "", grid.left - 4, bottom - 5, grid.left - 4);
    const coverages = lines.flatMap(({ sources }) =>
      [...sources.values()].map((own) => own.coverage),
    );
    for (let column = 0; column < grid.columns; column++) {
      context.fillStyle = coverages.some((own) => own[column]) ? theme.panel : hatched;
      context.fillRect(grid.x(column), bottom, grid.x(column + 1) - grid.x(column), 3 - HEIGHT);
    }
    for (const line of lines.toSorted(
      (a, b) => Number(b.gauge.isBackdrop) - Number(a.gauge.isBackdrop),
    ))
      paintLine(context, grid, line, bottom, top);
  }
}
