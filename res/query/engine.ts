/** Answers requests from a payload. It loads only the blocks that they need. */
import type { Range } from "../base/ranges";
import type { Rows } from "../data/block";
import type { Manifest, TableInfo } from "../data/manifest";
import { inflate, type PartSource, SYMBOLS_PART } from "../data/payload";
import { accumulate } from "../data/streams";
import { decodeSymbols } from "../data/symbols";
import { decodeStacks, type StackTree, TreeBuilder } from "../tree/stack_tree";
import { TALLY_WIDTH } from "../tree/sums";
import { BlockCache } from "./block_cache";
import { agreeInGroups, planSteps, type Question, type Step } from "./plan";
import type {
  Answer,
  BinsRequest,
  Grouping,
  Kind,
  Query,
  Request,
  Row,
  RowList,
  RowsRequest,
  Side,
  Sums,
  SumsRequest,
  ThreadTimes,
  TimesRequest,
  TotalsRequest,
  TrackRequest,
  TrackValues,
} from "./protocol";
import { layerCount, recoding } from "./recoding";
import { RowLister, visitRows } from "./row_list";
import { binsSink, edgesOf, rangesSink, Scan, type Sink } from "./scan";
import { splitByStack, ThreadSplit } from "./split";
import { weighStacks } from "./stack_weights";
import { type Member, Tables } from "./tables";
import { rowsDuring, TimesGatherer } from "./thread_times";
import { type Track, trackValues } from "./track_values";
import { type Pace, walk } from "./walk";

/** The blocks of one table that a question needs, and what is done with each. */
interface Pass {
  table: TableInfo;
  steps: Step[];
  /** Its part of the question. */
  query: Query;
  visit: (block: Rows, hull: Range) => void;
}

/** What a scan is asked, besides its query. */
interface Errand {
  ranges: readonly Range[];
  edges: Float64Array;
  sink: Sink;
  groups?: Grouping;
  layers?: BinsRequest["layers"];
  afterRun?: (block: Rows, run: number, firstStack: number) => void;
}

export class Engine {
  private readonly blocks: BlockCache;
  private readonly tracks = new Map<TableInfo, Track>();
  private lastTable?: TableInfo;
  private readonly tables: Tables;
  private readonly handlers: {
    [K in Kind]: (request: Request<K>, pace: Pace) => Promise<Answer<K>>;
  } = {
    sums: this.sums,
    bins: this.bins,
    totals: this.totals,
    rows: this.rows,
    times: this.times,
    track: this.track,
    tree: this.tree,
    stackValues: ({ table, field }, pace) =>
      this.tables.stackValues(this.tables.named(table), field, pace),
    symbols: async () => decodeSymbols(await inflate(this.source, SYMBOLS_PART)),
  };

  constructor(
    private readonly manifest: Manifest,
    private readonly source: PartSource,
  ) {
    this.blocks = new BlockCache(manifest, source);
    this.tables = new Tables(manifest, source);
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
    const { stacks } = this.tables.named(target.query.table);
    const width = baseline ? TALLY_WIDTH : 1;
    const split = splitBy?.by === "thread" ? new ThreadSplit(splitBy, stacks, width) : undefined;
    // Fresh memory that is read before it is written costs two page faults, not one.
    const cells = split?.numbers ?? new Float64Array((stacks + 1) * width).fill(0);
    const passes: Pass[] = [];
    for (const [i, { query, ranges }] of (baseline ? [target, baseline] : [target]).entries()) {
      const whole = rangesSink(cells, ranges, (split ? 0 : width) + i);
      const errand: Errand = {
        ranges,
        edges: edgesOf(ranges),
        sink: { ...whole, perStack: width, squaresAt: baseline ? 2 : 0 },
        groups: split && splitBy,
        afterRun: split?.takeRun.bind(split),
      };
      passes.push(...(await this.scans(query, errand, pace)));
    }
    await this.run(passes, pace);
    let sums = split?.finish() ?? { cells, width };
    if (splitBy && !split) sums = splitByStack(sums, splitBy);
    for (const [i, side] of [target, baseline].entries())
      if (side?.stackWeights) weighStacks(sums, i, side.stackWeights);
    for (let i = 0; i < width; i++) accumulate(sums.cells, i, width);
    return sums;
  }

  private async bins({ query, edges, lanes, layers, isExact }: BinsRequest, pace: Pace) {
    const hasSlopes = !isExact && this.tables.named(query.table).spread === "even";
    const sink = binsSink(edges.length - 1, lanes, layerCount(layers), hasSlopes);
    const ranges: Range[] = [[edges[0], edges[edges.length - 1]]];
    const passes = await this.scans(query, { ranges, edges, sink, groups: lanes, layers }, pace);
    await this.run(passes, pace);
    passes[0].scan.finish();
    return sink.numbers;
  }

  private async totals({ query, ranges, by }: TotalsRequest, pace: Pace): Promise<Float64Array> {
    const totals = new Float64Array(by ? this.manifest.threads.length : 1);
    const lanes = by && { by, ofId: Int32Array.from(totals.keys()), count: totals.length };
    const sink = { ...rangesSink(totals, ranges, 0), ofThread: lanes?.ofId };
    const errand = { ranges, edges: edgesOf(ranges), sink, groups: lanes };
    await this.run(await this.scans(query, errand, pace), pace);
    return totals;
  }

  private async rows(request: RowsRequest, pace: Pace): Promise<RowList> {
    const lister = new RowLister(request);
    await this.eachRow(request, pace, (row, _, isFolded) => lister.add(row, isFolded));
    return lister.finish();
  }

  private async times(request: TimesRequest, pace: Pace): Promise<ThreadTimes> {
    const gatherer = new TimesGatherer(this.manifest, request.by);
    await this.eachRow(request, pace, (row, { spread }, isFolded) =>
      gatherer.add(row, isFolded ? "even" : spread),
    );
    return gatherer.finish();
  }

  private async eachRow(
    { ranges, query }: Side,
    pace: Pace,
    visit: (row: Row, table: TableInfo, isFolded: boolean) => void,
  ): Promise<void> {
    const { threads } = query;
    const { resolution } = this.manifest;
    const question: Question = {
      edges: edgesOf(ranges),
      ranges,
      needs: "rows",
      threads,
      byThread: [],
    };
    const passes = (await this.tables.membersOf(query, pace)).map(
      ({ table, query: own, firstStack }): Pass => ({
        table,
        steps: planSteps(this.manifest, table, question),
        query: own,
        visit: (block) =>
          visitRows(block, { query: own, ranges }, { firstStack, resolution }, (row) =>
            visit(row, table, block.info.isFolded),
          ),
      }),
    );
    await this.run(passes, pace);
  }

  private async track(
    { track: index, measure, sources, edges }: TrackRequest,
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
    return sources.map((source) => trackValues(this.manifest, track, measure, source, edges));
  }

  private async tree({ table }: Request<"tree">, pace: Pace): Promise<StackTree> {
    const { stacks, nodes, stackParts } = this.tables.named(table);
    const builder = new TreeBuilder(stacks, nodes);
    await walk(
      stackParts,
      (index) => inflate(this.source, index),
      pace,
      (part) => decodeStacks(builder, part, this.manifest.frames),
    );
    return builder.finish();
  }

  private async needsOf({ table, query }: Member, { sink, layers }: Errand, pace: Pace) {
    if (query.durations || query.during || layers === "duration") return "rows";
    if (!layers && sink.perStack) return "stacks";
    if (!layers && !query.stacks) return "nothing";
    const totals = [table, ...table.partitions].flatMap((own) => own.totals);
    if (!totals.some(({ hasActivities }) => hasActivities)) return "stacks";
    const activities = await this.tables.activitiesOf(table, pace);
    const agree = agreeInGroups([query.stacks, layers?.ofId], (stack) => activities[stack]);
    return agree ? "activities" : "stacks";
  }

  private async scan(member: Member, whole: Errand, pace: Pace): Promise<Pass & { scan: Scan }> {
    const { table, query, measure, firstStack } = member;
    const { ranges, edges, groups, afterRun } = whole;
    const layers =
      typeof whole.layers === "object"
        ? {
            ...whole.layers,
            ofId: whole.layers.ofId.subarray(firstStack, firstStack + table.stacks),
          }
        : whole.layers;
    const own = { ...query, ...recoding(query, table.stacks, layers), measure };
    const sink = { ...whole.sink, firstStack: layers ? 0 : firstStack };
    const scan = new Scan({ ...own, clip: this.manifest.range }, edges, sink);
    const { threads, weights } = query;
    const needs = await this.needsOf(member, { ...whole, layers }, pace);
    const byThread = [threads, weights, groups?.ofId];
    this.lastTable = table;
    return {
      table,
      scan,
      query,
      steps: planSteps(this.manifest, table, { edges, ranges, needs, threads, byThread }),
      visit: (block, hull) =>
        scan.add(block, hull, afterRun && ((run) => afterRun(block, run, firstStack))),
    };
  }

  private async scans(query: Query, errand: Errand, pace: Pace) {
    const members = await this.tables.membersOf(query, pace);
    return Promise.all(members.map((member) => this.scan(member, errand, pace)));
  }

  /** In the order of the page, so that a block which two passes need is loaded once. */
  private run(passes: Pass[], pace: Pace) {
    const visits = passes
      .flatMap((pass) => pass.steps.map((step) => ({ ...pass, ...step })))
      .sort((a, b) => a.block.part - b.block.part);
    const load = ({ table, block }: (typeof visits)[number]) => this.blocks.load(table, block);
    return walk(visits, load, pace, (block, index) => {
      const { table, query, visit, hull } = visits[index];
      visit(rowsDuring(block, table.spread, query, this.manifest), hull);
      this.blocks.settle(block);
    });
  }
}
