/** The flame graph and bottom-up views: one graph, or the four of a comparison. */
import { Cache } from "../model/cache";
import type { CallNode } from "../model/call_tree";
import { changeOf } from "../model/compare";
import { layoutFlame } from "../model/flame_layout";
import type { Scene } from "../model/scene";
import { formatAmount } from "../model/units";
import type { App, View } from "./app";
import { openFrameMenu, pointedAt } from "./commands";
import { button, el, fill } from "./dom";
import { changeLegend, colourLegend, frameColours } from "./flame_colours";
import { FlamePane, ROW_HEIGHT, type Spot } from "./flame_pane";
import { describeOrigin, describeTally } from "./frame_text";
import { hideTooltip, type Point, showTooltip } from "./popups";
import { theme } from "./theme";

const GRAPHS = [
  { name: "base", side: "base", title: "Baseline" },
  { name: "target", side: "value", title: "Target" },
  {
    name: "base-diff",
    side: "base",
    title: "Change, in the baseline's shape: what shrank or went",
  },
  { name: "target-diff", side: "value", title: "Change, in the target's shape: what grew or came" },
] as const;
const CAPTION_HEIGHT = 26;
const LEAST_ROWS = 6;
const TRUNK_WIDTH = 0.3;

function labelsOf({ symbols, state }: Scene, { frame }: CallNode): string[] {
  if (frame < 0) return ["all"];
  const [full, simple] = [state.names, "simple" as const].map((style) =>
    symbols.label(frame, state.detail, style),
  );
  const member = symbols.member[symbols.function[frame]];
  return [full, simple, /\w/.test(member) ? simple.slice(simple.lastIndexOf(member)) : simple];
}

function describeSpot(scene: Scene, at: Point, { box: { node, narrow } }: Spot): void {
  if (narrow) {
    showTooltip(at, `${narrow} narrow frames`, "Click to zoom in on their caller.");
    return;
  }
  const isBottomUp = scene.state.view === "bottom-up";
  const own = isBottomUp && scene.functions(scene.state.detail).find((f) => f.frame === node.frame);
  showTooltip(
    at,
    labelsOf(scene, node)[0],
    describeTally(scene, isBottomUp ? "On this path" : "Total", node.total),
    !isBottomUp && describeTally(scene, "Self", scene.callTree.self(node)),
    own && describeTally(scene, "Total, anywhere", own.total),
    own && describeTally(scene, "Self, anywhere", own.self),
    describeOrigin(scene, node),
  );
}

/** Where an arrow key leads: along a row, towards the root, or to the widest frame beyond. */
function neighbour(pane: FlamePane, { box, depth }: Spot, key: string): Spot | undefined {
  const rows = pane.graph?.rows.map((row) => row.filter(({ narrow }) => !narrow)) ?? [];
  const along = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!along && (key === "ArrowUp") === pane.graph?.isIcicle)
    return pane.spotIn(depth - 1, box.x + box.width / 2);
  const next = along
    ? rows[depth][rows[depth].indexOf(box) + along]
    : rows[depth + 1]
        ?.filter((b) => b.node.parent === box.node)
        .sort((a, b) => b.width - a.width)[0];
  return next && { box: next, depth: along ? depth : depth + 1 };
}

export function flameView(app: App): View {
  const { store } = app;
  const cache = new Cache();
  const panes = GRAPHS.map(() => new FlamePane());
  const captions = GRAPHS.map(({ name, title }) =>
    button(title, () => store.update({ graph: store.state.graph ? "" : name }), {
      class: "quiet caption",
      title: "Fill the view with this graph, or show all four",
    }),
  );
  const figures = panes.map((pane, i) =>
    el("figure", { id: `graph-${GRAPHS[i].name}` }, captions[i], pane.scroll.element),
  );
  const [graphs, legend] = [el("div", { class: "graphs" }, ...figures), el("footer")];
  const empty = el("p", { class: "empty" });
  const element = el("div", { class: "view" }, empty, graphs, legend);
  let cursor: Spot | undefined;
  /** The pane in which the arrow keys, and not the mouse, moved the cursor last. */
  let walked: FlamePane | undefined;
  let scene: Scene;

  function pointAt(spot?: Spot, at?: Point): void {
    const node = spot?.box.narrow ? undefined : spot?.box.node;
    cursor = spot;
    app.pointed = node && pointedAt(scene, node, scene.state.view === "bottom-up");
    if (spot && at) describeSpot(scene, at, spot);
    else hideTooltip();
    for (const pane of panes.filter(({ marked }) => marked !== node)) {
      pane.marked = node;
      pane.paint();
    }
  }

  const zoomTo = ({ box }: Spot) => store.update(scene.zoomPatch(box.node));

  for (const pane of panes) {
    const { canvas, element: scroller } = pane.scroll;
    const zoomedSpot = () => pane.spotIn(pane.graph?.zoomDepth ?? 0, 0.5);
    canvas.addEventListener("pointermove", (event) => {
      walked = undefined;
      pointAt(pane.spotAt(event), event);
    });
    canvas.addEventListener("pointerleave", () => document.querySelector("dialog") || pointAt());
    // A menu gives the focus back, and the cursor should still be there then.
    scroller.addEventListener("blur", () => document.querySelector("dialog") || pointAt());
    canvas.addEventListener("click", (event) => {
      const spot = pane.spotAt(event);
      if (spot) zoomTo(spot);
    });
    scroller.addEventListener("contextmenu", (event) => {
      const byMouse = event.target === canvas;
      if (byMouse) pointAt(pane.spotAt(event));
      if (cursor) openFrameMenu(app, event, byMouse ? event : pane.reveal(cursor));
    });
    scroller.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && cursor) zoomTo(cursor);
      if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
      event.preventDefault();
      walked = pane;
      const from = cursor ?? zoomedSpot();
      const spot = (from && neighbour(pane, from, event.key)) ?? from;
      pointAt(spot, spot && pane.reveal(spot));
    });
    scroller.addEventListener("scroll", () => {
      if (pane.graph) for (const { scroll } of panes) scroll.element.scrollTop = scroller.scrollTop;
    });
  }

  function draw(root: CallNode): void {
    const { state, callTree, scaling } = scene;
    const only = scaling ? state.graph : "target";
    const shown = GRAPHS.map(({ name }) => !only || name === only);
    graphs.classList.toggle("four", !only);
    shown.forEach((isShown, i) => {
      figures[i].hidden = !isShown;
      captions[i].hidden = !scaling;
      panes[i].graph &&= isShown ? panes[i].graph : undefined;
    });
    const isEmpty = !(root.total.value || root.total.base);
    empty.textContent = isEmpty ? `${formatAmount(0, scene.measure)} in this selection.` : "";
    const { node: zoomed, depth: zoomDepth } = scene.zoomIn(root);
    const pixel = 1 / Math.max(panes[shown.indexOf(true)].scroll.width, 100);
    const minWidth = Math.max(pixel, Number(state["min-width"]) / 100 || 0);
    const [base, value] = (["base", "value"] as const).map((side) =>
      GRAPHS.some((graph, i) => shown[i] && graph.side === side)
        ? layoutFlame(callTree, zoomed, { side, minWidth, byWeight: state.order === "weight" })
        : [],
    );
    const drawn = [...base, ...value].flatMap((row) => row.map((box) => box.node));
    fill(legend, ...colourLegend(scene, drawn), ...(scaling ? changeLegend() : []));
    const room = (element.clientHeight - legend.offsetHeight) / (only ? 1 : 2);
    const height = Math.max(
      Math.floor(room) - (scaling ? CAPTION_HEIGHT : 0),
      LEAST_ROWS * ROW_HEIGHT,
    );
    // Four graphs have few rows each, which the frames that everything shares should not fill.
    const trunkEnd = value.findLastIndex((row) => row.some((box) => box.width > TRUNK_WIDTH));
    GRAPHS.forEach(({ name, side }, i) => {
      if (!shown[i]) return;
      const change = name.endsWith("diff") ? scaling : undefined;
      const graph = {
        rows: side === "base" ? base : value,
        depth: Math.max(base.length, value.length),
        zoomDepth,
        mustShow: only ? 0 : trunkEnd,
        isIcicle: (state.view === "bottom-up") !== Boolean(state.flip),
        labels: (node: CallNode) => labelsOf(scene, node),
        colour: frameColours(scene, change),
        standsOut: change && ((node: CallNode) => changeOf(node.total, change).isOneSided),
      };
      panes[i].show(graph, height);
    });
  }

  function render(next: Scene): void {
    scene = next;
    const { state } = scene;
    const root = scene.root(state.view === "bottom-up");
    const looks = [state.zoom, state.order, state.flip, state.palette, state.names, state.graph];
    const size = [element.clientWidth, element.clientHeight, devicePixelRatio];
    const inputs = [root, scene.found, scene.scaling, theme, state["min-width"], ...looks, ...size];
    cache.get("", inputs, () => {
      const pane = cursor && walked;
      pointAt();
      draw(root);
      if (pane?.graph) pointAt(pane.spotIn(pane.graph.zoomDepth, 0.5));
    });
    for (const pane of panes) pane.restoreScroll();
  }
  return { element, render };
}
