/** Where the callers and callees of one function go: a column for each level, links between. */
import type { CallNode, CallTree } from "../tree/call_tree";

export interface SankeyNode {
  node: CallNode;
  /** Below 0 for callers. */
  level: number;
  /** Names it in the list of open nodes. */
  id: string;
  top: number;
  height: number;
  /** The node that it joins, and how far below that one's top. */
  link?: { to: SankeyNode; offset: number };
  canOpen: boolean;
  isOpen: boolean;
}

export interface SankeyOptions {
  weigh(node: CallNode): number;
  /** Of the function in the middle. */
  height: number;
  /** The room that a label takes. */
  pitch: number;
  /** The share of the middle below which a link is left out. */
  threshold: number;
  open: ReadonlySet<string>;
}

/** The children that pass the threshold, the heaviest first. */
function shownUnder(tree: CallTree, root: CallNode, node: CallNode, options: SankeyOptions) {
  const { weigh, threshold } = options;
  return tree
    .children(node)
    .filter((child) => weigh(child) >= threshold * weigh(root))
    .sort((a, b) => weigh(b) - weigh(a));
}

/** All of one half that opening levels can show, the nearest first. The first node is the root. */
export function reachableNodes(tree: CallTree, root: CallNode, options: SankeyOptions): CallNode[] {
  const nodes = [root];
  for (const node of nodes) nodes.push(...shownUnder(tree, root, node, options));
  return nodes;
}

/** One half, from the middle outwards. The first node is the root. */
export function layoutSankey(tree: CallTree, root: CallNode, options: SankeyOptions): SankeyNode[] {
  const { weigh, pitch, open } = options;
  const step = root.direction === "callers" ? -1 : 1;
  const pixels = options.height / weigh(root);
  const shown = (node: CallNode) => shownUnder(tree, root, node, options);
  const { height } = options;
  const nodes: SankeyNode[] = [
    { node: root, level: 0, id: "", top: pitch, height, canOpen: false, isOpen: true },
  ];
  const bottoms = new Map<number, number>();
  for (const to of nodes) {
    if (!to.isOpen) continue;
    const [level, children] = [to.level + step, shown(to.node)];
    // In a comparison each node has the larger of its two sides, so they can add up to more.
    const fit = Math.min(pixels, to.height / children.reduce((sum, c) => sum + weigh(c), 0));
    let offset = 0;
    for (const node of children) {
      const id = tree.idOf(node);
      const top = Math.max(bottoms.get(level) ?? 0, to.top + offset);
      const own = weigh(node) * fit;
      const canOpen = shown(node).length > 0;
      const link = { to, offset };
      nodes.push({ node, level, id, top, height: own, link, canOpen, isOpen: open.has(id) });
      bottoms.set(level, top + Math.max(own + 6, pitch));
      offset += own;
    }
  }
  return nodes;
}
