// The viewer's own model, run under Node on pages that the converter wrote.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { file, parseCollapsed, ROOT } from "./program.js";

const cwd = join(ROOT, "res");
const input = readdirSync(cwd, { recursive: true })
  .filter((name) => /^(?!views\/).+\/.+\.ts$/.test(name))
  .map((name) => `export * from "./${name}";`)
  .join("");
const bundle = execFileSync("esbuild", ["--bundle", "--format=esm", "--target=es2022"], {
  cwd,
  input,
});
export const model = await import(pathToFileURL(file("model.mjs", bundle)));

export function openPage(path) {
  const parts = [...readFileSync(path, "latin1").matchAll(/id="part-\d+">([^<]*)/g)];
  return model.Recording.open(async (index) => Buffer.from(parts[index][1], "base64"));
}

/** What the page shows for a fragment, given as an object. */
export async function sceneOf(opened, fragment = {}) {
  const state = model.parseState(String(new URLSearchParams(fragment)), opened.manifest.view);
  const profile = await opened.loadRows(model.chosenProfile(opened.manifest, state));
  await opened.loadStacks(profile);
  return new model.Scene(opened, profile, state, new model.Cache());
}

export function stacksOf(scene) {
  return parseCollapsed(
    [...model.collapsedLines(scene.newCallTree(scene.zoom), "", false)].join(""),
  );
}
