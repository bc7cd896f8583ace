/** Takes the reader to a time that was typed or pasted. */
import { intersect, wholeBuckets } from "../model/ranges";
import type { App } from "./app";
import { ask, say } from "./popups";
import { foldedWindow, selectionPatch, windowPatch } from "./time_actions";

/** Selects the second around a time in `text`, and zooms to the minutes around it. */
function goToTime(app: App, text: string): string | undefined {
  const { clock, main, other } = app.scene;
  const { axis, resolution, sources } = app.manifest;
  const scopes = other && app.store.state["base-sources"] ? [main, other] : [main];
  const source = sources.find((_, id) => main.sources?.[id] !== 0);
  const jvmStart = source?.started ? source.started + source.shift : undefined;
  const time = clock.parse(
    text,
    scopes.flatMap(({ timeline }) => timeline.recorded),
    jvmStart,
  );
  if (!(Math.abs(time) < 8e15)) return "There is no time in that text.";
  const scope = scopes.find(
    ({ timeline }) => intersect(timeline.recorded, [[time, time + 1000]]).length,
  );
  if (!scope)
    return `${clock.date(time)} ${clock.time(time, 1000)} was not recorded; the page covers ${clock.range(axis)}. Is the time zone right?`;
  // A log that gives whole seconds means any moment in that second.
  const from = time % 1000 ? time - 500 : time;
  const length = Math.min(foldedWindow(scope)[1], Math.max(300_000, 5000 * resolution));
  app.store.update({
    ...selectionPatch(app, scope.prefix, [wholeBuckets([from, from + 1000], resolution)]),
    ...windowPatch(scope, scope.timeline.fold(time) - length / 2, length),
  });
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
