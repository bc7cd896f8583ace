/** What is selected, and the controls of the time axis. */

import { duration, intersect } from "../../base/ranges";
import {
  formatEstimate,
  formatMs,
  formatShare,
  formatTotal,
  NOT_RECORDED,
  parseMs,
} from "../../data/units";
import { loadQuery } from "../../scene/queries";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import { Clock } from "../../state/time/clock";
import { chosenHeat, heatChoices } from "../actions/band_actions";
import { commandItems, runCommand } from "../actions/commands";
import type { App, View } from "../kit/app";
import { describeSteps } from "../kit/choice_text";
import { button, el, fill, muted, showValue } from "../kit/dom";
import { ask, below, openMenu, say } from "../kit/popups";

/** How much of a side's time the profile was recorded in. */
function recordedMs({ profile }: Setting, scope: Scope): number {
  return duration(intersect(scope.ranges, scope.recorded(profile)));
}

/** The length is that of the time in which the profile was recorded. */
export function describeRanges(setting: Setting, scope: Scope): string {
  const { ranges, timeline } = scope;
  if (!ranges.length) return "Nothing";
  const isAll = ranges[0] === setting.manifest.axis;
  const part = ranges.length === 1 ? setting.clock.range(ranges[0]) : `${ranges.length} ranges`;
  const name = isAll ? "Whole recording" : part;
  const recorded = recordedMs(setting, scope);
  const [length, whole] = [recorded, duration(isAll ? timeline.recorded : ranges)].map(formatMs);
  return recorded ? `${name} · ${length}${length === whole ? "" : " recorded"}` : name;
}

/** Exact, and without the stacks. Nothing when every row counts. */
async function loadTotal(setting: Setting): Promise<number | undefined> {
  const { main, manifest } = setting;
  const [query, ranges] = [await loadQuery(setting, main), main.ranges];
  if (ranges[0] === manifest.axis && !query.threads && !query.stacks && !query.durations)
    return undefined;
  return (await setting.ask("total", [query, ranges], "totals", { query, ranges }))[0];
}

function zoneMenu({ store, setting, manifest }: App) {
  const zones = { local: "Local time", utc: "UTC", start: "Since the start" };
  const named = (zone: string) => {
    if (new Clock(zone, manifest.axis).zone !== zone) return "That is no zone's name.";
    store.update({ zone });
    return undefined;
  };
  return [
    ...Object.entries(zones).map(([zone, label]) => ({
      label,
      checked: zone === setting.clock.zone,
      run: () => store.update({ zone: zone === "local" ? "" : zone }),
    })),
    {
      label: "Named zone…",
      checked: !(setting.clock.zone in zones),
      run: () => ask("Time zone", "Such as America/New_York or Asia/Kolkata.", "", named),
    },
  ];
}

function heatMenu({ store, setting }: App) {
  return heatChoices(setting).map(({ heat, label }) => ({
    label,
    checked: heat === chosenHeat(setting).heat,
    run: () => store.update({ heat }),
  }));
}

export function timeBar(app: App): View {
  const { store } = app;
  const quiet = (title: string) => ({ class: "quiet", title, "aria-label": title });
  const range = el("b", { id: "selection-range" });
  const steps = el("span", { id: "selection-steps", class: "muted" });
  const total = el("span", { id: "selection-total" });
  const clear = button("✕", () => runCommand(app, "Escape"), quiet("Clear the selection (Esc)"));
  const zone = button("", (self) => openMenu(below(self), zoneMenu(app)), { class: "quiet" });
  const heat = button("", (self) => openMenu(below(self), heatMenu(app)), {
    class: "quiet",
    id: "heat-choice",
    title: "What the heatmap plots (l)",
  });
  const period = el("input", { id: "period", placeholder: "auto", size: "7", autocomplete: "off" });
  period.addEventListener("change", () => {
    const ms = period.value.trim() ? parseMs(period.value, 1000) : 0;
    if (ms >= 0) store.update({ period: ms ? String(Math.round(ms * 100) / 100) : "" });
    else say("Give a length of time, such as 47s or 1m 30s.");
  });
  period.addEventListener("keydown", (event) => event.key === "Enter" && period.blur());
  const element = el(
    "div",
    { class: "bar time-bar" },
    range,
    steps,
    total,
    clear,
    button("Compare ▾", (self) => openMenu(below(self), commandItems(app, "Compare")), {
      class: "quiet",
    }),
    el(
      "div",
      { class: "axis-controls" },
      heat,
      el("label", { class: "muted", title: "The time in one column" }, "Column ", period),
      zone,
      button("Go to…", () => runCommand(app, "t"), { class: "quiet" }),
      button("−", () => runCommand(app, "-"), quiet("Zoom out (-)")),
      button("+", () => runCommand(app, "+"), quiet("Zoom in (+)")),
    ),
  );

  function render(setting: Setting, part?: number): void {
    const { main, measure, state } = setting;
    const value = part ?? measure.total;
    range.textContent = describeRanges(setting, main);
    steps.textContent = describeSteps(setting, main.selection ?? []);
    steps.hidden = !steps.textContent;
    total.dataset.value = String(BigInt(Math.round(value)));
    const hasShare = part !== undefined && !measure.sides;
    const share = hasShare && muted(` ${formatShare(value, measure.total)} of all`);
    // The selection's ends can cut the cells in which very many requests are added up.
    const format = Number.isInteger(value) ? formatTotal : formatEstimate;
    if (!value && !recordedMs(setting, main)) fill(total, NOT_RECORDED);
    else fill(total, measure.unit !== "count" && muted("Total "), format(value, measure), share);
    clear.hidden = !main.selection && !(setting.bandKey && state[setting.bandKey]);
    heat.hidden = heatChoices(setting).length < 2;
    heat.textContent = `${chosenHeat(setting).label} ▾`;
    const names: Record<string, string> = { local: "Local time", utc: "UTC", start: "Since start" };
    zone.textContent = `${names[setting.clock.zone] ?? setting.clock.zone} ▾`;
    showValue(period, Number(state.period) > 0 ? `${Number(state.period) / 1000} s` : "");
  }
  return {
    element,
    async load({ ofTab: setting }) {
      const part = await loadTotal(setting);
      return () => render(setting, part);
    },
  };
}
