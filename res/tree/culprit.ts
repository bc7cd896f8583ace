/** The one function that best explains why the target of a comparison costs more. */
import { ROLE, type Symbols } from "../data/symbols";
import { type Change, changeOf, type Scaling } from "./compare";
import { functionTable } from "./function_table";
import type { StackTree } from "./stack_tree";
import { type StackSums, TALLY_WIDTH, tallyAt } from "./sums";

/** A function carries the growth if it has more than this share of it. */
const CARRYING_SHARE = 0.5;
/** A helper gets nearly all its growth from one caller... */
const ONE_CALLER_SHARE = 0.9;
/** ...and over this share of its cost from others. */
const OTHER_CALLERS_SHARE = 0.01;

const PLATFORM = /^(java|javax|jakarta|jdk|sun|com\/sun|kotlinx?|scala)\/|\$\$Lambda/;

export interface Culprit extends Change {
  frame: number;
}

interface Cost {
  growth: number;
  /** Of both sides. */
  size: number;
}

interface Carrier extends Culprit, Cost {
  /** The part of its growth that is under no further carrier. */
  ownGrowth: number;
  /** By the nearest carrier above it. */
  callers: Map<Carrier, Cost>;
  /** It passes its growth on to a method of its own name, as `Util.sleep` to `Thread.sleep`. */
  isWrapper: boolean;
}

function link(
  symbols: Symbols,
  tree: StackTree,
  costOf: (node: number) => Cost,
  carriers: Map<number, Carrier>,
): void {
  const functionOf = (node: number) => symbols.function[tree.frame[node]];
  const path: { carrier: Carrier; end: number }[] = [];
  for (let node = 1; node < tree.frame.length; ) {
    const { growth, size } = costOf(node);
    while (path.length && path[path.length - 1].end <= node) path.pop();
    const [carrier, above] = [carriers.get(functionOf(node)), path.at(-1)?.carrier];
    if (above && !carrier && growth > CARRYING_SHARE * above.growth)
      above.isWrapper ||=
        symbols.member[functionOf(node)] === symbols.member[symbols.function[above.frame]];
    if (carrier && size) {
      carrier.ownGrowth += growth;
      if (above) above.ownGrowth -= growth;
      if (above && !path.some((step) => step.carrier === carrier)) {
        const before = carrier.callers.get(above) ?? { growth: 0, size: 0 };
        carrier.callers.set(above, { growth: before.growth + growth, size: before.size + size });
      }
      path.push({ carrier, end: tree.next[node] });
    }
    node = size ? node + 1 : tree.next[node];
  }
}

/** A helper that others call too is only the means: the blame goes to the caller that makes it grow. */
function blame(carrier: Carrier, seen = new Set<Carrier>()): Carrier {
  seen.add(carrier);
  for (const [caller, { growth, size }] of carrier.callers) {
    const isHelper = carrier.isWrapper || size < (1 - OTHER_CALLERS_SHARE) * carrier.size;
    if (isHelper && growth >= ONE_CALLER_SHARE * carrier.growth && !seen.has(caller))
      return blame(caller, seen);
  }
  return carrier;
}

/** The innermost that carries the growth, of the application's if any does. Nothing if none does. */
export function culpritOf(
  symbols: Symbols,
  tree: StackTree,
  sums: StackSums,
  scaling: Scaling,
): Culprit | undefined {
  const whole = changeOf(sums.total(), scaling).delta;
  if (!(whole > 0)) return undefined;
  const all = functionTable(tree, sums, symbols.keys("")).flatMap(({ frame, total }): Carrier[] => {
    const change = changeOf(total, scaling);
    if (change.delta <= CARRYING_SHARE * whole) return [];
    const cost = {
      growth: change.delta,
      size: total.value * scaling.value + total.base * scaling.base,
    };
    return [{ ...change, ...cost, frame, ownGrowth: 0, callers: new Map(), isWrapper: false }];
  });
  const own = all.filter(({ frame }) => {
    const fn = symbols.function[frame];
    return symbols.role[fn] === ROLE.java && !PLATFORM.test(symbols.owner[fn]);
  });
  const carriers = own.length ? own : all;
  if (!carriers.length) return undefined;
  const cells = new Float64Array(TALLY_WIDTH);
  const costOf = (node: number): Cost => {
    sums.addTo(cells.fill(0), 0, tree.firstStack[node], tree.endStack[node]);
    const { value, base } = tallyAt(cells, 0);
    return {
      growth: value * scaling.value - base * scaling.base,
      size: value * scaling.value + base * scaling.base,
    };
  };
  link(
    symbols,
    tree,
    costOf,
    new Map(carriers.map((each) => [symbols.function[each.frame], each])),
  );
  return blame(carriers.reduce((a, b) => (b.ownGrowth > a.ownGrowth ? b : a)));
}
