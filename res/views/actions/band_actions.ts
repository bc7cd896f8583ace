/** Changes to what the heatmap plots, and to the durations that a rectangle on it keeps. */
import type { Range } from "../../base/ranges";
import {
  gcPausesOf,
  hasLatency,
  hasOwnDurations,
  isRequests,
  requestsOf,
} from "../../data/requests";
import type { Setting } from "../../scene/setting";
import { formatBand } from "../../state/bands";
import { type Patch, rangesPatch, type State } from "../../state/state";
import type { App } from "../kit/app";
import { say } from "../kit/popups";

/** One graph says enough, and leaves room for the tables of requests. */
const AGAINST_FAST: Patch = {
  ...rangesPatch("base-", []),
  base: "fast",
  graph: "target-diff",
  swap: "",
};

export function withoutFastBaseline({ base }: State): Patch {
  return base === "fast" ? { base: "", swap: "", graph: "" } : {};
}

export function withoutLatency(state: State): Patch {
  return { latency: "", ...withoutFastBaseline(state) };
}

/** Requests are set against the faster ones, if there are any and nothing else is compared. */
export function bandPatch(setting: Setting, band: Range, hasFaster: boolean): Patch {
  const { bandKey, state, other } = setting;
  if (bandKey !== "latency") return bandKey ? { [bandKey]: formatBand(band) } : {};
  const baseline = hasFaster ? !other && AGAINST_FAST : withoutFastBaseline(state);
  return { latency: formatBand(band), ...baseline };
}

export function compareWithFast({ store, setting, manifest }: App): void {
  if (!requestsOf(manifest)) say("This recording has no requests.");
  else if (setting.main.latency?.[0]) store.update(AGAINST_FAST);
  else say("Drag over the slow requests in the heatmap of Requests first.");
}

/** What the heatmap can plot on a tab, the default first. */
export function heatChoices({ tab, manifest }: Setting): { heat: State["heat"]; label: string }[] {
  return [
    { heat: "", label: isRequests(tab) && hasLatency(tab) ? "By latency" : "By time" },
    ...(hasOwnDurations(tab) ? [{ heat: "latency", label: "By duration" } as const] : []),
    ...(gcPausesOf(manifest) ? [{ heat: "gc", label: "GC pauses" } as const] : []),
  ];
}

export function chosenHeat(setting: Setting) {
  const all = heatChoices(setting);
  return all.find(({ heat }) => heat === setting.state.heat) ?? all[0];
}

export function stepHeat({ store, setting }: App): void {
  const all = heatChoices(setting).map(({ heat }) => heat);
  if (all.length < 2) say(`${setting.tab.title} has no durations to plot.`);
  else store.update({ heat: all[(all.indexOf(chosenHeat(setting).heat) + 1) % all.length] });
}
