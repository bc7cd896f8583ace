/** Lanes and their cells in words. */
import type { Range } from "../../base/ranges";
import { ACTIVITIES } from "../../data/activities";
import { isFine, isKnown } from "../../data/grains";
import { isMerged, poolName, threadLabel, threadsBehind } from "../../data/threads";
import {
  formatAmount,
  formatBriefly,
  formatEstimate,
  formatShare,
  formatValue,
  grouped,
  NOT_RECORDED,
} from "../../data/units";
import type { Lane } from "../../layout/lane_layout";
import type { LaneCells } from "../../scene/lane_cells";
import type { Arrangement } from "../../scene/lanes";

/** A pool can have a hundred thousand threads, and is painted at every step of a scroll. */
const knownTotals = new WeakMap<Float64Array, WeakMap<Lane, number>>();

export function totalOf(byThread: Float64Array, lane: Lane): number {
  const known = knownTotals.get(byThread) ?? new WeakMap<Lane, number>();
  const total = known.get(lane) ?? lane.threads.reduce((sum, id) => sum + byThread[id], 0);
  knownTotals.set(byThread, known.set(lane, total));
  return total;
}

export function laneName({ setting: { manifest } }: Arrangement, { kind, threads }: Lane): string {
  if (kind === "thread" || kind === "member") return threadLabel(manifest, threads[0]);
  const { length } = manifest.coarse ? threadsBehind(manifest, threads) : threads;
  if (kind === "rest") return `${grouped(length)} short-lived or less busy threads`;
  return `${poolName(manifest, threads[0]) || "Unnamed threads"} (${grouped(length)})`;
}

export function canOpen({ setting }: Arrangement, { kind, threads }: Lane): boolean {
  return kind === "pool" || (kind !== "rest" && !isMerged(setting.manifest, threads[0]));
}

export function laneLabel(shown: Arrangement, lane: Lane): string {
  return (canOpen(shown, lane) ? (lane.isOpen ? "▾ " : "▸ ") : "") + laneName(shown, lane);
}

/** What tells a thread from the others of its pool. */
export function shortLabel(
  { setting: { manifest } }: Arrangement,
  { threads: [id], hasTwin }: Lane,
) {
  const [name, tid] = manifest.threads[id];
  if (isMerged(manifest, id)) return "merged";
  const number = !hasTwin && /\d+(?=\D*$)/.exec(name)?.[0];
  return number ? `#${number}` : String(tid);
}

/** In the selection. */
export function laneAmount({ setting, totals, busy, whole }: Arrangement, lane: Lane): string {
  const { manifest, main, measure } = setting;
  const total = totalOf(totals, lane);
  const isWhole = !lane.isPartial || main.ranges.every((own) => isFine(manifest, own));
  if (!isWhole) return total ? `≥ ${formatValue(total, measure.unit)}` : "merged";
  const working = busy !== totals && `${formatBriefly(totalOf(busy, lane), measure)} busy`;
  return [formatBriefly(total, measure), formatShare(total, whole), working]
    .filter(Boolean)
    .join(" · ");
}

/** A mean over a cell. */
const formatThreads = (count: number) =>
  count < 0.05 ? "under 0.1" : count < 9.95 ? String(Number(count.toFixed(1))) : grouped(count);

export function describeCell(shown: Arrangement, lane: Lane, cells: LaneCells, cell: number) {
  const { setting, edges, activities, unitMs } = shown;
  const { manifest, measure } = setting;
  const range: Range = [edges[cell], edges[cell + 1]];
  const parts = ACTIVITIES.slice(0, activities?.count ?? 1)
    .map((name, layer) => ({ name, at: layer * (edges.length - 1) + cell }))
    .filter(({ at }) => cells.values[at])
    .sort((a, b) => cells.values[b.at] - cells.values[a.at]);
  const format = isKnown(manifest, range) ? formatAmount : formatEstimate;
  const amount = () => {
    if (!parts.length && lane.isPartial && !isFine(manifest, range)) return "Merged with its pool";
    if (!parts.length && !cells.coverage[cell]) return NOT_RECORDED;
    if (!activities) return format(cells.values[cell], measure);
    if (!parts.length) return "No sample or event";
    const texts = parts.map(({ name, at }, index) =>
      cells.size > 1 && unitMs
        ? `${formatThreads(cells.rates[at])}${index ? "" : ` of ${grouped(cells.size)}`} ${name}`
        : `${format(cells.values[at], measure)} ${name}`,
    );
    return texts.join(", ");
  };
  return [setting.clock.range(range), amount()];
}
