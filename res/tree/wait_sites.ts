/** Where a stack waits for a lock or a pool, and which functions would hold what it waits for. */
import { ROLE, type Symbols } from "../data/symbols";
import type { StackTree } from "./stack_tree";

/** Classes that do the waiting for others. */
const WAITS_FOR_CALLER =
  /^(java\/util\/concurrent\/|jdk\/internal\/(misc|vm)\/|sun\/misc\/Unsafe|java\/lang\/(Object|Thread|VirtualThread|System)(\$|$))/;
const LOCKS = /\/locks\/\w+Lock\b/;
/** Nobody holds what these wait for. */
const NOT_HELD = /Future|Task|Latch|Barrier|Phaser|Exchanger|Executor|ForkJoin|Thread|TimeUnit/;

export interface WaitSite {
  /** The innermost function that does not only wait for its caller. */
  waiter: number;
  /** What it calls to wait; -1 for a `synchronized` block of its own. */
  entry: number;
}

export class WaitSites {
  private readonly waitsForCaller: Uint8Array;

  /** `waitOf` says whether a stack is held up by a lock, or by some other wait. */
  constructor(
    readonly symbols: Symbols,
    readonly tree: StackTree,
    private readonly waitOf: (stack: number) => "lock" | "wait" | undefined,
  ) {
    this.waitsForCaller = symbols.select(
      (fn) => symbols.role[fn] !== ROLE.java || WAITS_FOR_CALLER.test(symbols.owner[fn]),
    );
  }

  /** Nothing unless the stack waits for something that another thread can hold. */
  at(stack: number): (WaitSite & { line: number; isLock: boolean }) | undefined {
    const { symbols, tree } = this;
    const wait = this.waitOf(stack);
    if (!wait) return undefined;
    let entry = -1;
    for (let node = tree.leaf[stack]; node; node = tree.parent[node]) {
      const fn = symbols.function[tree.frame[node]];
      if (this.waitsForCaller[fn]) {
        if (symbols.role[fn] === ROLE.java) entry = fn;
        continue;
      }
      const isLock = wait === "lock" || LOCKS.test(symbols.owner[entry] ?? "");
      if (!isLock && (entry < 0 || NOT_HELD.test(symbols.owner[entry]))) return undefined;
      return { waiter: fn, entry, line: symbols.line[tree.frame[node]], isLock };
    }
    return undefined;
  }

  /** A flag for each stack whose site passes a test. */
  stacksWhere(test: (site: WaitSite) => boolean): Uint8Array {
    return new Uint8Array(this.tree.leaf.length).map((_, stack) => {
      const site = this.at(stack);
      return Number(Boolean(site && test(site)));
    });
  }
}

/** As a link has it: the two frames of a collapsed stack. */
export function formatSite(symbols: Symbols, { waiter, entry }: WaitSite): string {
  return [waiter, entry].flatMap((fn) => (fn < 0 ? [] : symbols.name(fn))).join(";");
}

export function parseSite(symbols: Symbols, text: string): WaitSite | undefined {
  const [waiter, entry] = text.split(";").map((name) => symbols.named(name).indexOf(1));
  return waiter < 0 || entry < 0 ? undefined : { waiter, entry: entry ?? -1 };
}

/** Whether two sites may wait for one object: they are in one class, and wait in the same way. */
export function areAlike({ owner }: Symbols, a: WaitSite, b: WaitSite): boolean {
  const outerClass = (fn: number) => owner[fn]?.split("$", 1)[0];
  return (
    outerClass(a.waiter) === outerClass(b.waiter) && outerClass(a.entry) === outerClass(b.entry)
  );
}

/** Functions that take something, each with the first line in which it is seen to. */
export type Takers = Map<number, number>;

export function addTaker(takers: Takers, fn: number, line: number): void {
  takers.set(fn, Math.min(takers.get(fn) ?? line, line));
}

/** Those that call one of `acquirers`, and are not among them. */
export function callersOf(symbols: Symbols, trees: StackTree[], acquirers: Set<number>): Takers {
  const callers: Takers = new Map();
  const flags = symbols.select((fn) => acquirers.has(fn));
  for (const { frame, parent } of trees)
    for (let node = 1; node < frame.length; node++) {
      if (!flags[symbols.function[frame[node]]] || !parent[node]) continue;
      const caller = frame[parent[node]];
      const fn = symbols.function[caller];
      if (!flags[fn]) addTaker(callers, fn, symbols.line[caller]);
    }
  return callers;
}

/** A flag for each stack that is in a taker, not before its line, and in none of `acquirers`. */
export function stacksInside(
  symbols: Symbols,
  tree: StackTree,
  takers: Takers,
  acquirers: Set<number>,
): Uint8Array {
  const stacks = new Uint8Array(tree.leaf.length);
  const involved = symbols.select((fn) => takers.has(fn) || acquirers.has(fn));
  for (let node = 1; node < tree.frame.length; node++) {
    const frame = tree.frame[node];
    const fn = symbols.function[frame];
    if (!involved[fn]) continue;
    const isAcquiring = acquirers.has(fn);
    if (isAcquiring || (symbols.line[frame] || Infinity) >= (takers.get(fn) as number))
      stacks.fill(Number(!isAcquiring), tree.firstStack[node], tree.endStack[node]);
    if (isAcquiring) node = tree.next[node] - 1;
  }
  return stacks;
}
