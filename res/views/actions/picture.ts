/** Saves what the window shows as a picture. */
import type { App } from "../kit/app";
import { prepare } from "../kit/canvas";
import { el } from "../kit/dom";
import { theme } from "../kit/theme";
import { download } from "./export";

/** Line by line, as the browser has wrapped it. */
function copyLines(context: CanvasRenderingContext2D, node: Text): void {
  const lines: { text: string; left: number; right: number; middle: number }[] = [];
  const range = document.createRange();
  for (const { 0: character, index } of node.data.matchAll(/\P{M}\p{M}*/gu)) {
    range.setStart(node, index);
    range.setEnd(node, index + character.length);
    const box = [...range.getClientRects()].find(({ width }) => width > 0);
    if (!box) continue;
    const { left, right, top, bottom } = box;
    const line = lines.at(-1);
    if (line && top < line.middle) {
      line.text += character;
      [line.left, line.right] = [Math.min(line.left, left), Math.max(line.right, right)];
    } else lines.push({ text: character, left, right, middle: (top + bottom) / 2 });
  }
  for (const { text, left, right, middle } of lines)
    context.fillText(text, left, middle, right - left);
}

/** Copies backgrounds, canvases and lines of text to where the browser has put them. */
function copyElement(context: CanvasRenderingContext2D, element: Element): void {
  const style = getComputedStyle(element);
  const { x, y, width, height } = element.getBoundingClientRect();
  if (style.display === "none") return;
  context.save();
  context.beginPath();
  context.rect(x, y, width, height);
  if (style.overflow !== "visible") context.clip();
  context.fillStyle = style.backgroundColor;
  const stops = element.matches(".ramp") ? style.backgroundImage.match(/rgb\(.*?\)/g) : null;
  if (stops) {
    context.fillStyle = context.createLinearGradient(x, y, x + width, y);
    for (const [i, stop] of stops.entries())
      context.fillStyle.addColorStop(i / (stops.length - 1), stop);
  }
  context.fill();
  if (element instanceof HTMLCanvasElement && element.width && element.height)
    context.drawImage(element, x, y, width, height);
  context.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
  context.fillStyle = style.color;
  if (element instanceof HTMLInputElement) context.fillText(element.value, x + 7, y + height / 2);
  for (const child of element.childNodes) {
    if (child instanceof Element) copyElement(context, child);
    else if (child instanceof Text) copyLines(context, child);
  }
  context.restore();
}

export function savePicture(app: App): void {
  const canvas = el("canvas");
  const context = prepare(canvas, innerWidth, innerHeight);
  context.fillStyle = theme.page;
  context.fillRect(0, 0, innerWidth, innerHeight);
  copyElement(context, document.getElementById("app") as HTMLElement);
  canvas.toBlob((picture) => picture && download(app.scene, "png", picture));
}
