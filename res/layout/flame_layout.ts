/** Where the frames of a flame graph go. It knows nothing of drawing. */
import { type CallNode, type CallTree, weightOf } from "../tree/call_tree";

export interface Box {
  node: CallNode;
  /** Shares of the graph's width. */
  x: number;
  width: number;
  /** The box that it stands on. */
  parent?: Box;
  /** The box stands for these children of `node`, each too narrow to draw. */
  narrow?: CallNode[];
  /** The box stands for these frames, from `node` on. What branches off them stands on it. */
  folded?: CallNode[];
}

export interface Folding {
  /** Whether a frame may go into a fold. */
  takes(node: CallNode): boolean;
  /** Whether the run that starts with this one has been opened. */
  isOpen(first: CallNode): boolean;
}

export interface FlameOptions {
  side: "value" | "base";
  /** The share of the width that a frame needs to be drawn. */
  minWidth: number;
  byWeight: boolean;
  /** Gets a box, as its ancestors do, however narrow they are. */
  pinned?: CallNode;
  folding?: Folding;
}

/** A frame does not branch if one child has this much of it. */
const UNBRANCHED = 0.9;
const SHORTEST_FOLD = 3;

/** Both sides of a comparison count, so that they fold alike. */
function onlyChild(tree: CallTree, node: CallNode): CallNode | undefined {
  return tree.children(node).find((child) => weightOf(child) >= UNBRANCHED * weightOf(node));
}

/** Tells which frames fold with one, and remembers the runs that are open. */
function folder(tree: CallTree, folding?: Folding) {
  const opened = new Set<CallNode>();
  return (first: CallNode, isWithin: (node: CallNode) => boolean): CallNode[] | undefined => {
    if (!folding || opened.has(first)) return undefined;
    const run: CallNode[] = [];
    let next: CallNode | undefined = first;
    for (; next && isWithin(next) && folding.takes(next); next = onlyChild(tree, next))
      run.push(next);
    // The frame in which the time is spent, or which branches, is worth its row.
    if (!next) run.pop();
    if (run.length < SHORTEST_FOLD) return undefined;
    if (!folding.isOpen(first)) return run;
    for (const node of run) opened.add(node);
    return undefined;
  };
}

function ancestry(last?: CallNode): CallNode[] {
  const path: CallNode[] = [];
  for (let node = last; node; node = node.parent) path.push(node);
  return path.reverse();
}

/** Rows from the root on, each from left to right. `zoomed` and its ancestors fill the width. */
export function layoutFlame(tree: CallTree, zoomed: CallNode, options: FlameOptions): Box[][] {
  const { side, minWidth, byWeight } = options;
  const foldFrom = folder(tree, options.folding);
  const rows: Box[][] = [];
  const path = ancestry(zoomed).filter((node) => node.total[side]);
  for (let depth = 0; depth < path.length; ) {
    const folded = foldFrom(path[depth], (node) => node !== zoomed && path.includes(node));
    rows.push([{ node: path[depth], x: 0, width: 1, parent: rows.at(-1)?.[0], folded }]);
    depth += folded?.length ?? 1;
  }
  const pinned = new Set(ancestry(options.pinned));
  const whole = zoomed.total[side];
  const label = (node: CallNode) => tree.symbols.label(node.frame, tree.detail);
  // Both sides of a comparison take the target's order, so that the eye can match them.
  const order = (a: CallNode, b: CallNode) =>
    (byWeight && (b.total.value - a.total.value || b.total.base - a.total.base)) ||
    (label(a) < label(b) ? -1 : 1);
  const childrenOf = ({ node, folded }: Box) =>
    folded?.flatMap((own, i) => tree.children(own).filter((child) => child !== folded[i + 1])) ??
    tree.children(node);
  for (let row = whole ? rows[rows.length - 1] : []; row.length; ) {
    const below: Box[] = [];
    for (const parent of row) {
      if (parent.narrow) continue;
      const wide: CallNode[] = [];
      const narrow: CallNode[] = [];
      let [x, narrowWidth] = [parent.x, 0];
      for (const child of childrenOf(parent)) {
        const width = child.total[side] / whole;
        if (width >= minWidth || (width && pinned.has(child))) wide.push(child);
        else if (width) {
          narrow.push(child);
          narrowWidth += width;
        }
      }
      for (const node of wide.sort(order)) {
        const width = node.total[side] / whole;
        below.push({ node, x, width, parent, folded: foldFrom(node, () => true) });
        x += width;
      }
      if (narrowWidth >= minWidth)
        below.push({ node: parent.node, x, width: narrowWidth, parent, narrow });
    }
    if (below.length) rows.push(below);
    row = below;
  }
  return rows;
}

/** The row that has the frames of this depth, among those that fill the width. */
export function rowOfDepth(rows: readonly Box[][], depth: number): number {
  let row = 0;
  for (let passed = 0; row < rows.length; row++) {
    passed += rows[row][0].folded?.length ?? 1;
    if (passed > depth) break;
  }
  return row;
}
