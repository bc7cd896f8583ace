/** Where a search's matches are in a call tree, found without working out all of that tree. */
import { type CallNode, weightOf } from "../tree/call_tree";
import type { Scene } from "./scene";

const MOST_MATCHES = 100;

/** Flags the matches, and each function that is under one in a stack, or else above one. */
function functionsOnTheWay(scene: Scene, found: Uint8Array, isUnder: boolean): Uint8Array {
  const { tree, sums, symbols } = scene;
  const functions = symbols.select((fn) => Boolean(found[fn]));
  const isFlagged = new Uint8Array(tree.frame.length);
  for (let node = 1; node < isFlagged.length; node++) {
    if (!sums.weight(tree.firstStack[node], tree.endStack[node])) continue;
    const isMatch = found[symbols.function[tree.frame[node]]];
    if (isUnder) isFlagged[node] = isMatch || isFlagged[tree.parent[node]];
    else if (isMatch)
      for (let at = node; at && !isFlagged[at]; at = tree.parent[at]) isFlagged[at] = 1;
  }
  for (let node = 1; node < isFlagged.length; node++)
    if (isFlagged[node]) functions[symbols.function[tree.frame[node]]] = 1;
  return functions;
}

/** The nodes of `scene.callTree` that have to be open for the heaviest matches to show. */
export function nodesAboveMatches(scene: Scene, isBottomUp: boolean): Set<CallNode> {
  const { found, callTree, symbols, state } = scene;
  const above = new Set<CallNode>();
  if (!found) return above;
  const isOnTheWay = functionsOnTheWay(scene, found, isBottomUp);
  const root = scene.root(isBottomUp);
  let [waiting, matches] = [[root], 0];
  // Each round goes on with nodes that are half as heavy as the last round's.
  for (let least = weightOf(root); waiting.length; least /= 2) {
    const pending = waiting;
    waiting = [];
    for (const node of pending) {
      if (weightOf(node) < least) {
        waiting.push(node);
        continue;
      }
      if (found[symbols.function[node.frame]]) {
        for (let at = node.parent; at && !above.has(at); at = at.parent) above.add(at);
        if (++matches === MOST_MATCHES) return above;
      }
      for (const child of callTree.children(node))
        if (isOnTheWay[symbols.function[child.frame]] || (state.split && node === root))
          pending.push(child);
    }
  }
  return above;
}
