/** What a box of a flame graph is called, what it says when pointed at, and where it leads. */

import { formatTotal, grouped } from "../../data/units";
import type { Box } from "../../layout/flame_layout";
import { applicationFlags } from "../../scene/application";
import type { Scene } from "../../scene/scene";
import type { CallNode } from "../../tree/call_tree";
import type { App } from "../kit/app";
import { muted } from "../kit/dom";
import { describeOrigin, describeTally } from "../kit/frame_text";
import { type MenuItem, openMenu, type Point, showTooltip } from "../kit/popups";
import { type FlamePane, narrowLabel, type Spot } from "./flame_pane";

const LISTED_FRAMES = 20;
/** Zooming to a wider caller would hardly widen its narrow frames. */
const WIDEST_CALLER = 0.5;

export function labelsOf({ symbols, state }: Scene, { frame }: CallNode): string[] {
  if (frame < 0) return ["all"];
  const [full, simple] = [state.names, "simple" as const].map((style) =>
    symbols.label(frame, state.detail, style),
  );
  const member = symbols.member[symbols.function[frame]];
  return [full, simple, /\w/.test(member) ? simple.slice(simple.lastIndexOf(member)) : simple];
}

export function boxLabels(scene: Scene, { node, folded }: Box): string[] {
  if (!folded) return labelsOf(scene, node);
  const [first, last] = [node, folded[folded.length - 1]].map((own) => labelsOf(scene, own)[1]);
  const count = `⋯ ${folded.length}`;
  // The end that touches the application's code tells most.
  const isCalled = applicationFlags(scene)?.[scene.symbols.function[node.parent?.frame ?? -1]];
  return [
    `${count} frames: ${first} … ${last}`,
    `${count}: ${isCalled ? first : last}`,
    `${count} frames`,
    count,
  ];
}

function describeFold(scene: Scene, at: Point, folded: readonly CallNode[]): void {
  const names = folded.map((node) => labelsOf(scene, node)[1]);
  const half = LISTED_FRAMES / 4;
  if (names.length > 2 * half + 1) names.splice(half, names.length - 2 * half, "…");
  showTooltip(
    at,
    `${folded.length} frames of frameworks or the JDK. Click to open them.`,
    describeTally(scene, "Total", folded[0].total),
    ...names.map(muted),
  );
}

export function describeSpot(scene: Scene, at: Point, { box }: Spot, remark?: string): void {
  const { node, narrow, folded } = box;
  if (folded) {
    describeFold(scene, at, folded);
    return;
  }
  if (narrow) {
    showTooltip(at, narrowLabel(narrow), "Click to see them.");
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
    remark,
  );
}

/** Where an arrow key leads: along a row, towards the root, or to the widest frame beyond. */
export function neighbour(pane: FlamePane, { box, depth }: Spot, key: string): Spot | undefined {
  const rows = pane.graph?.rows ?? [];
  const along = { ArrowLeft: -1, ArrowRight: 1 }[key];
  if (!along && (key === "ArrowUp") === pane.graph?.isIcicle)
    return pane.spotIn(depth - 1, box.x + box.width / 2);
  const next = along
    ? rows[depth][rows[depth].indexOf(box) + along]
    : rows[depth + 1]
        ?.filter((b) => b.parent === box)
        .sort((a, b) => Number(!b.narrow) - Number(!a.narrow) || b.width - a.width)[0];
  return next && { box: next, depth: along ? depth : depth + 1 };
}

/** Opens a fold, or zooms to a frame, or to the caller of narrow frames, or lists them. */
export function openSpot(app: App, pane: FlamePane, { box }: Spot, at: Point): void {
  const { scene, store } = app;
  if (box.folded) {
    const opened = [store.state.unfolded, scene.callTree.idOf(box.node)];
    store.update({ unfolded: opened.filter(Boolean).join() });
    return;
  }
  const zoomTo = (node: CallNode) => store.update(scene.zoomPatch(node));
  const weigh = ({ total }: CallNode) => total[pane.side];
  const list = (nodes: CallNode[]) => {
    const items: MenuItem[] = nodes.slice(0, LISTED_FRAMES).map((node) => ({
      label: `${formatTotal(weigh(node), scene.measure)} · ${labelsOf(scene, node)[1]}`,
      run: () => zoomTo(node),
    }));
    const rest = nodes.slice(LISTED_FRAMES);
    if (rest.length) items.push({ label: `${grouped(rest.length)} more…`, run: () => list(rest) });
    openMenu(at, ["Zoom to a narrow frame", ...items]);
  };
  const callerWidth = pane.spotLike({ node: box.node })?.box.width ?? 1;
  if (box.narrow && callerWidth > WIDEST_CALLER) {
    list([...box.narrow].sort((a, b) => weigh(b) - weigh(a)));
    // The menu may open under the mouse, in time for the second click of a double one.
    const ignore = (event: MouseEvent) => event.detail > 1 && event.stopPropagation();
    addEventListener("click", ignore, { capture: true, once: true });
  } else zoomTo(box.node);
}
