import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync } from "node:fs";
import { cpus } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { corpus, ROOT, sample, shared } from "../../tests/support/program.js";
import { measureActions } from "./actions.js";
import { compareContainers, compareConversion, compareFeatures } from "./conversion.js";
import { compareSummaries, measureOwnFeatures } from "./diagnosis.js";
import { comparePages } from "./pages.js";
import { compareWithRelease } from "./release.js";
import { measureScale } from "./scale.js";

const folder = join(ROOT, "build-benchmark");
const hours = ["hour-asprof.jfr", "hour-jdk.jfr"]
  .map((name) => join(folder, name))
  .filter(existsSync);

function defaultInputs() {
  if (!existsSync(shared("bench"))) return [sample("library.jfr"), sample("library-jdk.jfr")];
  mkdirSync(folder, { recursive: true });
  const made = (name, make) => {
    const path = join(folder, name);
    if (!existsSync(path)) make(path);
    return path;
  };
  const [shop, javac, jdk] = ["shop-asprof", "javac-asprof", "shop-jdk"].map((name) =>
    made(`${name}.jfr`, (path) =>
      execFileSync("zstd", ["-qd", shared(`bench/${name}.jfr.zst`), "-o", path]),
    ),
  );
  const day = made("day.jfr", (path) =>
    execFileSync(shared("bench/stretch"), [shop, path, "12", "12"]),
  );
  return [shop, javac, day, jdk, ...hours, corpus("jmc-jdk21.jfr")];
}

const { values, positionals } = parseArgs({
  options: { only: { type: "string" }, runs: { type: "string", default: "3" } },
  allowPositionals: true,
});
const inputs = positionals.length ? positionals.map((path) => resolve(path)) : defaultInputs();
const runs = Number(values.runs);
console.log(`${cpus().length} × ${cpus()[0].model}; medians of ${runs} rounds, taken in turn\n`);
if (!values.only || values.only === "convert") compareConversion(inputs, runs);
if (!values.only || values.only === "page") await comparePages(inputs, runs);
if (!values.only || values.only === "release") await compareWithRelease(inputs, runs);
if (values.only === "features") compareFeatures(inputs, runs);
if (values.only === "summary") compareSummaries(inputs, runs);
if (values.only === "options") measureOwnFeatures(inputs, runs);
if (values.only === "actions") await measureActions(inputs, runs);
if (values.only === "containers") compareContainers(inputs, runs);
if (values.only === "scale") await measureScale(positionals.length ? inputs : hours);
