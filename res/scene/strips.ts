/** What the thin strips under the heatmap hold: each profile, or each source, by column of time. */
import { coverageOf, recordedRanges, sourcesIn } from "../data/coverage";
import type { Measure, TableInfo } from "../data/manifest";
import type { Scope } from "./scope";
import type { Setting } from "./setting";

const MOST_SOURCES = 30;

export interface Strip {
  name: string;
  table: TableInfo;
  measure: Measure;
  /** Of the one source that it shows. */
  source?: number;
}

export interface StripValues {
  values: Float64Array;
  /** By column, the recorded milliseconds. */
  coverage: Float64Array;
}

/** A fleet with an outlier opens on its sources. */
export function showsSources({ state, manifest }: Setting): boolean {
  const choice = state.strips || (manifest.findings[0]?.kind === "outlier-source" && "sources");
  return choice === "sources" && manifest.sources.length > 1;
}

/** Thread dumps and other event types have tabs, but no course of time that is worth a strip. */
export function stripsOf(setting: Setting): Strip[] {
  const { manifest, tab } = setting;
  if (showsSources(setting)) {
    const named = new Set(manifest.findings.flatMap((own) => own.sources));
    const ids = sourcesIn(manifest, undefined, manifest.axis);
    return [...ids.filter((id) => named.has(id)), ...ids.filter((id) => !named.has(id))]
      .slice(0, MOST_SOURCES)
      .sort((a, b) => a - b)
      .map((source) => ({
        name: manifest.sources[source].name,
        table: tab,
        measure: setting.ofTab.measure,
        source,
      }));
  }
  const tables = manifest.profiles.filter(({ kind }) => kind !== "event" && kind !== "dumps");
  return tables.length < 2
    ? []
    : tables.map((table) => ({ name: table.title, table, measure: table.measures[0] }));
}

/** Profiles follow the choice of sources, and no other filter. */
export function loadStrips(
  setting: Setting,
  scope: Scope,
  strips: readonly Strip[],
  edges: Float64Array,
): Promise<StripValues[]> {
  const { manifest, recording } = setting;
  const bySource = showsSources(setting);
  const inputs = [edges, bySource ? strips[0].measure : scope.sourceThreads];
  return setting.load("strips", inputs, async (signal) => {
    const queryOf = ({ table, measure }: Strip) => ({ table: table.key, measure: measure.name });
    if (!bySource) {
      const lines: StripValues[] = [];
      // One at a time, so that an action meanwhile does not queue behind them all.
      for (const strip of strips) {
        const query = { ...queryOf(strip), threads: scope.sourceThreads };
        const coverage = coverageOf(scope.recorded(strip.table), edges);
        lines.push({ values: await recording.ask("bins", { query, edges }, signal), coverage });
      }
      return lines;
    }
    const laneOf = new Map(strips.map(({ source }, lane) => [source, lane]));
    const ofId = Int32Array.from(manifest.threads, ([, , source]) => laneOf.get(source) ?? -1);
    const lanes = { by: "thread", ofId, count: strips.length } as const;
    const all = await recording.ask("bins", { query: queryOf(strips[0]), edges, lanes }, signal);
    const columns = edges.length - 1;
    return strips.map(({ table, source }, lane) => ({
      values: all.subarray(lane * columns, (lane + 1) * columns),
      coverage: coverageOf(recordedRanges(table)[source as number], edges),
    }));
  });
}
