/** Draws one flame graph or icicle, and finds the frame at a point of it. */

import { lowerBound } from "../../base/ranges";
import { grouped } from "../../data/units";
import type { Box, FlameOptions } from "../../layout/flame_layout";
import type { CallNode } from "../../tree/call_tree";
import { FONT, fitText, positionIn, ScrollCanvas, snap } from "../kit/canvas";
import type { Point } from "../kit/popups";
import { theme } from "../kit/theme";

export const ROW_HEIGHT = 17;
const NARROWEST_LABEL = 22;
/** The application's names are squeezed this far before they lose their class. */
const TIGHTEST_SQUEEZE = 0.62;
/** How many of a zoomed frame's ancestors stay in sight. */
const CONTEXT_ROWS = 3;
/** The least width of the outline around the cursor's frame. */
const NARROWEST_MARK = 6;

export interface Graph {
  rows: Box[][];
  /** Rows to make room for; graphs side by side share the greatest. */
  depth: number;
  zoomDepth: number;
  /** A row to scroll to when it changes. */
  mustShow: number;
  isIcicle: boolean;
  /** Longest first. */
  labels(box: Box): string[];
  colour(box: Box): string;
  /** Whether it is the application's code. */
  isOwn(node: CallNode): boolean;
  standsOut?(node: CallNode): boolean;
}

export interface Spot {
  box: Box;
  depth: number;
}

function outline(
  context: CanvasRenderingContext2D,
  x: number,
  y: number,
  width: number,
  line: number,
) {
  context.lineWidth = line;
  context.strokeRect(x + line / 2, y + line / 2, width - line, ROW_HEIGHT - 1 - line);
}

export function narrowLabel(nodes: readonly CallNode[]): string {
  return `${grouped(nodes.length)} narrow frames`;
}

export class FlamePane {
  readonly scroll = new ScrollCanvas(
    "Flame graph. Arrow keys move between frames, and Enter zooms.",
    () => this.scrolled(),
  );
  graph?: Graph;
  marked?: Box;

  /** In pixels. The element forgets its own position whenever it leaves the document. */
  private fromRoot = 0;

  constructor(readonly side: FlameOptions["side"]) {}

  /** Keeps its distance from the root, unless the zoom has changed. */
  show(graph: Graph, mostHeight: number): void {
    const old = this.graph;
    this.graph = graph;
    this.scroll.resize(graph.depth * ROW_HEIGHT, mostHeight);
    if (
      old?.zoomDepth !== graph.zoomDepth ||
      old.isIcicle !== graph.isIcicle ||
      old.mustShow !== graph.mustShow
    )
      this.fromRoot = Math.max(
        (graph.zoomDepth - CONTEXT_ROWS) * ROW_HEIGHT,
        (graph.mustShow + 1) * ROW_HEIGHT - this.scroll.height,
        0,
      );
    this.restoreScroll();
  }

  /** Converts between the distance from the root and from the top, either way. */
  private flipped(distance: number): number {
    const { depth, isIcicle } = this.graph as Graph;
    return isIcicle ? distance : depth * ROW_HEIGHT - this.scroll.height - distance;
  }

  restoreScroll(): void {
    if (this.graph) this.scroll.element.scrollTop = this.flipped(this.fromRoot);
    this.paint();
  }

  private scrolled(): void {
    const { element } = this.scroll;
    if (this.graph && element.clientHeight) this.fromRoot = this.flipped(element.scrollTop);
    this.paint();
  }

  /** In the content, not on the screen. */
  private top(depth: number): number {
    const graph = this.graph as Graph;
    return (graph.isIcicle ? depth : graph.depth - 1 - depth) * ROW_HEIGHT;
  }

  spotAt({ clientX, clientY }: Point): Spot | undefined {
    // A move has fractions of a pixel and a click has none, yet both must find the same frame.
    const at = { clientX: Math.floor(clientX), clientY: Math.floor(clientY) };
    const [x, y] = positionIn(this.scroll.canvas, at);
    const graph = this.graph as Graph;
    const row = Math.floor((y + this.scroll.element.scrollTop) / ROW_HEIGHT);
    return this.spotIn(graph.isIcicle ? row : graph.depth - 1 - row, x / this.scroll.width);
  }

  spotIn(depth: number, x: number): Spot | undefined {
    const boxes = this.graph?.rows[depth] ?? [];
    const ends = boxes.map((box) => box.x + box.width);
    const box = boxes[lowerBound(ends, x)];
    return box?.x <= x ? { box, depth } : undefined;
  }

  /** The same frame, or the same frame's narrow children, as in another pane. */
  spotLike({ node, narrow }: Pick<Box, "node" | "narrow">): Spot | undefined {
    const isLike = (box: Box) =>
      narrow
        ? box.narrow && box.node === node
        : !box.narrow && (box.node === node || box.folded?.includes(node));
    for (const [depth, row] of this.graph?.rows.entries() ?? []) {
      const box = row.find(isLike);
      if (box) return { box, depth };
    }
    return undefined;
  }

  /** Scrolls to a spot, and returns where it is on the screen. */
  reveal({ box, depth }: Spot): Point {
    const { scroll } = this;
    scroll.reveal(this.top(depth) - ROW_HEIGHT, 3 * ROW_HEIGHT);
    this.scrolled();
    const { left, top } = scroll.canvas.getBoundingClientRect();
    const clientY = top + this.top(depth) - scroll.element.scrollTop + ROW_HEIGHT / 2;
    return { clientX: left + box.x * scroll.width, clientY };
  }

  paint(): void {
    const { graph, scroll } = this;
    if (!graph || !scroll.element.isConnected) return;
    const context = scroll.begin();
    const { width } = scroll;
    const { scrollTop } = scroll.element;
    context.font = FONT;
    context.strokeStyle = theme.text;
    graph.rows.forEach((row, depth) => {
      const y = snap(this.top(depth) - scrollTop);
      if (y < -ROW_HEIGHT || y > scroll.height) return;
      context.globalAlpha = depth < graph.zoomDepth ? 0.55 : 1;
      for (const box of row) {
        const x = snap(box.x * width);
        const room = snap((box.x + box.width) * width) - x;
        this.paintBox(context, box, x, y, room > 3 ? room - 1 : room);
      }
    });
    const mark = this.marked && this.spotLike(this.marked);
    if (!mark) return;
    const room = Math.max(snap(mark.box.width * width) - 1, NARROWEST_MARK);
    const x = Math.min(snap(mark.box.x * width), width - room);
    context.globalAlpha = 1;
    outline(context, x, snap(this.top(mark.depth) - scrollTop), room, 2);
  }

  private paintBox(
    context: CanvasRenderingContext2D,
    box: Box,
    x: number,
    y: number,
    width: number,
  ) {
    const graph = this.graph as Graph;
    const { node, narrow } = box;
    context.fillStyle = narrow ? theme.grey.colour(0.25) : graph.colour(box);
    context.fillRect(x, y, width, ROW_HEIGHT - 1);
    if (narrow) {
      context.fillStyle = theme.muted;
      if (width > 6 * NARROWEST_LABEL)
        context.fillText(narrowLabel(narrow), x + 3, y + ROW_HEIGHT / 2);
      return;
    }
    if (graph.standsOut?.(node)) outline(context, x, y, width, 1);
    if (width < NARROWEST_LABEL) return;
    const isOwn = graph.isOwn(node);
    if (isOwn) context.font = `600 ${FONT}`;
    context.fillStyle = theme.text;
    const [labels, room] = [graph.labels(box), width - 6];
    const keepsClass = isOwn && context.measureText(labels[1]).width * TIGHTEST_SQUEEZE <= room;
    const text = fitText(context, keepsClass ? labels.slice(0, 1) : labels, room);
    context.fillText(
      keepsClass && text !== labels[0] ? labels[1] : text,
      x + 3,
      y + ROW_HEIGHT / 2,
      room,
    );
    if (isOwn) context.font = FONT;
  }
}
