/** Everything that follows from one state, worked out on demand and kept while it stays true. */

import type { Cache } from "../base/cache";
import type { Range } from "../base/ranges";
import type { Manifest, Measure, ProfileInfo } from "../data/manifest";
import type { Detail, Symbols } from "../data/symbols";
import { binRows, type Query, sumStacks } from "../query/aggregate";
import type { Profile, Recording } from "../query/recording";
import { type RowSplit, splitRows } from "../query/split";
import { type Patch, parseIds, type State } from "../state/state";
import { formatSteps, parseSteps } from "../state/steps";
import { Clock } from "../state/time/clock";
import {
  earlierZoomOf,
  earlierZooms,
  isGraph,
  type Narrowing,
  narrowed,
  withinPatch,
  type Zoom,
  zoomOf,
} from "../state/zoom";
import { type CallNode, CallTree, weightOf } from "../tree/call_tree";
import { type Scaling, scalingOf } from "../tree/compare";
import { type FunctionRow, functionTable } from "../tree/function_table";
import { searchFunctions } from "../tree/search";
import { type StackTree, stacksWith } from "../tree/stack_tree";
import type { StackSums } from "../tree/sums";
import { applySteps, type Shape } from "../tree/transforms";
import { Scope } from "./scope";

export function chosenProfile({ profiles }: Manifest, state: State): ProfileInfo {
  return profiles.find(({ key }) => key === state.profile) ?? profiles[0];
}

export class Scene {
  readonly manifest: Manifest;
  readonly measure: Measure;
  readonly state: State;
  /** As the state has them, before any swap. */
  readonly main: Scope;
  readonly other?: Scope;

  constructor(
    private readonly recording: Recording,
    readonly profile: Profile,
    given: State,
    private readonly cache: Cache,
  ) {
    this.manifest = recording.manifest;
    // The rest is of the same threads and sources. Those of the baseline wait for it to end.
    const state = given.base ? { ...given, "base-threads": "", "base-sources": "" } : given;
    this.state = state;
    this.main = new Scope(this.manifest, state, "", cache);
    const compares = state.base || state["base-from"] || state["base-to"];
    if (compares || state["base-threads"] || state["base-sources"])
      this.other = new Scope(this.manifest, state, "base-", cache);
    const { measures } = profile.info;
    this.measure = measures.find(({ name }) => name === state.measure) ?? measures[0];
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

  /** Each thread's or state's total. Rows between the ranges fall in cells that are not added. */
  totalsBy(by: "thread" | "state", query: Query, ranges: readonly Range[]): Float64Array {
    const ofId = Int32Array.from(this.manifest[`${by}s`].keys());
    const totals = new Float64Array(ofId.length);
    if (!ranges.length) return totals;
    const cells = 2 * ranges.length - 1;
    const lanes = { by, ofId, count: ofId.length };
    binRows(query, Float64Array.from(ranges.flat()), lanes, true).forEach((value, at) => {
      if (!((at % cells) % 2)) totals[Math.floor(at / cells)] += value;
    });
    return totals;
  }

  /** Each thread's total in all of the profile, whatever the filters are. */
  get unfilteredThreadTotals(): Float64Array {
    const { manifest, measure, profile } = this;
    const query = { blocks: profile.blocks, measure, clip: manifest.range };
    return this.cache.get("threads totals", [profile, measure], () =>
      this.totalsBy("thread", query, [manifest.axis]),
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

  /** A comparison counts each side's samples at its mean interval, unless they are `asRecorded`. */
  private weigh(
    name: string,
    narrowing?: Narrowing,
    split?: RowSplit,
    asRecorded = false,
  ): StackSums {
    const evensOut = this.baseline && this.measure.name === "samples" && !asRecorded;
    const sideOf = (scope: Scope) => ({ query: this.query(scope), ranges: scope.ranges, scope });
    const [target, baseline] = [sideOf(this.target), this.baseline && sideOf(this.baseline)];
    const sides = [target.query, target.ranges, baseline?.query, baseline?.ranges];
    return this.cache.get(name, [...sides, narrowing, split], () => {
      const stacks = split?.oldStack.length ?? this.profile.info.stacks;
      const blocks = this.profile.preview?.byStack;
      if (blocks) target.query = { ...target.query, blocks };
      for (const side of [target, baseline])
        if (side) {
          const weights = evensOut ? side.scope.intervalWeights(this.profile.info) : undefined;
          side.query = { ...narrowed(side.query, narrowing), weights };
        }
      return sumStacks(stacks, target, baseline, split?.restacked);
    });
  }

  /** Of the selection and the filters, whatever the zoom. Shares are of its total. */
  get selectionSums(): StackSums {
    return this.weigh("sums");
  }

  /** What the view's trees and tables are made of. */
  get sums(): StackSums {
    return this.within ? this.weigh("sums within", this.within) : this.selectionSums;
  }

  /** Only what is under the frame that the graph is zoomed to. */
  get zoomedSums(): StackSums {
    const { zoom } = this;
    return zoom === this.within ? this.sums : this.weigh("zoomed sums", zoom);
  }

  /** The zooms of earlier graphs, oldest first. */
  get earlierZooms(): Zoom[] {
    const { manifest, symbols, profile, state } = this;
    return this.cache.get("earlier zooms", [profile, state.within], () => {
      const tree = profile.tree as StackTree;
      return earlierZooms(state).map((own) => earlierZoomOf(manifest, symbols, tree, own));
    });
  }

  /** Those together. Its frame is the last one's. */
  get within(): Zoom | undefined {
    const zooms = this.earlierZooms;
    return this.cache.get("within", [zooms], () => {
      const last = zooms.at(-1);
      return last && narrowed(last, ...zooms.slice(0, -1));
    });
  }

  /** Those, and as much of this graph's zoom as the selection has. */
  get zoom(): Zoom | undefined {
    const { manifest, symbols, state, tree, within } = this;
    if (!state.zoom || !isGraph(state)) return within;
    const { node } = this.zoomIn(this.root(state.view === "bottom-up"));
    return this.cache.get("zoom", [node], () => {
      const zoom = this.callTree.pathOf(node).join(".");
      return zoom ? narrowed(zoomOf(manifest, symbols, tree, { ...state, zoom }), within) : within;
    });
  }

  /** Whether the zoomed frame has no samples here, so that the graph shows one nearer the root. */
  get isZoomCutShort(): boolean {
    const { zoom, view } = this.state;
    if (!zoom || !isGraph(this.state)) return false;
    return (
      this.callTree.pathOf(this.zoomIn(this.root(view === "bottom-up")).node).join(".") !== zoom
    );
  }

  /** How deep the frame of the last earlier zoom is in this graph; 0 if it has no place here. */
  private earlierDepth(root: CallNode): number {
    const { symbols, state, callTree, within } = this;
    if (!within || earlierZooms(state).at(-1)?.view !== state.view) return 0;
    let node: CallNode | undefined = root;
    for (let depth = 0; node; depth++) {
      if (symbols.function[node.frame] === symbols.function[within.frame]) return depth;
      node = callTree.children(node).toSorted((a, b) => weightOf(b) - weightOf(a))[0];
    }
    return 0;
  }

  /** The node that fills a graph's width, and the depth of the rows above it that are only context. */
  zoomIn(root: CallNode): { node: CallNode; depth: number } {
    const { zoom } = this.state;
    const node = this.callTree.follow(root, zoom ? zoom.split(".") : []);
    return { node, depth: this.callTree.pathOf(node).length || this.earlierDepth(root) };
  }

  /** A frame above an earlier zoom's leads out of that zoom. */
  zoomPatch(node: CallNode): Patch {
    const { state } = this;
    const path = this.callTree.pathOf(node);
    const leadsOut = path.length < this.earlierDepth(this.root(state.view === "bottom-up"));
    return { zoom: path.join("."), ...(leadsOut && withinPatch(earlierZooms(state).slice(0, -1))) };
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
      this.treeOf(this.split ? this.weigh("split sums", this.within, this.split) : this.sums),
    );
  }

  /** One that no view shares, of some of the selection's rows as they were recorded. */
  newCallTree(narrowing?: Narrowing): CallTree {
    return this.treeOf(this.weigh("own sums", narrowing, this.split, true));
  }

  private treeOf(sums: StackSums): CallTree {
    const { split } = this;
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

  /** The one whose callers and callees show: the busiest, until another is chosen. */
  get middleFunction(): string {
    if (this.state.function) return this.state.function;
    const rows = this.functions("");
    const busiest = rows.reduce((a, b) => (b.self.value > a.self.value ? b : a), rows[0]);
    return busiest ? this.symbols.label(busiest.frame) : "";
  }

  /** Only in a comparison. */
  get scaling(): Scaling | undefined {
    const { baseline, target, selectionSums: sums, state } = this;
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
