/** Answers requests from a payload. It loads only the blocks that they touch, and keeps those. */
import { intersecting, type Range } from "../base/ranges";
import type { BlockInfo, Manifest, Measure, ProfileInfo } from "../data/manifest";
import { inflate, type PartSource, SYMBOLS_PART } from "../data/payload";
import { Block } from "../data/rows";
import { accumulate } from "../data/streams";
import { decodeSymbols } from "../data/symbols";
import { decodeStacks, type StackTree, TreeBuilder } from "../tree/stack_tree";
import { TALLY_WIDTH } from "../tree/sums";
import { Bins, type RowQuery, weighStacks } from "./aggregate";
import type {
  Answer,
  BinsRequest,
  Kind,
  Query,
  Request,
  Sums,
  SumsRequest,
  TotalsRequest,
  TrackRequest,
  TrackValues,
} from "./protocol";
import { splitRows, withoutEmpty } from "./split";
import { type Track, trackValues } from "./track_values";

/** Awaited between blocks, with the share that is done. It throws to cancel the request. */
export type Pace = (done: number) => Promise<void> | void;

/** The main thread hands out the parts, and may be busy when the next one is due. */
const PARTS_AHEAD = 4;

/** Visits what `load` makes of each item, in order. */
async function walk<Item, Loaded>(
  items: readonly Item[],
  load: (item: Item) => Promise<Loaded>,
  pace: Pace,
  visit: (loaded: Loaded, index: number) => void,
): Promise<void> {
  const ahead: Promise<Loaded>[] = [];
  for (let index = 0; index < items.length; index++) {
    await pace(index / items.length);
    for (const item of items.slice(index + ahead.length, index + PARTS_AHEAD)) {
      const loading = load(item);
      // A failure counts when its turn comes.
      loading.catch(() => {});
      ahead.push(loading);
    }
    visit(await (ahead.shift() as Promise<Loaded>), index);
  }
}

export class Engine {
  private readonly blocks = new Map<BlockInfo, Promise<Block>>();
  private readonly tracks = new Map<ProfileInfo, Track>();
  private readonly handlers: {
    [K in Kind]: (request: Request<K>, pace: Pace) => Promise<Answer<K>>;
  } = {
    sums: this.sums,
    bins: this.bins,
    totals: this.totals,
    track: this.track,
    tree: this.tree,
    symbols: async () => decodeSymbols(await inflate(this.source, SYMBOLS_PART)),
  };

  constructor(
    private readonly manifest: Manifest,
    private readonly source: PartSource,
  ) {}

  answer<K extends Kind>(kind: K, request: Request<K>, pace: Pace = () => {}): Promise<Answer<K>> {
    return this.handlers[kind].call(this, request, pace);
  }

  private async sums({ target, baseline, splitBy }: SumsRequest, pace: Pace): Promise<Sums> {
    const sides = baseline ? [target, baseline] : [target];
    const { stacks } = this.table(target.query.table);
    const infos = this.blocksIn(
      target.query,
      sides.flatMap(({ ranges }) => ranges),
    );
    const split = splitBy && splitRows(await this.loadBlocks(infos, pace), stacks, splitBy);
    const width = baseline ? TALLY_WIDTH : 1;
    // Fresh memory that is read before it is written costs two page faults, not one.
    const cells = new Float64Array(((split?.oldStack.length ?? stacks) + 1) * width).fill(0);
    await this.walkBlocks(infos, pace, (block, index) => {
      sides.forEach(({ query, ranges }, i) => {
        const table = { cells, width, valueAt: width + i, squaresAt: baseline ? width + 2 + i : 0 };
        weighStacks(block, this.resolve(query), ranges, table, split?.restacked[index]);
      });
    });
    const sums = split ? withoutEmpty(cells, width, split) : { cells, width };
    for (let i = 0; i < width; i++) accumulate(sums.cells, i, width);
    return sums;
  }

  /** Only the cells in `ranges` come out right. */
  private async bins(
    { query, edges, lanes, isExact }: BinsRequest,
    pace: Pace,
    ranges?: readonly Range[],
  ): Promise<Float64Array> {
    const bins = new Bins(edges, this.resolve(query), lanes, isExact);
    await this.walkBlocks(this.blocksIn(query, ranges ?? [bins.range]), pace, (block) =>
      bins.addBlock(block),
    );
    return bins.finish();
  }

  /** Rows between the ranges fall in cells that are not added. */
  private async totals({ query, ranges, by }: TotalsRequest, pace: Pace): Promise<Float64Array> {
    const totals = new Float64Array(by ? this.manifest[`${by}s`].length : 1);
    if (!ranges.length) return totals;
    const lanes = by && { by, ofId: Int32Array.from(totals.keys()), count: totals.length };
    const edges = Float64Array.from(ranges.flat());
    const cells = edges.length - 1;
    (await this.bins({ query, edges, lanes, isExact: true }, pace, ranges)).forEach((value, at) => {
      if (!((at % cells) % 2)) totals[Math.floor(at / cells)] += value;
    });
    return totals;
  }

  private async track(
    { track: index, sources, edges }: TrackRequest,
    pace: Pace,
  ): Promise<TrackValues[]> {
    const info = this.manifest.tracks[index];
    const track = this.tracks.get(info) ?? {
      info,
      blocks: await this.loadBlocks(info.blocks, pace),
    };
    this.tracks.set(info, track);
    return sources.map((source) => trackValues(this.manifest, track, source, edges));
  }

  private async tree({ table }: Request<"tree">, pace: Pace): Promise<StackTree> {
    const { stacks, nodes, stackParts } = this.table(table);
    const builder = new TreeBuilder(stacks, nodes);
    await walk(
      stackParts,
      (index) => inflate(this.source, index),
      pace,
      (part) => decodeStacks(builder, part, this.manifest.frames),
    );
    return builder.finish();
  }

  private table(key: string): ProfileInfo {
    return this.manifest.profiles.find((profile) => profile.key === key) as ProfileInfo;
  }

  private resolve(query: Query): RowQuery {
    const measure = this.table(query.table).measures.find(({ name }) => name === query.measure);
    return { ...query, measure: measure as Measure, clip: this.manifest.range };
  }

  private blocksIn({ table }: Query, ranges: readonly Range[]): BlockInfo[] {
    return this.table(table).blocks.filter(({ time }) => intersecting(ranges, time).length);
  }

  private walkBlocks(
    infos: readonly BlockInfo[],
    pace: Pace,
    visit: (block: Block, index: number) => void,
  ): Promise<void> {
    return walk(infos, (info) => this.block(info), pace, visit);
  }

  private async loadBlocks(infos: readonly BlockInfo[], pace: Pace): Promise<Block[]> {
    const blocks: Block[] = [];
    await this.walkBlocks(infos, pace, (block) => blocks.push(block));
    return blocks;
  }

  private block(info: BlockInfo): Promise<Block> {
    const { resolution } = this.manifest;
    const block =
      this.blocks.get(info) ??
      inflate(this.source, info.part).then((part) => new Block(part, info, resolution));
    this.blocks.set(info, block);
    return block;
  }
}
