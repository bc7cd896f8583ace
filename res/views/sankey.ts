/** The callers and callees of one function. Links are drawn; labels are buttons above them. */
import { Cache } from "../model/cache";
import { type CallNode, CallTree } from "../model/call_tree";
import { changeOf } from "../model/compare";
import { layoutSankey, type SankeyNode } from "../model/sankey_layout";
import type { Scene } from "../model/scene";
import { formatShare } from "../model/units";
import type { App, View } from "./app";
import { prepare } from "./canvas";
import { openFrameMenu } from "./commands";
import { button, el, fill, muted, refill, showValue } from "./dom";
import { changeLegend, frameColours } from "./flame_colours";
import { describeTally, formatDelta } from "./frame_text";
import { below, hideTooltip, type Point, showTooltip } from "./popups";
import { toggleOpen } from "./table_rows";
import { theme } from "./theme";

const BAR_WIDTH = 10;
const PITCH = 24;
const NARROWEST_LEVEL = 270;
const DEFAULT_THRESHOLD = "1";

function chosenFunction(scene: Scene): string {
  if (scene.state.function) return scene.state.function;
  const rows = scene.functions("");
  const busiest = rows.reduce((a, b) => (b.self.value > a.self.value ? b : a), rows[0]);
  return busiest ? scene.symbols.label(busiest.frame) : "";
}

export function sankeyView(app: App): View {
  const { store } = app;
  const cache = new Cache();
  const [canvas, labels, legend] = [el("canvas"), el("div"), el("span")];
  const diagram = el("div", { class: "sankey" }, canvas, labels);
  const threshold = el("input", {
    id: "threshold",
    type: "number",
    min: "0",
    max: "100",
    step: "any",
  });
  threshold.addEventListener("change", () => store.update({ threshold: threshold.value }));
  const footer = el(
    "footer",
    {},
    el("label", {}, "Hide links under ", threshold, " %"),
    el("span", {}, "Click a function to open its next level; double-click to centre on it."),
    legend,
  );
  const element = el("div", { class: "view", id: "sankey" }, diagram, footer);

  function labelOf(scene: Scene, spot: SankeyNode, middle: CallNode): HTMLElement {
    const { symbols, scaling } = scene;
    const { node, level, id, canOpen, isOpen } = spot;
    const name = symbols.label(node.frame);
    const figure = scaling
      ? formatDelta(scene, scaling, changeOf(node.total, scaling).delta)
      : formatShare(node.total.value, level ? middle.total.value : scene.sums.total().value);
    const toggle = () => canOpen && store.update({ open: toggleOpen(store.state.open, id) });
    const label = button(
      [el("span", {}, symbols.label(node.frame, "", "simple")), muted(figure)],
      toggle,
      {
        class: level < 0 ? "caller" : level > 0 ? "callee" : "middle",
        "aria-expanded": canOpen && String(isOpen),
      },
    );
    const point = (at: Point) => {
      app.pointed = { frame: node.frame };
      showTooltip(at, name, describeTally(scene, level ? "On this path" : "Total", node.total));
    };
    label.addEventListener("pointermove", point);
    label.addEventListener("focus", () => point(below(label)));
    label.addEventListener("pointerleave", hideTooltip);
    label.addEventListener("blur", hideTooltip);
    label.addEventListener("dblclick", () => store.update({ function: name, open: "" }));
    label.addEventListener("contextmenu", (event) => {
      app.pointed = { frame: node.frame };
      openFrameMenu(app, event, below(label));
    });
    return label;
  }

  function draw(scene: Scene, tree: CallTree, roots: CallNode[]): void {
    const { scaling, state } = scene;
    const options = {
      weigh: ({ total }: CallNode) =>
        scaling ? Math.max(total.value * scaling.value, total.base * scaling.base) : total.value,
      height: Math.max(0.5 * diagram.clientHeight, 120),
      pitch: PITCH,
      threshold: Math.max(Number(state.threshold || DEFAULT_THRESHOLD) / 100 || 0, 1e-3),
      open: new Set(state.open.split(",")),
    };
    const spots = roots.flatMap((root) => layoutSankey(tree, root, options));
    const levels = spots.map((spot) => spot.level);
    const [first, last] = [Math.min(...levels, -1), Math.max(...levels, 1)];
    const column = Math.max(diagram.clientWidth / (last - first + 0.2), NARROWEST_LEVEL);
    const xOf = (level: number) => (level - first + 0.1) * column - BAR_WIDTH / 2;
    const bottom = Math.max(...spots.map(({ top, height }) => top + Math.max(height, PITCH)));
    const context = prepare(
      canvas,
      Math.floor((last - first + 0.2) * column),
      Math.min(bottom + 8, 8000),
    );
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
      context.bezierCurveTo(
        bend,
        top + thickness,
        bend,
        start + thickness,
        near,
        start + thickness,
      );
      context.fill();
    }
    const placed = spots
      .filter((spot, i) => spot.level || !i)
      .map((spot) => {
        const label = labelOf(scene, spot, roots[0]);
        label.style.left = `${xOf(spot.level) + (spot.level < 0 ? BAR_WIDTH : 0)}px`;
        label.style.top = `${spot.level ? spot.top + spot.height / 2 : PITCH / 2}px`;
        label.style.maxWidth = `${spot.level ? column - 2 * BAR_WIDTH : 2 * column}px`;
        return label;
      });
    refill(labels, ...placed);
    hideTooltip();
  }

  function render(scene: Scene): void {
    const { tree, sums, symbols, state, scaling } = scene;
    const name = chosenFunction(scene);
    const { calls, roots } = cache.get("roots", [tree, sums, name], () => {
      const [calls, functions] = [
        new CallTree(symbols, tree, sums, { foldsRecursion: true }),
        symbols.named(name),
      ];
      const directions = ["callers", "callees"] as const;
      return { calls, roots: directions.flatMap((d) => calls.rootAt(functions, d) ?? []) };
    });
    showValue(threshold, state.threshold || DEFAULT_THRESHOLD);
    fill(legend, ...(scaling ? changeLegend() : []));
    canvas.hidden = !roots.length;
    const looks = [state.open, state.threshold, state.palette, scene.found, scaling, theme];
    cache.get("draw", [roots, diagram.clientWidth, diagram.clientHeight, ...looks], () => {
      if (roots.length) draw(scene, calls, roots);
      else
        fill(
          labels,
          el(
            "p",
            { class: "empty" },
            name ? `${name} is not in this selection.` : "This selection is empty.",
          ),
        );
    });
  }
  return { element, render };
}
