/** One heatmap with its legend, context tracks and overview. Comparing sources shows two. */

import { Cache } from "../../base/cache";
import { isRequests } from "../../data/requests";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import type { Prefix } from "../../state/state";
import { describeScope } from "../bars/compare_bar";
import type { App, Draw, View } from "../kit/app";
import { el, fill } from "../kit/dom";
import { divider } from "./divider";
import { findingBands } from "./finding_bands";
import { listenForSpareArrows } from "./heat_gestures";
import { latencyPlot } from "./latency_plot";
import { overview } from "./overview";
import type { LoadedPlot, Plot } from "./plot";
import { sourceBand } from "./source_band";
import { strips } from "./strips";
import { HEATMAPS_ID, isSqueezed, timeAxis } from "./time_axis";
import { timePlot } from "./time_plot";
import { contextTracks } from "./tracks";

const SHORT_WINDOW = 850;
const SHORTER_WINDOW = 740;
const NARROW_WINDOW = 700;

/** Kinds of finding whose evidence is in the tracks. */
const SEEN_IN_TRACKS = /leak|gc|safepoint|allocation-stall|starvation/;

/** A chosen finding leaves the room to its evidence. */
function roomIn(setting: Setting): { tracks: boolean; strips: boolean } {
  const { state, manifest, tab } = setting;
  const finding = manifest.findings[Number(state.finding) - 1];
  const hasRoom = !state["base-sources"] && !isSqueezed(setting) && innerWidth >= NARROW_WINDOW;
  const isCrowded = isRequests(tab) && innerHeight <= SHORT_WINDOW;
  return {
    tracks: hasRoom && !isCrowded && (!finding || SEEN_IN_TRACKS.test(finding.kind)),
    strips:
      hasRoom &&
      !finding &&
      !setting.plotted &&
      (innerHeight > SHORTER_WINDOW || state.strips === "sources"),
  };
}

/** The baseline's heatmap and the main one, on one scale of colours. */
export function heatmaps(app: App): View {
  const [base, main] = [heatmap(app, "base-"), heatmap(app, "")];
  const element = el("div", { id: HEATMAPS_ID }, base.element, main.element, divider(app));
  const selections = new Cache();
  /** The one whose selection changed last. */
  let active = main;
  listenForSpareArrows(app, () => active.plot.surface());

  async function load({ ofTab: setting }: Setting): Promise<Draw> {
    const pair = setting.state["base-sources"] ? setting.other : undefined;
    const loaded = await Promise.all([
      ...(pair ? [base.load(setting, pair)] : []),
      main.load(setting, setting.main),
    ]);
    return () => {
      base.element.hidden = !pair;
      for (const { draw } of loaded) draw(loaded);
      for (const { prefix, selection } of pair ? [pair, setting.main] : [setting.main])
        selections.get(prefix, [selection], () => {
          if (selection) active = prefix ? base : main;
        });
      if (!pair?.selection) active = main;
    };
  }

  function sketch(): void {
    for (const { plot } of [base, main]) plot.paintMarks();
  }
  return { element, sketch, load };
}

function heatmap(app: App, prefix: Prefix) {
  const cache = new Cache();
  const caption = el("div", { class: "caption" });
  const [flags, tracks, strip] = [findingBands(app), contextTracks(app), overview(app)];
  const glance = strips(app);
  const band = sourceBand(app.manifest);
  const [byTime, byDuration] = [timePlot(app, prefix, tracks), latencyPlot(app, prefix)];
  let shown = byTime;
  const element = el(
    "section",
    { class: "heatmap", id: `${prefix}heatmap`, hidden: true },
    caption,
    band.element,
    flags.element,
    shown.element,
    glance.element,
    tracks.element,
    strip.element,
    shown.legend,
  );

  function show(plot: Plot): void {
    if (plot === shown) return;
    const hadFocus = document.activeElement === shown.element;
    shown.element.replaceWith(plot.element);
    shown.legend.replaceWith(plot.legend);
    shown = plot;
    if (hadFocus) plot.element.focus();
  }

  async function load(setting: Setting, scope: Scope): Promise<LoadedPlot> {
    const grid = timeAxis(setting, scope);
    const plot = setting.plotted ? byDuration : byTime;
    const isPair = Boolean(setting.state["base-sources"]);
    const room = roomIn(setting);
    const [loaded, description, drawTracks, drawStrip] = await Promise.all([
      plot.load(setting, scope, grid),
      isPair && describeScope(setting, scope),
      tracks.load(setting, scope, grid, room.tracks),
      strip.load(setting, scope, grid),
    ]);
    function draw(all: readonly LoadedPlot[]): void {
      element.hidden = false;
      const side = scope === setting.target ? "Target" : "Baseline";
      fill(caption, isPair && el("b", { class: side }, side), description);
      show(plot);
      loaded.draw(all);
      cache.get("band", [grid], () => band.render(scope, grid));
      flags.render(scope, grid);
      glance.draw(setting, scope, grid, room.strips);
      drawTracks();
      drawStrip();
    }
    return { ...loaded, draw };
  }
  return {
    element,
    load,
    get plot() {
      return shown;
    },
  };
}
