/** Finds a log line's own timestamp, and takes it apart. It knows nothing of the recording. */

import { parseMs } from "../../data/units";
import { HOUR_MS, MINUTE_MS, ZONE_ABBREVIATIONS } from "./time_zones";

/** January is month 1. */
export interface CalendarDay {
  year?: number;
  month: number;
  day: number;
}

interface Meaning {
  /** What `ms` counts from. */
  since: "midnight" | "epoch" | "JVM start" | "start" | "end";
  ms: number;
  /** A log that gives whole seconds means any moment in that second. */
  precisionMs: number;
  /** Each way to read the date, if there is one. Some may be on no calendar. */
  days?: CalendarDay[];
  zone?: string;
}

export interface Timestamp extends Meaning {
  text: string;
}

type Parts = Record<string, string | undefined>;

interface Format {
  pattern: RegExp;
  read(parts: Parts): Meaning;
}

const LONGEST_TEXT = 100_000;
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

const { raw } = String;
/** The `i` flag would also take a host called "west" for a zone. */
const anyCase = (words: string) => words.replace(/[a-z]/g, (c) => `[${c}${c.toUpperCase()}]`);

/** Not the tail of a name, a number or an address. */
const APART = raw`(?<![\w.:/-])`;
const WORD_END = raw`(?![\w/-]|\.\w)`;
const YEAR = raw`(?<year>(?:19|20)\d\d)`;
const [MONTH, DAY] = [raw`(?<month>\d\d?)`, raw`(?<day>\d\d?)`];
const MONTH_DAY = raw`(?<month>0\d|1[0-2])(?<day>[0-3]\d)`;
const MONTH_NAME = raw`(?<month>${anyCase(MONTHS.join("|"))})[a-z]{0,6}\.?`;
const [HOUR, MINUTE] = [raw`(?<hour>[01]?\d|2[0-3])`, raw`(?<minute>[0-5]\d)`];
const SECOND = raw`(?<second>[0-5]\d|60)(?:[.,:](?<fraction>\d{1,9}))?`;
const OFFSET = raw`[+-](?:0\d|1[0-4])(?::?(?:00|30|45))?(?!:?\d)`;
const ZONE = [
  raw`(?:${anyCase("utc|gmt")})(?:[+-]\d\d?(?::?\d\d)?)?`,
  raw`(?:Africa|America|Asia|Atlantic|Australia|Europe|Pacific|Etc)/[\w/+-]+`,
  ...["Z", OFFSET, ...ZONE_ABBREVIATIONS],
].join("|");
const HALF = raw`(?:\s?(?<half>[AaPp])\.?[Mm]\.?${WORD_END})?`;
const CLOCK = raw`${HOUR}:${MINUTE}(?::${SECOND})?(?!:?\d)${HALF}`;
const ANY_ZONE = raw`(?:\s?(?<zone>${ZONE})${WORD_END})?`;
const THEN_TIME = raw`(?:[T:_-]|,?\s+(?:(?:at|@|-)\s)?)${CLOCK}${ANY_ZONE}`;
const EPOCH = raw`(?<whole>[12]\d{9}(?:\d{3}){0,3})(?:\.(?<fraction>\d+))?(?:[mun]?s)?\b`;

/** Digits after the point of a number of seconds. What is finer than a millisecond is cut off. */
const fractionMs = (digits = "") => Number(digits.padEnd(3, "0").slice(0, 3));

function readDays({ year, month, day, first, middle, last }: Parts): CalendarDay[] | undefined {
  const dayOf = (y: string | undefined, m: string, d: string) => ({
    year: y ? Number(y.padStart(4, "20")) : undefined,
    month: Number(m) || MONTHS.indexOf(m.toLowerCase()) + 1,
    day: Number(d),
  });
  if (month && day) return [dayOf(year, month, day)];
  if (!first || !middle) return undefined;
  const yearFirst = first.length === 2 && last?.length === 2 ? [dayOf(first, middle, last)] : [];
  return [dayOf(last, first, middle), dayOf(last, middle, first), ...yearFirst];
}

function readTimeOfDay(parts: Parts): Meaning {
  const { minute, second, fraction, half, zone } = parts;
  const hour = Number(parts.hour);
  const hours = half && hour <= 12 ? (hour % 12) + (/p/i.test(half) ? 12 : 0) : hour;
  const seconds = Number(minute) * 60 + Number(second ?? 0);
  const ms = hours * HOUR_MS + seconds * 1000 + fractionMs(fraction);
  const precisionMs = fraction ? 1 : second ? 1000 : MINUTE_MS;
  return { since: "midnight", ms, precisionMs, days: readDays(parts), zone };
}

/** The first ten digits are the seconds, whatever the unit. */
function readEpoch({ whole = "", fraction = "", nanos }: Parts): Meaning {
  const finer = nanos?.padStart(9, "0") ?? whole.slice(10) + fraction;
  const ms = Number(whole.slice(0, 10)) * 1000 + fractionMs(finer);
  return { since: "epoch", ms, precisionMs: finer ? 1 : 1000 };
}

function readUptime({ amount = "", unit }: Parts): Meaning {
  const unitMs = unit === "ns" ? 1e-6 : unit === "ms" ? 1 : 1000;
  const ms = Math.round(Number(amount.replace(",", ".")) * unitMs);
  return { since: "JVM start", ms, precisionMs: 1 };
}

function readOffset(parts: Parts): Meaning {
  const ms = Math.round(parts.length ? parseMs(parts.length) : readTimeOfDay(parts).ms);
  const precisionMs = ms % 1000 ? 1 : 1000;
  return parts.sign === "-"
    ? { since: "end", ms: -ms, precisionMs }
    : { since: "start", ms, precisionMs };
}

const formats = (read: Format["read"], ...patterns: string[]): Format[] =>
  patterns.map((pattern) => ({ pattern: new RegExp(pattern), read }));

/** The one that matches earliest in the text wins, and of those the first listed. */
const FORMATS = [
  ...formats(
    readTimeOfDay,
    // 2027-01-03T16:45:30Z: ISO 8601, log4j, logback, Go, nginx
    raw`(?<!\d)${YEAR}[-/.]${MONTH}[-/.]${DAY}${THEN_TIME}`,
    // 20270103T164530Z
    raw`(?<!\d)${YEAR}${MONTH_DAY}[T_-]${HOUR}${MINUTE}${SECOND}(?!\d)${ANY_ZONE}`,
    // 2027-Jan-03 16:45:30: Boost
    raw`\b${YEAR}[-/ ]${MONTH_NAME}[-/ ]${DAY}${THEN_TIME}`,
    // 03-Jan-2027 16:45:30: Tomcat, Apache's common log format, HTTP
    raw`${APART}${DAY}[-/ ]${MONTH_NAME}(?:[-/ ](?<year>\d{4}|\d\d))?${THEN_TIME}`,
    // Jan 03 16:45:30 UTC 2027: java.util.Date, ctime. Here any word before the year is a zone.
    raw`\b${MONTH_NAME}\s+${DAY}\s${CLOCK}(?:\s(?<zone>${ZONE}|[A-Z]{3,5}))?\s${YEAR}\b`,
    // Jan 03, 2027 4:45:30 PM: java.util.logging, and without the year syslog
    raw`\b${MONTH_NAME}\s+${DAY}(?:,?\s${YEAR})?${THEN_TIME}`,
    // 27/01/03, 1/3/27, 03.01.2027, 01-03: Spark, WebSphere, Europe, logcat
    raw`${APART}(?<first>[0-3]?\d)(?<mark>[-/.])(?<middle>[0-3]?\d)\k<mark>(?<last>\d{4}|\d\d)${THEN_TIME}`,
    raw`${APART}(?<first>[0-3]\d)[-/](?<middle>[0-3]\d)${THEN_TIME}`,
    // I0103 16:45:30.123456: glog
    raw`\b[IWEF]${YEAR}?${MONTH_DAY}${THEN_TIME}`,
    // 20270103 16:45:30: FIX
    raw`\b${YEAR}${MONTH_DAY}${THEN_TIME}`,
    // 16:45:30.123: logback's default
    raw`(?<![\w.:+])${HOUR}:${MINUTE}:${SECOND}(?!:?\d)${HALF}${ANY_ZONE}`,
  ),
  ...formats(
    readEpoch,
    raw`(?<=^\W{0,3})${EPOCH}`,
    // log4j's JSON layout
    raw`"epochSecond"\s*:\s*(?<whole>\d{10})\s*,\s*"nanoOfSecond"\s*:\s*(?<nanos>\d{1,9})`,
  ),
  // [12.345s], and JDK 8's "12.345: [GC"
  ...formats(
    readUptime,
    raw`\[(?!\d{13}ms)(?<amount>\d+[.,]\d+(?=s)|\d+(?=[mn]s))(?<unit>[mn]?s)\s*\]`,
    raw`^(?<amount>\d+[.,]\d{3}):(?=\s)`,
  ),
  // +1m 30s, -10s, and +0:01:30 as the page writes it
  ...formats(
    readOffset,
    raw`^(?<sign>[+-])?\s?(?<length>(?:\d{1,9}(?:\.\d+)?\s?(?:ms|min|[smhd])\s?)+)$`,
    raw`^\+(?<hour>\d{1,6}):${MINUTE}(?::${SECOND})?`,
  ),
];

/** These could as well be a duration or an id, so they count only where nothing else is found. */
const DOUBTFUL_FORMATS = [
  ...formats(readEpoch, raw`(?<![\w.])${EPOCH}`),
  ...formats(readTimeOfDay, raw`(?<![\w.:+])${CLOCK}${ANY_ZONE}`),
];

function earliest(candidates: readonly Format[], text: string): Timestamp | undefined {
  const matches = candidates.flatMap(({ pattern, read }) => {
    const match = pattern.exec(text);
    return match ? [{ match, read }] : [];
  });
  const first = matches.sort((a, b) => a.match.index - b.match.index).at(0);
  return first && { text: first.match[0], ...first.read(first.match.groups ?? {}) };
}

const TIME_KEY =
  /^[@_]*(?:t|ts|time|(?:realtime_)?timestamp|timemillis|instant|date(?:time)?|asctime)$/i;
const STRING = raw`"(?:\\.|[^"\\])*"?`;
/** An object, a string or a word, as far as a timestamp could reach. */
const VALUE = raw`\{[^{}]{0,99}|"[^"]{0,99}|[^\s,}]{0,99}`;
const FIELD_TOKENS = new RegExp(
  raw`(?<![\w@.])"?(?<key>[\w@.]+)"?\s*[:=]\s*(?=(?<value>${VALUE}))|${STRING}|[{}]`,
  "g",
);

/** The values of a JSON or logfmt line's outermost time fields. The line may be cut short. */
function timeFields(line: string): string[] {
  if (!/^(?:\{|\w+=)/.test(line)) return [];
  const values: string[] = [];
  let depth = line.startsWith("{") ? -1 : 0;
  for (const { 0: token, groups } of line.matchAll(FIELD_TOKENS)) {
    if (token === "{") depth++;
    else if (token === "}") depth--;
    else if (depth === 0 && groups?.key && TIME_KEY.test(groups.key)) values.push(groups.value);
  }
  return values;
}

/** A structured line's time field, or else the first timestamp in the text. */
export function findTimestamp(text: string): Timestamp | undefined {
  const line = text.trim().slice(0, LONGEST_TEXT).replaceAll("−", "-");
  // A field called "time" can also be how long something took.
  const inField = timeFields(line)
    .map((value) => earliest(FORMATS, value))
    .find((stamp) => stamp?.days || stamp?.since === "epoch");
  return inField ?? earliest(FORMATS, line) ?? earliest(DOUBTFUL_FORMATS, line);
}
