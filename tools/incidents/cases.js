// Writes cases.tsv from what the recorded programs printed.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const RECORDERS = ["jdk", "asprof"];
const COLUMNS = ["case", "arguments", "kinds", "culprit", "from", "to"];

/** Undefined unless the run was recorded to its end. */
function printedTruth(folder, name) {
  const path = join(folder, `${name}.log`);
  const log = existsSync(path) ? readFileSync(path, "utf8") : "";
  const [, end] = log.match(/^ENDED (\d+)$/m) ?? [];
  if (!end) return undefined;
  const words = [...log.matchAll(/^TRUTH (.*)$/gm)].flatMap(([, line]) => line.split(" "));
  const truth = Object.fromEntries(words.map((word) => word.split(/=(.*)/, 2)));
  return { kinds: "none", ...(truth.from && { to: end }), ...truth };
}

function casesOfRun(folder, run) {
  const printed = printedTruth(folder, run.name);
  if (!printed || run.truth === false) return [];
  return RECORDERS.filter((by) => run[by] && run.truth?.[by] !== false).map((by) => ({
    case: `${run.name}-${by}`,
    arguments: `${run.name}-${by}.jfr`,
    ...printed,
    ...run.truth,
    ...run.truth?.[by],
  }));
}

function casesOfCombination(folder, { name, runs, diff, recorders = RECORDERS, ...truth }) {
  if (!runs.every((run) => printedTruth(folder, run))) return [];
  return recorders.map((by) => ({
    case: `${name}-${by}`,
    arguments: [...(diff ? ["--diff"] : []), ...runs.map((run) => `${run}-${by}.jfr`)].join(" "),
    ...truth,
  }));
}

export function writeCases(folder, runs, combined) {
  const cases = [
    ...runs.flatMap((run) => casesOfRun(folder, run)),
    ...combined.flatMap((combination) => casesOfCombination(folder, combination)),
  ];
  const rows = [COLUMNS, ...cases.map((row) => COLUMNS.map((column) => row[column] ?? "-"))];
  writeFileSync(join(folder, "cases.tsv"), rows.map((row) => `${row.join("\t")}\n`).join(""));
}
