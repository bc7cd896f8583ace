/** Which code is the application's: the converter's judgement, with the reader's corrections. */
import { ROLE, type Symbols } from "../data/symbols";
import type { Folding } from "../layout/flame_layout";
import type { CallNode } from "../tree/call_tree";
import type { Scene } from "./scene";

export const ALL_UNFOLDED = "all";

/** `list` has packages or classes, as --app takes them; the last that fits counts. */
function correctedFlags(symbols: Symbols, list: string): Uint8Array {
  const entries = (list.match(/[^\s,]+/g) ?? []).map((entry) => ({
    isOwn: !entry.startsWith("!"),
    name: entry.replace(/^!/, "").replaceAll(".", "/"),
  }));
  return symbols.select((fn) => {
    const owner = symbols.owner[fn];
    const entry = entries.findLast(
      ({ name }) => owner.startsWith(name) && "/$".includes(owner.charAt(name.length)),
    );
    return entry && symbols.role[fn] === ROLE.java ? entry.isOwn : symbols.isApplication[fn];
  });
}

/** By function. Nothing where there is no such code, and so none to tell it from. */
export function applicationFlags({ symbols, state, cache }: Scene): Uint8Array | undefined {
  return cache.get("application", [symbols, state.app], () => {
    const flags = correctedFlags(symbols, state.app);
    return flags.includes(1) ? flags : undefined;
  });
}

/** Java frames of frameworks and the JDK fold, unless they are sought or are leaves at the top. */
export function foldingOf(scene: Scene): Folding | undefined {
  const { symbols, state, found, callTree } = scene;
  const flags = applicationFlags(scene);
  if (!flags || state.unfolded === ALL_UNFOLDED) return undefined;
  const opened = new Set(state.unfolded.split(",").filter(Boolean));
  const isLeaf = ({ direction, parent }: CallNode) =>
    direction === "callers" && parent?.direction === "leaves";
  return {
    takes(node) {
      const fn = symbols.function[node.frame];
      return symbols.role[fn] === ROLE.java && !flags[fn] && !found?.[fn] && !isLeaf(node);
    },
    isOpen: (first) => opened.size > 0 && opened.has(callTree.idOf(first)),
  };
}
