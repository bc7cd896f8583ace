/** Which of a page's tables tell of requests, and which have durations of their own. */
import { LATENCY_FIELD } from "./latency";
import type { Manifest, TableInfo } from "./manifest";

/** The field that holds the name of a row's request. */
export const REQUEST_FIELD = "request";

const ofKind = (tables: readonly TableInfo[], kind: string) =>
  tables.find((table) => table.kind === kind);

export const requestsOf = ({ profiles }: Manifest) => ofKind(profiles, "requests");
export const busyOf = ({ profiles }: Manifest) => ofKind(profiles, "busy");
export const gcPausesOf = ({ tracks }: Manifest) => ofKind(tracks, "gc");

export const isRequests = ({ kind }: TableInfo) => kind === "requests";
export const hasLatency = ({ dimensions }: TableInfo) => dimensions.includes(LATENCY_FIELD);

/** The profile whose stacks a tab shows. Requests have none, and show what was done in them. */
export function profileUnder(manifest: Manifest, tab: TableInfo): TableInfo {
  const inside = manifest.profiles.filter(
    (own) => isRequests(tab) && own !== tab && own.dimensions.includes(REQUEST_FIELD),
  );
  return inside.find((own) => own === busyOf(manifest)) ?? inside[0] ?? tab;
}

/** Whether each row is one event that took some time. */
export function hasOwnDurations(table: TableInfo): boolean {
  const isTimed = table.spread === "even" && table.columns.includes("duration");
  return isTimed && !isRequests(table) && table.kind !== "busy";
}

/** Whether some rows are sums, which have lost their events' own durations. */
export function hasFoldedRows({ partitions }: TableInfo): boolean {
  return partitions.some(({ blocks }) => blocks.some(({ isFolded }) => isFolded));
}
