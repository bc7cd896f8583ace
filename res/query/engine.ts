/** Answers requests from a payload. It loads only the blocks that they need. */
import type { Range } from "../base/ranges";
import type { Block } from "../data/block";
import { decodeStackLabels, type StackLabels, valuesOfSets } from "../data/labels";
import type { Manifest, Measure, TableInfo } from "../data/manifest";
import { inflate, LABELS_PART, type PartSource, SYMBOLS_PART } from "../data/payload";
import { accumulate } from "../data/streams";
import { decodeSymbols } from "../data/symbols";
import { decodeStacks, type StackTree, TreeBuilder } from "../tree/stack_tree";
import { TALLY_WIDTH } from "../tree/sums";
import { BlockCache } from "./block_cache";
import { planSteps, type Step } from "./plan";
import type {
  Answer,
  BinsRequest,
  Grouping,
  Kind,
  Query,
  Request,
  Side,
  Sums,
  SumsRequest,
  TotalsRequest,
  TrackRequest,
  TrackValues,
} from "./protocol";
import { binsSink, edgesOf, type RowQuery, rangesSink, Scan, type Sink } from "./scan";
import { splitByStack, ThreadSplit } from "./split";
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

/** A scan, and the blocks that it has to see. */
interface Pass {
  table: TableInfo;
  scan: Scan;
  steps: Step[];
}

export class Engine {
  private readonly blocks: BlockCache;
  private readonly tracks = new Map<TableInfo, Track>();
  private lastTable?: TableInfo;
  private readonly labels = new Map<TableInfo, StackLabels>();
  private readonly handlers: {
    [K in Kind]: (request: Request<K>, pace: Pace) => Promise<Answer<K>>;
  } = {
    sums: this.sums,
    bins: this.bins,
    totals: this.totals,
    track: this.track,
    tree: this.tree,
    stackValues: this.stackValues,
    symbols: async () => decodeSymbols(await inflate(this.source, SYMBOLS_PART)),
  };

  constructor(
    private readonly manifest: Manifest,
    private readonly source: PartSource,
  ) {
    this.blocks = new BlockCache(manifest, source);
  }

  answer<K extends Kind>(kind: K, request: Request<K>, pace: Pace = () => {}): Promise<Answer<K>> {
    return this.handlers[kind].call(this, request, pace);
  }

  /** Decodes rows of the table that was last asked about, before a question needs them. */
  async prepare(pace: Pace): Promise<void> {
    const table = this.lastTable;
    if (!table) return;
    let hasRoom = true;
    for (const info of table.partitions.flatMap(({ blocks }) => blocks)) {
      await pace(0);
      const block = await this.blocks.load(table, info);
      if (hasRoom) for (const name of ["stack", "start"]) block.column(name);
      const kept = this.blocks.settle(block);
      if (kept === "nothing") return;
      hasRoom = kept === "columns";
    }
  }

  private async sums({ target, baseline, splitBy }: SumsRequest, pace: Pace): Promise<Sums> {
    const { stacks } = this.table(target.query.table);
    const width = baseline ? TALLY_WIDTH : 1;
    const split = splitBy?.by === "thread" ? new ThreadSplit(splitBy, stacks, width) : undefined;
    // Fresh memory that is read before it is written costs two page faults, not one.
    const cells = split?.numbers ?? new Float64Array((stacks + 1) * width).fill(0);
    const passOf = ({ query, ranges }: Side, i: number) => {
      const sink = rangesSink(cells, ranges, (split ? 0 : width) + i);
      const byStack = { ...sink, perStack: width, squaresAt: baseline ? 2 : 0 };
      return this.plan(query, ranges, edgesOf(ranges), byStack, split && splitBy);
    };
    const passes = (baseline ? [target, baseline] : [target]).map(passOf);
    await this.run(passes, pace, split && ((block, run) => split.takeRun(block, run)));
    let sums = split?.finish() ?? { cells, width };
    if (splitBy && !split) sums = splitByStack(sums, splitBy);
    for (let i = 0; i < width; i++) accumulate(sums.cells, i, width);
    return sums;
  }

  private async bins({ query, edges, lanes, isExact }: BinsRequest, pace: Pace) {
    const hasSlopes = !isExact && this.measure(query).spread === "even";
    const sink = binsSink(edges.length - 1, lanes, hasSlopes);
    const pass = this.plan(query, [[edges[0], edges[edges.length - 1]]], edges, sink, lanes);
    await this.run([pass], pace);
    pass.scan.finish();
    return sink.numbers;
  }

  private async totals({ query, ranges, by }: TotalsRequest, pace: Pace): Promise<Float64Array> {
    const totals = new Float64Array(by ? this.manifest.threads.length : 1);
    const lanes = by && { by, ofId: Int32Array.from(totals.keys()), count: totals.length };
    const sink = { ...rangesSink(totals, ranges, 0), ofThread: lanes?.ofId };
    await this.run([this.plan(query, ranges, edgesOf(ranges), sink, lanes)], pace);
    return totals;
  }

  private async track(
    { track: index, sources, edges }: TrackRequest,
    pace: Pace,
  ): Promise<TrackValues[]> {
    const info = this.manifest.tracks[index];
    const track = this.tracks.get(info) ?? { info, blocks: [] };
    const infos = this.tracks.has(info) ? [] : info.partitions.flatMap(({ blocks }) => blocks);
    await walk(
      infos,
      (own) => this.blocks.load(info, own),
      pace,
      (block) => track.blocks.push(block),
    );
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

  private async stackValues({ table, field }: Request<"stackValues">, pace: Pace) {
    const info = this.table(table);
    const labels = this.labels.get(info) ?? { states: [], sets: [] };
    const load = (index: number) => inflate(this.source, index);
    if (!this.labels.has(info))
      await walk(info.stackParts, load, pace, (part) => decodeStackLabels(labels, part));
    this.labels.set(info, labels);
    if (field === undefined) return Int32Array.from(labels.states);
    const none = this.manifest.labelFields[field].values.length;
    const ofSet = valuesOfSets(await load(LABELS_PART), field, none);
    return Int32Array.from(labels.sets, (set) => ofSet[set] ?? none);
  }

  private table(key: string): TableInfo {
    return this.manifest.profiles.find((profile) => profile.key === key) as TableInfo;
  }

  private measure({ table, measure }: Query): Measure {
    return this.table(table).measures.find(({ name }) => name === measure) as Measure;
  }

  private plan(
    query: Query,
    ranges: readonly Range[],
    edges: Float64Array,
    sink: Sink,
    groups?: Grouping,
  ): Pass {
    const { manifest } = this;
    const own: RowQuery = { ...query, measure: this.measure(query), clip: manifest.range };
    const { threads, weights } = query;
    const table = this.table(query.table);
    this.lastTable = table;
    const needsStacks = Boolean(own.stacks || sink.perStack);
    const question = {
      edges,
      ranges,
      needsStacks,
      threads,
      byThread: [threads, weights, groups?.ofId],
    };
    return { table, scan: new Scan(own, edges, sink), steps: planSteps(manifest, table, question) };
  }

  /** In the order of the page, so that a block which two passes need is loaded once. */
  private run(passes: Pass[], pace: Pace, afterRun?: (block: Block, run: number) => void) {
    const visits = passes
      .flatMap((pass) => pass.steps.map((step) => ({ ...pass, ...step })))
      .sort((a, b) => a.block.part - b.block.part);
    const load = ({ table, block }: (typeof visits)[number]) => this.blocks.load(table, block);
    return walk(visits, load, pace, (block, index) => {
      const { scan, hull } = visits[index];
      scan.add(block, hull, afterRun && ((run) => afterRun(block, run)));
      this.blocks.settle(block);
    });
  }
}
