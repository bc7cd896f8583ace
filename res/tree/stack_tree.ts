/**
 * A profile's stacks as a prefix tree in preorder. The stacks below a node are consecutive, so its
 * weight is one subtraction. Siblings may repeat a function, or even a frame: views merge them.
 */
import { streamsOf } from "../data/streams";

export interface StackTree {
  /** By node. Node 0 is the root, which has no frame. */
  frame: Int32Array;
  parent: Int32Array;
  /** The first node that is not below this one. */
  next: Int32Array;
  firstStack: Int32Array;
  endStack: Int32Array;
  /** By stack. */
  leaf: Int32Array;
}

const NODE_COLUMNS = ["frame", "parent", "next", "firstStack", "endStack"] as const;

export class TreeBuilder {
  /** The node that the next frame goes under. */
  top = 0;
  private nodes = 1;
  private stacks = 0;
  private readonly tree: StackTree;

  constructor(stackCount: number, expectedNodes: number) {
    const column = () => new Int32Array(expectedNodes + 1);
    const [frame, parent, next, firstStack, endStack] = NODE_COLUMNS.map(column);
    const leaf = new Int32Array(stackCount);
    this.tree = { frame, parent, next, firstStack, endStack, leaf };
  }

  push(frame: number): void {
    const tree = this.tree;
    if (this.nodes === tree.frame.length) this.grow();
    const node = this.nodes++;
    tree.frame[node] = frame;
    tree.parent[node] = this.top;
    tree.firstStack[node] = this.stacks;
    this.top = node;
  }

  pop(): void {
    const { tree, top } = this;
    tree.next[top] = this.nodes;
    tree.endStack[top] = this.stacks;
    this.top = tree.parent[top];
  }

  /** The top's frame, or `atRoot`. */
  topFrame(atRoot: number): number {
    return this.top ? this.tree.frame[this.top] : atRoot;
  }

  endStack(): void {
    this.tree.leaf[this.stacks++] = this.top;
  }

  finish(): StackTree {
    while (this.top) this.pop();
    this.pop();
    for (const name of NODE_COLUMNS) this.tree[name] = this.tree[name].subarray(0, this.nodes);
    return this.tree;
  }

  private grow(): void {
    for (const name of NODE_COLUMNS) {
      const larger = new Int32Array(Math.ceil(this.nodes * 1.5) + 16);
      larger.set(this.tree[name]);
      this.tree[name] = larger;
    }
  }
}

const RECENT_CALLEE_LIMIT = 255;

export function decodeStacks(builder: TreeBuilder, part: Uint8Array, frameCount: number): void {
  const [pops, pushes, { bytes: ranks }, newFrames] = streamsOf(part);
  const calleesOf = new Array<number[] | undefined>(frameCount + 1).fill(undefined);
  while (builder.top) builder.pop();
  for (let at = 0; !pops.isDone; builder.endStack()) {
    for (let count = pops.next(); count; count--) builder.pop();
    let frame = builder.topFrame(frameCount);
    for (const end = at + pushes.next(); at < end; at++) {
      calleesOf[frame] ??= [];
      const recent = calleesOf[frame] as number[];
      let place = ranks[at] - 1;
      frame = place < 0 ? newFrames.next() : recent[place];
      if (place < 0) {
        if (recent.length < RECENT_CALLEE_LIMIT) recent.push(frame);
        place = recent.length - 1;
      }
      for (; place; place--) recent[place] = recent[place - 1];
      recent[0] = frame;
      builder.push(frame);
    }
  }
}

/** Copies paths of an old tree, one stack after another, sharing what each has of the last. */
export class PathCopier {
  private readonly path: number[] = [];
  private readonly isOnPath: Uint8Array;
  private readonly fresh: Int32Array;

  /** `parent` and `frame` are by old node. */
  constructor(
    private readonly builder: TreeBuilder,
    private readonly parent: Int32Array,
    private readonly frame: Int32Array,
  ) {
    this.isOnPath = new Uint8Array(parent.length);
    this.isOnPath[0] = 1;
    this.fresh = new Int32Array(Math.min(parent.length, 1 << 17));
  }

  /** Leaves the builder at the copy of `leaf`. */
  moveTo(leaf: number): void {
    const { path, isOnPath, fresh, builder } = this;
    let count = 0;
    let shared = leaf;
    for (; !isOnPath[shared]; shared = this.parent[shared]) fresh[count++] = shared;
    while (path.length && path[path.length - 1] !== shared) {
      isOnPath[path.pop() as number] = 0;
      builder.pop();
    }
    while (count) {
      const node = fresh[--count];
      path.push(node);
      isOnPath[node] = 1;
      builder.push(this.frame[node]);
    }
  }
}

/** Calls `visit` with each flagged function's node that has no such node above it. */
export function visitOutermost(
  tree: StackTree,
  functionOfFrame: readonly number[],
  functions: Uint8Array,
  visit: (node: number) => void,
): void {
  for (let node = 1; node < tree.frame.length; ) {
    if (functions[functionOfFrame[tree.frame[node]]]) {
      visit(node);
      node = tree.next[node];
    } else node++;
  }
}

/** A flag for each stack that has one of the flagged functions. */
export function stacksWith(
  tree: StackTree,
  functionOfFrame: readonly number[],
  functions: Uint8Array,
): Uint8Array {
  const stacks = new Uint8Array(tree.leaf.length);
  visitOutermost(tree, functionOfFrame, functions, (node) => {
    for (let stack = tree.firstStack[node]; stack < tree.endStack[node]; stack++) stacks[stack] = 1;
  });
  return stacks;
}
