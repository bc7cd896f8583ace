/** What the mouse and the keys do up and down a latency heatmap. */
import { clamp, type Range } from "../../base/ranges";
import type { Histogram, LatencyRows } from "../../layout/latency_layout";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import type { Patch } from "../../state/state";
import { bandPatch } from "../actions/band_actions";
import type { App } from "../kit/app";
import type { Upright } from "./heat_gestures";

/** A drag that rises or falls by fewer pixels than this draws no top: it takes all that is slower. */
const FLAT = 6;
/** The percentile from which the first key selects. */
const FIRST_SHARE = 0.99;

/** The durations that a side's rectangle has. */
export function bandOf(setting: Setting, side: Scope): Range | undefined {
  if (!setting.bandKey) return undefined;
  return setting.bandKey === "latency" ? side.latency : setting.durations;
}

export function uprightOf(app: App, rows: LatencyRows, histogram: Histogram): Upright {
  const patchOf = (bottom: number, top: number): Patch => {
    const hasFaster = histogram.classes[0] < rows.classesOf(bottom)[0];
    return bandPatch(app.setting, rows.band(bottom, top), hasFaster);
  };
  return {
    dragged(from, to) {
      const bottom = rows.rowAt(Math.max(from, to));
      const top = Math.abs(from - to) < FLAT ? rows.count : rows.rowAt(Math.min(from, to)) + 1;
      return patchOf(bottom, top);
    },
    stepped(step, movesTop) {
      const band = bandOf(app.setting, app.setting.main);
      const first = rows.place(histogram.percentile(FIRST_SHARE)) || 0;
      if (!band) return patchOf(Math.floor(first), rows.count);
      const [bottom, top] = band.map((ns) => Math.round(rows.place(ns)));
      if (movesTop) return patchOf(bottom, Math.max(top + step, bottom + 1));
      return patchOf(clamp(bottom + step, 0, Math.max(top - 1, 0)), top);
    },
  };
}
