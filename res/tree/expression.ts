/** A search's regular expression. */

/** Does flagMatches() where it can be stopped. Gives nothing if the expression is too much for it. */
export type Matcher = (
  expression: RegExp,
  names: readonly string[],
  signal: AbortSignal,
) => Promise<Uint8Array | undefined>;

/** A group's start, an escape, a class, a repeat or one character. */
const TOKEN =
  /\((?:\?(?:<?[=!]|<\w+>|:))?|\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|.)|\[(?:\\.|[^\]\\])*\]|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs;

/** Joined, they are the source again, even one that is not valid. */
function tokensOf(source: string): string[] {
  return source.match(TOKEN) ?? [];
}

/** The parts between the bars that are in no group or class. */
export function alternativesOf(query: string): string[] {
  const parts = [""];
  let depth = 0;
  for (const token of tokensOf(query)) {
    depth += Number(token[0] === "(") - Number(token === ")");
    if (token === "|" && !depth) parts.push("");
    else parts[parts.length - 1] += token;
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** Throws a SyntaxError if the query is none. */
export function expressionOf(query: string): RegExp {
  // No name goes on after its end, so the `$` in `Map$Entry` can only mean itself.
  const tokens = tokensOf(query).map((token, i, all) =>
    token === "$" && /^[\w$]/.test(all[i + 1] ?? "") ? "\\$" : token,
  );
  return new RegExp(tokens.join(""), "i");
}

export const plain = (text: string) => text.toLowerCase().replaceAll("/", ".");

/** A name matches with dots or with slashes in its package. */
export function flagMatches(expression: RegExp, names: readonly string[]): Uint8Array {
  return Uint8Array.from(names, (name) =>
    Number(expression.test(name) || expression.test(plain(name))),
  );
}
