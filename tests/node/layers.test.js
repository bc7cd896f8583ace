// The viewer's folders import one way only. Biome sees to it that no files form a cycle.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/program.js";

const LAYERS = [
  ...["base", "data", "tree", "query", "state", "layout", "scene", "workers"],
  ...["views/kit", "views/actions", "views/bars", "views/heat", "views/panes"],
];
const layerOf = (path) => LAYERS.findIndex((layer) => path.startsWith(`${layer}/`));

test("a folder of the viewer imports only those before it", () => {
  const res = join(ROOT, "res");
  const files = readdirSync(res, { recursive: true }).filter((path) => /\/.+\.ts$/.test(path));
  assert.ok(files.length > LAYERS.length);
  for (const path of files) {
    assert.ok(layerOf(path) >= 0, `${path} is in no layer`);
    for (const [, name] of readFileSync(join(res, path), "utf8").matchAll(/ from "(\.[^"]+)"/g))
      assert.ok(layerOf(join(dirname(path), name)) <= layerOf(path), `${path} imports ${name}`);
  }
});
