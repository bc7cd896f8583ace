/** The filters, transforms and earlier zooms in force, each with a way to take it back. */
import { Cache } from "../../base/cache";
import type { Scene } from "../../scene/scene";
import { type Patch, parseIds } from "../../state/state";
import { formatSteps, parseSteps, replaceStep } from "../../state/steps";
import { type Step, TRANSFORMS } from "../../tree/transforms";
import { describeSources, describeThreads } from "../actions/filter_panel";
import type { App, View } from "../kit/app";
import { button, el, muted, refill } from "../kit/dom";
import { formatSides } from "../kit/frame_text";

function argumentText([name, argument]: Step): string {
  if (name === "subtree" || name === "leaves") return argument.slice(argument.indexOf(" ") + 1);
  return name === "keep" || name === "omit" ? argument : argument.replace(/^[\w/$]*\//, "");
}

function zoomText(scene: Scene): string {
  const { symbols, measure, baseline, earlierZooms } = scene;
  const { total } = scene.newCallTree(scene.within).root(false);
  const names = earlierZooms.map(({ frame }) =>
    frame < 0 ? "a frame of another profile" : symbols.label(frame, "", "simple"),
  );
  return `${names.join(" › ")} · ${formatSides(total, measure, Boolean(baseline))}`;
}

export function breadcrumbs({ store, manifest }: App): View {
  const element = el("nav", { class: "bar crumbs", "aria-label": "Filters and transforms" });
  const cache = new Cache();
  const crumb = (title: string, text: string, undo: Patch) =>
    el(
      "span",
      { class: "crumb", title: `${title} ${text}` },
      muted(title),
      text && el("span", {}, text),
      button("✕", () => store.update(undo), { "aria-label": `Remove ${title} ${text}` }),
    );

  function render(scene: Scene): void {
    const { state } = scene;
    const steps = parseSteps(state.transforms);
    const states = parseIds(state.states, manifest.states.length);
    const stateNames = manifest.states.filter((_, id) => states?.[id]).join(", ");
    const isFilter = (key: "threads" | "sources") => state[key] && !state[`base-${key}`];
    const crumbs = [
      isFilter("sources") &&
        crumb("Only", describeSources(manifest, state.sources), { sources: "" }),
      isFilter("threads") && crumb("Only", describeThreads(scene, state.threads), { threads: "" }),
      states && crumb("States", stateNames || "none", { states: "" }),
      state.split && crumb("Split by", state.split, { split: "" }),
      ...steps.map((step, index) =>
        crumb(TRANSFORMS[step[0]].title, argumentText(step), {
          transforms: formatSteps(replaceStep(steps, index)),
        }),
      ),
      scene.within && crumb("Zoom", zoomText(scene), { within: "" }),
      scene.isZoomCutShort &&
        crumb("Zoom", "its frame has no samples here, so one nearer the root shows", { zoom: "" }),
    ].filter(Boolean);
    // The bar keeps its room, or the first transform would move the view under the mouse.
    refill(
      element,
      ...crumbs,
      !crumbs.length &&
        state.view !== "threads" &&
        muted("Right-click a frame to focus on it or drop it."),
    );
  }
  const keys = [
    "sources",
    "threads",
    "base-sources",
    "base-threads",
    "states",
    "split",
    "transforms",
    "profile",
    "view",
  ] as const;
  return {
    element,
    render: (scene) =>
      cache.get(
        "",
        [...keys.map((key) => scene.state[key]), scene.within && scene.sums, scene.isZoomCutShort],
        () => render(scene),
      ),
  };
}
