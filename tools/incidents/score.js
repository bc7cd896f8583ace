// Holds the findings against the cases that record.js wrote.
//   node tools/incidents/score.js HALF [PATTERN]     BUILD names the converter's build directory
// A fault is right when the first finding has one of its kinds, overlaps its time, and names the
// culprit in its first three frames; partly right when one of the first three findings has the kind
// or the culprit. "none" asks for no finding, "no-KIND" for none of that kind. The runs share a
// machine, so cpu-starvation counts only in the cases that ask for it.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../../tests/support/program.js";
import { recordingsOf } from "./half.js";

const VERDICTS = ["right", "partly", "silent", "misleads", "refused"];
const GOAL = { right: 0.85, misleads: 0.05, healthyWithFinding: 0.05 };

const isHealthy = (kinds) => kinds[0] === "none" || kinds[0].startsWith("no-");

function judgeHealthy(findings, [kind]) {
  const isWrong = (finding) => kind === "none" || kind === `no-${finding.kind}`;
  return findings.some(isWrong) ? "misleads" : "right";
}

function judgeFault(findings, kinds, culprit, from, to) {
  const hasKind = (finding) => kinds.includes(finding.kind);
  const blames = ({ frames }) =>
    culprit !== "-" && frames.slice(0, 3).some((frame) => frame.match(culprit));
  const overlaps = ({ occurrences }) =>
    from === "-" || occurrences.some((time) => time.from < Number(to) && time.to > Number(from));
  const [first] = findings;
  if (!first) return "silent";
  if (hasKind(first) && overlaps(first) && (culprit === "-" || blames(first))) return "right";
  const isAboutGc = kinds.includes("explicit-gc") || kinds.includes("gc-thrashing");
  if (first.kind === "gc-pause" && isAboutGc) return "partly";
  return findings.slice(0, 3).some((one) => hasKind(one) || blames(one)) ? "partly" : "misleads";
}

function judge(cwd, args, kinds, ...truth) {
  const { status, stdout, stderr } = run(["-q", "-o", "json", ...args.split(" "), "-"], { cwd });
  if (status !== 0) return ["refused", stderr?.split("\n")[0] ?? "the converter did not start"];
  const findings = JSON.parse(stdout).findings.filter(
    ({ kind }) => kind !== "cpu-starvation" || kinds.includes(kind),
  );
  const verdict = (isHealthy(kinds) ? judgeHealthy : judgeFault)(findings, kinds, ...truth);
  return [verdict, findings.length ? `${findings[0].kind}: ${findings[0].text}` : ""];
}

const [half, pattern = ""] = process.argv.slice(2);
if (!half) throw new Error("usage: score.js HALF [PATTERN]");
const folder = recordingsOf(half);
const verdicts = { faults: [], healthy: [] };
for (const line of readFileSync(join(folder, "cases.tsv"), "utf8").trim().split("\n").slice(1)) {
  const [name, args, kindList, ...truth] = line.split("\t");
  if (!name.match(pattern)) continue;
  const kinds = kindList.split("|");
  const [verdict, said] = judge(folder, args, kinds, ...truth);
  verdicts[isHealthy(kinds) ? "healthy" : "faults"].push(verdict);
  console.log(`${verdict.padEnd(9)}${name.padEnd(32)}${said.slice(0, 150)}`);
}

const count = (list, verdict) => list.filter((one) => one === verdict).length;
for (const [name, list] of Object.entries(verdicts)) {
  const totals = VERDICTS.map((verdict) => `${count(list, verdict)} ${verdict}`);
  console.log(`${name}, ${list.length} cases: ${totals.join(", ")}`);
}
const { faults, healthy } = verdicts;
const passes =
  count(faults, "right") >= GOAL.right * faults.length &&
  count(faults, "misleads") <= GOAL.misleads * faults.length &&
  healthy.length - count(healthy, "right") <= GOAL.healthyWithFinding * healthy.length;
process.exitCode = passes ? 0 : 1;
