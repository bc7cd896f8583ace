/** Numbers and lengths of time as people read and write them. */
import type { Measure, Unit } from "./manifest";

const BYTES = ["B", "kB", "MB", "GB", "TB", "PB"].map((name, i) => [name, 1000 ** i] as const);
const TIMES = [
  ["ns", 1],
  ["µs", 1e3],
  ["ms", 1e6],
  ["s", 1e9],
  ["min", 6e10],
  ["h", 3.6e12],
  ["d", 8.64e13],
] as const;

const UNIT_SPELLINGS = [
  [/^(ms|(msec|milli|millisecond)s?)$/i, 1],
  [/^(s|(sec|second)s?)$/i, 1e3],
  [/^(m|(min|minute)s?)$/i, 6e4],
  [/^(h|(hr|hour)s?)$/i, 36e5],
  [/^(d|days?)$/i, 864e5],
] as const;

/** Stands where a figure would, as 0 would mean that nothing happened. */
export const NOT_RECORDED = "Not recorded";

function threeDigits(value: number): string {
  const rounded = Math.abs(value) >= 100 ? Math.round(value) : Number(value.toPrecision(3));
  return Number.isInteger(rounded) ? grouped(rounded) : String(rounded);
}

export function grouped(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatValue(value: number, unit: Unit): string {
  if (unit === "count") return threeDigits(value);
  if (!value) return "0";
  const units = unit === "bytes" ? BYTES : TIMES;
  // 90 s reads better than 1.5 min, and 30 h than 1.25 d.
  const fits = ([, size]: readonly [string, number]) =>
    Math.abs(value) === size ||
    Math.abs(value) >= (unit === "ns" && size > 1e9 ? 2 : 0.9995) * size;
  const [name, size] = units.filter(fits).at(-1) ?? units[0];
  return `${threeDigits(value / size)} ${name}`;
}

/** A figure of what the program did, which may be known only as a lower bound. */
export function formatTotal(value: number, measure: Measure): string {
  return (measure.lower_bound ? "at least " : "") + formatAmount(value, measure);
}

/** A share of what a longer time holds. It shows no fraction of a sample. */
export function formatEstimate(value: number, measure: Measure): string {
  const whole = Math.round(value);
  if (value && !whole && measure.unit === "count") return `under ${formatAmount(1, measure)}`;
  return (
    (measure.lower_bound ? "at least " : "") +
    (value ? "about " : "") +
    formatAmount(whole, measure)
  );
}

/** A total where room is short. */
export function formatBriefly(value: number, measure: Measure): string {
  return (measure.lower_bound && value ? "≥ " : "") + formatValue(value, measure.unit);
}

/** With the word that a bare count needs. */
export function formatAmount(value: number, measure: Measure): string {
  const text = formatValue(value, measure.unit);
  if (measure.unit !== "count") return text;
  const noun = measure.label.endsWith("count") ? "events" : measure.label;
  return `${text} ${value === 1 ? noun.slice(0, -1) : noun}`;
}

const MOST_LISTED = 3;

export function listBriefly(names: readonly string[]): string {
  const more = names.length > MOST_LISTED ? ` and ${grouped(names.length - MOST_LISTED)} more` : "";
  return names.slice(0, MOST_LISTED).join(", ") + more;
}

export function formatMs(ms: number): string {
  return formatValue(ms * 1e6, "ns");
}

export function formatShare(part: number, whole: number): string {
  const percent = whole ? (100 * part) / whole : 0;
  const size = Math.abs(percent);
  return size && size < 0.005 ? "<0.01%" : `${percent.toFixed(size < 0.995 && size ? 2 : 1)}%`;
}

/** "47 sec", "1m 30s", "250 ms", in milliseconds. A bare number is in `bareUnit`; NaN for nonsense. */
export function parseMs(text: string, bareUnit = 1): number {
  let total = 0;
  const rest = text.replace(/(\d*\.?\d+)\s*([a-z]*)/gi, (_, number, unit) => {
    const size = unit ? UNIT_SPELLINGS.find(([spelling]) => spelling.test(unit))?.[1] : bareUnit;
    total += Number(number) * (size ?? Number.NaN);
    return "";
  });
  return text.trim() && !rest.trim() ? total : Number.NaN;
}
