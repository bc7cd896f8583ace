/** Saves the view as collapsed stacks. */
import { collapsedLines } from "../model/collapsed";
import type { App } from "./app";
import { el } from "./dom";

const WORK_SLICE_MS = 50;

export function download({ manifest, scene }: App, extension: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  const name = `${manifest.title.replace(/\.jfr\b/, "")}-${scene.profile.info.key}`;
  el("a", { href, download: `${name.replace(/[^\p{L}\d.-]+/gu, "_")}.${extension}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export async function saveCollapsed(app: App): Promise<void> {
  const { state, baseline } = app.scene;
  const calls = app.scene.newCallTree();
  const pieces: Blob[] = [];
  let [lines, deadline] = [[] as string[], performance.now() + WORK_SLICE_MS];
  for (const line of collapsedLines(calls, state.names, Boolean(baseline))) {
    if (lines.push(line) % 256 || performance.now() < deadline) continue;
    pieces.push(new Blob([lines.join("")]));
    await new Promise((resume) => setTimeout(resume));
    [lines, deadline] = [[], performance.now() + WORK_SLICE_MS];
  }
  download(app, "collapsed", new Blob([...pieces, lines.join("")], { type: "text/plain" }));
}
