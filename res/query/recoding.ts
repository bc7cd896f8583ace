/** Questions that tell rows apart by more than a flag for each stack. */
import type { Rows } from "../data/block";
import { CLASS_COUNT, classOf } from "../data/latency";
import type { Column } from "../data/numbers";
import type { BinsRequest, Query } from "./protocol";
import type { RowQuery } from "./scan";

type Layers = BinsRequest["layers"];

export const layerCount = (layers: Layers) =>
  layers === "duration" ? CLASS_COUNT : (layers?.count ?? 0);

/** A row's code is its layer, or else its stack. One more code is for rows that do not count. */
export function recoding(
  { stacks, durations }: Query,
  stackCount: number,
  layers?: Layers,
): Pick<RowQuery, "stacks" | "recode"> {
  if (!layers && !durations) return { stacks };
  const dropped = layers ? layerCount(layers) : Math.max(stackCount, 1);
  const isByDuration = layers === "duration";
  const [shortest, tooLong] = durations ?? [0, Infinity];
  const recode = (block: Rows): Column => {
    const codes = new Uint32Array(block.info.rows).fill(dropped);
    const needsDurations = durations || isByDuration;
    const { values: own, mask } = block.column("stack");
    const times = needsDurations ? block.column("duration") : undefined;
    const end = needsDurations && block.info.isFolded ? 0 : codes.length;
    for (let row = 0; row < end; row++) {
      const stack = own[row & mask];
      const ns = times ? times.values[row & times.mask] : 0;
      if (stacks?.[stack] === 0 || ns < shortest || ns >= tooLong) continue;
      const code = isByDuration ? classOf(ns) : layers ? layers.ofId[stack] : stack;
      if (code >= 0) codes[row] = code;
    }
    return { values: codes, mask: -1, most: dropped };
  };
  return { recode, stacks: new Uint8Array(dropped + 1).fill(1, 0, dropped) };
}
