/** The functions and frames of a page, and how they are spelled. */
import { NO_VALUE } from "./dimensions";
import { streamsOf } from "./streams";

export const ROLE = { java: 0, native: 1, class: 2, marker: 3 } as const;
export const KIND_COUNT = 8;

/** What tells frames of one function apart. */
export type Detail = "" | "lines" | "bci";
export type NameStyle = "" | "dotted" | "simple";

export class Symbols {
  /** By function. */
  readonly owner: string[] = [];
  readonly member: string[] = [];
  readonly role: number[] = [];
  readonly isApplication: boolean[] = [];
  /** By frame. */
  readonly function: number[] = [];
  readonly line: number[] = [];
  readonly bci: number[] = [];
  readonly kind: number[] = [];
  /** By frame, of those that a split adds: what names it in a link. */
  readonly groupTokens = new Map<number, string>();
  private readonly markers = new Map<string, number>();
  private readonly markedPackages = new Map<number, string>();
  private readonly keysByDetail: Record<Detail, number[]> = { "": [], lines: [], bci: [] };

  addFunction(role: number, owner: string, member: string, isApplication = false): number {
    this.isApplication.push(isApplication);
    this.role.push(role);
    this.owner.push(owner);
    return this.member.push(member) - 1;
  }

  addFrame(fn: number, line = 0, bci = 0, kind = 0): number {
    this.line.push(line);
    this.bci.push(bci);
    this.kind.push(kind);
    return this.function.push(fn) - 1;
  }

  /** The frame for something that is not code, such as a thread. */
  marker(name: string): number {
    const frame = this.markers.get(name) ?? this.addFrame(this.addFunction(ROLE.marker, "", name));
    this.markers.set(name, frame);
    return frame;
  }

  /** The root of a split's group. */
  groupMarker(dimension: string, value: string): number {
    const frame = this.marker(dimension ? `[${dimension}=${value}]` : `[${value}]`);
    if (!this.groupTokens.has(frame)) this.groupTokens.set(frame, groupToken(dimension, value));
    return frame;
  }

  /** The frame that stands for a package's or a library's code. */
  packageMarker(name: string): number {
    const frame = this.marker(`[${name}]`);
    this.markedPackages.set(this.function[frame], name);
    return frame;
  }

  /** For each frame, the first one that reads the same at this detail. */
  keys(detail: Detail): readonly number[] {
    const keys = this.keysByDetail[detail];
    const place = detail && (detail === "lines" ? this.line : this.bci);
    for (let frame = keys.length; frame < this.function.length; frame++) {
      const isSame =
        this.function[frame] === this.function[frame - 1] &&
        (!place || place[frame] === place[frame - 1]);
      keys.push(isSame ? keys[frame - 1] : frame);
    }
    return keys;
  }

  name(fn: number, style: NameStyle = ""): string {
    const role = this.role[fn];
    let owner = role === ROLE.native ? "" : this.owner[fn];
    if (style === "dotted") owner = owner.replaceAll("/", ".");
    if (style === "simple") owner = owner.slice(packageEnd(owner) + 1);
    const member = this.member[fn];
    return role === ROLE.java && owner && member ? `${owner}.${member}` : owner + member;
  }

  label(frame: number, detail: Detail = "", style: NameStyle = ""): string {
    const name = this.name(this.function[frame], style);
    if (detail === "lines" && this.line[frame]) return `${name}:${this.line[frame]}`;
    return detail === "bci" && this.bci[frame] ? `${name}@${this.bci[frame]}` : name;
  }

  /** A class's package, with dots, or native code's library. Empty where there is none. */
  package(fn: number): string {
    const owner = this.owner[fn];
    if (this.role[fn] === ROLE.native) return owner;
    if (this.role[fn] === ROLE.marker) return this.markedPackages.get(fn) ?? "";
    return owner.slice(0, Math.max(packageEnd(owner), 0)).replaceAll("/", ".");
  }

  /** One flag for each function. */
  select(test: (fn: number) => boolean): Uint8Array {
    return new Uint8Array(this.role.length).map((_, fn) => Number(test(fn)));
  }

  named(name: string): Uint8Array {
    return this.select((fn) => name.endsWith(this.member[fn]) && this.name(fn) === name);
  }
}

/** What is left of Symbols when they have crossed from a worker. */
export type SymbolColumns = Pick<
  Symbols,
  "owner" | "member" | "role" | "isApplication" | "function" | "line" | "bci" | "kind"
>;

function packageEnd(owner: string): number {
  return Math.max(owner.lastIndexOf("/"), owner.lastIndexOf("."));
}

export function hashOf(text: string): number {
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash >>> 0;
}

export function tokenOf(text: string): string {
  return hashOf(text).toString(36);
}

/** Links that are in use name a group by its value alone, and have "unknown" for no state. */
export function groupToken(dimension: string, value: string): string {
  return tokenOf(`[${dimension === "state" && value === NO_VALUE ? "unknown" : value}]`);
}

export function functionToken(symbols: Symbols, fn: number): string {
  return tokenOf(symbols.owner[fn] + symbols.name(fn));
}

/** A short name for a frame in a link. Without detail, it is its function's. */
export function frameToken(symbols: Symbols, frame: number, detail: Detail = ""): string {
  const library = symbols.owner[symbols.function[frame]];
  return symbols.groupTokens.get(frame) ?? tokenOf(library + symbols.label(frame, detail));
}

export function decodeSymbols(part: Uint8Array): Symbols {
  const [text, roles, steps, lines, bcis, kinds] = streamsOf(part);
  const words = new TextDecoder("utf-8", { ignoreBOM: true }).decode(text.bytes).split("\n");
  const symbols = new Symbols();
  for (let owner = "", word = 0; !roles.isDone; ) {
    const role = roles.next();
    if (role & 1) owner = words[word++];
    symbols.addFunction(role >> 2, owner, words[word++], Boolean(role & 2));
  }
  for (let fn = 0, line = 0; !steps.isDone; ) {
    const step = steps.next();
    fn += step;
    line = (step ? 0 : line) + lines.next();
    symbols.addFrame(fn, line, bcis.next(), kinds.next());
  }
  return symbols;
}
