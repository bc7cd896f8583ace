/** The time that was recorded, on a scale where long gaps are short. */
import { clamp, duration, hull, interpolate, type Range } from "../base/ranges";

/** No gap takes more room than this share of the recorded time. */
const LONGEST_GAP = 0.04;

export class Timeline {
  readonly extent: Range;
  /** Corresponding points on the two scales. */
  private readonly times: number[];
  private readonly places: number[] = [0];

  /** `recorded` is not empty. */
  constructor(readonly recorded: readonly Range[]) {
    this.extent = hull(recorded);
    this.times = recorded.flat();
    const longest = duration(recorded) * LONGEST_GAP;
    for (let i = 1; i < this.times.length; i++) {
      const length = this.times[i] - this.times[i - 1];
      this.places.push(this.places[i - 1] + (i % 2 ? length : Math.min(length, longest)));
    }
  }

  get length(): number {
    return this.places[this.places.length - 1];
  }

  fold(time: number): number {
    return interpolate(time, this.times, this.places);
  }

  unfold(place: number): number {
    return interpolate(place, this.places, this.times);
  }

  /** A window of this folded length and start, moved inside the timeline. */
  window(start: number, length: number): Range {
    const from = clamp(start, 0, Math.max(this.length - length, 0));
    return [Math.round(this.unfold(from)), Math.round(this.unfold(from + length))];
  }

  /** Cuts a range into at most about `count` cells of whole buckets, even on the folded scale. */
  edges([from, to]: Range, count: number, bucket: number): Float64Array {
    const [start, end] = [this.fold(from), this.fold(to)];
    const step = Math.max(Math.ceil((end - start) / count / bucket), 1) * bucket;
    const edges = new Set<number>();
    for (let place = start; place < end; place += step)
      edges.add(Math.floor(Math.round(this.unfold(place)) / bucket) * bucket);
    return Float64Array.from(
      edges.add(Math.floor(from / bucket) * bucket).add(Math.ceil(to / bucket) * bucket),
    ).sort();
  }
}
