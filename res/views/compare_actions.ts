/** Starts, changes and ends comparisons. */
import { intersect } from "../model/ranges";
import { exchangeSides, unswapped } from "../model/sides";
import { type Patch, parseState, rangesPatch } from "../model/state";
import type { App } from "./app";
import { say } from "./popups";
import { selectionPatch } from "./time_actions";

const NO_BASELINE_TIME = rangesPatch("base-", []);

export function swapSides({ store, manifest, scene }: App): void {
  if (!scene.baseline) say("There is no comparison yet.");
  else store.update(exchangeSides(store.state, manifest));
}

export function compareWithRest({ store, manifest }: App): void {
  store.update({ ...unswapped(store.state, manifest), ...NO_BASELINE_TIME, base: "rest" });
}

export function pinBaseline({ store, scene }: App): void {
  const { main, other, state } = scene;
  const isApart = state["base-sources"] && other;
  if (isApart && !intersect(other.timeline.recorded, main.ranges).length)
    say("The baseline was not recorded then. Select its time in its own heatmap.");
  else store.update({ ...rangesPatch("base-", main.ranges), swap: "" });
}

export function stopComparing({ store }: App): void {
  const { state } = store;
  const kept = (key: "threads" | "sources") => (state[`base-${key}`] ? "" : state[key]);
  store.update({
    ...NO_BASELINE_TIME,
    ...{ threads: kept("threads"), "base-threads": "" },
    ...{ sources: kept("sources"), "base-sources": "", "base-window": "" },
    ...{ swap: "", graph: "", finding: "" },
  });
}

/** The rest ends with the selection. Threads and sources that were compared stay so. */
export function clearSelection(app: App): void {
  const { state } = app.store;
  const opening = parseState("", app.manifest.view);
  // A finding has taken over the sides; give them back.
  const sides = { sources: opening.sources, "base-sources": opening["base-sources"] };
  const endOfRest: Patch = { base: "", swap: "", graph: "" };
  app.store.update({
    ...(state.base && endOfRest),
    ...(state.finding && sides),
    ...(state["base-sources"] && NO_BASELINE_TIME),
    ...selectionPatch(app, "", []),
  });
}
