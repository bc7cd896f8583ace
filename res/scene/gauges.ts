/** The measures of the context that the page draws, and the row that each shares with others. */
import type { Manifest, Measure, TableInfo } from "../data/manifest";

export interface Gauge {
  row: string;
  /** Short, and in full. */
  name: string;
  description: string;
  /** It lies behind the others of its row, which are a part of it. */
  isBackdrop: boolean;
  /** An index into the manifest's tracks. */
  track: number;
  info: TableInfo;
  measure: Measure;
}

const ROWS: Record<string, string> = { gc: "Pauses", safepoint: "Pauses" };

export function gaugesOf({ tracks }: Manifest): Gauge[] {
  return tracks.flatMap((info, track) =>
    info.measures
      .filter(({ column }) => column !== "count")
      .map((measure) => {
        const isMachine = measure.name === "machine";
        return {
          row: ROWS[info.kind] ?? info.title,
          name: isMachine ? "Machine" : info.title,
          description: isMachine ? "All processes' share (grey)" : info.remark,
          isBackdrop:
            isMachine || (info.kind === "safepoint" && tracks.some(({ kind }) => kind === "gc")),
          track,
          info,
          measure,
        };
      }),
  );
}
