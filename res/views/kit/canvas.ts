/** Canvases that are sharp at any pixel ratio, and one that scrolls through tall content. */
import { el } from "./dom";
import type { Point } from "./popups";
import { theme } from "./theme";

export const FONT = "12px system-ui, sans-serif";
export const SMALL_FONT = "11px system-ui, sans-serif";

/** Asking the window each time is slow enough to show. */
let pixelRatio = devicePixelRatio;

/** Sizes and clears the canvas. The context draws in CSS pixels. */
export function prepare(canvas: HTMLCanvasElement, width: number, height: number) {
  pixelRatio = devicePixelRatio;
  const [across, down] = [width, height].map((size) => Math.round(size * devicePixelRatio));
  if (canvas.width !== across || canvas.height !== down) {
    canvas.width = across;
    canvas.height = down;
  }
  canvas.style.width = `${across / devicePixelRatio}px`;
  canvas.style.height = `${down / devicePixelRatio}px`;
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = SMALL_FONT;
  context.textBaseline = "middle";
  context.fillStyle = theme.muted;
  return context;
}

/** The nearest edge of a device pixel. */
export function snap(position: number): number {
  return Math.round(position * pixelRatio) / pixelRatio;
}

export function positionIn(element: Element, event: Point): [x: number, y: number] {
  const box = element.getBoundingClientRect();
  return [event.clientX - box.left, event.clientY - box.top];
}

/** The first of `texts` that fits, or else as much of the last as does. */
export function fitText(context: CanvasRenderingContext2D, texts: string[], room: number): string {
  let width = 0;
  for (const text of texts) {
    width = context.measureText(text).width;
    if (width <= room) return text;
  }
  const last = texts[texts.length - 1];
  let length = Math.floor((last.length * room) / width) - 1;
  while (length > 1 && context.measureText(`${last.slice(0, length)}…`).width > room) length--;
  return length > 1 ? `${last.slice(0, length)}…` : "";
}

/** Only the visible part has pixels, so there is no limit on the content's height. */
export class ScrollCanvas {
  readonly canvas = el("canvas");
  private readonly content = el("div", {}, this.canvas);
  readonly element: HTMLElement;
  height = 0;

  constructor(label: string, repaint: () => void) {
    const attributes = { class: "scroll-canvas", tabindex: "0", role: "application" };
    this.element = el("div", { ...attributes, "aria-label": label }, this.content);
    this.element.addEventListener("scroll", repaint);
  }

  get width(): number {
    return this.element.clientWidth;
  }

  resize(contentHeight: number, mostHeight: number): void {
    this.height = Math.min(contentHeight, mostHeight);
    this.content.style.height = `${contentHeight}px`;
    this.element.style.height = `${this.height}px`;
  }

  /** Scrolls as little as it takes to show the content from `top` on for `height`. */
  reveal(top: number, height: number): void {
    const { element } = this;
    element.scrollTop = Math.min(Math.max(element.scrollTop, top + height - this.height), top);
  }

  begin(): CanvasRenderingContext2D {
    return prepare(this.canvas, this.width, this.height);
  }
}
