/** Saves the view as collapsed stacks. */

import type { Scene } from "../../scene/scene";
import { loadScene } from "../../scene/scene";
import type { Setting } from "../../scene/setting";
import { isGraph, narrowed } from "../../state/zoom";
import { collapsedLines } from "../../tree/collapsed";
import { stacksWith } from "../../tree/stack_tree";
import { el } from "../kit/dom";
import { formatSides } from "../kit/frame_text";
import { say } from "../kit/popups";

const WORK_SLICE_MS = 50;

export function download({ manifest, profile }: Setting, extension: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  const name = `${manifest.title.replace(/\.jfr\b/, "")}-${profile.key}`;
  el("a", { href, download: `${name.replace(/[^\p{L}\d.-]+/gu, "_")}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The stacks that the view shows, and in words how they differ from the selection's. */
function shownPart(scene: Scene) {
  const { state, symbols, zoom } = scene;
  const middle = state.view === "callers" ? scene.middleFunction : "";
  // A graph lights up a search's matches; a list has nothing else.
  const found = isGraph(state) || middle ? undefined : scene.matches.stacks;
  const stacks = middle ? stacksWith(scene.tree, symbols.function, symbols.named(middle)) : found;
  const isBottomUp = (state.view === "table" ? state.tree : state.view) === "bottom-up";
  const notes = [
    zoom && zoom.frame >= 0 && `zoomed to ${symbols.label(zoom.frame, "", "simple")}`,
    middle && `with ${middle}`,
    found && "matching the search",
    isBottomUp && "leaves first",
  ];
  return { rows: narrowed({ stacks }, zoom), isBottomUp, notes: notes.filter(Boolean) };
}

export async function saveCollapsed(setting: Setting): Promise<void> {
  const scene = await loadScene(setting);
  const { state, baseline, measure } = scene;
  const { rows, isBottomUp, notes } = shownPart(scene);
  const calls = await scene.loadCallTree(rows);
  const { total } = calls.root(isBottomUp);
  if (!total.value && !total.base) return say("There is nothing to save: the view is empty.");
  const pieces: Blob[] = [];
  let [lines, deadline] = [[] as string[], performance.now() + WORK_SLICE_MS];
  for (const line of collapsedLines(calls, state.names, Boolean(baseline), isBottomUp)) {
    if (lines.push(line) % 256 || performance.now() < deadline) continue;
    pieces.push(new Blob([lines.join("")]));
    await new Promise((resume) => setTimeout(resume));
    [lines, deadline] = [[], performance.now() + WORK_SLICE_MS];
  }
  download(scene, "collapsed", new Blob([...pieces, lines.join("")], { type: "text/plain" }));
  say(`${[`Saved ${formatSides(total, measure, Boolean(baseline))}`, ...notes].join(", ")}.`);
}
