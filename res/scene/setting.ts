/** What follows from one state at once, and the requests that it leads to. */
import { Cache } from "../base/cache";
import { hasDimension } from "../data/dimensions";
import type { Manifest, Measure, TableInfo } from "../data/manifest";
import type { Answer, Ask, Kind, Query, Request } from "../query/protocol";
import type { State } from "../state/state";
import { Clock } from "../state/time/clock";
import type { Matcher } from "../tree/expression";
import { Scope } from "./scope";

/** A page's payload, as the main thread has it. */
export interface Recording {
  manifest: Manifest;
  ask: Ask;
  match: Matcher;
}

export class Setting {
  readonly manifest: Manifest;
  readonly profile: TableInfo;
  readonly measure: Measure;
  readonly state: State;
  /** As the state has them, before any swap. */
  readonly main: Scope;
  readonly other?: Scope;
  /** Its own, so that what is on the screen stays whole while the next state is worked out. */
  readonly cache: Cache;

  /** `signal` says that nobody waits for its requests any more. */
  constructor(
    readonly recording: Recording,
    given: State,
    shared: Cache,
    readonly signal?: AbortSignal,
  ) {
    this.manifest = recording.manifest;
    this.cache = new Cache(shared);
    // The rest is of the same threads, sources and values. Those of the baseline wait for it to end.
    const state = given.base
      ? { ...given, "base-threads": "", "base-sources": "", "base-where": "" }
      : given;
    this.state = state;
    this.main = new Scope(this.manifest, state, "", this.cache);
    const compares = state.base || state["base-from"] || state["base-to"];
    if (compares || state["base-threads"] || state["base-sources"] || state["base-where"])
      this.other = new Scope(this.manifest, state, "base-", this.cache);
    const { profiles, view } = this.manifest;
    this.profile =
      profiles.find(({ key }) => key === state.profile) ??
      profiles.find((own) => hasDimension(own, view.split)) ??
      profiles[0];
    const { measures } = this.profile;
    this.measure = measures.find(({ name }) => name === state.measure) ?? measures[0];
  }

  /** The same, for work that `signal` ends. */
  until(signal: AbortSignal): Setting {
    return new Setting(this.recording, this.state, this.cache, signal);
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
