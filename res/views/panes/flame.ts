/** The flame graph and bottom-up views: one graph, or the four of a comparison. */

import { Cache } from "../../base/cache";
import { type Box, layoutFlame, rowOfDepth } from "../../layout/flame_layout";
import { applicationFlags, foldingOf } from "../../scene/application";
import { MOST_MATCHES, matchesFrom } from "../../scene/matches";
import type { Scene } from "../../scene/scene";
import type { CallNode, CallTree } from "../../tree/call_tree";
import { changeOf } from "../../tree/compare";
import { openFrameMenu } from "../actions/commands";
import { pointedAt } from "../actions/frame_actions";
import type { App, View } from "../kit/app";
import { fromScene } from "../kit/app";
import { button, el, fill } from "../kit/dom";
import { pointAgain } from "../kit/pointer";
import { hideTooltip, type Point, say } from "../kit/popups";
import { theme } from "../kit/theme";
import { whyNoSamples } from "./emptiness";
import { boxColours, changeLegend, colourLegend, ownCodeLegend } from "./flame_colours";
import { FlamePane, ROW_HEIGHT, type Spot } from "./flame_pane";
import { boxLabels, describeSpot, neighbour, openSpot } from "./flame_spots";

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

/** The last row with a wide frame. Four graphs have few rows, which those before it should not fill. */
function trunkEnd(rows: Box[][]): number {
  return rows.findLastIndex((row) => row.some((box) => box.width > TRUNK_WIDTH));
}

export function flameView(app: App): View {
  const { store } = app;
  const cache = new Cache();
  const panes = GRAPHS.map(({ side }) => new FlamePane(side));
  const captions = GRAPHS.map(({ name }) =>
    button("", () => store.update({ graph: store.state.graph ? "" : name }), {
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
  /** The pane in which keys, and not the mouse, moved the cursor last. */
  let walked: FlamePane | undefined;
  /** A zoom may scroll the clicked frame away, but keys are meant for it until the mouse moves. */
  let clicked: CallNode | undefined;
  /** The match that was stepped to last. */
  let match: CallNode | undefined;
  /** Whether the two sides are alike enough to scroll as one. */
  let isLinked = true;
  let scene: Scene;
  let drawnTree: CallTree;
  const root = () => scene.root(scene.state.view === "bottom-up");

  function pointAt(spot?: Spot, at?: Point, remark?: string): void {
    const box = spot?.box;
    cursor = spot;
    app.pointed =
      box && !box.narrow && !box.folded
        ? pointedAt(scene, box.node, scene.state.view === "bottom-up")
        : undefined;
    if (spot && at) describeSpot(scene, at, spot, remark);
    else hideTooltip();
    for (const pane of panes.filter(({ marked }) => marked !== box)) {
      pane.marked = box;
      pane.paint();
    }
  }

  function release(): void {
    clicked = undefined;
  }

  function walkTo(pane: FlamePane, spot?: Spot, remark?: string): void {
    walked = pane;
    pointAt(spot, spot && pane.reveal(spot), remark);
  }

  for (const pane of panes) {
    const { canvas, element: scroller } = pane.scroll;
    const zoomedSpot = () => pane.spotIn(pane.graph?.zoomDepth ?? 0, 0.5);
    canvas.addEventListener("pointermove", (event) => {
      walked = undefined;
      if (event.isTrusted) release();
      pointAt(clicked ? pane.spotLike({ node: clicked }) : pane.spotAt(event), event);
    });
    canvas.addEventListener("pointerleave", () => document.querySelector("dialog") || pointAt());
    // A menu gives the focus back, and the cursor should still be there then.
    scroller.addEventListener("blur", () => document.querySelector("dialog") || pointAt());
    canvas.addEventListener("click", (event) => {
      const spot = pane.spotAt(event);
      // The first click of a double one has moved another frame under the mouse.
      if (!spot || event.detail > 1) return;
      clicked = spot.box.narrow || spot.box.folded ? undefined : spot.box.node;
      openSpot(app, pane, spot, event);
    });
    scroller.addEventListener("contextmenu", (event) => {
      const byMouse = event.target === canvas;
      if (byMouse) pointAt(pane.spotAt(event));
      if (cursor) openFrameMenu(app, event, byMouse ? event : pane.reveal(cursor));
    });
    scroller.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && cursor) {
        // Or the same press would choose from the menu that it opens.
        event.preventDefault();
        openSpot(app, pane, cursor, pane.reveal(cursor));
      }
      if (!event.key.startsWith("Arrow") || event.altKey || event.metaKey) return;
      event.preventDefault();
      const from = (cursor && pane.spotLike(cursor.box)) ?? zoomedSpot();
      walkTo(pane, (from && neighbour(pane, from, event.key)) ?? from);
    });
    scroller.addEventListener("scroll", () => {
      if (!pane.graph) return;
      for (const { scroll, side } of panes)
        if (isLinked || side === pane.side) scroll.element.scrollTop = scroller.scrollTop;
      if (!walked) pointAgain();
    });
    scroller.addEventListener("wheel", release, { passive: true });
  }

  function draw(): void {
    const { state, callTree, scaling } = scene;
    drawnTree = callTree;
    const only = scaling ? state.graph : "target";
    const shown = GRAPHS.map(({ name }) => !only || name === only);
    const isIcicle = (state.view === "bottom-up") !== Boolean(state.flip);
    graphs.className = `graphs ${!only ? "four" : isIcicle ? "" : "standing"}`;
    shown.forEach((isShown, i) => {
      figures[i].hidden = !isShown;
      captions[i].hidden = !scaling;
      fill(captions[i], GRAPHS[i].title, only && el("span", { class: "link" }, "Show all four"));
      panes[i].graph &&= isShown ? panes[i].graph : undefined;
    });
    empty.textContent = whyNoSamples(scene) ?? "";
    const { node: zoomed, depth: zoomDepth } = scene.zoomIn(root());
    if (clicked !== zoomed) release();
    const pixel = 1 / Math.max(panes[shown.indexOf(true)].scroll.width, 100);
    const minWidth = Math.max(pixel, Number(state["min-width"]) / 100 || 0);
    const folding = foldingOf(scene);
    const options = { minWidth, byWeight: state.order === "weight", pinned: match, folding };
    const own = applicationFlags(scene);
    const [base, value] = (["base", "value"] as const).map((side) =>
      GRAPHS.some((graph, i) => shown[i] && graph.side === side)
        ? layoutFlame(callTree, zoomed, { ...options, side })
        : [],
    );
    const drawn = [...base, ...value].flatMap((row) =>
      row.flatMap((box) => (box.folded ? [] : box.node)),
    );
    const showsKinds = !only.endsWith("diff");
    fill(
      legend,
      own && ownCodeLegend(),
      ...(showsKinds ? colourLegend(scene, drawn) : []),
      ...(scaling ? changeLegend() : []),
    );
    const room = (element.clientHeight - legend.offsetHeight) / (only ? 1 : 2);
    const height = Math.max(
      Math.floor(room) - (scaling ? CAPTION_HEIGHT : 0),
      LEAST_ROWS * ROW_HEIGHT,
    );
    const beside = base[trunkEnd(value)] ?? [];
    isLinked = beside.reduce((width, box) => width + box.width, 0) > TRUNK_WIDTH;
    GRAPHS.forEach(({ name, side }, i) => {
      if (!shown[i]) return;
      const change = name.endsWith("diff") ? scaling : undefined;
      const rows = side === "base" ? base : value;
      const graph = {
        rows,
        depth: isLinked ? Math.max(base.length, value.length) : rows.length,
        zoomDepth: rowOfDepth(rows, zoomDepth),
        mustShow: only ? 0 : trunkEnd(isLinked ? value : rows),
        isIcicle,
        labels: (box: Box) => boxLabels(scene, box),
        isOwn: (node: CallNode) => Boolean(own?.[scene.symbols.function[node.frame]]),
        colour: boxColours(scene, change),
        standsOut: change && ((node: CallNode) => changeOf(node.total, change).isOneSided),
      };
      panes[i].show(graph, height);
    });
  }

  function stepMatch(step: 1 | -1): void {
    const shown = panes.filter(({ graph }) => graph);
    const weigh = ({ total }: CallNode) => Math.max(...shown.map(({ side }) => total[side]));
    const top = scene.zoomIn(root()).node;
    const matches = cache.get("matches", [top, scene.found, scene.state.graph], () =>
      matchesFrom(scene, top, weigh),
    );
    if (!matches.length) {
      say(scene.state.search ? "Nothing in this graph matches." : "Search for something first.");
      return;
    }
    const last = match ? matches.indexOf(match) : -1;
    const index = ((last < 0 && step < 0 ? 0 : last) + step + matches.length) % matches.length;
    const node = matches[index];
    match = node;
    draw();
    const pane = shown.find(({ side }) => node.total[side] === weigh(node)) as FlamePane;
    if (!(document.activeElement instanceof HTMLButtonElement)) pane.scroll.element.focus();
    const count = matches.length < MOST_MATCHES ? matches.length : `the ${MOST_MATCHES} widest`;
    walkTo(pane, pane.spotLike({ node }), `Match ${index + 1} of ${count}`);
  }

  /** The keyboard's cursor stays on its frame, or goes to the one that has taken its place. */
  function keepCursor(pane: FlamePane, { box }: Spot, path: string[]): void {
    const { callTree } = scene;
    let node = callTree.follow(root(), path);
    while (node.parent && !pane.spotLike({ node })) node = node.parent;
    const own = pane.spotLike({ node });
    const isGone = own && callTree.pathOf(node).length < path.length;
    const beyond = isGone ? pane.spotIn(own.depth + 1, box.x + box.width / 2) : undefined;
    const spot = beyond?.box.node.parent === node ? beyond : own;
    if (spot) pane.reveal(spot);
    pointAt(spot);
  }

  function render(next: Scene): void {
    scene = next;
    const { state } = scene;
    const looks = [state.zoom, state.order, state.flip, state.palette, state.names, state.graph];
    const size = [element.clientWidth, element.clientHeight, devicePixelRatio];
    const inputs = [
      root(),
      scene.found,
      scene.scaling,
      theme,
      state["min-width"],
      state.unfolded,
      state.app,
      ...looks,
      ...size,
    ];
    let isDrawn = false;
    cache.get("", inputs, () => {
      isDrawn = true;
      const kept = walked && cursor;
      const path = kept ? drawnTree.pathOf(kept.box.node) : [];
      match = undefined;
      pointAt();
      draw();
      if (kept && walked?.graph) keepCursor(walked, kept, path);
    });
    // Restoring paints again, so it is left out after drawing, which has done it.
    if (!isDrawn) for (const pane of panes) pane.restoreScroll();
  }
  return { element, load: fromScene(render), stepMatch };
}
