/** Finds functions by name. */

import { Cache } from "../base/cache";
import { ROLE, type Symbols } from "../data/symbols";
import { automatonOf, tokensOf } from "./automaton";

const TIME_LIMIT_MS = 300;
/** How many ways to match the browser's faster matcher may have to try in one name. */
const HARMLESS_WAYS = 5e6;
/** As an expression this would find nearly everything; it is how markers are named. */
const BRACKETED = /^\[[^\]]*\]$/;

export interface Search {
  /** A flag for each function. Missing when the query is blank or has a fault. */
  found?: Uint8Array;
  fault?: string;
  /** What the user should know about how the query was read. */
  note?: string;
}

const plain = (text: string) => text.toLowerCase().replaceAll("/", ".");

/** An upper bound on those ways, from the expression's repeats and choices. */
function waysToMatch(query: string): (length: number) => number {
  if (/\)[*+{]/.test(query)) return () => Infinity;
  const [repeats, choices] = [/[*+{]/g, /[?|]/g].map((sign) => query.match(sign)?.length ?? 0);
  return (length) => {
    let ways = 2 ** choices;
    for (let ends = 1; ends <= repeats + 1; ends++) ways *= (length + ends) / ends;
    return ways;
  };
}

/**
 * Tests names against a regular expression, in any case, and with dots or slashes in their package.
 * Throws a SyntaxError if it is none, and a RangeError if it is too complex.
 */
export function nameMatcher(query: string): (name: string) => boolean {
  // No name goes on after its end, so the `$` in `Map$Entry` can only mean itself.
  const source = tokensOf(query)
    .map((token, i, all) => (token === "$" && /^[\w$]/.test(all[i + 1] ?? "") ? "\\$" : token))
    .join("");
  const native = new RegExp(source, "i");
  const [automaton, ways] = [automatonOf(source), waysToMatch(source)];
  return (name) => {
    const expression = ways(name.length) <= HARMLESS_WAYS ? native : automaton;
    if (!expression) throw new RangeError("no matcher is safe for this expression");
    return expression.test(name) || expression.test(plain(name));
  };
}

/** The parts between the bars that are in no group or class. */
function alternativesOf(query: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const token of tokensOf(query)) {
    depth += Number(token[0] === "(") - Number(token === ")");
    if (token === "|" && !depth) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

class Finder {
  readonly found: Uint8Array;
  note?: string;
  private readonly names: string[];

  constructor(private readonly symbols: Symbols) {
    this.names = symbols.role.map((_, fn) => plain(symbols.name(fn)));
    this.found = new Uint8Array(this.names.length);
  }

  /** Returns whether there were any. */
  private add(test: (fn: number) => boolean): boolean {
    let hasAny = false;
    for (let fn = 0; fn < this.found.length; fn++) {
      if (!test(fn)) continue;
      this.found[fn] = 1;
      hasAny = true;
    }
    return hasAny;
  }

  /** Returns whether the text is a name: part of a function's, a library's, or a line's. */
  addNamed(text: string): boolean {
    const wanted = plain(text);
    const hasFunction = this.add((fn) => this.names[fn].includes(wanted));
    const hasLibrary = this.addLibrary(wanted);
    return hasFunction || hasLibrary || BRACKETED.test(text) || this.addPlace(wanted);
  }

  /** `libc` and `libc.so` name `libc.so.6`, but `lib` names nothing. */
  private addLibrary(wanted: string): boolean {
    const { owner, role } = this.symbols;
    const isNamed = (path: string) =>
      plain(`${path.slice(path.lastIndexOf("/") + 1)}.`).startsWith(`${wanted}.`);
    return this.add((fn) => role[fn] === ROLE.native && isNamed(owner[fn]));
  }

  /** `Shop.client:74` or `Shop.client@12`, as frames are labelled. */
  private addPlace(wanted: string): boolean {
    const [, name, sign, number] = /^(.+)([:@])(\d+)$/.exec(wanted) ?? [];
    if (!name) return false;
    const { symbols } = this;
    const [places, noun] = sign === ":" ? [symbols.line, "line"] : [symbols.bci, "bytecode"];
    const there = new Set(symbols.function.filter((_, frame) => places[frame] === Number(number)));
    const hasAny = this.add((fn) => there.has(fn) && this.names[fn].endsWith(name));
    if (hasAny) this.note = `the whole function, not only ${noun} ${number}`;
    return hasAny;
  }

  addMatching(expression: string): void {
    const matches = nameMatcher(expression);
    const deadline = performance.now() + TIME_LIMIT_MS + this.found.length / 200;
    this.add((fn) => {
      if (performance.now() > deadline) throw new RangeError("out of time");
      return matches(this.symbols.name(fn));
    });
  }
}

function faultOf(error: unknown): string {
  if (error instanceof RangeError) return "This expression is too complex";
  if (!(error instanceof SyntaxError)) throw error;
  // Browsers put the reason last, after their own words and the expression.
  const reason = error.message.split(": ").at(-1)?.toLowerCase();
  return `Neither a name nor an expression: ${reason}`;
}

function search(symbols: Symbols, query: string): Search {
  if (!query) return {};
  const finder = new Finder(symbols);
  try {
    const others = finder.addNamed(query)
      ? []
      : alternativesOf(query).filter((part) => part === query || !finder.addNamed(part));
    if (others.length) finder.addMatching(others.join("|"));
  } catch (error) {
    return { fault: faultOf(error) };
  }
  const { found, note } = finder;
  return { found, note: found.includes(1) ? note : "no function has such a name" };
}

const cache = new Cache();

/**
 * A query that is a name finds only what has that name. So does each alternative of one that is
 * not, and the rest is a regular expression. `[unknown]` and `Map$Entry|get.*` need no switch.
 */
export function readSearch(symbols: Symbols, query: string): Search {
  return cache.get("", [symbols, symbols.role.length, query], () => search(symbols, query.trim()));
}

/** A flag for each function, or nothing when the query is blank or has a fault. */
export function searchFunctions(symbols: Symbols, query: string): Uint8Array | undefined {
  return readSearch(symbols, query).found;
}
