/** The filters, transforms and earlier zooms in force, each with a way to take it back. */

import { Cache } from "../../base/cache";
import { hasDimension } from "../../data/dimensions";
import { hasFoldedRows, REQUEST_FIELD } from "../../data/requests";
import { loadSymbols } from "../../scene/recorded_stacks";
import type { Scene } from "../../scene/scene";
import { loadScene } from "../../scene/scene";
import type { Setting } from "../../scene/setting";
import { loadEarlierZooms } from "../../scene/stacks";
import { loadWeights } from "../../scene/weights";
import { describeBand, parseBand } from "../../state/bands";
import {
  apartFrom,
  conditionsPatch,
  describeCondition,
  isOpen,
  ownConditions,
  sharedConditions,
} from "../../state/conditions";
import type { Patch, State } from "../../state/state";
import { formatSteps, parseSteps, replaceStep } from "../../state/steps";
import { type Step, TRANSFORMS } from "../../tree/transforms";
import { withoutLatency } from "../actions/band_actions";
import type { App, View } from "../kit/app";
import { describeSources, describeThreads } from "../kit/choice_text";
import { button, el, muted, refill } from "../kit/dom";
import { formatSides } from "../kit/frame_text";
import { describeHolders, holdersNote } from "./holders_note";

function argumentText([name, argument]: Step): string {
  if (name === "subtree" || name === "leaves") return argument.slice(argument.indexOf(" ") + 1);
  return name === "keep" || name === "omit" ? argument : argument.replace(/^[\w/$]*\//, "");
}

const faultText = (fault?: string) => (fault ? ` (not applied. ${fault})` : "");

function durationCaveat({ durations, tab }: Setting): string {
  if (!durations) return ` (not applied: ${tab.title} has no events with durations)`;
  return hasFoldedRows(tab) ? " (only where this coarsened page has full detail)" : "";
}

function isFilter(state: State, key: "threads" | "sources"): boolean {
  return Boolean(state[key] && !state[`base-${key}`]);
}

async function describeZoom(setting: Setting): Promise<string> {
  const [symbols, { zooms: earlierZooms, within }] = await Promise.all([
    loadSymbols(setting),
    loadEarlierZooms(setting),
  ]);
  if (!within) return "";
  const { measure, baseline } = setting;
  const { sums } = await loadWeights(setting, "recorded within", {
    narrowing: within,
    asRecorded: true,
  });
  const total = sums.total();
  const names = earlierZooms.map(({ frame }) =>
    frame < 0 ? "a frame of another profile" : symbols.label(frame, "", "simple"),
  );
  return `${names.join(" › ")} · ${formatSides(total, measure, Boolean(baseline))}`;
}

export function breadcrumbs(app: App): View {
  const { store, manifest } = app;
  const holders = holdersNote(app);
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

  function render(scene: Scene, threads: string, zoom: string): void {
    const { state } = scene;
    const steps = parseSteps(state.transforms);
    const { profile } = scene;
    const lack = (name: string) =>
      hasDimension(profile, name) ? "" : ` (${profile.title} has no ${name})`;
    const reach = (name: string) =>
      lack(name) || (hasDimension(scene.tab, name) ? "" : ` (only in ${profile.title})`);
    const [latency, duration] = [state.latency, state.duration].map(parseBand);
    const crumbs = [
      isFilter(state, "sources") &&
        crumb("Only", describeSources(manifest, state.sources), { sources: "" }),
      threads && crumb("Only", threads, { threads: "" }),
      latency &&
        crumb("Requests of", describeBand(latency) + lack(REQUEST_FIELD), withoutLatency(state)),
      duration &&
        crumb("Events of", describeBand(duration) + durationCaveat(scene), { duration: "" }),
      state.holders && crumb("Holders of", describeHolders(scene), { holders: "" }),
      ...sharedConditions(state)
        .filter((own) => !isOpen(own))
        .map((own) =>
          crumb(
            "Where",
            describeCondition(own) + reach(own.name),
            conditionsPatch("", apartFrom(ownConditions(state, ""), [own])),
          ),
        ),
      state.split && crumb("Split by", state.split + lack(state.split), { split: "" }),
      ...steps.map((step, index) =>
        crumb(
          TRANSFORMS[step[0]].title,
          argumentText(step) + faultText(scene.shape.faults[index]),
          {
            transforms: formatSteps(replaceStep(steps, index)),
          },
        ),
      ),
      zoom && crumb("Zoom", zoom, { within: "" }),
      scene.isZoomCutShort &&
        crumb("Zoom", "its frame has no samples here, so one nearer the root shows", { zoom: "" }),
    ].filter(Boolean);
    // The bar keeps its room, or the first transform would move the view under the mouse.
    refill(
      element,
      profile !== scene.tab &&
        el("b", { id: "profile-under" }, `${profile.title}, inside the requests`),
      ...crumbs,
      holders.element,
      !crumbs.length &&
        muted(
          state.view === "threads"
            ? "Click a name to open its lane."
            : "Right-click a frame to focus on it or drop it.",
        ),
    );
  }
  const keys = [
    "sources",
    "threads",
    "base-sources",
    "base-threads",
    "where",
    "base-where",
    "split",
    "latency",
    "duration",
    "base",
    "holders",
    "transforms",
    "profile",
    "view",
  ] as const;
  return {
    element,
    async load(setting) {
      const { state } = setting;
      const [scene, threads, zoom] = await Promise.all([
        loadScene(setting),
        isFilter(state, "threads") ? describeThreads(setting, state.threads) : "",
        describeZoom(setting),
      ]);
      const inputs = [...keys.map((key) => state[key]), threads, zoom, scene.isZoomCutShort];
      const drawHolders = await holders.load(scene);
      return () => {
        cache.get("", inputs, () => render(scene, threads, zoom));
        drawHolders();
      };
    },
  };
}
