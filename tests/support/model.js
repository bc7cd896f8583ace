// The viewer's own model, run under Node on pages that the converter wrote.
import { execFileSync } from "node:child_process";
import { setMaxListeners } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { file, parseCollapsed, ROOT } from "./program.js";

// Many questions wait on one signal, which Node would take for a leak.
setMaxListeners(0);

const cwd = join(ROOT, "res");
const input = readdirSync(cwd, { recursive: true })
  .filter((name) => /^(?!views\/|workers\/).+\/.+\.ts$/.test(name))
  .map((name) => `export * from "./${name}";`)
  .join("");
const bundle = execFileSync("esbuild", ["--bundle", "--format=esm", "--target=es2022"], {
  cwd,
  input,
});
export const model = await import(pathToFileURL(file("model.mjs", bundle)));

/** A Recording that answers in this thread. `read` lists the parts that have been asked for. */
export async function openPage(path) {
  const parts = [...readFileSync(path, "latin1").matchAll(/id="part-\d+">([^<]*)/g)];
  const read = [];
  const source = async (index) => {
    read.push(index);
    return parts[index][1];
  };
  const manifest = await model.readManifest(source);
  const engine = new model.Engine(manifest, source);
  return {
    manifest,
    ask: (kind, request) => engine.answer(kind, request),
    match: async (expression, names) => model.flagMatches(expression, names),
    engine,
    source,
    read,
    cache: new model.Cache(),
  };
}

const exported = new WeakMap();

/** What the page shows for a fragment, given as text or as an object. */
export async function sceneOf(opened, fragment = {}) {
  const state = model.readLink(String(new URLSearchParams(fragment)), opened.manifest);
  const scene = await model.loadScene(new model.Setting(opened, state, opened.cache).ofTab);
  exported.set(scene, await scene.loadCallTree(scene.zoom));
  return scene;
}

export function stacksOf(scene) {
  return parseCollapsed([...model.collapsedLines(exported.get(scene), "", false)].join(""));
}

/** The scene's rows between each two edges. */
export async function binsOf(scene, edges, isExact = false) {
  const query = await model.loadQuery(scene, scene.main);
  return scene.recording.ask("bins", { query, edges: Float64Array.from(edges), isExact });
}
