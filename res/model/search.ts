/** Finds functions by name. */
import type { Symbols } from "./symbols";

const TIME_LIMIT_MS = 300;
const LONGEST_PROBE = 500;

function expressionOf(query: string): RegExp | undefined {
  try {
    return /[\\^$*+?|[(.]/.test(query) ? new RegExp(query, "i") : undefined;
  } catch {
    return undefined;
  }
}

/**
 * A name matches if it contains the query as text or as a regular expression, in any case, and
 * with dots or slashes in its package. So `Map$Entry` and `get|put` both work without a switch.
 */
export function nameMatcher(query: string): (name: string) => boolean {
  const plain = (text: string) => text.toLowerCase().replaceAll("/", ".");
  const [text, expression] = [plain(query), expressionOf(query)];
  return (name) => {
    const dotted = plain(name);
    return dotted.includes(text) || !!(expression?.test(name) || expression?.test(dotted));
  };
}

/** A flag for each function, or nothing when the expression backtracks for too long. */
export function searchFunctions(symbols: Symbols, query: string): Uint8Array | undefined {
  const matches = nameMatcher(query);
  const deadline = performance.now() + TIME_LIMIT_MS + symbols.role.length / 200;
  const found = new Uint8Array(symbols.role.length);
  for (let fn = 0, triedLength = 0; fn < found.length; fn++) {
    const name = symbols.name(fn);
    // A match cannot be interrupted, so longer names than any before are approached in steps.
    for (; triedLength < Math.min(name.length, LONGEST_PROBE); triedLength++) {
      matches(name.slice(0, triedLength));
      if (performance.now() > deadline) return undefined;
    }
    found[fn] = Number(matches(name));
    if (performance.now() > deadline) return undefined;
  }
  return found;
}
