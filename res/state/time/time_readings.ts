/** The moments that a timestamp can mean, near the time of a recording. */

import type { Manifest } from "../../data/manifest";
import { formatMs } from "../../data/units";
import type { Clock } from "./clock";
import { DAY_MS, describeZone, momentsShowing, type Zone, zonesMeantBy } from "./time_zones";
import type { CalendarDay, Timestamp } from "./timestamps";

export interface Reading {
  /** By the clock of the process that wrote it, unless `isOnAxis`. */
  time: number;
  zone: Zone;
  isOnAxis?: boolean;
  /** The only source of which it can be true. */
  source?: number;
  /** What the date and time leave unsaid. */
  remark?: string;
}

type Recorded = Pick<Manifest, "axis" | "sources">;

/** The midnights, as if in UTC, of each day that is recorded in any zone. */
function daysAround({ sources }: Recorded): number[] {
  const days = new Set<number>();
  for (const { recorded, shift } of sources)
    for (const [from, to] of recorded)
      for (
        let day = Math.floor((from - shift) / DAY_MS) - 1;
        day <= (to - shift) / DAY_MS + 1;
        day++
      )
        days.add(day * DAY_MS);
  return [...days];
}

function midnightsOf(days: CalendarDay[] | undefined, manifest: Recorded): number[] {
  const around = daysAround(manifest);
  if (!days) return around;
  const years = [...new Set(around.map((midnight) => new Date(midnight).getUTCFullYear()))];
  return days.flatMap(({ year, month, day }) =>
    (year ? [year] : years)
      .map((inYear) => new Date(Date.UTC(inYear, month - 1, day)))
      .filter((date) => date.getUTCMonth() === month - 1 && date.getUTCDate() === day)
      .map(Number),
  );
}

function readingsOfDay(stamp: Timestamp, manifest: Recorded, clock: Clock): Reading[] | string {
  const zones = stamp.zone ? zonesMeantBy(stamp.zone) : [clock.wallZone];
  if (!zones.length) return `the zone ${stamp.zone} is unknown. Give its offset, as in UTC+5:30.`;
  const midnights = midnightsOf(stamp.days, manifest);
  if (!midnights.length) return "there is no such date.";
  const readings = zones.flatMap((zone) =>
    midnights
      .flatMap((day) => momentsShowing(zone, day + stamp.ms))
      .map((time) => ({ time, zone })),
  );
  return readings.length ? readings : `the clocks skipped that hour in ${zones[0].name}.`;
}

function readingsOfUptime(ms: number, { sources }: Recorded, zone: Zone): Reading[] {
  const remark = `${formatMs(ms)} after the JVM's start`;
  return sources.flatMap(({ started }, source) =>
    started ? [{ time: started + ms, zone, source, remark }] : [],
  );
}

/** Or why the timestamp cannot be read. An uptime has none for a JVM whose start is unknown. */
export function readingsOf(stamp: Timestamp, manifest: Recorded, clock: Clock): Reading[] | string {
  const { since, ms } = stamp;
  const zone = clock.wallZone;
  const fromEdge = (edge: "start" | "end"): Reading => ({
    time: manifest.axis[edge === "start" ? 0 : 1] + ms,
    zone,
    isOnAxis: true,
    remark: `${formatMs(Math.abs(ms))} from the ${edge}`,
  });
  if (since === "epoch") return [{ time: ms, zone }];
  if (since === "JVM start") return readingsOfUptime(ms, manifest, zone);
  if (since !== "midnight") return [fromEdge(since)];
  const readings = readingsOfDay(stamp, manifest, clock);
  const couldBeElapsed = clock.zone === "start" && !stamp.days && !stamp.zone;
  return couldBeElapsed && Array.isArray(readings) ? [fromEdge("start"), ...readings] : readings;
}

export function dateAndTime(time: number, zone: Zone): string {
  return new Date(time + zone.offset(time))
    .toISOString()
    .replace("T", " ")
    .replace(/(\.000)?Z/, "");
}

/** With its date, its time and its zone. */
export function describeReading({ time, zone, remark }: Reading): string {
  return `${dateAndTime(time, zone)} ${describeZone(zone, time)}${remark ? `, ${remark}` : ""}`;
}
