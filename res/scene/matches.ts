/** Where a search's matches are in a call tree, without working out the parts that have none. */

import { lowerBound } from "../base/ranges";
import type { CallNode } from "../tree/call_tree";
import type { Scene } from "./scene";

export const MOST_MATCHES = 200;
/** Each of a node's places starts with a node of the stack tree. */
const PLACE = 3;

/** A flag for each node of the stack tree that is a match, or has one further from the graph's root. */
function leadsToMatch({ tree, symbols }: Scene, found: Uint8Array, isBottomUp: boolean) {
  const { frame, parent } = tree;
  const leads = new Uint8Array(frame.length);
  for (let node = 1; node < leads.length; node++)
    leads[node] = found[symbols.function[frame[node]]];
  if (isBottomUp)
    for (let node = 1; node < leads.length; node++) leads[node] |= leads[parent[node]];
  else for (let node = leads.length - 1; node > 0; node--) leads[parent[node]] |= leads[node];
  return leads;
}

/** The heaviest matches from `top` on, in order. One that is most of its matching parent is skipped. */
export function matchesFrom(
  scene: Scene,
  top: CallNode,
  weigh: (node: CallNode) => number,
): CallNode[] {
  const { found, symbols, callTree } = scene;
  if (!found) return [];
  const leads = leadsToMatch(scene, found, top.direction !== "callees");
  const mayLead = ({ places, direction }: CallNode) =>
    !places || direction === "leaves" || places.some((node, i) => i % PLACE === 0 && leads[node]);
  const isMatch = (node: CallNode) => found[symbols.function[node.frame]];
  const matches: CallNode[] = [];
  // Lightest first.
  const [waiting, weights] = [[top], [weigh(top)]];
  while (waiting.length && matches.length < MOST_MATCHES) {
    const [node, weight] = [waiting.pop() as CallNode, weights.pop() as number];
    const parent = node === top ? undefined : node.parent;
    const continuesParent = parent && isMatch(parent) && 2 * weight > weigh(parent);
    if (weight && isMatch(node) && !continuesParent) matches.push(node);
    for (const child of callTree.children(node)) {
      if (!weigh(child) || !mayLead(child)) continue;
      const at = lowerBound(weights, weigh(child));
      waiting.splice(at, 0, child);
      weights.splice(at, 0, weigh(child));
    }
  }
  return matches;
}
