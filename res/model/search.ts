/** Finds functions by name. */
import { automatonOf } from "./automaton";
import type { Symbols } from "./symbols";

const TIME_LIMIT_MS = 300;
/** How many ways to match the browser's faster matcher may have to try in one name. */
const HARMLESS_WAYS = 5e6;

function expressionOf(query: string): RegExp | undefined {
  try {
    return /[\\^$*+?|[(.]/.test(query) ? new RegExp(query, "i") : undefined;
  } catch {
    return undefined;
  }
}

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
 * A name matches if it contains the query as text or as a regular expression, in any case, and
 * with dots or slashes in its package. So `Map$Entry` and `get|put` both work without a switch.
 */
export function nameMatcher(query: string): (name: string) => boolean {
  const plain = (text: string) => text.toLowerCase().replaceAll("/", ".");
  const [text, native, ways] = [plain(query), expressionOf(query), waysToMatch(query)];
  const automaton = native && automatonOf(query);
  return (name) => {
    const dotted = plain(name);
    if (dotted.includes(text)) return true;
    if (!native) return false;
    const expression = ways(name.length) <= HARMLESS_WAYS ? native : automaton;
    if (!expression) throw new RangeError("no matcher is safe for this expression");
    return expression.test(name) || expression.test(dotted);
  };
}

/** A flag for each function, or nothing when the expression is too complex. */
export function searchFunctions(symbols: Symbols, query: string): Uint8Array | undefined {
  const matches = nameMatcher(query);
  const deadline = performance.now() + TIME_LIMIT_MS + symbols.role.length / 200;
  const found = new Uint8Array(symbols.role.length);
  try {
    for (let fn = 0; fn < found.length; fn++) {
      found[fn] = Number(matches(symbols.name(fn)));
      if (performance.now() > deadline) return undefined;
    }
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
  return found;
}
