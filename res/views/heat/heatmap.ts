/** One heatmap with its legend, context tracks and overview. Comparing sources shows two. */

import { Cache } from "../../base/cache";
import { isRequests } from "../../data/requests";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import type { Prefix } from "../../state/state";
import { describeScope } from "../bars/compare_bar";
import type { App, Draw, View } from "../kit/app";
import { el, fill } from "../kit/dom";
import { findingMarks } from "./finding_marks";
import { listenForSpareArrows } from "./heat_gestures";
import { latencyPlot } from "./latency_plot";
import { overview } from "./overview";
import type { LoadedPlot, Plot } from "./plot";
import { sourceBand } from "./source_band";
import { HEATMAPS_ID, timeAxis } from "./time_axis";
import { timePlot } from "./time_plot";
import { contextTracks } from "./tracks";

const SHORT_WINDOW = 850;

/** The baseline's heatmap and the main one, on one scale of colours. */
export function heatmaps(app: App): View {
  const [base, main] = [heatmap(app, "base-"), heatmap(app, "")];
  const element = el("div", { id: HEATMAPS_ID }, base.element, main.element);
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
  const [flags, tracks, strip] = [findingMarks(app), contextTracks(app), overview(app)];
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
    const isCrowded = setting.state.finding || isRequests(setting.tab);
    const hasRoom = !isPair && (innerHeight > SHORT_WINDOW || !isCrowded);
    const [loaded, description, drawTracks, drawStrip] = await Promise.all([
      plot.load(setting, scope, grid),
      isPair && describeScope(setting, scope),
      tracks.load(setting, scope, grid, hasRoom),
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
