/** The colours that canvases draw with. style.css has the page's own. */

import { ACTIVITIES } from "../../data/activities";
import { hashOf } from "../../data/symbols";
import palette from "../../palette.json";
import type { Change } from "../../tree/compare";

export const DARK_QUERY = matchMedia("(prefers-color-scheme: dark)");
const RAMP_STEPS = 64;
const FAINT = 0.45;

export class Ramp {
  /** As an ImageData holds them on a little-endian machine. */
  private readonly pixels: number[] = [];
  readonly gradient: string;

  constructor(stops: readonly string[]) {
    this.gradient = `linear-gradient(to right, ${stops.join()})`;
    for (let step = 0; step <= RAMP_STEPS; step++) {
      const place = (step / RAMP_STEPS) * (stops.length - 1);
      const [low, high] = [stops[Math.floor(place)], stops[Math.ceil(place)]];
      const [red, green, blue] = [1, 3, 5].map((at) => {
        const [a, b] = [low, high].map((stop) => Number.parseInt(stop.slice(at, at + 2), 16));
        return Math.round(a + (b - a) * (place % 1));
      });
      this.pixels.push((0xff << 24) | (blue << 16) | (green << 8) | red);
    }
  }

  /** `share` is from 0 up; beyond 1 the colour stays the same. */
  pixel(share: number): number {
    return this.pixels[Math.round(Math.min(share, 1) * RAMP_STEPS)];
  }

  colour(share: number): string {
    const pixel = this.pixel(share);
    return `rgb(${pixel & 255} ${(pixel >> 8) & 255} ${(pixel >> 16) & 255})`;
  }
}

function readTheme(mode: "light" | "dark") {
  const style = getComputedStyle(document.documentElement);
  const colour = (name: string) => style.getPropertyValue(`--${name}`).trim();
  return {
    mode,
    text: colour("text"),
    muted: colour("muted"),
    page: colour("page"),
    panel: colour("panel"),
    line: colour("line"),
    accent: colour("accent"),
    baseline: colour("baseline"),
    kinds: palette.kinds.map((kind) => ({
      name: kind.name,
      colour: kind[mode],
      /** For code that is not the application's. */
      faint: new Ramp([palette.page[mode], kind[mode]]).colour(FAINT),
    })),
    /** In the order of ACTIVITIES. */
    activities: ACTIVITIES.map((name) => palette.activities[name][mode]),
    heat: new Ramp(palette.heat[mode]),
    match: new Ramp(palette.match[mode]),
    change: new Ramp(palette.change[mode]),
    grey: new Ramp(mode === "light" ? ["#f4f5f7", "#b3b8c0"] : ["#1d2025", "#565c66"]),
  };
}

export let theme: ReturnType<typeof readTheme>;

export function applyTheme(chosen: "" | "light" | "dark"): void {
  const mode = chosen || (DARK_QUERY.matches ? "dark" : "light");
  document.documentElement.dataset.theme = mode;
  if (theme?.mode !== mode) theme = readTheme(mode);
}

/** Packages that share their first two parts share a hue. */
export function packageColour(name: string): string {
  const family = name.split(".").slice(0, 2).join(".");
  const hue = ((hashOf(family) >>> 8) % 360) + (hashOf(name) % 24);
  const chroma = name ? 0.1 : 0;
  return `oklch(${(theme.mode === "light" ? 0.8 : 0.45) + (hashOf(name) % 7) / 100} ${chroma} ${hue})`;
}

/** Neighbours get hues that are far apart. */
export function sourceColour(source: number): string {
  return `oklch(0.66 0.13 ${(40 + 137 * source) % 360})`;
}

export function changeColour({ strength }: Change): string {
  return theme.change.colour(0.5 + (Math.sign(strength) * Math.abs(strength) ** 0.75) / 2);
}
