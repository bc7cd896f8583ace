/** What the cells of a heatmap or its overview hold. */
import { isKnown } from "../../data/grains";
import { colourCeiling } from "../../layout/heat_layout";
import type { Query } from "../../query/protocol";
import type { Setting } from "../../scene/setting";

export interface Cells {
  edges: Float64Array;
  /** How many milliseconds of each were recorded. */
  coverage: Float64Array;
}

/** Colours follow the rate, so that cells of unequal length compare. `top` is per millisecond. */
export function loadHeat(setting: Setting, name: string, query: Query, { edges, coverage }: Cells) {
  return setting.load(name, [query, coverage], async (signal) => {
    const values = await setting.recording.ask("bins", { query, edges }, signal);
    // Folded rows are shared out evenly, also over the time that was not recorded.
    for (let i = 0; setting.manifest.coarse && i < values.length; i++)
      if (!coverage[i] && !isKnown(setting.manifest, [edges[i], edges[i + 1]])) values[i] = 0;
    const rates = values.map(
      (value, i) => value && value / (coverage[i] || edges[i + 1] - edges[i]),
    );
    return { values, rates, top: colourCeiling(rates) };
  });
}
