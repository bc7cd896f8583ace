/** Draws a heatmap's cells, axes and selections. */

import { clamp, interpolate, type Range } from "../../base/ranges";
import { formatMs } from "../../data/units";
import { cellAt, type HeatLayout, isFolded, ROUND_TIMES } from "../../layout/heat_layout";
import type { Clock } from "../../state/time/clock";
import { snap } from "../kit/canvas";
import { el } from "../kit/dom";
import { theme } from "../kit/theme";

/** Room at the left for labels; everything that shows time starts after it. */
export const GUTTER = 64;
export const AXIS_HEIGHT = 20;
/** The faintest colour, so that one sample never looks like none. */
const FAINTEST = 0.08;
const HATCH_PITCH = 6;

/** A layout at a size on the screen. */
export class HeatGrid {
  readonly columns: number;
  readonly left = GUTTER;
  readonly right: number;
  /** Where each column starts, and the last one ends. */
  private readonly places: Float64Array;

  constructor(
    readonly layout: HeatLayout,
    readonly width: number,
    readonly height: number,
  ) {
    this.columns = layout.columnEdges.length - 1;
    this.right = GUTTER + width;
    this.places = layout.columnEdges.map((_, column) => GUTTER + (column * width) / this.columns);
  }

  /** Time runs evenly across each column. What is not drawn lies at the nearest edge. */
  xOf(time: number): number {
    return interpolate(time, this.layout.columnEdges, this.places);
  }

  timeAt(x: number): number {
    return interpolate(x, this.places, this.layout.columnEdges);
  }

  x(column: number): number {
    return snap(this.places[column]);
  }

  y(row: number): number {
    return snap((row * this.height) / this.layout.rows);
  }

  columnAt(x: number): number {
    return clamp(Math.floor(((x - GUTTER) / this.width) * this.columns), 0, this.columns - 1);
  }

  cellAt(x: number, y: number): number {
    const { rows } = this.layout;
    return this.columnAt(x) * rows + clamp(Math.floor((y / this.height) * rows), 0, rows - 1);
  }

  rangeOf(cell: number): Range {
    return [this.layout.edges[cell], this.layout.edges[cell + 1]];
  }

  columnRange(column: number): Range {
    return [this.layout.columnEdges[column], this.layout.columnEdges[column + 1]];
  }

  /** All that is drawn. */
  get range(): Range {
    return [this.layout.columnEdges[0], this.layout.columnEdges[this.columns]];
  }

  /** Whether a point is on the cells, and not on the labels around them. */
  contains(x: number, y: number): boolean {
    return x >= GUTTER && y <= this.height;
  }

  /** The outline of the cells that a range touches. */
  outline([from, to]: Range): Path2D {
    const { edges, rows } = this.layout;
    const path = new Path2D();
    if (to <= edges[0] || from >= edges[edges.length - 1]) return path;
    const [first, last] = [cellAt(this.layout, from), cellAt(this.layout, to - 1)];
    const [left, right] = [Math.floor(first / rows), Math.floor(last / rows)];
    const [top, bottom] = [this.y(first % rows), this.y((last % rows) + 1)];
    const piece = (column: number, y0: number, y1: number) =>
      path.rect(this.x(column), y0, this.x(column + 1) - this.x(column), y1 - y0);
    if (left === right) piece(left, top, bottom);
    else if (left + 1 === right && bottom < top) {
      piece(left, top, this.height);
      piece(right, 0, bottom);
    } else {
      const corners = [
        [left, top],
        [left + 1, top],
        [left + 1, 0],
        [right + 1, 0],
        [right + 1, bottom],
        [right, bottom],
        [right, this.height],
        [left, this.height],
      ];
      for (const [column, y] of corners) path.lineTo(this.x(column), y);
      path.closePath();
    }
    return path;
  }
}

/** By cell. The rate `top` gets the full colour. */
interface Rates {
  rates: Float64Array;
  top: number;
}

export interface HeatColours {
  all: Rates;
  matches?: Rates;
  /** By cell, its recorded milliseconds. */
  coverage: Float64Array;
  extent: Range;
}

export function heatShare(share: number): number {
  return share && FAINTEST + share * (1 - FAINTEST);
}

function pixelOf({ all, matches }: HeatColours, cell: number): number {
  if (matches?.rates[cell])
    return theme.match.pixel(0.2 + (0.8 * matches.rates[cell]) / matches.top);
  const share = all.rates[cell] && all.rates[cell] / all.top;
  return (matches || !share ? theme.grey : theme.heat).pixel(heatShare(share));
}

const device = (position: number) => Math.round(position * devicePixelRatio);
const isOnHatch = (x: number, y: number, pitch: number) => (x + y) % pitch < pitch / 4;

/** A fill for time that was not recorded, like that of the cells. */
export function hatching(context: CanvasRenderingContext2D): CanvasPattern {
  const pitch = device(HATCH_PITCH);
  const tile = el("canvas", { width: String(pitch), height: String(pitch) });
  const pen = tile.getContext("2d") as CanvasRenderingContext2D;
  pen.fillStyle = theme.grey.colour(0.8);
  for (let y = 0; y < pitch; y++)
    for (let x = 0; x < pitch; x++) if (isOnHatch(x, y, pitch)) pen.fillRect(x, y, 1, 1);
  const pattern = context.createPattern(tile, "repeat") as CanvasPattern;
  pattern.setTransform(context.getTransform().inverse());
  return pattern;
}

export function paintCells(context: CanvasRenderingContext2D, grid: HeatGrid, heat: HeatColours) {
  const { rows, edges } = grid.layout;
  const left = device(grid.x(0));
  const image = new ImageData(device(grid.x(grid.columns)) - left, device(grid.y(rows)));
  const pixels = new Int32Array(image.data.buffer);
  const stride = image.width;
  const gap = Math.min(grid.width / grid.columns, grid.height / rows) >= 9 ? device(1) : 0;
  const [hatch, pitch] = [theme.grey.pixel(0.8), device(HATCH_PITCH)];
  const tops = Array.from({ length: rows + 1 }, (_, row) => device(grid.y(row)));
  for (let column = 0, cell = 0; column < grid.columns; column++) {
    const [x0, x1] = [device(grid.x(column)) - left, device(grid.x(column + 1)) - left];
    for (let row = 0; row < rows; row++, cell++) {
      const isRecorded = heat.coverage[cell] || heat.all.rates[cell];
      if (!isRecorded && (edges[cell + 1] <= heat.extent[0] || edges[cell] >= heat.extent[1]))
        continue;
      const pixel = isRecorded ? pixelOf(heat, cell) : hatch;
      const inset = isRecorded ? gap : 0;
      for (let y = tops[row]; y < tops[row + 1] - inset; y++)
        for (let x = x0; x < x1 - inset; x++)
          if (isRecorded || isOnHatch(x, y, pitch)) pixels[y * stride + x] = pixel;
    }
  }
  context.putImageData(image, left, 0);
}

/** Outlines the times in which a coarsened page has full detail. */
export function paintFineTimes(
  context: CanvasRenderingContext2D,
  grid: HeatGrid,
  times: readonly Range[],
) {
  context.save();
  context.strokeStyle = theme.text;
  context.setLineDash([3, 3]);
  for (const range of times) context.stroke(grid.outline(range));
  context.restore();
}

/** Labels for the columns that start at a round time, or for every few when none does. */
function timeTicks(grid: HeatGrid, clock: Clock): { column: number; text: string }[] {
  const { period, columnEdges } = grid.layout;
  const every = Math.ceil(((period < 1000 ? 110 : 84) * grid.columns) / grid.width);
  const round = ROUND_TIMES.find((ms) => ms >= every * period && ms % period === 0) ?? 0;
  const isRound = (time: number) => (time + clock.offset(time)) % round === 0;
  const hasRound = round <= 6 * every * period && columnEdges.some(isRound);
  const ticks: { column: number; text: string }[] = [];
  for (let column = 0, last = -every, date = ""; column < grid.columns; column++) {
    const time = columnEdges[column];
    const followsGap = column > 0 && isFolded(grid.layout, column - 1);
    if (!followsGap && (column - last < every || (hasRound && !isRound(time)))) continue;
    const step = hasRound && !followsGap ? round : Math.min(period, 1000);
    const day = clock.date(time) === date ? "" : `${clock.date(time)} `;
    ticks.push({ column, text: day + clock.time(time, step) });
    last = column;
    date = clock.date(time);
  }
  return ticks;
}

export function paintTimeAxis(
  context: CanvasRenderingContext2D,
  ticks: readonly { x: number; text: string }[],
  top: number,
  right: number,
  textY = top + 12,
): void {
  context.fillStyle = theme.muted;
  context.textAlign = "left";
  const placed: { text: string; left: number; end: number }[] = [];
  for (const { x, text } of ticks) {
    context.fillRect(x, top, 1, 4);
    // The time stands on the tick; a date hangs to its left, and wins over the labels there.
    const end = x + context.measureText(text.slice(text.indexOf(" ") + 1)).width / 2;
    const { width } = context.measureText(text);
    const left = clamp(end - width, 0, text.includes(" ") ? right - width : right);
    const collides = () => (placed.at(-1)?.end ?? -8) + 8 > left;
    while (text.includes(" ") && collides()) placed.pop();
    if (!collides() && left + width <= right) placed.push({ text, left, end: left + width });
  }
  for (const { text, left } of placed) context.fillText(text, left, textY);
}

/** The time down a column. */
export function paintOffsets(context: CanvasRenderingContext2D, grid: HeatGrid): void {
  const { rows, period } = grid.layout;
  const step =
    ROUND_TIMES.find((ms) => ms >= period / Math.min(5, rows, grid.height / 20)) ?? period;
  context.textAlign = "right";
  for (let offset = 0; offset < period; offset += step) {
    const y = snap((offset / period) * grid.height);
    context.fillRect(GUTTER - 4, y, 4, 1);
    if (y < grid.height - 8) context.fillText(`+${formatMs(offset)}`, GUTTER - 7, Math.max(y, 6));
  }
}

/** The time across, and the length of each folded gap. */
export function paintColumnLabels(
  context: CanvasRenderingContext2D,
  grid: HeatGrid,
  clock: Clock,
): void {
  const { columnEdges } = grid.layout;
  const ticks = timeTicks(grid, clock).map(({ column, text }) => ({ x: grid.x(column), text }));
  paintTimeAxis(context, ticks, grid.height, grid.right);
  context.textAlign = "center";
  for (let column = 0, free = 0; column < grid.columns; column++) {
    const x = (grid.x(column) + grid.x(column + 1)) / 2;
    if (!isFolded(grid.layout, column) || x < free) continue;
    const text = `${formatMs(columnEdges[column + 1] - columnEdges[column])} not recorded`;
    const { width } = context.measureText(text);
    context.save();
    context.translate(x, grid.height / 2);
    context.rotate(-Math.PI / 2);
    context.fillStyle = theme.page;
    context.fillRect(-width / 2 - 4, -7, width + 8, 14);
    context.fillStyle = theme.muted;
    context.fillText(text, 0, 0);
    context.restore();
    free = x + 120;
  }
}

/** Outlines each side's ranges, and fades what is in none. */
export function paintSelections(
  context: CanvasRenderingContext2D,
  grid: HeatGrid,
  sides: readonly { outlines: readonly Path2D[]; colour: string }[],
): void {
  if (!sides.length) return;
  const outlines = sides.map((side) => {
    const path = new Path2D();
    for (const outline of side.outlines) path.addPath(outline);
    return path;
  });
  context.fillStyle = theme.page;
  context.globalAlpha = 0.4;
  context.fillRect(GUTTER, 0, grid.width, grid.height);
  context.globalAlpha = 1;
  context.globalCompositeOperation = "destination-out";
  for (const path of outlines) context.fill(path);
  context.globalCompositeOperation = "source-over";
  outlines.forEach((path, side) => {
    context.strokeStyle = sides[side].colour;
    context.lineWidth = sides[side].outlines.length > 100 ? 0.75 : 2;
    context.stroke(path);
  });
}
