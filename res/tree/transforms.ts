/** Rewrites of a stack tree. Stacks keep their numbers, so the same rows weigh the result. */

import { functionToken, ROLE, type Symbols } from "../data/symbols";
import { depths, locate } from "./place";
import { PathCopier, type StackTree, stacksWith, TreeBuilder } from "./stack_tree";

/**
 * A path means something only in the tree that it was picked from. `pickedAfter` has the steps
 * that made that tree, once they are no longer the ones before this step.
 */
export type Step = readonly [name: TransformName, argument: string, pickedAfter?: readonly Step[]];

export interface Shape {
  tree: StackTree;
  /** A flag for each stack, where some have been dropped. */
  kept?: Uint8Array;
  /** The tree before any step. */
  origin?: StackTree;
}

/** What stands in for a node: itself, a kept node above it, or the root. */
type Rule = (node: number, fn: number, above: number) => number;

function keepOnly(shape: Shape, flags: Uint8Array, wanted = 1): Shape {
  const kept = flags.map((flag, stack) => Number(flag === wanted && shape.kept?.[stack] !== 0));
  return { tree: shape.tree, kept };
}

function rewrite({ tree, kept }: Shape, symbols: Symbols, rule: Rule, frames = tree.frame): Shape {
  const standIn = new Int32Array(tree.frame.length);
  const parent = new Int32Array(standIn.length);
  let keptNodes = 0;
  for (let node = 1; node < standIn.length; node++) {
    parent[node] = standIn[tree.parent[node]];
    standIn[node] = rule(node, symbols.function[tree.frame[node]], parent[node]);
    if (standIn[node] === node) keptNodes++;
  }
  const builder = new TreeBuilder(tree.leaf.length, keptNodes + (keptNodes >> 4));
  const copier = new PathCopier(builder, parent, frames);
  const nothingLeft = symbols.marker("[hidden frames only]");
  for (let stack = 0; stack < tree.leaf.length; stack++) {
    const isKept = kept?.[stack] !== 0;
    if (isKept) copier.moveTo(standIn[tree.leaf[stack]]);
    const isBare = isKept && !builder.top;
    if (isBare) builder.push(nothingLeft);
    builder.endStack();
    if (isBare) builder.pop();
  }
  return { tree: builder.finish(), kept };
}

function keepWith(shape: Shape, symbols: Symbols, functions?: Uint8Array, wanted = 1): Shape {
  const stacks = functions && stacksWith(shape.tree, symbols.function, functions);
  return stacks ? keepOnly(shape, stacks, wanted) : shape;
}

function merge(shape: Shape, symbols: Symbols, functions: Uint8Array): Shape {
  return rewrite(shape, symbols, (node, fn, above) => (functions[fn] ? above : node));
}

function focus(shape: Shape, symbols: Symbols, name: string): Shape {
  const functions = symbols.named(name);
  const rule: Rule = (node, fn, above) => (above || functions[fn] ? node : 0);
  return rewrite(keepWith(shape, symbols, functions), symbols, rule);
}

function collapse(shape: Shape, symbols: Symbols, name: string): Shape {
  const functions = symbols.named(name);
  const isCollapsed = (node: number) => node && functions[symbols.function[shape.tree.frame[node]]];
  return rewrite(shape, symbols, (node, _, above) => (isCollapsed(above) ? above : node));
}

function collapsePackage(shape: Shape, symbols: Symbols, name: string): Shape {
  const marker = symbols.packageMarker(name);
  const functions = symbols.select((fn) => symbols.package(fn) === name);
  const frames = shape.tree.frame.map((frame, node) =>
    node && functions[symbols.function[frame]] ? marker : frame,
  );
  const rule: Rule = (node, fn, above) =>
    functions[fn] && frames[above] === marker ? above : node;
  return rewrite(shape, symbols, rule, frames);
}

/** Indirect recursion too: whatever an inner call does, the outermost one now does. */
function collapseRecursion(shape: Shape, symbols: Symbols, name: string): Shape {
  const functions = symbols.named(name);
  let outermost = 0;
  return rewrite(shape, symbols, (node, fn) => {
    if (!functions[fn]) return node;
    if (!outermost || node >= shape.tree.next[outermost]) outermost = node;
    return outermost;
  });
}

function skip(shape: Shape, symbols: Symbols, count: number): Shape {
  const depth = depths(shape.tree);
  return rewrite(shape, symbols, (node) => (depth[node] > count ? node : 0));
}

/** An argument is "token.token name": the name is only for the breadcrumb. */
function pathIn(argument: string): string[] {
  return argument.split(" ")[0].split(".");
}

function keepPath(shape: Shape, symbols: Symbols, [name, argument, pickedAfter]: Step): Shape {
  const tree = pickedAfter ? reshape(shape.origin ?? shape.tree, symbols, pickedAfter) : shape.tree;
  const place = { path: pathIn(argument), isBottomUp: name === "leaves" };
  return keepOnly(shape, locate(tree, symbols, place).stacks);
}

/** Makes a root of the path's last function, at the same depth of its recursion. */
function focusSubtree(shape: Shape, symbols: Symbols, argument: string, step: Step): Shape {
  const { frame, parent, leaf } = shape.tree;
  const path = pathIn(argument);
  const kept = keepPath(shape, symbols, step);
  if (!step[2]) return skip(kept, symbols, path.length - 1);
  const times = path.filter((token) => token === path.at(-1)).length;
  const isLast = symbols.select((fn) => functionToken(symbols, fn) === path.at(-1));
  const calls = new Int32Array(frame.length);
  for (let node = 1; node < calls.length; node++)
    calls[node] = calls[parent[node]] + isLast[symbols.function[frame[node]]];
  // The frame may have been made by a step that has gone, or be hidden by one that has come.
  if (leaf.some((node, stack) => kept.kept?.[stack] && calls[node] < times)) return kept;
  return rewrite(kept, symbols, (node) => (calls[node] >= times ? node : 0));
}

const GLUE =
  /\$\$Lambda|^(java\/lang\/invoke\/|(jdk\/internal|sun)\/reflect\/|java\/lang\/reflect\/(Method|Constructor)$|(com\/sun\/proxy|jdk\/proxy\d*)\/)/;

function isUnaccounted(symbols: Symbols, fn: number): boolean {
  return !symbols.owner[fn] && /^(\[?unknown\]?|0x[\da-f]+)$/i.test(symbols.member[fn]);
}

/** A class takes in its nested ones. Classes as leaves stay, as do markers that stand for no code. */
function outsidePackages(symbols: Symbols, list: string): Uint8Array {
  const prefixes = list.replaceAll("/", ".").match(/[^\s,*]*[^\s,*.]/g) ?? [];
  return symbols.select((fn) => {
    const role = symbols.role[fn];
    const own = role === ROLE.java ? symbols.name(fn, "dotted") : symbols.package(fn);
    const isCode = role <= ROLE.native || (role === ROLE.marker && own !== "");
    return (
      isCode && !prefixes.some((p) => `${own}.`.startsWith(`${p}.`) || own.startsWith(`${p}$`))
    );
  });
}

interface Transform {
  title: string;
  /** Its argument is a search, and `found` flags the functions that it finds. */
  searches?: true;
  apply(shape: Shape, symbols: Symbols, argument: string, step: Step, found?: Uint8Array): Shape;
}

/** By the name that a link gives them. */
export const TRANSFORMS = {
  focus: { title: "Focus", apply: focus },
  subtree: { title: "Subtree", apply: focusSubtree },
  leaves: { title: "Subtree", apply: (s, symbols, _, step) => keepPath(s, symbols, step) },
  merge: { title: "Merge", apply: (s, symbols, name) => merge(s, symbols, symbols.named(name)) },
  drop: {
    title: "Drop",
    apply: (s, symbols, name) => keepWith(s, symbols, symbols.named(name), 0),
  },
  collapse: { title: "Collapse", apply: collapse },
  package: { title: "Collapse", apply: collapsePackage },
  recursion: { title: "Collapse recursion", apply: collapseRecursion },
  keep: {
    title: "Keep matches",
    searches: true,
    apply: (s, symbols, _query, _step, found) => keepWith(s, symbols, found),
  },
  omit: {
    title: "Drop matches",
    searches: true,
    apply: (s, symbols, _query, _step, found) => keepWith(s, symbols, found, 0),
  },
  glue: {
    title: "Hide glue",
    apply: (s, symbols) =>
      merge(
        s,
        symbols,
        symbols.select((fn) => symbols.role[fn] === ROLE.java && GLUE.test(symbols.owner[fn])),
      ),
  },
  only: {
    title: "Only",
    apply: (s, symbols, list) => merge(s, symbols, outsidePackages(symbols, list)),
  },
  unaccounted: {
    title: "Merge unaccounted frames",
    apply: (s, symbols) =>
      merge(
        s,
        symbols,
        symbols.select((fn) => isUnaccounted(symbols, fn)),
      ),
  },
  skip: { title: "Skip root frames", apply: (s, symbols, n) => skip(s, symbols, Number(n) || 0) },
} satisfies Record<string, Transform>;

export type TransformName = keyof typeof TRANSFORMS;

export function isSearch([name]: Step): boolean {
  return "searches" in TRANSFORMS[name];
}

export function applyStep(shape: Shape, symbols: Symbols, step: Step, found?: Uint8Array): Shape {
  const { apply }: Transform = TRANSFORMS[step[0]];
  return { ...apply(shape, symbols, step[1], step, found), origin: shape.origin ?? shape.tree };
}

/** The tree that a path was picked from. Searches only filter, so they play no part. */
export function reshape(tree: StackTree, symbols: Symbols, steps: readonly Step[]): StackTree {
  return steps.reduce((shape: Shape, step) => applyStep(shape, symbols, step), { tree }).tree;
}
