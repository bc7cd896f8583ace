/** Where on the page the time in a text is, or why it is nowhere. */

import { complement, intersect, type Range, union } from "../../base/ranges";
import type { Manifest } from "../../data/manifest";
import type { Clock } from "./clock";
import { dateAndTime, describeReading, type Reading, readingsOf } from "./time_readings";
import { DAY_MS } from "./time_zones";
import { findTimestamp, type Timestamp } from "./timestamps";

export interface Destination {
  /** On the page's axis, which `--align start` moves a source along. */
  time: number;
  source: number;
  /** How the text was read. */
  label: string;
}

export type TimeLookup = { fault: string } | { stamp: Timestamp; destinations: Destination[] };

/** A reading as one source sees it. */
interface Candidate {
  reading: Reading;
  source: number;
  time: number;
  /** To what the source recorded. Zero if it recorded this time. */
  distance: number;
}

/** A longer offset would leave the years that a `Date` can write. */
const LONGEST_MS = 1000 * 365 * DAY_MS;

export class TimeFinder {
  /** By source. */
  private readonly recorded: Range[][];

  constructor(
    private readonly manifest: Pick<Manifest, "axis" | "sources">,
    private readonly clock: Clock,
    private readonly isShown: (source: number) => boolean,
  ) {
    this.recorded = manifest.sources.map(({ recorded }) => intersect(recorded, [manifest.axis]));
  }

  /** Of the ways to read the text, those in recorded time count. Several need the reader's choice. */
  find(text: string): TimeLookup {
    const stamp = findTimestamp(text);
    if (!stamp || Math.abs(stamp.ms) > LONGEST_MS)
      return { fault: "There is no time in that text." };
    const readings = readingsOf(stamp, this.manifest, this.clock);
    if (typeof readings === "string") return { fault: `Cannot read “${stamp.text}”: ${readings}` };
    const candidates = readings.flatMap((reading) => this.candidatesFor(reading, stamp));
    const hits = candidates.filter(({ distance, source }) => !distance && this.isShown(source));
    if (!hits.length) return { fault: this.explainMiss(stamp, candidates) };
    const destinations = hits
      .sort((a, b) => a.time - b.time)
      .filter((hit, i) => hit.time !== hits[i - 1]?.time)
      .map((hit) => ({ time: hit.time, source: hit.source, label: this.label(hit) }));
    return { stamp, destinations };
  }

  private candidatesFor(reading: Reading, { precisionMs }: Timestamp): Candidate[] {
    return this.manifest.sources.flatMap(({ shift }, source) => {
      if ((reading.source ?? source) !== source) return [];
      const time = reading.time + (reading.isOnAxis ? 0 : shift);
      const distance = this.recorded[source].reduce(
        (least, [from, to]) =>
          Math.min(least, Math.max(from - time - precisionMs + 1, time - to + 1, 0)),
        Infinity,
      );
      return [{ reading, source, time, distance }];
    });
  }

  private differsBySource({ source, isOnAxis }: Reading): boolean {
    const { sources } = this.manifest;
    if (sources.length === 1 || isOnAxis) return false;
    return source !== undefined || sources.some(({ shift }) => shift);
  }

  private label({ reading, source, time }: Candidate): string {
    const { clock, manifest } = this;
    const isOwn = this.differsBySource(reading);
    const where = isOwn ? `, in ${manifest.sources[source].name}` : "";
    const shown = clock.time(time, (time + clock.offset(time)) % 1000 ? 1 : 1000);
    const label = describeReading(reading) + where;
    if (time !== reading.time) return `${label}, which --align start moved to ${shown}`;
    return clock.offset(time) === reading.zone.offset(time) ? label : `${label}, here ${shown}`;
  }

  private explainMiss(stamp: Timestamp, candidates: Candidate[]): string {
    const { sources } = this.manifest;
    const nearest = candidates.sort((a, b) => a.distance - b.distance).at(0);
    const unstarted = sources.find(({ started }, id) => !started && this.isShown(id));
    if (!nearest || (stamp.since === "JVM start" && unstarted))
      return `“${stamp.text}” counts from the JVM's start, and ${(unstarted ?? sources[0]).name} does not say when that was.`;
    const read = `Read “${stamp.text}” as ${describeReading(nearest.reading)}.`;
    if (!nearest.distance)
      return `${read} That is in ${sources[nearest.source].name}, which the source filter hides.`;
    const mayBeOtherZone = stamp.since === "midnight" && !stamp.zone;
    return `${read} ${this.explainUnrecorded(nearest)}${mayBeOtherZone ? " Is the time zone right?" : ""}`;
  }

  /** In the source's own time, where the axis has another. */
  private explainUnrecorded({ reading, source, time }: Candidate): string {
    const isOwn = this.differsBySource(reading);
    const recorded = isOwn ? this.recorded[source] : union(this.recorded.flat());
    const name = isOwn ? this.manifest.sources[source].name : "the recording";
    const write = (edge: number) => dateAndTime(edge - time + reading.time, reading.zone);
    const [from, to] = complement(recorded, [-Infinity, Infinity]).find(
      (gap) => time < gap[1],
    ) as Range;
    if (from === -Infinity && to === Infinity) return `The page has nothing of ${name}.`;
    if (from === -Infinity) return `That is before ${name} starts, at ${write(to)}.`;
    if (to === Infinity) return `That is after ${name} ends, at ${write(from)}.`;
    return `That is in a gap in ${name}, from ${write(from)} to ${write(to)}.`;
  }
}
