/** Which time, threads, sources and values one side of the view covers. */
import type { Cache } from "../base/cache";
import { complement, duration, intersect, type Range, union, wholeBuckets } from "../base/ranges";
import { recordedRanges } from "../data/coverage";
import type { Manifest, TableInfo } from "../data/manifest";
import { Timeline } from "../layout/timeline";
import { parseBand } from "../state/bands";
import { type Condition, conditionsOf } from "../state/conditions";
import { type Prefix, parseIds, parseRanges, type State } from "../state/state";
import { parseThreads } from "../state/thread_lists";

/** Sums of such binary fractions are exact, so a total less its parts is 0. */
const WEIGHT_STEPS = 2 ** 16;

export class Scope {
  constructor(
    private readonly manifest: Manifest,
    private readonly state: State,
    readonly prefix: Prefix,
    private readonly cache: Cache,
  ) {}

  /** The baseline takes from the target what it does not set. */
  private own(key: "threads" | "sources"): string {
    return this.state[`${this.prefix}${key}`] || this.state[key];
  }

  private remember<T>(name: string, inputs: readonly unknown[], compute: () => T): T {
    return this.cache.get(this.prefix + name, inputs, compute);
  }

  /** What the user has selected for this side, if anything. */
  get selection(): Range[] | undefined {
    const [from, to] = [this.state[`${this.prefix}from`], this.state[`${this.prefix}to`]];
    return this.remember("selection", [from, to], () => parseRanges(from, to, this.manifest));
  }

  get ranges(): Range[] {
    const { manifest, state, selection } = this;
    const target = this.prefix ? new Scope(manifest, state, "", this.cache).ranges : undefined;
    return this.remember("ranges", [selection, target, state.base, state["base-sources"]], () => {
      if (target && state.base === "rest") return complement(target, manifest.axis);
      if (target && state.base === "fast") return [manifest.axis];
      return selection ?? (target && !state["base-sources"] ? target : [manifest.axis]);
    });
  }

  get conditions(): Condition[] {
    const { state, prefix } = this;
    const inputs = [state.where, state[`${prefix}where`]];
    return this.remember("conditions", inputs, () => conditionsOf(state, prefix));
  }

  /** How long a row's request must have taken. */
  get latency(): Range | undefined {
    const { latency, base } = this.state;
    const isFast = Boolean(this.prefix) && base === "fast";
    return this.remember("latency", [latency, isFast], () => {
      const band = parseBand(latency);
      return band && isFast ? [0, band[0]] : band;
    });
  }

  get sources(): Uint8Array | undefined {
    const ids = this.own("sources");
    return this.remember("sources", [ids], () => parseIds(ids, this.manifest.sources.length));
  }

  /** A flag for each thread of the sources. */
  get sourceThreads(): Uint8Array | undefined {
    const { sources } = this;
    return this.remember("source threads", [sources], () => {
      return sources && Uint8Array.from(this.manifest.threads, (thread) => sources[thread[2]]);
    });
  }

  /** Whatever their sources. */
  get chosenThreads(): Uint8Array | undefined {
    const ids = this.own("threads");
    return this.remember("chosen threads", [ids], () => parseThreads(this.manifest, ids));
  }

  get threads(): Uint8Array | undefined {
    const [chosen, allowed] = [this.chosenThreads, this.sourceThreads];
    return this.remember("threads", [chosen, allowed], () => {
      return chosen && allowed ? chosen.map((flag, id) => flag & allowed[id]) : (chosen ?? allowed);
    });
  }

  /** A flag for each source that has any of its threads. Only their time counts as recorded. */
  private get threadSources(): Uint8Array | undefined {
    const { manifest, threads, sources } = this;
    if (!this.own("threads")) return sources;
    return this.remember("thread sources", [threads], () => {
      const flags = new Uint8Array(manifest.sources.length);
      for (const [id, [, , source]] of manifest.threads.entries())
        flags[source] |= threads?.[id] ?? 1;
      return flags.includes(1) ? flags : sources;
    });
  }

  get timeline(): Timeline {
    const { manifest, sources } = this;
    return this.remember("timeline", [sources], () => {
      const periods = manifest.sources.flatMap((source, id) =>
        sources?.[id] === 0 ? [] : source.recorded.map((r) => wholeBuckets(r, manifest.resolution)),
      );
      const recorded = intersect(union(periods), [manifest.axis]);
      return new Timeline(recorded.length ? recorded : [manifest.axis]);
    });
  }

  /** The part of the timeline that the heatmap shows. */
  get window(): Range {
    const [text, timeline] = [this.state[`${this.prefix}window`], this.timeline];
    return this.remember("window", [text, timeline], () => {
      const [from, to] = text.split(",").map(Number);
      return (from < to && intersect([[from, to]], [timeline.extent])[0]) || timeline.extent;
    });
  }

  /** The whole buckets in which any of its sources recorded the profile. */
  recorded(info: TableInfo): Range[] {
    const { manifest, threadSources: sources } = this;
    return this.remember(`recorded ${info.kind}`, [info, sources], () => {
      const own = recordedRanges(info).filter((_, id) => sources?.[id] !== 0);
      return union(own.flat().map((range) => wholeBuckets(range, manifest.resolution)));
    });
  }

  /**
   * The seconds in which its sources recorded the profile within its ranges, added up, and their
   * mean sampling interval, and whether their intervals differ.
   */
  exposure(info: TableInfo): { seconds: number; interval: number; isMixed: boolean } {
    const { manifest, threadSources: sources } = this;
    const ranges = intersect(this.ranges, [manifest.range]);
    let [ms, ticks] = [0, 0];
    const intervals = new Set<number>();
    recordedRanges(info).forEach((recorded, id) => {
      const own = sources?.[id] === 0 ? 0 : duration(intersect(recorded, ranges));
      if (own) intervals.add(manifest.sources[id].intervals[info.key]);
      ms += own;
      ticks += own && own / manifest.sources[id].intervals[info.key];
    });
    return { seconds: ms / 1000, interval: ms / ticks, isMixed: intervals.size > 1 };
  }

  /** For each thread, its source's sampling interval against the mean. Nothing where all are alike. */
  intervalWeights(info: TableInfo): Float64Array | undefined {
    const { threads, sources } = this.manifest;
    const { interval, isMixed } = this.exposure(info);
    if (!isMixed || !(interval > 0)) return undefined;
    return Float64Array.from(threads, ([, , source]) => {
      const weight = sources[source].intervals[info.key] / interval || 1;
      return Math.round(weight * WEIGHT_STEPS) / WEIGHT_STEPS;
    });
  }
}
