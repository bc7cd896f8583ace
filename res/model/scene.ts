/** Everything that follows from one state, worked out on demand and kept while it stays true. */
import { binRows, type Query } from "./aggregate";
import type { Cache } from "./cache";
import { type CallNode, CallTree } from "./call_tree";
import { Clock } from "./clock";
import { type Scaling, scalingOf } from "./compare";
import { type FunctionRow, functionTable } from "./function_table";
import type { Manifest, Measure, ProfileInfo } from "./manifest";
import type { Range } from "./ranges";
import type { Profile, Recording } from "./recording";
import { Scope } from "./scope";
import { searchFunctions } from "./search";
import { type Split, splitRows } from "./split";
import { type StackTree, stacksWith } from "./stack_tree";
import { type Patch, parseIds, type State } from "./state";
import { StackSums } from "./sums";
import type { Detail, Symbols } from "./symbols";
import { applySteps, formatSteps, parseSteps, type Shape } from "./transforms";

export function chosenProfile({ profiles }: Manifest, state: State): ProfileInfo {
  return profiles.find(({ key }) => key === state.profile) ?? profiles[0];
}

export class Scene {
  readonly manifest: Manifest;
  readonly measure: Measure;
  /** As the state has them, before any swap. */
  readonly main: Scope;
  readonly other?: Scope;

  constructor(
    private readonly recording: Recording,
    readonly profile: Profile,
    readonly state: State,
    private readonly cache: Cache,
  ) {
    this.manifest = recording.manifest;
    const { measures } = profile.info;
    this.measure = measures.find(({ name }) => name === state.measure) ?? measures[0];
    this.main = new Scope(this.manifest, state, "", cache);
    const compares = state.base || state["base-from"] || state["base-to"];
    if (compares || state["base-threads"] || state["base-sources"])
      this.other = new Scope(this.manifest, state, "base-", cache);
  }

  get symbols(): Symbols {
    return this.recording.symbols;
  }

  /** The shortest time that the rows tell apart. */
  get grain(): number {
    return this.profile.preview?.grain ?? this.manifest.resolution;
  }

  get target(): Scope {
    return (this.state.swap && this.other) || this.main;
  }

  get baseline(): Scope | undefined {
    return this.state.swap && this.other ? this.main : this.other;
  }

  get clock(): Clock {
    const { zone } = this.state;
    return this.cache.get("clock", [zone], () => new Clock(zone || "local", this.manifest.axis));
  }

  /** Whether even the heatmap has to wait for the stacks. */
  get needsStacks(): boolean {
    return Boolean(this.state.transforms || this.state.search);
  }

  query(scope: Scope): Query {
    const { profile, measure, manifest, state } = this;
    const { threads } = scope;
    const stacks = state.transforms ? this.shape.kept : undefined;
    const inputs = [profile, measure, threads, state.states, stacks];
    return this.cache.get(`${scope.prefix}query`, inputs, () => {
      const states = parseIds(state.states, manifest.states.length);
      return { blocks: profile.blocks, measure, clip: manifest.range, threads, states, stacks };
    });
  }

  /** The same rows, less those that the search does not find. */
  matchQuery(scope: Scope): Query | undefined {
    const [query, found] = [this.query(scope), this.found];
    return this.cache.get(`${scope.prefix}match query`, [query, found], () => {
      const stacks = found && stacksWith(this.shape.tree, this.symbols.function, found);
      const kept = query.stacks;
      return stacks && { ...query, stacks: kept ? stacks.map((x, i) => x & kept[i]) : stacks };
    });
  }

  /** The functions that the search finds. */
  get found(): Uint8Array | undefined {
    const { search } = this.state;
    const known = search && this.tree && this.symbols.role.length;
    return this.cache.get("found", [search, known], () =>
      search ? searchFunctions(this.symbols, search) : undefined,
    );
  }

  /** Each thread's total. */
  threadTotals(query: Query, range: Range): Float64Array {
    const ofId = Int32Array.from(this.manifest.threads.keys());
    return binRows(query, Float64Array.from(range), { by: "thread", ofId, count: ofId.length });
  }

  /** The same for all of the profile, whatever the filters are. */
  get unfilteredThreadTotals(): Float64Array {
    const { manifest, measure, profile } = this;
    const query = { blocks: profile.blocks, measure, clip: manifest.range };
    return this.cache.get("threads totals", [profile, measure], () =>
      this.threadTotals(query, manifest.axis),
    );
  }

  /** The stacks after the transforms. A further one starts from the last result. */
  get shape(): Shape {
    const { profile, state, cache, symbols } = this;
    const last = cache.get("shape", [profile], () => ({
      text: "",
      shape: { tree: profile.tree } as Shape,
    }));
    const steps = parseSteps(state.transforms);
    const text = formatSteps(steps);
    if (text !== last.text) {
      const isLonger = last.text && text.startsWith(`${last.text}\n`);
      const start = isLonger ? last.shape : { tree: profile.tree as StackTree };
      const done = isLonger ? parseSteps(last.text).length : 0;
      Object.assign(last, { text, shape: applySteps(start, symbols, steps.slice(done)) });
    }
    return last.shape;
  }

  private get split() {
    const { profile, manifest } = this;
    const by = this.state.split;
    return this.cache.get("split", [profile, by], () =>
      by ? splitRows(manifest, profile.blocks, profile.info.stacks, by) : undefined,
    );
  }

  /** Whether a frame is one of the roots that the split adds. */
  isGroup(frame: number): boolean {
    const label = this.symbols.label(frame);
    return this.split?.groups.some(({ name }) => `[${name}]` === label) ?? false;
  }

  get tree(): StackTree {
    return this.shape.tree;
  }

  private weigh(name: string, split?: Split): StackSums {
    const sideOf = (scope: Scope) => ({ query: this.query(scope), ranges: scope.ranges });
    const [target, baseline] = [sideOf(this.target), this.baseline && sideOf(this.baseline)];
    const inputs = [target.query, target.ranges, baseline?.query, baseline?.ranges, split];
    return this.cache.get(name, inputs, () => {
      const stacks = split?.oldStack.length ?? this.profile.info.stacks;
      const blocks = this.profile.preview?.byStack;
      if (blocks) target.query = { ...target.query, blocks };
      return new StackSums(stacks, target, baseline, split?.restacked);
    });
  }

  /** Of the selection and the filters, whatever the zoom. Shares are of its total. */
  get selectionSums(): StackSums {
    return this.weigh("sums");
  }

  /** What the view's trees and tables are made of. */
  get sums(): StackSums {
    return this.selectionSums;
  }

  /** Only what is under the frame that the graph is zoomed to. */
  get zoomedSums(): StackSums {
    return this.sums;
  }

  /** The node that fills a graph's width, and the depth of the rows above it that are only context. */
  zoomIn(root: CallNode): { node: CallNode; depth: number } {
    const { zoom } = this.state;
    const node = this.callTree.follow(root, zoom ? zoom.split(".") : []);
    return { node, depth: this.callTree.pathOf(node).length };
  }

  zoomPatch(node: CallNode): Patch {
    return { zoom: this.callTree.pathOf(node).join(".") };
  }

  /** A flag for each of `tree`'s stacks that the search finds. */
  get foundStacks(): Uint8Array | undefined {
    const { found, tree } = this;
    return this.cache.get("found stacks", [found, tree], () => {
      return found && stacksWith(tree, this.symbols.function, found);
    });
  }

  get callTree(): CallTree {
    return this.cache.get("call tree", [this.tree, this.sums, this.split, this.state.detail], () =>
      this.newCallTree(),
    );
  }

  newCallTree(): CallTree {
    const { split } = this;
    const sums = split ? this.weigh("split sums", split) : this.sums;
    return new CallTree(this.symbols, this.tree, sums, { detail: this.state.detail, split });
  }

  root(isBottomUp: boolean): CallNode {
    const { callTree } = this;
    return this.cache.get("root", [callTree, isBottomUp], () => callTree.root(isBottomUp));
  }

  functions(detail: Detail): FunctionRow[] {
    const { tree, sums } = this;
    return this.cache.get(`functions ${detail}`, [tree, sums], () => {
      return functionTable(tree, sums, this.symbols.keys(detail));
    });
  }

  /** Only in a comparison. */
  get scaling(): Scaling | undefined {
    const { baseline, target, sums, state } = this;
    return this.cache.get("scaling", [sums, state.scale], () => {
      if (!baseline) return undefined;
      const { value, base } = sums.total();
      const sideOf = (scope: Scope, total: number) => {
        const { seconds, interval } = scope.exposure(this.profile.info);
        // Bytes and time already allow for the interval.
        return {
          seconds,
          total,
          interval: this.measure.name === "samples" ? interval : Number.NaN,
        };
      };
      return scalingOf(state.scale, sideOf(target, value), sideOf(baseline, base));
    });
  }
}
