/** What follows from one state at once, and the requests that it leads to. */
import { Cache } from "../base/cache";
import type { Range } from "../base/ranges";
import { hasDimension } from "../data/dimensions";
import type { Manifest, Measure, TableInfo } from "../data/manifest";
import {
  gcPausesOf,
  hasLatency,
  hasOwnDurations,
  isRequests,
  profileUnder,
  requestsOf,
} from "../data/requests";
import type { Answer, Ask, Kind, Query, Request } from "../query/protocol";
import { type BandKey, parseBand } from "../state/bands";
import { type Condition, conditionsPatch, ownConditions } from "../state/conditions";
import type { Prefix, State } from "../state/state";
import { Clock } from "../state/time/clock";
import type { Matcher } from "../tree/expression";
import { Scope } from "./scope";

/** A page's payload, as the main thread has it. */
export interface Recording {
  manifest: Manifest;
  ask: Ask;
  match: Matcher;
}

/** A baseline that follows from the target has its threads, sources and values. */
function inForce(state: State, manifest: Manifest): State {
  const hasFaster = parseBand(state.latency)?.[0] && requestsOf(manifest);
  if (state.base === "fast" && !hasFaster) return { ...state, base: "" };
  // The baseline's own wait for it to end.
  return state.base
    ? { ...state, "base-threads": "", "base-sources": "", "base-where": "" }
    : state;
}

export class Setting {
  readonly manifest: Manifest;
  readonly tab: TableInfo;
  /** Whose stacks show: the tab's, except that requests show what was done in them. */
  readonly profile: TableInfo;
  readonly measure: Measure;
  readonly state: State;
  /** As the state has them, before any swap. */
  readonly main: Scope;
  readonly other?: Scope;
  /** Its own, so that what is on the screen stays whole while the next state is worked out. */
  readonly cache: Cache;

  /** `signal` says that nobody waits for its requests any more. `table` overrides the state's. */
  constructor(
    readonly recording: Recording,
    given: State,
    shared: Cache,
    readonly signal?: AbortSignal,
    table?: TableInfo,
  ) {
    this.manifest = recording.manifest;
    this.cache = new Cache(shared);
    const state = inForce(given, this.manifest);
    this.state = state;
    this.main = new Scope(this.manifest, state, "", this.cache);
    const compares = state.base || state["base-from"] || state["base-to"];
    if (compares || state["base-threads"] || state["base-sources"] || state["base-where"])
      this.other = new Scope(this.manifest, state, "base-", this.cache);
    const { profiles, view } = this.manifest;
    this.tab =
      profiles.find(({ key }) => key === state.profile) ??
      profiles.find((own) => hasDimension(own, view.split)) ??
      profiles[0];
    this.profile = table ?? profileUnder(this.manifest, this.tab);
    const { measures } = this.profile;
    const chosen = this.profile === this.tab && measures.find(({ name }) => name === state.measure);
    this.measure = chosen || measures[0];
  }

  /** The same, for work that `signal` ends. */
  until(signal: AbortSignal): Setting {
    return new Setting(this.recording, this.state, this.cache, signal, this.profile);
  }

  /** The same choices in another table, without those that only this profile's stacks can meet. */
  about(table: TableInfo): Setting {
    if (table === this.profile) return this;
    const applies = ({ name }: Condition) =>
      hasDimension(table, name) || !hasDimension(this.profile, name);
    const where = (prefix: Prefix) =>
      conditionsPatch(prefix, ownConditions(this.state, prefix).filter(applies));
    const state = { ...this.state, ...where(""), ...where("base-"), transforms: "", search: "" };
    // Results go by name, so two tables in one cache would drive each other's out.
    const cache = this.cache.get(`cache of ${table.key}`, [], () => new Cache());
    return new Setting(this.recording, state, cache, this.signal, table);
  }

  /** What the heatmap and the total above it go by. */
  get ofTab(): Setting {
    return this.about(this.tab);
  }

  /** The table whose durations run up the heatmap. Nothing where time runs down it. */
  get plotted(): TableInfo | undefined {
    const { tab, state, manifest } = this;
    const pauses = state.heat === "gc" && gcPausesOf(manifest);
    const isTimed = isRequests(tab)
      ? hasLatency(tab)
      : state.heat === "latency" && hasOwnDurations(tab);
    return pauses || (isTimed ? tab : undefined);
  }

  /** The key that a rectangle on the heatmap sets, besides the time. */
  get bandKey(): BandKey | undefined {
    if (this.plotted !== this.tab) return undefined;
    return isRequests(this.tab) ? "latency" : "duration";
  }

  /** How long the profile's own events must have taken. */
  get durations(): Range | undefined {
    const { profile, tab, state } = this;
    const text = profile === tab && hasOwnDurations(tab) ? state.duration : "";
    return this.cache.get("durations", [text], () => parseBand(text));
  }

  get target(): Scope {
    return (this.state.swap && this.other) || this.main;
  }

  get baseline(): Scope | undefined {
    return this.state.swap && this.other ? this.main : this.other;
  }

  /** Its side with the same keys as one of an older state, while it still has that side. */
  sideLike(old: Scope): Scope {
    return old.prefix ? (this.other ?? old) : this.main;
  }

  get clock(): Clock {
    const { zone } = this.state;
    return this.cache.get("clock", [zone], () => new Clock(zone || "local", this.manifest.axis));
  }

  /** All rows of the profile. */
  get unfiltered(): Query {
    const { profile, measure } = this;
    return this.cache.get("unfiltered", [measure], () => ({
      table: profile.key,
      measure: measure.name,
    }));
  }

  /** Asks the engine, unless the last request of this name had the same inputs. */
  ask<K extends Kind>(
    name: string,
    inputs: readonly unknown[],
    kind: K,
    request: Request<K>,
  ): Promise<Answer<K>> {
    return this.load(name, inputs, (signal) => this.recording.ask(kind, request, signal));
  }

  /** The same for any work. All states of a page share the names. */
  load<T>(
    name: string,
    inputs: readonly unknown[],
    start: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    return this.cache.load(name, inputs, this.signal, start);
  }

  /** Each thread's total in all of the profile, whatever the filters are. */
  unfilteredTotals(): Promise<Float64Array> {
    const { unfiltered: query, manifest } = this;
    const request = { query, by: "thread", ranges: [manifest.axis] } as const;
    return this.ask("all by thread", [query], "totals", request);
  }
}
