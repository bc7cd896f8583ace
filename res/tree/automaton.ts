/**
 * Matches a regular expression, in any case, without ever trying one place twice. The browser's own
 * matcher cannot be interrupted, and on `(\w+)*#` it runs for years.
 */

type Test = (text: string, at: number) => boolean;

/** Passes to each of `next` if its test holds, having taken `width` characters. */
interface Step {
  test?: Test;
  width: number;
  next: Step[];
  /** For each place, the search that last came here. */
  visits: number[];
}

/** Makes the steps for a part of the expression, given the one that follows it. */
type Part = (after: Step) => Step;

/** A group's start, an escape, a class, a repeat or one character. */
const TOKEN =
  /\((?:\?(?:<?[=!]|<\w+>|:))?|\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|c[a-zA-Z]|.)|\[(?:\\.|[^\]\\])*\]|(?:[*+?]|\{\d+(?:,\d*)?\})\??|./gs;
const REPEAT = /^(?:([*+?])|\{(\d+)(,(\d*))?\})/;
const STEP_LIMIT = 2000;
/** For one text. Only lookarounds get near it, as each starts a search of its own. */
const MOVE_LIMIT = 5e6;
let [searches, movesLeft] = [0, 0];

/** Joined, they are the source again, even one that is not valid. */
export function tokensOf(source: string): string[] {
  return source.match(TOKEN) ?? [];
}

/** Whether a path leads from `first`, at any place from `from` to `to`, to a step without more. */
function search(first: Step, text: string, from: number, to: number): boolean {
  const id = ++searches;
  const steps: Step[] = [];
  const places: number[] = [];
  for (let start = from; start <= to; start++) {
    for (let step: Step | undefined = first, at = start; step; at = places.pop() as number) {
      if (step.visits[at] !== id && (!step.test || step.test(text, at))) {
        if (!step.next.length) return true;
        if (--movesLeft < 0) throw new RangeError("too many moves");
        step.visits[at] = id;
        for (const next of step.next) {
          steps.push(next);
          places.push(at + step.width);
        }
      }
      step = steps.pop();
    }
  }
  return false;
}

class Compiler {
  private steps = 0;

  constructor(private readonly tokens: string[]) {}

  step(next: Step[], test?: Test, width = 0): Step {
    if (++this.steps > STEP_LIMIT) throw new RangeError("too many steps");
    return { test, width, next, visits: [] };
  }

  /** Up to the end of the group or of the expression. */
  alternatives(): Part {
    const choices: Part[][] = [[]];
    for (let token = this.tokens.shift(); token && token !== ")"; token = this.tokens.shift()) {
      if (token === "|") choices.push([]);
      else choices[choices.length - 1].push(this.repeated(this.single(token)));
    }
    return (after) =>
      this.step(choices.map((parts) => parts.reduceRight((next, part) => part(next), after)));
  }

  private single(token: string): Part {
    if (/^\(.*[=!]$/.test(token)) return this.lookaround(token);
    if (token[0] === "(") return this.alternatives();
    if (/^\\(?:[\dk]|c$)/.test(token)) throw new RangeError("a back-reference");
    const expression = new RegExp(token, "iy");
    const holds: Test = (text, at) => {
      expression.lastIndex = at;
      return expression.test(text);
    };
    if (/^(?:[$^]|\\[bB])$/.test(token)) return (after) => this.step([after], holds);
    const ascii = Array.from({ length: 128 }, (_, code) => holds(String.fromCharCode(code), 0));
    const takes: Test = (text, at) =>
      at < text.length && (ascii[text.charCodeAt(at)] ?? holds(text, at));
    return (after) => this.step([after], takes, 1);
  }

  private lookaround(opening: string): Part {
    const isBehind = opening.includes("<");
    let here = 0;
    const first = this.alternatives()(this.step([], (_, at) => !isBehind || at === here));
    const holds: Test = (text, at) => {
      here = at;
      return search(first, text, isBehind ? 0 : at, at) === opening.endsWith("=");
    };
    return (after) => this.step([after], holds);
  }

  private repeated(part: Part): Part {
    const repeat = REPEAT.exec(this.tokens[0] ?? "");
    if (!repeat) return part;
    this.tokens.shift();
    const [, sign, low, comma, high] = repeat;
    const least = sign ? Number(sign === "+") : Number(low);
    const most = sign === "?" ? 1 : sign || (comma && !high) ? Infinity : Number(high ?? low);
    return (after) => {
      let first = after;
      if (most === Infinity) {
        first = this.step([after]);
        first.next.push(part(first));
      } else for (let i = least; i < most; i++) first = this.step([after, part(first)]);
      for (let i = 0; i < least; i++) first = part(first);
      return first;
    };
  }
}

/**
 * `source` is valid. Nothing if it has a back-reference, or repeats so much that it grows huge.
 * `test` throws when a text takes too long.
 */
export function automatonOf(source: string): { test(text: string): boolean } | undefined {
  const compiler = new Compiler(tokensOf(source));
  try {
    const first = compiler.alternatives()(compiler.step([]));
    const test = (text: string) => {
      movesLeft = MOVE_LIMIT;
      return search(first, text, 0, text.length);
    };
    return { test };
  } catch {
    return undefined;
  }
}
