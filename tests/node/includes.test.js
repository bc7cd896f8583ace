// The converter's folders include one way only, and its modules form no cycle.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { ROOT } from "../support/program.js";

const FOLDERS = [
  ...["base", "formats", "formats/jfr", "formats/perf", "formats/dump", "input", "model", "query"],
  ...["readers", "readers/jfr", "readers/perf", "merge/chunks", "merge/estimates"],
  ...["merge/fields", "merge/requests", "merge/busy", "merge"],
  ...["analysis/signals", "analysis/spikes", "analysis/detectors", "analysis/explain", "analysis"],
  ...["output", "output/text", "output/pprof", "output/svg", "output/page", "cli"],
];

/** For each module, which is a source with its header, the others that it includes. */
function readModules() {
  const src = join(ROOT, "src");
  const modules = new Map();
  for (const path of readdirSync(src, { recursive: true }).filter((p) => /\.[ch]$/.test(p))) {
    const name = path.slice(0, -2);
    // Generated headers have no folder.
    const includes = readFileSync(join(src, path), "utf8").matchAll(/^#include "(.+\/.+)\.h"/gm);
    const others = [...includes].map((match) => match[1]).filter((other) => other !== name);
    modules.set(name, [...(modules.get(name) ?? []), ...others]);
  }
  assert.ok(modules.size > FOLDERS.length);
  return modules;
}

test("a folder of the converter includes only those before it", () => {
  const placeOf = (name) => FOLDERS.indexOf(dirname(name));
  for (const [name, others] of readModules()) {
    assert.ok(placeOf(name) >= 0, `the folder of ${name} has no place in the order`);
    for (const other of others)
      assert.ok(placeOf(other) <= placeOf(name), `${name} includes ${other}`);
  }
});

test("no modules of the converter include each other", () => {
  const modules = readModules();
  const cleared = new Set();
  const visit = (name, trail) => {
    if (cleared.has(name)) return;
    assert.ok(!trail.includes(name), [...trail.slice(trail.indexOf(name)), name].join(" → "));
    for (const other of modules.get(name)) visit(other, [...trail, name]);
    cleared.add(name);
  };
  for (const name of modules.keys()) visit(name, []);
});
