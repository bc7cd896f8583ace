/** The `latency` and `duration` keys: "MIN,MAX" in milliseconds, of which either may be empty. */
import type { Range } from "../base/ranges";
import { classMiddle } from "../data/latency";
import { formatValue } from "../data/units";

export type BandKey = "latency" | "duration";

const NS_PER_MS = 1e6;

/** In nanoseconds. Nothing where neither end is a number. */
export function parseBand(text: string): Range | undefined {
  const [min, max] = text.split(",").map((end) => Math.round(Number.parseFloat(end) * NS_PER_MS));
  return min >= 0 || max >= 0 ? [Math.max(min || 0, 0), max >= 0 ? max : Infinity] : undefined;
}

/** Three digits tell any two classes apart. */
export function formatBand(band: Range): string {
  const ends = band.map((ns) =>
    ns && ns < Infinity ? Number((ns / NS_PER_MS).toPrecision(3)) : "",
  );
  return ends.some(Boolean) ? ends.join() : "";
}

export function hasClass([min, max]: Range, durationClass: number): boolean {
  const middle = classMiddle(durationClass);
  return middle >= min && middle < max;
}

export function describeBand([min, max]: Range): string {
  const [from, to] = [min, max].map((ns) => formatValue(ns, "ns"));
  if (max === Infinity) return `${from} or more`;
  return min ? `${from} to ${to}` : `under ${to}`;
}
