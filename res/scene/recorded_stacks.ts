/** A profile's stacks as the page holds them, before any transform. */
import { Symbols } from "../data/symbols";
import type { StackTree } from "../tree/stack_tree";
import type { Setting } from "./setting";

export function loadSymbols(setting: Setting): Promise<Symbols> {
  return setting.load("symbols", [], async (signal) =>
    Object.assign(new Symbols(), await setting.recording.ask("symbols", undefined, signal)),
  );
}

export function loadStacks(setting: Setting): Promise<[Symbols, StackTree]> {
  const table = setting.profile.key;
  return Promise.all([loadSymbols(setting), setting.ask(`tree ${table}`, [], "tree", { table })]);
}
