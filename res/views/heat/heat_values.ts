/** What the cells of a heatmap or its overview hold. */

import { colourCeiling } from "../../layout/heat_layout";
import { binRows, type Query } from "../../query/aggregate";

/** Colours follow the rate, so that cells of unequal length compare. `top` is per millisecond. */
export function heatOf(query: Query, edges: Float64Array, coverage: Float64Array) {
  const values = binRows(query, edges);
  const rates = values.map((value, i) => value && value / (coverage[i] || edges[i + 1] - edges[i]));
  return { values, rates, top: colourCeiling(rates) };
}
