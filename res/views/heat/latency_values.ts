/** What the cells of a latency heatmap hold. */
import { intersect } from "../../base/ranges";
import { coverageOf } from "../../data/coverage";
import { CLASS_COUNT } from "../../data/latency";
import type { Measure, TableInfo } from "../../data/manifest";
import { hasFoldedRows, isRequests } from "../../data/requests";
import { Histogram } from "../../layout/latency_layout";
import type { BinsRequest, Query } from "../../query/protocol";
import { loadLatencyClasses } from "../../scene/dimensions";
import { loadMatchQuery, loadQuery } from "../../scene/queries";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import type { HeatGrid } from "./heat_paint";

/** Only sources choose among pauses, which belong to no thread and have no stack. */
function pausesQuery(
  setting: Setting,
  { prefix, sourceThreads }: Scope,
  { key }: TableInfo,
): Query {
  return setting.cache.get(`${prefix}pauses query`, [key, sourceThreads], () => ({
    table: key,
    measure: "count",
    threads: sourceThreads,
  }));
}

function loadHistogram(setting: Setting, name: string, query: Query, grid: HeatGrid) {
  return setting.load(name, [query, grid], async (signal) => {
    const ofId = setting.bandKey === "latency" && (await loadLatencyClasses(setting.until(signal)));
    const request: BinsRequest = {
      query: { ...query, measure: "count" },
      edges: grid.layout.columnEdges,
      layers: ofId ? { by: "stack", ofId, count: CLASS_COUNT } : "duration",
    };
    return new Histogram(await setting.recording.ask("bins", request, signal));
  });
}

/** What a cell counts. */
function counterOf({ tab }: Setting, table: TableInfo): Measure {
  const own = table.measures.find(({ name }) => name === "count");
  const plain = { unit: "count", spread: "none", column: "count", total: 0 } as const;
  return own ?? { ...plain, name: "count", label: table === tab ? "events" : "pauses" };
}

/** `setting` is about its tab. */
export async function loadLatencies(setting: Setting, scope: Scope, grid: HeatGrid) {
  const { bandKey, manifest } = setting;
  const table = setting.plotted as TableInfo;
  const of = (name: string, query: Query) =>
    loadHistogram(setting, scope.prefix + name, query, grid);
  const [histogram, found] = await Promise.all([
    bandKey
      ? loadQuery(setting, scope, bandKey).then((query) => of("latencies", query))
      : of("latencies", pausesQuery(setting, scope, table)),
    bandKey &&
      loadMatchQuery(setting, scope, bandKey).then(
        (query) => query && of("found latencies", query),
      ),
  ]);
  // A sum of requests keeps their class. One of other events does not.
  const isPartial = !isRequests(table) && hasFoldedRows(table);
  const whole = scope.recorded(table);
  const recorded = isPartial ? intersect(whole, manifest.coarse?.fine ?? []) : whole;
  const coverage = coverageOf(recorded, grid.layout.columnEdges);
  return {
    histogram,
    found,
    recorded,
    coverage,
    isPartial,
    table,
    counter: counterOf(setting, table),
  };
}
