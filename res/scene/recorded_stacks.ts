/** A profile's stacks as the page holds them, before any transform. */
import type { TableInfo } from "../data/manifest";
import { Symbols } from "../data/symbols";
import type { StackTree } from "../tree/stack_tree";
import type { Setting } from "./setting";

export function loadSymbols(setting: Setting): Promise<Symbols> {
  return setting.load("symbols", [], async (signal) =>
    Object.assign(new Symbols(), await setting.recording.ask("symbols", undefined, signal)),
  );
}

export function loadStacks(
  setting: Setting,
  { key: table } = setting.profile,
): Promise<[Symbols, StackTree]> {
  return Promise.all([loadSymbols(setting), setting.ask(`tree ${table}`, [], "tree", { table })]);
}

/** By stack, an index into `values`, or their count for none. Nothing if the table lacks the field. */
export async function loadField(setting: Setting, table: TableInfo, name: string) {
  const field = setting.manifest.labelFields.findIndex((own) => own.name === name);
  if (field < 0 || !table.dimensions.includes(name)) return undefined;
  const request = { table: table.key, field };
  const codes = await setting.ask(`field ${field} of ${table.key}`, [], "stackValues", request);
  return { codes, values: setting.manifest.labelFields[field].values };
}
