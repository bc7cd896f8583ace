/** A state's stacks: what its transforms make of them, and which its search and zooms pick. */
import { formatSteps, parseSteps } from "../state/steps";
import { earlierZoomOf, earlierZooms, narrowed, type Zoom } from "../state/zoom";
import { type Search, search } from "../tree/search";
import { stacksWith } from "../tree/stack_tree";
import { applyStep, isSearch, type Shape } from "../tree/transforms";
import { loadSplit } from "./dimensions";
import { loadStacks, loadSymbols } from "./recorded_stacks";
import type { Setting } from "./setting";

export interface Shaped extends Shape {
  /** By step: why it did nothing, where its search has a fault. */
  faults: readonly (string | undefined)[];
}

export interface Matches extends Search {
  /** A flag for each stack with a function that was found. */
  stacks?: Uint8Array;
}

export interface EarlierZooms {
  /** Oldest first. */
  zooms: Zoom[];
  /** Those together. Its frame is the last one's. */
  within?: Zoom;
}

const NO_SEARCH: Matches = {};

/** The stacks after the transforms. A further one starts from the last result. */
export async function loadShape(setting: Setting): Promise<Shaped> {
  const [symbols, tree] = await loadStacks(setting);
  const untouched: Shaped = { tree, faults: [] };
  const last = setting.cache.get("last shape", [tree], () => ({ text: "", shape: untouched }));
  const steps = parseSteps(setting.state.transforms);
  const text = formatSteps(steps);
  return setting.load("shape", [tree, text], async (signal) => {
    let shape = `${text}\n`.startsWith(`${last.text}\n`) ? last.shape : untouched;
    for (const step of steps.slice(shape.faults.length)) {
      const { found, fault }: Search = isSearch(step)
        ? await search(symbols, step[1], setting.recording.match, signal)
        : {};
      shape = { ...applyStep(shape, symbols, step, found), faults: [...shape.faults, fault] };
    }
    Object.assign(last, { text, shape });
    return shape;
  });
}

export async function loadMatches(setting: Setting): Promise<Matches> {
  const text = setting.state.search;
  if (!text) return NO_SEARCH;
  const [symbols, { tree }, split] = await Promise.all([
    loadSymbols(setting),
    loadShape(setting),
    loadSplit(setting, setting.state.split),
  ]);
  // Transforms and splits add names, which light up like any other.
  if (split) for (const value of split.values) symbols.groupMarker(split.name, value);
  const result = await setting.load("search", [text, symbols.role.length], (signal) =>
    search(symbols, text, setting.recording.match, signal),
  );
  return setting.cache.get("matches", [result, tree], () => {
    return { ...result, stacks: result.found && stacksWith(tree, symbols.function, result.found) };
  });
}

export async function loadEarlierZooms(setting: Setting): Promise<EarlierZooms> {
  const { state } = setting;
  if (!state.within) return { zooms: [] };
  const [symbols, tree] = await loadStacks(setting);
  const states = earlierZooms(state);
  const splits = await Promise.all(states.map(({ split }) => loadSplit(setting, split)));
  return setting.cache.get("earlier zooms", [tree, state.within], () => {
    const zooms = states.map((own, i) => earlierZoomOf(symbols, tree, own, splits[i]));
    const last = zooms.at(-1);
    return { zooms, within: last && narrowed(last, ...zooms.slice(0, -1)) };
  });
}
