/** Where the frames of a flame graph go. It knows nothing of drawing. */
import type { CallNode, CallTree } from "../tree/call_tree";

export interface Box {
  node: CallNode;
  /** Shares of the graph's width. */
  x: number;
  width: number;
  /** The box stands for these children of `node`, each too narrow to draw. */
  narrow?: CallNode[];
}

export interface FlameOptions {
  side: "value" | "base";
  /** The share of the width that a frame needs to be drawn. */
  minWidth: number;
  byWeight: boolean;
  /** Gets a box, as its ancestors do, however narrow they are. */
  pinned?: CallNode;
}

/** Rows from the root on, each from left to right. `zoomed` and its ancestors fill the width. */
export function layoutFlame(tree: CallTree, zoomed: CallNode, options: FlameOptions): Box[][] {
  const { side, minWidth, byWeight } = options;
  const rows: Box[][] = [];
  for (let node: CallNode | undefined = zoomed; node; node = node.parent)
    if (node.total[side]) rows.push([{ node, x: 0, width: 1 }]);
  rows.reverse();
  const pinned = new Set<CallNode>();
  for (let node = options.pinned; node; node = node.parent) pinned.add(node);
  const whole = zoomed.total[side];
  const label = (node: CallNode) => tree.symbols.label(node.frame, tree.detail);
  // Both sides of a comparison take the target's order, so that the eye can match them.
  const order = (a: CallNode, b: CallNode) =>
    (byWeight && (b.total.value - a.total.value || b.total.base - a.total.base)) ||
    (label(a) < label(b) ? -1 : 1);
  for (let row = whole ? rows[rows.length - 1] : []; row.length; ) {
    const below: Box[] = [];
    for (const parent of row) {
      if (parent.narrow) continue;
      const wide: CallNode[] = [];
      const narrow: CallNode[] = [];
      let [x, narrowWidth] = [parent.x, 0];
      for (const child of tree.children(parent.node)) {
        const width = child.total[side] / whole;
        if (width >= minWidth || (width && pinned.has(child))) wide.push(child);
        else if (width) {
          narrow.push(child);
          narrowWidth += width;
        }
      }
      for (const node of wide.sort(order)) {
        below.push({ node, x, width: node.total[side] / whole });
        x += node.total[side] / whole;
      }
      if (narrowWidth >= minWidth) below.push({ node: parent.node, x, width: narrowWidth, narrow });
    }
    if (below.length) rows.push(below);
    row = below;
  }
  return rows;
}
