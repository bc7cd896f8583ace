/** Finds functions by name. */
import { automatonOf } from "./automaton";
import type { Symbols } from "./symbols";

const TIME_LIMIT_MS = 300;
/** For so few repeats and groups, on so short a name, the browser's faster matcher is safe. */
const [HARMLESS_CHOICES, HARMLESS_LENGTH] = [2, 200];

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
export function nameMatcher(query: string): ((name: string) => boolean) | undefined {
  const plain = (text: string) => text.toLowerCase().replaceAll("/", ".");
  const [text, native] = [plain(query), expressionOf(query)];
  const isHarmless =
    (query.match(/[*+?{(]/g) ?? []).length <= HARMLESS_CHOICES && !/\)[*+{]/.test(query);
  const automaton = native && automatonOf(query);
  if (native && !automaton && !isHarmless) return undefined;
  return (name) => {
    const dotted = plain(name);
    const expression =
      isHarmless && name.length <= HARMLESS_LENGTH ? native : (automaton ?? native);
    return dotted.includes(text) || !!(expression?.test(name) || expression?.test(dotted));
  };
}

/** A flag for each function, or nothing when the expression is too slow. */
export function searchFunctions(symbols: Symbols, query: string): Uint8Array | undefined {
  const matches = nameMatcher(query);
  if (!matches) return undefined;
  const deadline = performance.now() + TIME_LIMIT_MS + symbols.role.length / 200;
  const found = new Uint8Array(symbols.role.length);
  for (let fn = 0; fn < found.length; fn++) {
    found[fn] = Number(matches(symbols.name(fn)));
    if (performance.now() > deadline) return undefined;
  }
  return found;
}
