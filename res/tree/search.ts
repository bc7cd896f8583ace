/** Finds functions by name. */

import { ROLE, type Symbols } from "../data/symbols";
import { alternativesOf, expressionOf, type Matcher, plain } from "./expression";

/** As an expression this would find nearly everything; it is how markers are named. */
const BRACKETED = /^\[[^\]]*\]$/;

export interface Search {
  /** A flag for each function. Missing when the query is blank or has a fault. */
  found?: Uint8Array;
  fault?: string;
  /** What the user should know about how the query was read. */
  note?: string;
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

  /** Returns whether the matcher came to an end. */
  async addMatching(expression: RegExp, match: Matcher, signal: AbortSignal): Promise<boolean> {
    const names = this.names.map((_, fn) => this.symbols.name(fn));
    const flags = await match(expression, names, signal);
    if (flags) this.add((fn) => flags[fn] === 1);
    return Boolean(flags);
  }
}

function faultOf(error: unknown): string {
  if (!(error instanceof SyntaxError)) throw error;
  // Browsers put the reason last, after their own words and the expression.
  const reason = error.message.split(": ").at(-1)?.toLowerCase();
  return `Neither a name nor an expression: ${reason}`;
}

/**
 * A query that is a name finds only what has that name. So does each alternative of one that is
 * not, and the rest is a regular expression. `[unknown]` and `Map$Entry|get.*` need no switch.
 */
export async function search(
  symbols: Symbols,
  text: string,
  match: Matcher,
  signal: AbortSignal,
): Promise<Search> {
  const query = text.trim();
  if (!query) return {};
  const finder = new Finder(symbols);
  const others = finder.addNamed(query)
    ? []
    : alternativesOf(query).filter((part) => part === query || !finder.addNamed(part));
  try {
    if (others.length && !(await finder.addMatching(expressionOf(others.join("|")), match, signal)))
      return { fault: "This expression is too complex" };
  } catch (error) {
    return { fault: faultOf(error) };
  }
  const { found, note } = finder;
  return { found, note: found.includes(1) ? note : "no function has such a name" };
}
