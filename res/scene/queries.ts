/** The rows that a state counts, and their sums by stack. */
import type { Query, Side } from "../query/protocol";
import { parseIds } from "../state/state";
import { type Narrowing, narrowed } from "../state/zoom";
import { type Split, StackSums } from "../tree/sums";
import type { Scope } from "./scope";
import type { Setting } from "./setting";
import { loadMatches, loadShape, splitGroups } from "./stacks";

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

/** Waits for the stacks only where transforms may have dropped some. */
export async function loadQuery(setting: Setting, scope: Scope): Promise<Query> {
  const { unfiltered, manifest, state } = setting;
  const { threads } = scope;
  const stacks = state.transforms ? (await loadShape(setting)).kept : undefined;
  return setting.cache.get(
    `${scope.prefix}query`,
    [unfiltered, threads, state.states, stacks],
    () => {
      const states = parseIds(state.states, manifest.states.length);
      return { ...unfiltered, threads, states, stacks };
    },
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
  const groups = isSplit ? splitGroups(setting) : undefined;
  const evensOut = baseline && measure.name === "samples" && !asRecorded;
  const inputs = [...queries, ...scopes.map(({ ranges }) => ranges), narrowing, groups];
  return setting.load(name, inputs, async (signal) => {
    const sides = scopes.map((scope, i): Side => {
      const weights = evensOut ? scope.intervalWeights(profile) : undefined;
      return { query: { ...narrowed(queries[i], narrowing), weights }, ranges: scope.ranges };
    });
    const request = { target: sides[0], baseline: sides[1], splitBy: groups?.grouping };
    const { cells, width, split } = await setting.recording.ask("sums", request, signal);
    const sums = new StackSums(cells, width);
    if (!split || !groups) return { sums };
    const { starts, oldStack } = split;
    const runs = groups.names.map((name, i) => ({ name, first: starts[i], end: starts[i + 1] }));
    return { sums, split: { groups: runs.filter(({ first, end }) => first < end), oldStack } };
  });
}
