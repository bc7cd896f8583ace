/** Takes the reader to a time that was typed or pasted. */
import { wholeBuckets } from "../../base/ranges";
import type { Scope } from "../../scene/scope";
import { type Destination, TimeFinder } from "../../state/time/time_lookup";
import type { Timestamp } from "../../state/time/timestamps";
import type { App } from "../kit/app";
import { describeSteps } from "../kit/choice_text";
import { button, el } from "../kit/dom";
import { ask, openDialog, say } from "../kit/popups";
import { foldedWindow, selectionPatch, windowPatch } from "./time_actions";

const SELECTED_MS = 1000;
const [WINDOW_MS, WINDOW_BUCKETS] = [300_000, 5000];

/** The side whose heatmap has this source, if any does. */
function scopeShowing({ setting: { main, other, state } }: App, source: number): Scope | undefined {
  const scopes = other && state["base-sources"] ? [main, other] : [main];
  return scopes.find(({ sources }) => sources?.[source] !== 0);
}

/** Selects the second around the time, and zooms to the minutes around it. */
function goTo(app: App, stamp: Timestamp, { time, source, label }: Destination): void {
  const { resolution } = app.manifest;
  const scope = scopeShowing(app, source) ?? app.setting.main;
  const start = stamp.precisionMs < SELECTED_MS ? time - SELECTED_MS / 2 : time;
  const end = start + Math.max(stamp.precisionMs, SELECTED_MS);
  const length = Math.min(foldedWindow(scope)[1], Math.max(WINDOW_MS, WINDOW_BUCKETS * resolution));
  app.store.update({
    ...selectionPatch(app, scope.prefix, [wholeBuckets([start, end], resolution)]),
    ...windowPatch(scope, scope.timeline.fold(time) - length / 2, length),
  });
  const steps = describeSteps(app.setting, [[start, end]]);
  say(`Read “${stamp.text}” as ${label}.${steps && ` The page has that time ${steps}.`}`);
}

function askWhich(app: App, stamp: Timestamp, destinations: readonly Destination[]): void {
  const rows = destinations.map((destination) => {
    const choose = () => {
      dialog.close();
      goTo(app, stamp, destination);
    };
    return button(destination.label, choose);
  });
  const reason = el("p", { class: "muted" }, `“${stamp.text}” fits ${rows.length} recorded times.`);
  const dialog = openDialog(
    "Which time?",
    "question",
    reason,
    el("div", { class: "menu" }, ...rows),
  );
  rows[0].focus();
}

/** Returns why it cannot, if so. */
function goToTime(app: App, text: string): string | undefined {
  const isShown = (source: number) => Boolean(scopeShowing(app, source));
  const found = new TimeFinder(app.manifest, app.setting.clock, isShown).find(text);
  if ("fault" in found) return found.fault;
  const { stamp, destinations } = found;
  if (destinations.length === 1) goTo(app, stamp, destinations[0]);
  // The dialog that took the text has to close first, or it would take the focus with it.
  else queueMicrotask(() => askWhich(app, stamp, destinations));
  return undefined;
}

export function askForTime(app: App): void {
  const hint =
    "A line from a log, 14:05:30, epoch milliseconds or +90s. Pasting anywhere works too.";
  ask("Go to a time", hint, "", (text) => goToTime(app, text));
}

export function goToPastedTime(app: App, text: string): void {
  const fault = goToTime(app, text);
  if (fault) say(fault);
}
