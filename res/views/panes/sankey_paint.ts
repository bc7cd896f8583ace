/** The bars and links of the callers view. */
import type { SankeyNode } from "../../layout/sankey_layout";
import type { Scene } from "../../scene/scene";
import { frameColours } from "./flame_colours";

export const BAR_WIDTH = 10;

/** `xOf` gives the left edge of a level's bars. */
export function paintSankey(
  context: CanvasRenderingContext2D,
  scene: Scene,
  spots: readonly SankeyNode[],
  xOf: (level: number) => number,
): void {
  const { scaling } = scene;
  const colour = frameColours(scene, scaling);
  for (const { node, level, top, height, link } of spots) {
    context.fillStyle = colour(node);
    context.globalAlpha = 1;
    context.fillRect(xOf(level), top, BAR_WIDTH, Math.max(height, 1));
    if (!link) continue;
    const [near, far] = [xOf(link.to.level), xOf(level)].map(
      (x, isFar) => x + (level > 0 !== Boolean(isFar) ? BAR_WIDTH : 0),
    );
    const [start, bend, thickness] = [
      link.to.top + link.offset,
      (near + far) / 2,
      Math.max(height, 1),
    ];
    context.globalAlpha = scaling ? 0.75 : 0.45;
    context.beginPath();
    context.moveTo(near, start);
    context.bezierCurveTo(bend, start, bend, top, far, top);
    context.lineTo(far, top + thickness);
    context.bezierCurveTo(bend, top + thickness, bend, start + thickness, near, start + thickness);
    context.fill();
  }
}
