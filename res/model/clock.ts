/** Writes and reads times in one zone. */
import type { Range } from "./ranges";
import { parseMs } from "./units";

const [MINUTE, DAY] = [6e4, 864e5];
const MONTHS = "janfebmaraprmayjunjulaugsepoctnovdec";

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

  /** The time in a line from a log, an epoch number or an offset such as "90s". NaN if none. */
  parse(text: string): number {
    const clock =
      /(?:^|\D|\d{4}:)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?![\d:]\d) ?([AP]M\b)? ?(Z\b|(?:UTC|GMT)\b(?:[+-][\d:]+)?|[+-]\d\d:?\d\d\b)?/.exec(
        text,
      );
    if (!clock) {
      const [, seconds, fraction] = /\b(\d{10})\.?(\d*)\b/.exec(text) ?? [];
      if (seconds) return Math.floor(Number(`${seconds}${fraction.padEnd(3, "0").slice(0, 3)}`));
      return this.extent[0] + parseMs(text.replace(/^\s*\+/, ""));
    }
    const [, hour, minute, second = "0", fraction = "0", half, zone] = clock;
    const hours = half ? (Number(hour) % 12) + (half === "PM" ? 12 : 0) : Number(hour);
    const ofDay =
      (hours * 60 + Number(minute)) * MINUTE + Math.round(Number(`${second}.${fraction}`) * 1000);
    const date = parseDate(text);
    const isWallClock = this.zone === "start" && (date !== undefined || zone);
    const ownOffset = isWallClock ? new Clock("local", this.extent).offset : this.offset;
    const offset = zone ? () => parseOffset(zone) : ownOffset;
    const resolve = (wall: number) => wall - offset(wall - offset(wall));
    if (date !== undefined) return resolve(date + ofDay);
    const [start] = this.extent;
    const sameDay = Math.floor((start + offset(start)) / DAY) * DAY + ofDay;
    const isNextDay = resolve(sameDay) < start - 1000 && resolve(sameDay + DAY) < this.extent[1];
    return resolve(sameDay + (isNextDay ? DAY : 0));
  }

  private iso(time: number): string {
    return new Date(time + this.offset(time)).toISOString();
  }
}
