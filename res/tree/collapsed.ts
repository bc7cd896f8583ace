/** A call tree as collapsed stacks: "a;b;c VALUE", or "a;b;c BASE NEW" when comparing. */

import type { NameStyle } from "../data/symbols";
import type { CallNode, CallTree } from "./call_tree";

export function* collapsedLines(
  tree: CallTree,
  style: NameStyle,
  compares: boolean,
  isBottomUp = false,
) {
  const pending: [CallNode, string][] = [[tree.root(isBottomUp), ""]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, path] = next;
    const { value, base } = tree.self(node);
    if (value || base) yield `${path} ${compares ? `${base} ` : ""}${value}\n`;
    for (const child of tree.children(node)) {
      const name = tree.symbols.label(child.frame, tree.detail, style).replaceAll(";", ":");
      pending.push([child, path ? `${path};${name}` : name]);
    }
    // The whole tree would not fit in memory.
    node.children = [];
  }
}
