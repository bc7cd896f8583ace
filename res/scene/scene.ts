/** A setting with its stacks and sums at hand, so that trees, tables and tooltips need not wait. */
import type { Dimension } from "../data/dimensions";
import type { Detail, Symbols } from "../data/symbols";
import type { Patch } from "../state/state";
import {
  earlierZooms,
  graphPatch,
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
import type { StackTree } from "../tree/stack_tree";
import type { StackSums } from "../tree/sums";
import { loadSplit } from "./dimensions";
import { loadPairing, type Pairing } from "./fast_baseline";
import { loadSymbols } from "./recorded_stacks";
import type { Scope } from "./scope";
import { Setting } from "./setting";
import {
  type EarlierZooms,
  loadEarlierZooms,
  loadMatches,
  loadShape,
  type Matches,
  type Shaped,
} from "./stacks";
import { loadWeights, type Weights } from "./weights";

async function loadWeightsOfViews(setting: Setting) {
  const earlier = await loadEarlierZooms(setting);
  const narrowing = earlier.within;
  const [selection, within, split] = await Promise.all([
    loadWeights(setting, "sums"),
    narrowing && loadWeights(setting, "sums within", { narrowing }),
    setting.state.split
      ? loadWeights(setting, "split sums", { narrowing, isSplit: true })
      : undefined,
  ]);
  return { earlier, selection, within: within ?? selection, ofTree: split ?? within ?? selection };
}

export async function loadScene(setting: Setting): Promise<Scene> {
  const parts = await Promise.all([
    loadSymbols(setting),
    loadShape(setting),
    loadMatches(setting),
    loadSplit(setting, setting.state.split),
    loadPairing(setting),
    loadWeightsOfViews(setting),
  ]);
  return new Scene(setting, ...parts);
}

export class Scene extends Setting {
  readonly tree: StackTree;
  /** The functions that the search finds. */
  readonly found?: Uint8Array;
  /** The zooms of earlier graphs, oldest first. */
  readonly earlierZooms: Zoom[];
  /** Those together. */
  readonly within?: Zoom;
  /** Of the selection and the filters, whatever the zoom. Shares are of its total. */
  readonly selectionSums: StackSums;
  /** What the view's trees and tables are made of. */
  readonly sums: StackSums;
  private readonly treeWeights: Weights;

  constructor(
    { recording, state, cache, signal, profile }: Setting,
    readonly symbols: Symbols,
    readonly shape: Shaped,
    readonly matches: Matches,
    readonly split: Dimension | undefined,
    readonly pairing: Pairing | undefined,
    weights: { earlier: EarlierZooms } & Record<"selection" | "within" | "ofTree", Weights>,
  ) {
    super(recording, state, cache, signal, profile);
    this.tree = shape.tree;
    this.found = matches.found;
    this.earlierZooms = weights.earlier.zooms;
    this.within = weights.earlier.within;
    this.selectionSums = weights.selection.sums;
    this.sums = weights.within.sums;
    this.treeWeights = weights.ofTree;
  }

  /** Whether a frame is one of the roots that the split adds. */
  isGroup(frame: number): boolean {
    return this.symbols.groupTokens.has(frame);
  }

  /** Only what is under the frame that the graph is zoomed to. */
  async loadZoomedSums(): Promise<StackSums> {
    const { zoom: narrowing, within, sums } = this;
    return narrowing === within
      ? sums
      : (await loadWeights(this, "zoomed sums", { narrowing })).sums;
  }

  /** The earlier zooms, and as much of this graph's zoom as the selection has. */
  get zoom(): Zoom | undefined {
    const { symbols, state, tree, split, within } = this;
    if (!state.zoom || !isGraph(state)) return within;
    const { node } = this.zoomIn(this.root(state.view === "bottom-up"));
    return this.cache.get("zoom", [node], () => {
      const zoom = this.callTree.pathOf(node).join(".");
      return zoom ? narrowed(zoomOf(symbols, tree, { ...state, zoom }, split), within) : within;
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
    return {
      ...graphPatch(state),
      zoom: path.join("."),
      ...(leadsOut && withinPatch(earlierZooms(state).slice(0, -1))),
    };
  }

  get callTree(): CallTree {
    const { tree, treeWeights, state } = this;
    return this.cache.get("call tree", [tree, treeWeights, state.detail], () =>
      this.treeOf(treeWeights),
    );
  }

  /** One that no view shares, of some of the selection's rows as they were recorded. */
  async loadCallTree(narrowing?: Narrowing): Promise<CallTree> {
    return this.treeOf(
      await loadWeights(this, "own sums", { narrowing, isSplit: true, asRecorded: true }),
    );
  }

  private treeOf({ sums, split }: Weights): CallTree {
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
    const { baseline, target, selectionSums: sums, state, pairing } = this;
    return this.cache.get("scaling", [sums, state.scale], () => {
      if (!baseline) return undefined;
      const { value, base } = sums.total();
      const sideOf = (scope: Scope, total: number) => {
        const { seconds, interval } = scope.exposure(this.profile);
        // Bytes and time already allow for the interval.
        return {
          seconds,
          total,
          requests: pairing?.divisors[scope.prefix ? "fast" : "slow"],
          interval: this.measure.name === "samples" ? interval : Number.NaN,
        };
      };
      return scalingOf(
        pairing ? "request" : state.scale,
        sideOf(target, value),
        sideOf(baseline, base),
      );
    });
  }
}
