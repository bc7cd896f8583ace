/** Starts, changes and ends comparisons. */
import { Cache } from "../../base/cache";
import { intersect, type Range } from "../../base/ranges";
import { Scope } from "../../scene/scope";
import { conditionsPatch, sharedConditions } from "../../state/conditions";
import { exchangeSides, unswapped } from "../../state/sides";
import { type Patch, parseState, rangesPatch } from "../../state/state";
import type { App } from "../kit/app";
import { say } from "../kit/popups";
import { withoutLatency } from "./band_actions";
import { selectionPatch } from "./time_actions";

const NO_BASELINE_TIME = rangesPatch("base-", []);

export function swapSides({ store, manifest, setting }: App): void {
  if (!setting.baseline) say("There is no comparison yet.");
  else store.update(exchangeSides(store.state, manifest));
}

export function compareWithRest({ store, manifest }: App): void {
  store.update({ ...unswapped(store.state, manifest), ...NO_BASELINE_TIME, base: "rest" });
}

/** Whether the baseline's own sources recorded any of this time. Says so if they did not. */
export function suitsBaseline({ store, manifest }: App, ranges: readonly Range[]): boolean {
  if (!store.state["base-sources"]) return true;
  const { timeline } = new Scope(manifest, unswapped(store.state, manifest), "base-", new Cache());
  const suits = intersect(timeline.recorded, ranges).length > 0;
  if (!suits) say("The baseline was not recorded then. Select its time in its own heatmap.");
  return suits;
}

export function pinBaseline(app: App): void {
  const { store, setting, manifest } = app;
  const { ranges } = setting.main;
  if (suitsBaseline(app, ranges))
    store.update({ ...unswapped(store.state, manifest), ...rangesPatch("base-", ranges) });
}

export function stopComparing({ store }: App): void {
  const { state } = store;
  const kept = (key: "threads" | "sources") => (state[`base-${key}`] ? "" : state[key]);
  store.update({
    ...NO_BASELINE_TIME,
    ...{ threads: kept("threads"), "base-threads": "" },
    ...{ sources: kept("sources"), "base-sources": "", "base-window": "" },
    ...{ ...conditionsPatch("", sharedConditions(state)), "base-where": "" },
    ...{ swap: "", graph: "", finding: "" },
  });
}

/**
 * The rest ends with the selection. Threads and sources that were compared stay so.
 * A rectangle goes as a whole, on the heatmap that shows it.
 */
export function clearSelection(app: App): void {
  const { state } = app.store;
  const { bandKey } = app.setting;
  const opening = parseState("", app.manifest.view);
  // A finding has taken over the sides; give them back.
  const sides = { sources: opening.sources, "base-sources": opening["base-sources"] };
  const endOfRest: Patch = { base: "", swap: "", graph: "" };
  app.store.update({
    ...(state.base === "rest" && endOfRest),
    ...(bandKey === "latency" && withoutLatency(state)),
    ...(bandKey === "duration" && { duration: "" }),
    ...(state.finding && sides),
    ...(state["base-sources"] && NO_BASELINE_TIME),
    ...selectionPatch(app, "", []),
  });
}
