/** Writes and reads times in one zone. */
import type { Range } from "./ranges";
import { parseMs } from "./units";

const [MINUTE, DAY] = [6e4, 864e5];
const MONTHS = "janfebmaraprmayjunjulaugsepoctnovdec";

/** Abbreviations that mean one thing. */
const ZONES: Record<string, string> = {
  EST: "-05",
  EDT: "-04",
  CDT: "-05",
  MST: "-07",
  MDT: "-06",
  PST: "-08",
  PDT: "-07",
  CET: "+01",
  CEST: "+02",
  EET: "+02",
  EEST: "+03",
  MSK: "+03",
  JST: "+09",
  KST: "+09",
};
const CLOCK = new RegExp(
  /(?:^|[^\d.:]|\d{4}:)([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d)(?:[.,:](\d+))?)?(?!\d) ?([AP]M\b)? ?/
    .source +
    `(Z\\b|(?:UTC|GMT)\\b(?:[+-][\\d:]+)?|[+-]\\d\\d(?::?\\d\\d)?\\b|(?:${Object.keys(ZONES).join("|")})\\b)?`,
  "g",
);

function namedOffset(timeZone: string): ((time: number) => number) | undefined {
  try {
    const format = new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
    return (time) => parseOffset(format.format(time).split("GMT")[1]);
  } catch {
    return undefined;
  }
}

/** "+02:00", "-0530", or anything else for none. */
function parseOffset(text: string): number {
  const [, sign, hours, minutes] = /([+-])(\d\d):?(\d\d)?/.exec(text) ?? [];
  return sign ? Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes ?? 0)) * MINUTE : 0;
}

/** Midnight of the date in a log line, as if in UTC. */
function parseDate(text: string): number | undefined {
  const [, year, month, day] = /(\d{4})[-/.](\d\d)[-/.](\d\d)/.exec(text) ?? [];
  if (year) return Date.UTC(Number(year), Number(month) - 1, Number(day));
  const named =
    /\b(?<day>\d\d?)[-/ ](?<month>[a-z]{3})[a-z]*[-/ ](?<year>\d{4})/i.exec(text) ??
    /\b(?<month>[a-z]{3})[a-z]* +(?<day>\d\d?),? (?:[\d:]+ \w+ )?(?<year>\d{4})/i.exec(text);
  const parts = named?.groups;
  const index = parts ? MONTHS.indexOf(parts.month.toLowerCase()) / 3 : -1;
  return parts && Number.isInteger(index) && index >= 0
    ? Date.UTC(Number(parts.year), index, Number(parts.day))
    : undefined;
}

export class Clock {
  /** "local", "utc", "start" or a name such as "Asia/Tokyo". */
  readonly zone: string;
  readonly offset: (time: number) => number;

  /** An unknown zone gives local time. */
  constructor(
    zone: string,
    private readonly extent: Range,
  ) {
    const local = (time: number) => -new Date(time).getTimezoneOffset() * MINUTE;
    const fixed = { local, utc: () => 0, start: () => -extent[0] };
    const offset = Object.hasOwn(fixed, zone) ? fixed[zone as "utc"] : namedOffset(zone);
    this.zone = offset ? zone : "local";
    this.offset = offset ?? local;
  }

  /** Empty for times since the start. */
  date(time: number): string {
    return this.zone === "start" ? "" : this.iso(time).slice(0, 10);
  }

  /** With as many digits as it takes to tell apart times `step` milliseconds from each other. */
  time(time: number, step = 1): string {
    const shown = time + this.offset(time);
    const end = step % MINUTE === 0 ? 16 : step % 1000 === 0 ? 19 : step % 100 === 0 ? 21 : 23;
    if (this.zone !== "start") return this.iso(time).slice(11, end);
    const digits = new Date(Math.abs(shown)).toISOString().slice(13, Math.max(end, 19));
    return `${shown < 0 ? "−" : "+"}${Math.floor(Math.abs(shown) / 36e5)}${digits}`;
  }

  range([from, to]: Range): string {
    const step = [1000, 100].find((ms) => from % ms === 0 && to % ms === 0) ?? 1;
    const isOneDay = this.date(this.extent[0]) === this.date(this.extent[1]);
    const start = `${isOneDay ? "" : this.date(from)} ${this.time(from, step)}`;
    const end = `${this.date(to) === this.date(from) ? "" : this.date(to)} ${this.time(to, step)}`;
    return `${start.trim()} – ${end.trim()}`;
  }

  /**
   * The time in a line from a log, an epoch number, a JVM's uptime ("[12.3s]") or an offset ("90s",
   * "-10s"). NaN if none. Without a date, it is the first such time in `recorded`.
   */
  parse(text: string, recorded: readonly Range[] = [this.extent], jvmStart = Number.NaN): number {
    const clocks = [...text.matchAll(CLOCK)];
    const clock = clocks.find((match) => match[3]) ?? clocks[0];
    if (!clock) {
      const [, seconds, fraction] = /\b(\d{10})\.?(\d*)\b/.exec(text) ?? [];
      const [, uptime] = /\[(\d+[.,]\d+)s\]/.exec(text) ?? [];
      const offset = parseMs(text.replace(/^\s*[+-]/, ""));
      if (seconds) return Number(`${seconds}${fraction.padEnd(3, "0").slice(0, 3)}`);
      if (uptime) return jvmStart + Math.round(Number(uptime.replace(",", ".")) * 1000);
      return text.trim().startsWith("-") ? this.extent[1] - offset : this.extent[0] + offset;
    }
    const [, hour, minute, second = "0", fraction = "0", half, zone] = clock;
    const hours = half ? (Number(hour) % 12) + (half === "PM" ? 12 : 0) : Number(hour);
    const ofDay =
      (hours * 60 + Number(minute)) * MINUTE + Math.round(Number(`${second}.${fraction}`) * 1000);
    const date = parseDate(text);
    const isWallClock = this.zone === "start" && date !== undefined;
    const ownOffset = isWallClock ? new Clock("local", this.extent).offset : this.offset;
    const offset = zone ? () => parseOffset(ZONES[zone] ?? zone) : ownOffset;
    const resolve = (wall: number) => wall - offset(wall - offset(wall));
    if (date !== undefined) return resolve(date + ofDay);
    const onDayOf = (time: number, later = 0) =>
      resolve((Math.floor((time + offset(time)) / DAY) + later) * DAY + ofDay);
    const within = recorded.flatMap(([from, to]) =>
      [onDayOf(from), onDayOf(from, 1)].filter((time) => time > from - 1000 && time < to),
    );
    return within[0] ?? onDayOf(this.extent[0]);
  }

  private iso(time: number): string {
    return new Date(time + this.offset(time)).toISOString();
  }
}
