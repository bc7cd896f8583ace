/** Finds the stored tables behind a query, and what their stacks are labelled with. */
import { ACTIVITY_FIELD, IDLE } from "../data/activities";
import { decodeStackLabels, type StackLabels, valuesOfSets } from "../data/labels";
import type { Manifest, Measure, TableInfo } from "../data/manifest";
import { inflate, LABELS_PART, type PartSource } from "../data/payload";
import type { Query } from "./protocol";
import { type Pace, walk } from "./walk";

/** A table that has rows, and its part of a query. */
export interface Member {
  table: TableInfo;
  query: Query;
  measure: Measure;
  /** The number that its first stack has in the table that was asked about. */
  firstStack: number;
}

/** Each table can count its rows, whether or not it offers that as a measure. */
const COUNT: Measure = {
  name: "count",
  label: "count",
  unit: "count",
  spread: "none",
  column: "count",
  total: 0,
};

export class Tables {
  private readonly labels = new Map<TableInfo, StackLabels>();
  private readonly activities = new Map<TableInfo, Int32Array>();
  private readonly activityField: number;

  constructor(
    private readonly manifest: Manifest,
    private readonly source: PartSource,
  ) {
    this.activityField = manifest.labelFields.findIndex(({ name }) => name === ACTIVITY_FIELD);
  }

  named(key: string): TableInfo {
    const { profiles, tracks, supplements } = this.manifest;
    return [...profiles, ...tracks, ...supplements].find((own) => own.key === key) as TableInfo;
  }

  async stackValues(table: TableInfo, field: number | undefined, pace: Pace): Promise<Int32Array> {
    const labels = this.labels.get(table) ?? { states: [], sets: [] };
    const load = (index: number) => inflate(this.source, index);
    if (!this.labels.has(table))
      await walk(table.stackParts, load, pace, (part) => decodeStackLabels(labels, part));
    this.labels.set(table, labels);
    if (field === undefined) return Int32Array.from(labels.states);
    const none = this.manifest.labelFields[field].values.length;
    const ofSet = valuesOfSets(await load(LABELS_PART), field, none);
    return Int32Array.from(labels.sets, (set) => ofSet[set] ?? none);
  }

  /** By stack, for a table that has that dimension. */
  async activitiesOf(table: TableInfo, pace: Pace): Promise<Int32Array> {
    const codes =
      this.activities.get(table) ?? (await this.stackValues(table, this.activityField, pace));
    this.activities.set(table, codes);
    return codes;
  }

  async membersOf(query: Query, pace: Pace): Promise<Member[]> {
    const whole = this.named(query.table);
    const measure = whole.measures.find(({ name }) => name === query.measure) ?? COUNT;
    if (!whole.members.length) return [{ table: whole, query, measure, firstStack: 0 }];
    const { values } = this.manifest.labelFields[this.activityField];
    const counts = [...values.map((value) => Number(query.withIdle || value !== IDLE)), 0];
    const members: Member[] = [];
    let firstStack = 0;
    for (const table of whole.members.map((key) => this.named(key))) {
      const activities = await this.activitiesOf(table, pace);
      const stacks = new Uint8Array(table.stacks).map(
        (_, id) => counts[activities[id]] & (query.stacks?.[firstStack + id] ?? 1),
      );
      const own = { ...measure, spread: table.spread };
      members.push({ table, query: { ...query, stacks }, measure: own, firstStack });
      firstStack += table.stacks;
    }
    return members;
  }
}
