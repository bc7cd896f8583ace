/** Names the sources above the columns that they recorded, where a heatmap has several. */
import { sourcesIn } from "../../data/coverage";
import type { Manifest } from "../../data/manifest";
import type { Scope } from "../../scene/scope";
import { el, fill } from "../kit/dom";
import type { HeatGrid } from "./heat_paint";

const MOST_NAMES = 3;
/** Narrower than this, as where one source hands over to the next, a name would be a smudge. */
const NARROWEST_LABEL = 16;

export function nameSources({ sources }: Manifest, ids: readonly number[]): string {
  const names = ids.slice(0, MOST_NAMES).map((id) => sources[id].name);
  return names.join(", ") + (ids.length > MOST_NAMES ? ` and ${ids.length - MOST_NAMES} more` : "");
}

export function sourceBand(manifest: Manifest) {
  const element = el("div", { class: "source-band" });

  function render({ sources }: Scope, grid: HeatGrid): void {
    element.hidden = sourcesIn(manifest, sources, manifest.axis).length < 2;
    if (element.hidden) return;
    const texts = Array.from({ length: grid.columns }, (_, column) =>
      nameSources(manifest, sourcesIn(manifest, sources, grid.columnRange(column))),
    );
    const labels = texts.flatMap((text, first) => {
      if (!text || text === texts[first - 1]) return [];
      let end = first;
      while (texts[end] === text) end++;
      const width = grid.x(end) - grid.x(first);
      if (width < NARROWEST_LABEL) return [];
      const label = el("span", { title: text }, text);
      label.style.left = `${grid.x(first)}px`;
      label.style.width = `${width}px`;
      return [label];
    });
    fill(element, ...labels);
  }
  return { element, render };
}
