/** A profile's dimensions, and the rows that conditions on them leave. */

import {
  type Dimension,
  dimensionOf,
  NO_VALUE,
  OTHER_VALUES,
  rowsWith,
  stateName,
  THREAD_DIMENSIONS,
  threadDimension,
} from "../data/dimensions";
import { CLASS_COUNT, LATENCY_FIELD } from "../data/latency";
import { isRequests, REQUEST_FIELD } from "../data/requests";
import { ROLE } from "../data/symbols";
import { threadLabel } from "../data/threads";
import { hasClass } from "../state/bands";
import { admits, type Condition } from "../state/conditions";
import { type Narrowing, narrowed } from "../state/zoom";
import { loadStacks } from "./recorded_stacks";
import type { Scope } from "./scope";
import type { Setting } from "./setting";

const ALL_ROWS: Narrowing = {};

/** Those in which the profile's rows can differ. */
export function dimensionNames({ manifest, profile }: Setting): string[] {
  const hasSources = manifest.sources.length > 1;
  return [...THREAD_DIMENSIONS.keys(), ...profile.dimensions].filter(
    (name) => name !== LATENCY_FIELD && (hasSources || name !== "source"),
  );
}

async function loadClasses(setting: Setting): Promise<Dimension> {
  const [symbols, { leaf, frame }] = await loadStacks(setting);
  const rareStacks = setting.manifest.functions - 1;
  const leaves = leaf.map((node) => symbols.function[frame[node]]);
  const spell = (fn: number) => {
    if (symbols.role[fn] === ROLE.class) return symbols.name(fn, "dotted");
    return fn === rareStacks ? OTHER_VALUES : NO_VALUE;
  };
  return { ...dimensionOf("class", "stack", leaves, spell), holdsClasses: true };
}

async function loadStackDimension(setting: Setting, name: string): Promise<Dimension> {
  const { manifest, profile, recording, signal } = setting;
  if (!profile.dimensions.includes(name))
    return dimensionOf(name, "stack", new Int32Array(profile.stacks), () => NO_VALUE);
  if (name === "class") return loadClasses(setting);
  const codesOf = (field?: number) =>
    recording.ask("stackValues", { table: profile.key, field }, signal);
  if (name === "state")
    return dimensionOf(name, "stack", await codesOf(), (code) => stateName(manifest, code));
  const field = manifest.labelFields.findIndex((own) => own.name === name);
  const { values, holdsClasses } = manifest.labelFields[field];
  const spell = (code: number) => values[code] ?? NO_VALUE;
  return { ...dimensionOf(name, "stack", await codesOf(field), spell), holdsClasses };
}

/** Where the profile does not have it, no row has a value. */
export function loadDimension(setting: Setting, name: string): Promise<Dimension> {
  const spell = THREAD_DIMENSIONS.get(name);
  return setting.load(`dimension ${name}`, [!spell && setting.profile], async (signal) =>
    spell
      ? threadDimension(setting.manifest, name, spell)
      : loadStackDimension(setting.until(signal), name),
  );
}

/** As a split has it: threads of one name are apart there, and their frames name no dimension. */
export async function loadSplit(setting: Setting, name: string): Promise<Dimension | undefined> {
  if (name !== "thread") return name ? loadDimension(setting, name) : undefined;
  return setting.cache.get("thread split", [], () =>
    threadDimension(setting.manifest, "", threadLabel),
  );
}

export async function loadRowsMeeting(
  setting: Setting,
  conditions: readonly Condition[],
): Promise<Narrowing> {
  const rows = conditions.map(async (condition) => {
    const dimension = await loadDimension(setting, condition.name);
    return rowsWith(dimension, admits(condition, dimension.holdsClasses));
  });
  return narrowed({}, ...(await Promise.all(rows)));
}

/** By stack: the class of its request's duration, or -1. */
export function loadLatencyClasses(setting: Setting): Promise<Int32Array> {
  return setting.load("latency classes", [setting.profile], async (signal) => {
    const { values, ofId } = await loadStackDimension(setting.until(signal), LATENCY_FIELD);
    const classes = values.map((value) => (Number(value) >= 0 ? Number(value) : -1));
    return ofId.map((value) => classes[value]);
  });
}

/**
 * A flag for each stack of a request of a side's latency. Without one, the tab of requests
 * still shows only what lies in one.
 */
export async function loadStacksInRequests(
  setting: Setting,
  { prefix, latency: band }: Pick<Scope, "prefix" | "latency">,
): Promise<Narrowing> {
  const { profile, tab } = setting;
  if (!band && (profile === tab || !isRequests(tab))) return ALL_ROWS;
  return setting.load(`${prefix}stacks in requests`, [profile, band], async (signal) => {
    const own = setting.until(signal);
    if (!band)
      return rowsWith(await loadDimension(own, REQUEST_FIELD), (name) => name !== NO_VALUE);
    const classes = await loadLatencyClasses(own);
    const wanted = new Uint8Array(CLASS_COUNT).map((_, id) => Number(hasClass(band, id)));
    return {
      stacks: new Uint8Array(classes.length).map((_, stack) => wanted[classes[stack]] ?? 0),
    };
  });
}
