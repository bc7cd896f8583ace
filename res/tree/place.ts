/** A node of a call tree, as a link names it, and the stacks that run through it. */

import { type Detail, frameToken, type Symbols } from "../data/symbols";
import type { StackTree } from "./stack_tree";

export interface Place {
  /** Frames' tokens, from the graph's root. */
  path: readonly string[];
  isBottomUp: boolean;
  detail?: Detail;
}

export interface Located {
  /** A flag for each stack. */
  stacks: Uint8Array;
  /** The path's last frame; -1 if no stack has the path. */
  frame: number;
}

export function depths({ parent }: StackTree): Int32Array {
  const depth = new Int32Array(parent.length);
  for (let node = 1; node < depth.length; node++) depth[node] = depth[parent[node]] + 1;
  return depth;
}

export function locate(tree: StackTree, symbols: Symbols, place: Place): Located {
  const { path, detail = "" } = place;
  const keys = symbols.keys(detail);
  const tokens: string[] = new Array(keys.length).fill("");
  const isAt = (node: number, step: number) => {
    const key = keys[tree.frame[node]];
    tokens[key] ||= frameToken(symbols, key, detail);
    return tokens[key] === path[step];
  };
  const found = { stacks: new Uint8Array(tree.leaf.length), frame: -1 };
  const add = (node: number, first: number, end: number) => {
    found.stacks.fill(1, first, end);
    found.frame = tree.frame[node];
  };
  if (place.isBottomUp) {
    tree.leaf.forEach((leaf, stack) => {
      for (let node = leaf, step = 0; node && isAt(node, step); node = tree.parent[node])
        if (++step === path.length) add(node, stack, stack + 1);
    });
    return found;
  }
  const depth = depths(tree);
  for (let node = 1; node < depth.length; ) {
    const isOnPath = isAt(node, depth[node] - 1);
    const isLast = depth[node] === path.length;
    if (isOnPath && isLast) add(node, tree.firstStack[node], tree.endStack[node]);
    node = isOnPath && !isLast ? node + 1 : tree.next[node];
  }
  return found;
}
