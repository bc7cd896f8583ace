/** The one function that best explains why a target costs more. See docs/comparing.md. */
import type { Symbols } from "../data/symbols";
import { type Change, changeOf, type Scaling } from "./compare";
import { functionTable } from "./function_table";
import type { StackTree } from "./stack_tree";
import { type StackSums, TALLY_WIDTH, tallyAt } from "./sums";

/** A function carries the growth if it has more than this share of it. */
const CARRYING_SHARE = 0.5;
const NEARLY_ALL = 0.9;
/** Each is a bit of one integer. */
const MOST_SUSPECTS = 31;

interface Carrier extends Change {
  frame: number;
  /** Its cost in the baseline. */
  base: number;
}

export interface Culprit extends Carrier {
  /** The frame of the shared code in which it spends that, if it does. */
  helper?: number;
}

/** By function. The application's, if any of those is one. */
function carriersOf(symbols: Symbols, tree: StackTree, sums: StackSums, scaling: Scaling) {
  const whole = changeOf(sums.total(), scaling).delta;
  const all = functionTable(tree, sums, symbols.keys("")).flatMap(({ frame, total }) => {
    const change = changeOf(total, scaling);
    const carries = whole > 0 && change.delta > CARRYING_SHARE * whole;
    return carries
      ? [[symbols.function[frame], { ...change, frame, base: total.base }] as const]
      : [];
  });
  const own = all.filter(([fn]) => symbols.isApplication[fn]);
  return new Map<number, Carrier>(own.length ? own : all);
}

/** The carrier with the most growth under no further one, then those above it where it grows most. */
function innermostPath(
  { parent, leaf }: StackTree,
  carrierAt: (node: number) => Carrier | undefined,
  growthOf: (stack: number) => number,
): Carrier[] {
  const nearest = new Int32Array(parent.length);
  for (let node = 1; node < parent.length; node++)
    nearest[node] = carrierAt(node) ? node : nearest[parent[node]];
  const growths = new Map<number, number>();
  leaf.forEach((node, stack) => {
    const growth = nearest[node] && growthOf(stack);
    if (growth) growths.set(nearest[node], (growths.get(nearest[node]) ?? 0) + growth);
  });
  const own = new Map<Carrier | undefined, { growth: number; node: number }>();
  for (const [node, growth] of [...growths].sort((a, b) => a[1] - b[1]))
    own.set(carrierAt(node), { node, growth: growth + (own.get(carrierAt(node))?.growth ?? 0) });
  const path = new Set<Carrier>();
  let node = [...own.values()].sort((a, b) => b.growth - a.growth)[0]?.node;
  for (; node; node = nearest[parent[node]]) path.add(carrierAt(node) as Carrier);
  return [...path];
}

/** For each suspect, a bit for every suspect that is above it wherever the profile has it. */
function alwaysUnder({ parent }: StackTree, suspectAt: (node: number) => number): Int32Array {
  const [above, always] = [new Int32Array(parent.length), new Int32Array(MOST_SUSPECTS).fill(-1)];
  for (let node = 1; node < parent.length; node++) {
    const suspect = suspectAt(node);
    above[node] = above[parent[node]] | (suspect < 0 ? 0 : 1 << suspect);
    if (suspect >= 0) always[suspect] &= above[node];
  }
  return always;
}

/**
 * The innermost function that carries the growth. Where other code calls that too, it is only the
 * means, and the blame goes to the caller through which it grows. Nothing if none carries it.
 */
export function culpritOf(
  symbols: Symbols,
  tree: StackTree,
  sums: StackSums,
  scaling: Scaling,
): Culprit | undefined {
  const carriers = carriersOf(symbols, tree, sums, scaling);
  const ofFrame = symbols.function.map((fn) => carriers.get(fn));
  const carrierAt = (node: number) => ofFrame[tree.frame[node]];
  const cells = new Float64Array(TALLY_WIDTH);
  const growthOf = (stack: number) =>
    sums.addTo(cells.fill(0), 0, stack, stack + 1) && changeOf(tallyAt(cells, 0), scaling).delta;
  const [inner, ...callers] = innermostPath(tree, carrierAt, growthOf);
  if (!inner) return undefined;
  // What all of the baseline passes through too tells nothing.
  const trunk = NEARLY_ALL * Math.max(...callers.map(({ base }) => base));
  const isSuspect = ({ delta, base }: Carrier) =>
    delta >= NEARLY_ALL * inner.delta && (!base || base < trunk);
  const suspects = [inner, ...callers.filter(isSuspect)].slice(0, MOST_SUSPECTS);
  const always = alwaysUnder(tree, (node) =>
    carrierAt(node) ? suspects.indexOf(carrierAt(node) as Carrier) : -1,
  );
  let blamed = 0;
  // Without a baseline to show where the trunk starts, one step is all that is safe.
  for (let caller = 1; caller < suspects.length && (trunk > 0 || !blamed); caller++)
    if (!(always[blamed] & (1 << caller))) blamed = caller;
  return blamed ? { ...suspects[blamed], helper: inner.frame } : inner;
}
