/** The selection's totals by thread, by source, and by each value of the profile's dimensions. */
import { type Dimension, totalsByValue } from "../data/dimensions";
import type { Query } from "../query/protocol";
import { apartFrom, conditionOn } from "../state/conditions";
import { narrowed } from "../state/zoom";
import { StackSums } from "../tree/sums";
import { loadRowsMeeting, loadStacksInRequests } from "./dimensions";
import { loadHolderRows } from "./holders";
import type { Scene } from "./scene";

/** Each of its answers follows the zoom and all choices but its own. */
export class Shares {
  /** By the name of the condition that is left out. Most dimensions have none, and share one. */
  private readonly sums = new Map<string | undefined, Promise<StackSums>>();

  constructor(private readonly scene: Scene) {}

  async byValue(dimension: Dimension): Promise<Float64Array> {
    const own = conditionOn(this.scene.target.conditions, dimension.name)?.name;
    const loading = this.sums.get(own) ?? this.loadSums(own);
    this.sums.set(own, loading);
    const sums = await loading;
    return totalsByValue(dimension, (stack) => sums.value(stack, stack + 1));
  }

  byThread(): Promise<Float64Array> {
    return this.totalsOf(this.scene.target.sourceThreads);
  }

  async bySource(): Promise<Float64Array> {
    const { manifest, target } = this.scene;
    const totals = new Float64Array(manifest.sources.length);
    for (const [id, total] of (await this.totalsOf(target.chosenThreads)).entries())
      totals[manifest.threads[id][2]] += total;
    return totals;
  }

  private async query(threads?: Uint8Array, without?: string): Promise<Query> {
    const { scene } = this;
    const conditions = apartFrom(scene.target.conditions, without ? [{ name: without }] : []);
    const { unfiltered, shape, durations, target, zoom } = scene;
    const holders = await loadHolderRows(scene);
    const rows = { ...unfiltered, threads, stacks: shape.kept, durations, during: holders?.during };
    const inside = await loadStacksInRequests(scene, target);
    return narrowed(rows, await loadRowsMeeting(scene, conditions), inside, holders, zoom);
  }

  private async totalsOf(threads?: Uint8Array): Promise<Float64Array> {
    const { recording, target, signal } = this.scene;
    const query = await this.query(threads);
    return recording.ask("totals", { query, ranges: target.ranges, by: "thread" }, signal);
  }

  private async loadSums(without?: string): Promise<StackSums> {
    const { recording, target, signal } = this.scene;
    const side = { query: await this.query(target.threads, without), ranges: target.ranges };
    const { cells, width } = await recording.ask("sums", { target: side }, signal);
    return new StackSums(cells, width);
  }
}
