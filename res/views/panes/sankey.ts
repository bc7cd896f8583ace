/** The callers and callees of one function. Links are drawn; labels are buttons above them. */

import { Cache } from "../../base/cache";
import { clamp } from "../../base/ranges";
import { formatShare } from "../../data/units";
import {
  layoutSankey,
  reachableNodes,
  type SankeyNode,
  type SankeyOptions,
} from "../../layout/sankey_layout";
import type { Scene } from "../../scene/scene";
import { type CallNode, CallTree } from "../../tree/call_tree";
import { changeOf } from "../../tree/compare";
import { openFrameMenu, runCommand } from "../actions/commands";
import { Aim, isFocusOrphaned } from "../kit/aim";
import type { App, View } from "../kit/app";
import { fromScene } from "../kit/app";
import { prepare } from "../kit/canvas";
import { button, el, fill, muted, showValue } from "../kit/dom";
import { describeTally, formatDelta } from "../kit/frame_text";
import { below, hideTooltip, type Point, say, showTooltip } from "../kit/popups";
import { theme } from "../kit/theme";
import { whyNoSamples } from "./emptiness";
import { changeLegend } from "./flame_colours";
import { BAR_WIDTH, paintSankey } from "./sankey_paint";
import { isMatch, nextWhere, toggleOpen } from "./table_rows";

const PITCH = 24;
/** For labels that have their figure on a second line. */
const STACKED_PITCH = 34;
const MARGIN = 16;
const NARROWEST_LEVEL = 220;
/** The longest pause within a double click, as most systems have it. */
const DOUBLE_CLICK_MS = 500;
const DEFAULT_THRESHOLD = "1";

/** Two levels fit on each side, or one in a narrow window, however many are open. */
function levelWidth(room: number): number {
  const half = room / 2 - MARGIN;
  return Math.floor(Math.min(Math.max(half / 2, NARROWEST_LEVEL), half));
}

function labelOf(scene: Scene, spot: SankeyNode, middle: CallNode): HTMLElement {
  const { symbols, scaling, selectionSums } = scene;
  const { node, level, canOpen, isOpen } = spot;
  const figure = scaling
    ? formatDelta(scene, scaling, changeOf(node.total, scaling).delta)
    : formatShare(node.total.value, (level ? middle.total : selectionSums.total()).value);
  const name = symbols.label(node.frame, "", "simple");
  const attributes = {
    type: "button",
    class: level < 0 ? "caller" : level > 0 ? "callee" : "middle",
    "aria-expanded": canOpen && String(isOpen),
  };
  return el(
    "button",
    attributes,
    el(isMatch(scene, node) ? "mark" : "span", {}, name),
    muted(figure),
  );
}

/** Says why there is no diagram, and offers what would bring one back. */
function deadEnd(app: App, scene: Scene, name: string): HTMLElement {
  const reason = whyNoSamples(scene);
  const ways = [
    !reason &&
      button("Show the busiest function", () => app.store.update({ function: "", open: "" })),
    scene.main.selection && button("Clear the selection", () => runCommand(app, "Escape")),
    scene.state.transforms && button("Undo the last transform", () => runCommand(app, "u")),
  ];
  const text = el("p", { role: "status" }, reason ?? `${name} is not in this selection.`);
  return el("div", { class: "empty" }, text, el("div", { class: "ways" }, ...ways));
}

export function sankeyView(app: App): View {
  const { store } = app;
  const cache = new Cache();
  const [canvas, labels, legend] = [el("canvas"), el("div"), el("span")];
  const diagram = el("div", { class: "sankey", tabindex: "-1" }, canvas, labels);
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
    el(
      "span",
      { class: "hint" },
      "Click a function to open its next level; double-click to centre on it.",
    ),
    legend,
  );
  const element = el("div", { class: "view", id: "sankey" }, diagram, footer);

  const spotOfLabel = new Map<Element | null, SankeyNode>();
  let scene: Scene;
  let calls: CallTree;
  let roots: CallNode[] = [];
  let drawn = { name: "", width: 0 };
  /** Where the function in the middle is, from the canvas's left edge. */
  let origin = 0;
  let clicked: SankeyNode | undefined;
  /** A click on the button for the next match takes the focus from this one. */
  let match: CallNode | undefined;
  let revealTimer = 0;
  /** Runs after the next drawing. */
  let whenDrawn: (() => void) | undefined;

  const labelAt = ({ target }: Event) => (target as Element).closest("button");
  const labelWhere = (test: (spot: SankeyNode) => boolean) =>
    [...spotOfLabel].find(([, spot]) => test(spot))?.[0] as HTMLElement | undefined;

  function pointAt(label: Element | null, at?: Point): void {
    const spot = spotOfLabel.get(label);
    app.pointed = spot && { frame: spot.node.frame };
    if (spot && label) {
      const figures = describeTally(scene, spot.level ? "On this path" : "Total", spot.node.total);
      showTooltip(at ?? below(label), scene.symbols.label(spot.node.frame), figures);
    } else hideTooltip();
  }

  const aim = new Aim(diagram, {
    atMouse: (event) => pointAt(labelAt(event), event),
    atCursor: () => pointAt(document.activeElement),
    atNothing: () => pointAt(null),
  });

  /** Scrolls as little as it takes to show the labels and bars of a level. */
  function reveal(level: number, behavior: ScrollBehavior): void {
    const { clientWidth, scrollLeft } = diagram;
    const column = levelWidth(clientWidth);
    const left = origin + (level > 0 ? level - 1 : level) * column - MARGIN;
    const right = left + column + 2 * MARGIN;
    diagram.scrollTo({ left: clamp(scrollLeft, right - clientWidth, left), behavior });
  }

  diagram.addEventListener("click", (event) => {
    clearTimeout(revealTimer);
    if (event.detail > 1) return;
    clicked = spotOfLabel.get(labelAt(event));
    if (!clicked?.canOpen) return;
    const { id, level, isOpen } = clicked;
    const showNext = () => reveal(level + Math.sign(level), "smooth");
    // Nothing moves for as long as a second click may come.
    if (!isOpen) revealTimer = setTimeout(showNext, event.detail ? DOUBLE_CLICK_MS : 0);
    store.update({ open: toggleOpen(store.state.open, id) });
  });
  diagram.addEventListener("dblclick", () => {
    if (clicked) store.update({ function: scene.symbols.label(clicked.node.frame), open: "" });
  });
  diagram.addEventListener("contextmenu", (event) => {
    const label = labelAt(event);
    pointAt(label);
    if (label) openFrameMenu(app, event, below(label));
  });

  // Out of the document the view loses its scroll position, so it comes back as a new diagram.
  new ResizeObserver(() => {
    if (!diagram.isConnected) drawn.name = "";
  }).observe(diagram);

  const isCramped = () => levelWidth(diagram.clientWidth) < NARROWEST_LEVEL;

  function options(): SankeyOptions {
    const { scaling, state } = scene;
    return {
      weigh: ({ total }) =>
        scaling ? Math.max(total.value * scaling.value, total.base * scaling.base) : total.value,
      // Not the client's height, which a scrollbar that comes with a click would change.
      height: Math.max(0.5 * diagram.offsetHeight, 120),
      pitch: isCramped() ? STACKED_PITCH : PITCH,
      threshold: Math.max(Number(state.threshold || DEFAULT_THRESHOLD) / 100 || 0, 1e-3),
      open: new Set(state.open.split(",")),
    };
  }

  /** What is on the screen stays where it is, unless the diagram is a new one. */
  function draw(isNew: boolean): void {
    const layout = options();
    const spots = roots.flatMap((root) => layoutSankey(calls, root, layout));
    diagram.classList.toggle("cramped", isCramped());
    const { clientWidth, clientHeight } = diagram;
    const column = levelWidth(clientWidth);
    const reach = spots.map(({ level }) => level * column);
    const [first, last] = [Math.min(...reach) - MARGIN, Math.max(...reach) + MARGIN];
    const fits = last - first <= clientWidth;
    const centred = fits ? clamp(-clientWidth / 2, last - clientWidth, first) : -clientWidth / 2;
    const [viewLeft, viewTop] = isNew
      ? [centred, 0]
      : [diagram.scrollLeft - origin, diagram.scrollTop];
    origin = Math.ceil(-Math.min(first, viewLeft));
    const xOf = (level: number) => origin + level * column - BAR_WIDTH / 2;
    const width = Math.floor(origin + Math.max(last, viewLeft + clientWidth));
    const bottom = Math.max(
      ...spots.map(({ top, height }) => top + Math.max(height, layout.pitch)),
    );
    const height = Math.max(bottom + 8, viewTop && viewTop + clientHeight);
    paintSankey(prepare(canvas, width, Math.min(height, 8000)), scene, spots, xOf);
    for (const spot of spots.filter(({ level }, i) => level || !i)) {
      const label = labelOf(scene, spot, roots[0]);
      label.style.left = `${xOf(spot.level) + (spot.level < 0 ? BAR_WIDTH : 0)}px`;
      label.style.top = `${spot.level ? spot.top + spot.height / 2 : PITCH / 2}px`;
      label.style.maxWidth = `${spot.level ? column - 2 * BAR_WIDTH : 2 * column}px`;
      spotOfLabel.set(label, spot);
    }
    fill(labels, ...(spotOfLabel.keys() as Iterable<Element>));
    diagram.scrollTo(origin + viewLeft, viewTop);
  }

  /** The focus stays with its function; if that has gone, no other takes its place. */
  function redraw(name: string, isNew: boolean): void {
    const focused = spotOfLabel.get(document.activeElement);
    const hadFocus = labels.contains(document.activeElement) || isFocusOrphaned();
    const wasAskedFor = !focused || scene.state.function;
    spotOfLabel.clear();
    canvas.hidden = !roots.length;
    if (roots.length) draw(isNew);
    else fill(labels, deadEnd(app, scene, name));
    if (!hadFocus) return;
    const heir =
      labelWhere(({ level }) => Boolean(isNew && wasAskedFor) && !level) ??
      labelWhere(({ id, node }) => id === focused?.id && node.frame === focused.node.frame);
    (heir ?? diagram).focus({ preventScroll: true });
  }

  function stepMatch(step: 1 | -1): void {
    const nodes = roots.flatMap((root, i) => reachableNodes(calls, root, options()).slice(i));
    const from = nodes.indexOf(
      (spotOfLabel.get(document.activeElement)?.node ?? match) as CallNode,
    );
    match = nodes[nextWhere(nodes, from, step, (node) => isMatch(scene, node))];
    if (!match) {
      say(scene.state.search ? "No caller or callee matches." : "Search for something first.");
      return;
    }
    const open = new Set(options().open);
    for (let at = match.parent; at?.parent; at = at.parent) open.add(calls.idOf(at));
    whenDrawn = () => {
      const label = labelWhere(({ node }) => node === match);
      label?.scrollIntoView({ block: "nearest", inline: "nearest" });
      if (label) aim.useKeys(label);
    };
    store.update({ open: [...open].filter(Boolean).join() });
  }

  function render(next: Scene): void {
    scene = next;
    const { tree, sums, symbols, state, scaling } = scene;
    const name = scene.middleFunction;
    cache.get("roots", [tree, sums, name], () => {
      calls = new CallTree(symbols, tree, sums, { foldsRecursion: true });
      const functions = symbols.named(name);
      roots = (["callers", "callees"] as const).flatMap((d) => calls.rootAt(functions, d) ?? []);
    });
    showValue(threshold, state.threshold || DEFAULT_THRESHOLD);
    fill(legend, ...(scaling ? changeLegend() : []));
    const isNew = name !== drawn.name || diagram.offsetWidth !== drawn.width;
    if (isNew) clearTimeout(revealTimer);
    drawn = { name: roots.length ? name : "", width: diagram.offsetWidth };
    const looks = [state.open, state.threshold, state.palette, scene.found, scaling, theme];
    if (isNew) redraw(name, true);
    cache.get("draw", [roots, diagram.offsetHeight, ...looks], () => isNew || redraw(name, false));
    whenDrawn?.();
    whenDrawn = undefined;
    aim.renew();
  }
  return { element, load: fromScene(render), stepMatch };
}
