/** Writes times in one zone. */
import type { Range } from "../../base/ranges";
import { HOUR_MS, LOCAL_ZONE, MINUTE_MS, namedZone, UTC_ZONE, type Zone } from "./time_zones";

const PLAIN_ZONES = new Map([
  ["local", LOCAL_ZONE],
  ["utc", UTC_ZONE],
  ["start", LOCAL_ZONE],
]);

export class Clock {
  /** "local", "utc", "start" or a name such as "Asia/Tokyo". */
  readonly zone: string;
  /** The zone of a time of day that names none. */
  readonly wallZone: Zone;
  readonly offset: (time: number) => number;

  /** An unknown zone gives local time. */
  constructor(
    zone: string,
    private readonly extent: Range,
  ) {
    const known = PLAIN_ZONES.get(zone) ?? namedZone(zone);
    this.zone = known ? zone : "local";
    this.wallZone = known ?? LOCAL_ZONE;
    this.offset = zone === "start" ? () => -extent[0] : this.wallZone.offset;
  }

  /** Empty for times since the start. */
  date(time: number): string {
    return this.zone === "start" ? "" : this.iso(time).slice(0, 10);
  }

  /** With as many digits as it takes to tell apart times `step` milliseconds from each other. */
  time(time: number, step = 1): string {
    const shown = time + this.offset(time);
    const end = step % MINUTE_MS === 0 ? 16 : step % 1000 === 0 ? 19 : step % 100 === 0 ? 21 : 23;
    if (this.zone !== "start") return this.iso(time).slice(11, end);
    const digits = new Date(Math.abs(shown)).toISOString().slice(13, Math.max(end, 19));
    return `${shown < 0 ? "−" : "+"}${Math.floor(Math.abs(shown) / HOUR_MS)}${digits}`;
  }

  range([from, to]: Range): string {
    const shown = [from, to].map((time) => time + this.offset(time));
    const step = [1000, 100].find((ms) => shown.every((time) => time % ms === 0)) ?? 1;
    const isOneDay = this.date(this.extent[0]) === this.date(this.extent[1]);
    const start = `${isOneDay ? "" : this.date(from)} ${this.time(from, step)}`;
    const end = `${this.date(to) === this.date(from) ? "" : this.date(to)} ${this.time(to, step)}`;
    return `${start.trim()} – ${end.trim()}`;
  }

  private iso(time: number): string {
    return new Date(time + this.offset(time)).toISOString();
  }
}
