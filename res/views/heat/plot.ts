/** What the two kinds of plot share: time down and across, or duration up and time across. */
import { duration, type Range } from "../../base/ranges";
import type { Histogram } from "../../layout/latency_layout";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import type { Prefix } from "../../state/state";
import { positionIn } from "../kit/canvas";
import { type Child, el, swatch } from "../kit/dom";
import { theme } from "../kit/theme";
import type { HeatSurface } from "./heat_gestures";
import type { HeatGrid } from "./heat_paint";

export interface LoadedPlot {
  /** The rates that get the full colour: of all rows, and of the search's matches. */
  tops?: { all: number; matches: number };
  histogram?: Histogram;
  /** `all` has this one too. They get one scale. */
  draw(all: readonly LoadedPlot[]): void;
}

export interface Plot {
  element: HTMLElement;
  legend: HTMLElement;
  /** Nothing until it is drawn. */
  surface(): HeatSurface | undefined;
  load(setting: Setting, scope: Scope, grid: HeatGrid): Promise<LoadedPlot>;
  /** The selections are those of the newest state, so that they follow the mouse at once. */
  paintMarks(): void;
}

export function plotElements(label: string) {
  const [cells, marks] = [el("canvas"), el("canvas", { class: "overlay" })];
  const attributes = { class: "plot", tabindex: "0", role: "application", "aria-label": label };
  const element = el("div", attributes, cells, marks);
  return { cells, marks, element, legend: el("div", { class: "legend" }) };
}

export function followHover(
  element: HTMLElement,
  grid: () => HeatGrid | undefined,
  point: (event: MouseEvent, x: number, y: number) => void,
  leave: () => void,
): void {
  element.addEventListener("pointerleave", leave);
  element.addEventListener("pointermove", (event) => {
    const [x, y] = positionIn(element, event);
    const isOnCells = grid()?.contains(x, y);
    element.style.cursor = isOnCells ? "" : "default";
    if (isOnCells) point(event, x, y);
    else leave();
  });
}

export const legendEntry = (mark: Child, text: string) =>
  el("span", { class: "apart" }, mark, text);

/** The legend's entry for time that was not recorded, where there is some. */
export function gapsEntry(
  { timeline: { extent } }: Scope,
  recorded: readonly Range[],
  text = "not recorded",
): Child {
  const hasGaps = duration(recorded) < extent[1] - extent[0];
  return hasGaps && legendEntry(swatch("", "swatch hatched"), text);
}

/** Those that select on one heatmap, each with its colour. */
export function sidesOn({ main, other, state }: Setting, prefix: Prefix) {
  const isAlone = !state["base-sources"];
  const colours =
    state.swap && other ? [theme.baseline, theme.accent] : [theme.accent, theme.baseline];
  return [other, main].flatMap((side) =>
    side && (isAlone || side.prefix === prefix)
      ? { side, colour: colours[side === main ? 0 : 1] }
      : [],
  );
}
