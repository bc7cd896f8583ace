/** Rewrites of a stack tree. Stacks keep their numbers, so the same rows weigh the result. */
import { searchFunctions } from "./search";
import { PathCopier, type StackTree, stacksWith, TreeBuilder } from "./stack_tree";
import { frameToken, ROLE, type Symbols } from "./symbols";

export interface Shape {
  tree: StackTree;
  /** A flag for each stack, where some have been dropped. */
  kept?: Uint8Array;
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
  const marker = symbols.marker(`[${name}]`);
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

function depths({ parent }: StackTree): Int32Array {
  const depth = new Int32Array(parent.length);
  for (let node = 1; node < depth.length; node++) depth[node] = depth[parent[node]] + 1;
  return depth;
}

function skip(shape: Shape, symbols: Symbols, count: number): Shape {
  const depth = depths(shape.tree);
  return rewrite(shape, symbols, (node) => (depth[node] > count ? node : 0));
}

/** A path is "token.token name": the name is only for the breadcrumb. */
function pathMatcher({ frame }: StackTree, symbols: Symbols, argument: string) {
  const path = argument.split(" ")[0].split(".");
  const tokens: string[] = new Array(symbols.role.length).fill("");
  const isAt = (node: number, step: number) => {
    const fn = symbols.function[frame[node]];
    tokens[fn] ||= frameToken(symbols, frame[node]);
    return tokens[fn] === path[step];
  };
  return { length: path.length, isAt };
}

function focusSubtree(shape: Shape, symbols: Symbols, argument: string): Shape {
  const { tree } = shape;
  const { length, isAt } = pathMatcher(tree, symbols, argument);
  const [depth, stacks] = [depths(tree), new Uint8Array(tree.leaf.length)];
  for (let node = 1; node < depth.length; ) {
    const isOnPath = isAt(node, depth[node] - 1);
    if (isOnPath && depth[node] === length)
      stacks.fill(1, tree.firstStack[node], tree.endStack[node]);
    node = isOnPath && depth[node] < length ? node + 1 : tree.next[node];
  }
  return skip(keepOnly(shape, stacks), symbols, length - 1);
}

/** The same for a bottom-up subtree: keeps the stacks that end in the path. */
function focusLeaves(shape: Shape, symbols: Symbols, argument: string): Shape {
  const { leaf, parent } = shape.tree;
  const { length, isAt } = pathMatcher(shape.tree, symbols, argument);
  const stacks = Uint8Array.from(leaf, (last) => {
    let step = 0;
    for (let node = last; node && step < length && isAt(node, step); node = parent[node]) step++;
    return Number(step === length);
  });
  return keepOnly(shape, stacks);
}

const GLUE =
  /\$\$Lambda|^(java\/lang\/invoke\/|(jdk\/internal|sun)\/reflect\/|java\/lang\/reflect\/(Method|Constructor)$|(com\/sun\/proxy|jdk\/proxy\d*)\/)/;

function isUnaccounted(symbols: Symbols, fn: number): boolean {
  return !symbols.owner[fn] && /^(\[?unknown\]?|0x[\da-f]+)$/i.test(symbols.member[fn]);
}

/** Classes as leaves and markers stay: they are not code. */
function outsidePackages(symbols: Symbols, list: string): Uint8Array {
  const prefixes = list.replaceAll("/", ".").match(/[^\s,*]*[^\s,*.]/g) ?? [];
  return symbols.select((fn) => {
    const own = `${symbols.role[fn] === ROLE.java ? symbols.name(fn, "dotted") : symbols.owner[fn]}.`;
    return symbols.role[fn] <= ROLE.native && !prefixes.some((p) => own.startsWith(`${p}.`));
  });
}

interface Transform {
  title: string;
  apply(shape: Shape, symbols: Symbols, argument: string): Shape;
}

/** By the name that a link gives them. */
export const TRANSFORMS = {
  focus: { title: "Focus", apply: focus },
  subtree: { title: "Subtree", apply: focusSubtree },
  leaves: { title: "Subtree", apply: focusLeaves },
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
    apply: (s, symbols, query) => keepWith(s, symbols, searchFunctions(symbols, query)),
  },
  omit: {
    title: "Drop matches",
    apply: (s, symbols, query) => keepWith(s, symbols, searchFunctions(symbols, query), 0),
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
export type Step = readonly [name: TransformName, argument: string];

/** One "name:argument" on each line. Unknown names are passed over. */
export function parseSteps(text: string): Step[] {
  return text.split("\n").flatMap((line) => {
    const name = line.split(":")[0];
    const isKnown = Object.hasOwn(TRANSFORMS, name);
    return isKnown ? [[name as TransformName, line.slice(name.length + 1)] as const] : [];
  });
}

export function formatSteps(steps: readonly Step[]): string {
  return steps.map(([name, argument]) => (argument ? `${name}:${argument}` : name)).join("\n");
}

export function applySteps(shape: Shape, symbols: Symbols, steps: readonly Step[]): Shape {
  return steps.reduce((s, [name, argument]) => TRANSFORMS[name].apply(s, symbols, argument), shape);
}
