/**
 * The tree that every view shows, top-down or bottom-up. A node stands for a list of places in the
 * stack tree, and its children are worked out when they are first asked for, so a view pays only
 * for what it draws.
 */
import { lowerBound } from "../base/ranges";
import { type Detail, frameToken, KIND_COUNT, type Symbols, tokenOf } from "../data/symbols";
import { type StackTree, visitOutermost } from "./stack_tree";
import { type Split, type StackSums, TALLY_WIDTH, type Tally, tallyAt } from "./sums";

/** Where a node's children come from. */
export type Direction = "callees" | "callers" | "leaves";

export interface CallNode {
  /** The first frame that reads as this node does; -1 for the root. */
  frame: number;
  parent?: CallNode;
  total: Tally;
  /** The weight of each kind of frame, or the only kind. */
  kinds: number | number[];
  direction: Direction;
  /** Triples of a stack tree's node and a run of stacks. Gone once there are children. */
  places?: Int32Array;
  children?: CallNode[];
}

export interface CallTreeOptions {
  detail?: Detail;
  /** Its groups are the root's children, bottom-up too. The sums must be of its stacks. */
  split?: Split;
  /** Hides a function's calls of itself. Not with a split. */
  foldsRecursion?: boolean;
}

const PLACE = 3;
const SLAB_SIZE = 1 << 14;
const ALL_KINDS = Array.from({ length: KIND_COUNT }, (_, kind) => kind);
const GROUP_WIDTH = TALLY_WIDTH + KIND_COUNT;

/** The places that one step leads to, before they are grouped. */
class Steps {
  places = new Int32Array(PLACE << 12);
  size = 0;

  add(node: number, first: number, end: number): void {
    let { places, size } = this;
    if (size && places[size - 3] === node && places[size - 1] === first) {
      places[size - 1] = end;
      return;
    }
    if (size === places.length) {
      places = new Int32Array(2 * size);
      places.set(this.places);
      this.places = places;
    }
    places[size++] = node;
    places[size++] = first;
    places[size++] = end;
    this.size = size;
  }
}

const steps = new Steps();

export class CallTree {
  private readonly keys: readonly number[];
  private readonly groupOfKey: Int32Array;
  private groupSums = new Float64Array(GROUP_WIDTH << 6);
  private slab = new Int32Array(0);
  private slabLeft = 0;

  readonly detail: Detail;
  readonly split?: Split;
  private readonly foldsRecursion?: boolean;

  constructor(
    readonly symbols: Symbols,
    readonly tree: StackTree,
    readonly sums: StackSums,
    { detail = "", split, foldsRecursion }: CallTreeOptions = {},
  ) {
    [this.detail, this.split, this.foldsRecursion] = [detail, split, foldsRecursion];
    this.keys = symbols.keys(detail);
    this.groupOfKey = new Int32Array(this.keys.length).fill(-1);
  }

  root(isBottomUp: boolean): CallNode {
    const places = Int32Array.of(0, 0, this.sums.stackCount);
    const direction = isBottomUp ? "leaves" : "callees";
    return { frame: -1, total: this.sums.total(), kinds: 0, direction, places };
  }

  /** A root for the flagged functions, in which each stack counts once however often it has them. */
  rootAt(functions: Uint8Array, direction: Direction): CallNode | undefined {
    steps.size = 0;
    visitOutermost(this.tree, this.symbols.function, functions, (node) => this.addSubtree(node));
    const roots = this.group(undefined, direction);
    return roots.sort((a, b) => weightOf(b) - weightOf(a))[0];
  }

  children(node: CallNode): CallNode[] {
    if (node.children) return node.children;
    const places = node.places as Int32Array;
    const folded = this.foldsRecursion ? node.frame : -1;
    steps.size = 0;
    if (this.split && !node.parent) node.children = this.groupsUnder(node, this.split);
    else {
      if (node.direction === "leaves") this.stepToLeaves(places);
      else if (node.direction === "callers") this.stepToCallers(places, folded);
      else if (this.split) this.stepToSplitCallees(places, this.split);
      else this.stepToCallees(places, folded);
      node.children = this.group(node, node.direction === "callees" ? "callees" : "callers");
    }
    node.places = undefined;
    return node.children;
  }

  /** The part of a top-down node's total that is in none of its children. */
  self(node: CallNode): Tally {
    const self = { ...node.total };
    for (const { total } of this.children(node))
      for (const field of Object.keys(self) as (keyof Tally)[])
        self[field] = Math.max(self[field] - total[field], 0);
    return self;
  }

  /** Names a node for a link. */
  pathOf(node: CallNode, detail = this.detail): string[] {
    const path: string[] = [];
    for (let at = node; at.parent; at = at.parent)
      path.push(frameToken(this.symbols, at.frame, detail));
    return path.reverse();
  }

  /** Shorter than its path, for lists of nodes. */
  idOf(node: CallNode): string {
    return tokenOf(node.direction + this.pathOf(node).join());
  }

  /** Follows as much of a path as the tree has. */
  follow(root: CallNode, path: readonly string[]): CallNode {
    let node = root;
    for (const token of path) {
      const isNext = (child: CallNode) =>
        frameToken(this.symbols, child.frame, this.detail) === token;
      const child = this.children(node).find(isNext);
      if (!child) break;
      node = child;
    }
    return node;
  }

  private groupsUnder(parent: CallNode, { dimension, groups }: Split): CallNode[] {
    return groups
      .filter(({ first, end }) => this.sums.weight(first, end))
      .map(({ value, first, end }) => {
        const sum = new Float64Array(TALLY_WIDTH);
        this.sums.addTo(sum, 0, first, end);
        const frame = this.symbols.groupMarker(dimension, value);
        const places = Int32Array.of(0, first, end);
        return {
          frame,
          parent,
          total: tallyAt(sum, 0),
          kinds: 0,
          direction: parent.direction,
          places,
        };
      });
  }

  /** A group has only some of a node's stacks, so each child's are searched for. */
  private stepToSplitCallees(places: Int32Array, { oldStack }: Split): void {
    const { next, firstStack, endStack } = this.tree;
    for (let at = 0; at < places.length; at += PLACE) {
      const [node, last] = [places[at], places[at + 2]];
      for (
        let child = node + 1, stack = places[at + 1];
        child < next[node] && stack < last;
        child = next[child]
      ) {
        if (endStack[child] <= oldStack[stack]) continue;
        const first = lowerBound(oldStack, firstStack[child], stack, last);
        stack = lowerBound(oldStack, endStack[child], first, last);
        if (this.sums.weight(first, stack)) steps.add(child, first, stack);
      }
    }
  }

  private addSubtree(node: number): void {
    const first = this.tree.firstStack[node];
    const end = this.tree.endStack[node];
    if (this.sums.weight(first, end)) steps.add(node, first, end);
  }

  private stepToCallees(places: Int32Array, folded: number): void {
    const { frame, next } = this.tree;
    for (let at = 0; at < places.length; at += PLACE) {
      for (let child = places[at] + 1, end = next[places[at]]; child < end; ) {
        if (folded >= 0 && this.keys[frame[child]] === folded) child++;
        else {
          this.addSubtree(child);
          child = next[child];
        }
      }
    }
  }

  private stepToCallers(places: Int32Array, folded: number): void {
    const { frame, parent } = this.tree;
    for (let at = 0; at < places.length; at += PLACE) {
      let caller = parent[places[at]];
      while (folded >= 0 && caller && this.keys[frame[caller]] === folded) caller = parent[caller];
      if (caller) steps.add(caller, places[at + 1], places[at + 2]);
    }
  }

  private stepToLeaves(places: Int32Array): void {
    for (let at = 0; at < places.length; at += PLACE)
      for (let stack = places[at + 1]; stack < places[at + 2]; stack++)
        if (this.sums.weight(stack, stack + 1))
          steps.add(this.tree.leaf[this.split?.oldStack[stack] ?? stack], stack, stack + 1);
  }

  private clearGroup(group: number): void {
    const at = group * GROUP_WIDTH;
    if (at === this.groupSums.length) {
      const larger = new Float64Array(2 * at);
      larger.set(this.groupSums);
      this.groupSums = larger;
    }
    for (let i = 0; i < GROUP_WIDTH; i++) this.groupSums[at + i] = 0;
  }

  /** Most nodes have a few places, and an array of their own would cost more than filling it. */
  private roomFor(size: number): Int32Array {
    if (size > SLAB_SIZE / 16) return new Int32Array(size);
    if (this.slabLeft < size) [this.slab, this.slabLeft] = [new Int32Array(SLAB_SIZE), SLAB_SIZE];
    this.slabLeft -= size;
    return this.slab.subarray(this.slabLeft, this.slabLeft + size);
  }

  /** Makes a node of the steps that read alike. */
  private group(parent: CallNode | undefined, direction: Direction): CallNode[] {
    const { places, size } = steps;
    const { keys, groupOfKey, sums } = this;
    const [frames, kindOf] = [this.tree.frame, this.symbols.kind];
    const groupKeys: number[] = [];
    const ends: number[] = [];
    for (let at = 0; at < size; at += PLACE) {
      const frame = frames[places[at]];
      let group = groupOfKey[keys[frame]];
      if (group < 0) {
        group = groupKeys.push(keys[frame]) - 1;
        groupOfKey[keys[frame]] = group;
        ends.push(0);
        this.clearGroup(group);
      }
      ends[group] += PLACE;
      const sumsAt = group * GROUP_WIDTH;
      const weight = sums.addTo(this.groupSums, sumsAt, places[at + 1], places[at + 2]);
      this.groupSums[sumsAt + TALLY_WIDTH + kindOf[frame]] += weight;
    }
    const sorted = this.roomFor(size);
    const nodes: CallNode[] = [];
    for (let group = 0, start = 0; group < groupKeys.length; group++) {
      const own = sorted.subarray(start, start + ends[group]);
      ends[group] = start;
      start += own.length;
      const total = tallyAt(this.groupSums, group * GROUP_WIDTH);
      const kinds = kindsAt(this.groupSums, group * GROUP_WIDTH + TALLY_WIDTH);
      const frame = groupKeys[group];
      nodes.push({ frame, parent, total, kinds, direction, places: own, children: undefined });
    }
    for (let at = 0; at < size; at += PLACE) {
      const group = groupOfKey[keys[frames[places[at]]]];
      const to = ends[group];
      ends[group] += PLACE;
      sorted[to] = places[at];
      sorted[to + 1] = places[at + 1];
      sorted[to + 2] = places[at + 2];
    }
    for (const key of groupKeys) groupOfKey[key] = -1;
    return nodes;
  }
}

function kindsAt(cells: Float64Array, at: number): number | number[] {
  let only = -1;
  for (let kind = 0; kind < KIND_COUNT; kind++) {
    if (!cells[at + kind]) continue;
    if (only >= 0) return ALL_KINDS.map((each) => cells[at + each]);
    only = kind;
  }
  return only;
}

export function weightOf(node: CallNode): number {
  return node.total.value + node.total.base;
}

export function mainKind({ kinds }: CallNode): number {
  return typeof kinds === "number" ? kinds : kinds.indexOf(Math.max(...kinds));
}
