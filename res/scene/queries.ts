/** The rows that a state counts, and their sums by stack. */
import type { Query, Side } from "../query/protocol";
import { type Narrowing, narrowed } from "../state/zoom";
import { type Split, StackSums } from "../tree/sums";
import { loadRowsMeeting, loadSplit } from "./dimensions";
import type { Scope } from "./scope";
import type { Setting } from "./setting";
import { loadMatches, loadShape } from "./stacks";

export interface Weighing {
  narrowing?: Narrowing;
  /** By the state's split, if it has one. */
  isSplit?: boolean;
  /** Otherwise a comparison counts each side's samples at its mean interval. */
  asRecorded?: boolean;
}

export interface Weights {
  sums: StackSums;
  split?: Split;
}

/** Waits for the stacks only where transforms or conditions may have dropped some. */
export async function loadQuery(setting: Setting, scope: Scope): Promise<Query> {
  const { unfiltered, profile, state } = setting;
  const { threads, conditions, prefix } = scope;
  const [stacks, meeting] = await Promise.all([
    state.transforms ? loadShape(setting).then(({ kept }) => kept) : undefined,
    setting.load(`${prefix}rows meeting`, [profile, conditions], (signal) =>
      loadRowsMeeting(setting.until(signal), conditions),
    ),
  ]);
  return setting.cache.get(`${prefix}query`, [unfiltered, threads, meeting, stacks], () =>
    narrowed({ ...unfiltered, threads, stacks }, meeting),
  );
}

/** The same rows, less those that the search does not find. */
export async function loadMatchQuery(setting: Setting, scope: Scope): Promise<Query | undefined> {
  const [query, { stacks }] = await Promise.all([loadQuery(setting, scope), loadMatches(setting)]);
  return (
    stacks &&
    setting.cache.get(`${scope.prefix}match query`, [query, stacks], () =>
      narrowed(query, { stacks }),
    )
  );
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
  const evensOut = baseline && measure.name === "samples" && !asRecorded;
  const inputs = [...queries, ...scopes.map(({ ranges }) => ranges), narrowing, dimension];
  return setting.load(name, inputs, async (signal) => {
    const sides = scopes.map((scope, i): Side => {
      const weights = evensOut ? scope.intervalWeights(profile) : undefined;
      return { query: { ...narrowed(queries[i], narrowing), weights }, ranges: scope.ranges };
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
