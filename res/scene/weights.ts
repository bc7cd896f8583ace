/** The sums by stack of a state's selection and its baseline. */
import type { WeighedSide } from "../query/protocol";
import { type Narrowing, narrowed } from "../state/zoom";
import { type Split, StackSums } from "../tree/sums";
import { loadSplit } from "./dimensions";
import { loadFastWeights, loadPairing } from "./fast_baseline";
import { loadQuery } from "./queries";
import type { Setting } from "./setting";

export interface Weighing {
  narrowing?: Narrowing;
  /** By the state's split, if it has one. */
  isSplit?: boolean;
  /** Otherwise a comparison counts each side's samples at its mean interval, and weighs names. */
  asRecorded?: boolean;
}

export interface Weights {
  sums: StackSums;
  split?: Split;
}

/** Of the selection, and of its baseline. The result is remembered under `name`. */
export async function loadWeights(
  setting: Setting,
  name: string,
  { narrowing, isSplit, asRecorded }: Weighing = {},
): Promise<Weights> {
  const { target, baseline, measure, profile } = setting;
  const scopes = baseline ? [target, baseline] : [target];
  const queries = await Promise.all(scopes.map((scope) => loadQuery(setting, scope)));
  const dimension = isSplit ? await loadSplit(setting, setting.state.split) : undefined;
  const pairing = await loadPairing(setting);
  const evensOut = baseline && measure.name === "samples" && !asRecorded;
  const inputs = [...queries, ...scopes.map(({ ranges }) => ranges), narrowing, dimension, pairing];
  return setting.load(name, inputs, async (signal) => {
    const ofFast = pairing && (await loadFastWeights(setting.until(signal), pairing, asRecorded));
    const sides = scopes.map((scope, i): WeighedSide => {
      const weights = evensOut ? scope.intervalWeights(profile) : undefined;
      const query = { ...narrowed(queries[i], narrowing), weights };
      return { query, ranges: scope.ranges, stackWeights: scope.prefix ? ofFast : undefined };
    });
    const splitBy = dimension && {
      by: dimension.by,
      ofId: dimension.ofId,
      count: dimension.values.length,
    };
    const request = { target: sides[0], baseline: sides[1], splitBy };
    const { cells, width, split } = await setting.recording.ask("sums", request, signal);
    const sums = new StackSums(cells, width);
    if (!split || !dimension) return { sums };
    const { starts, oldStack } = split;
    const groups = dimension.values
      .map((value, i) => ({ value, first: starts[i], end: starts[i + 1] }))
      .filter(({ first, end }) => first < end);
    return { sums, split: { dimension: dimension.name, groups, oldStack } };
  });
}
