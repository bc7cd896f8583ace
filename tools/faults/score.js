// Scores the findings on recordings with planted faults: node tools/faults/score.js SEED...
// A seed's recordings are made once, in about five minutes, on a machine that is otherwise idle.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fetched, output, ROOT } from "../../tests/support/program.js";

const FOLDER = join(ROOT, "build-faults");
const SECONDS = 36;
/** The kinds of finding that are right for each fault, and the function that must be named. */
const FAULTS = {
  burst: [["cpu-spike"], "compactSegments"],
  storm: [["allocation-spike"], "loadReport"],
  convoy: [["lock-contention"], "refreshCache"],
  gc: [["gc-pause"]],
  stop: [["process-pause"]],
  spike: [["cpu-spike"], "exportAll"],
  steady: [[]],
};

/** Both recorders watch the same run, each into its own file. */
async function record(fault, seed, stem) {
  const agent = fetched("agent");
  const java = spawn(process.env.JAVA ?? "java", [
    `-agentpath:${agent}=start,event=cpu,wall=50ms,alloc=512k,lock=1ms,file=${stem}-asprof.jfr`,
    `-XX:StartFlightRecording=settings=profile,filename=${stem}-jdk.jfr`,
    ...[
      "-Xms1g",
      "-Xmx1g",
      "-cp",
      FOLDER,
      "Faults",
      fault === "stop" ? "steady" : fault,
      SECONDS,
      fault + seed,
    ],
  ]);
  let text = "";
  java.stdout.on("data", (data) => {
    text += data;
  });
  for (const wait of fault === "stop" ? [11_000, 9000 + 700 * (seed % 7)] : []) {
    await setTimeout(wait);
    const from = Date.now();
    java.kill("SIGSTOP");
    await setTimeout(800 + 300 * (seed % 5));
    java.kill("SIGCONT");
    text += `\nfault ${from} ${Date.now()}\n`;
  }
  await once(java, "close");
  writeFileSync(`${stem}.txt`, text);
}

/** The first finding must be of the right kind, name the function, and cover 2 in 3 strikes. */
function isRight(fault, strikes, [first]) {
  const [kinds, name] = FAULTS[fault];
  if (!first || !kinds.length) return !first && !kinds.length;
  const found = strikes.filter(([from, to]) =>
    first.occurrences.some((o) => o.from < to && o.to > from),
  );
  const isNamed = !name || first.frames.some((frame) => frame.endsWith(`.${name}`));
  return kinds.includes(first.kind) && isNamed && 3 * found.length >= 2 * strikes.length;
}

mkdirSync(FOLDER, { recursive: true });
execFileSync("javac", ["-d", FOLDER, join(ROOT, "tools/faults/Faults.java")]);
const runs = process.argv
  .slice(2)
  .flatMap((seed) =>
    Object.keys(FAULTS).map((fault) => [fault, seed, join(FOLDER, `${fault}-${seed}`)]),
  );
for (const run of runs) if (!existsSync(`${run[2]}.txt`)) await record(...run);

const scores = {};
for (const [fault, seed, stem] of runs) {
  const strikes = [...readFileSync(`${stem}.txt`, "utf8").matchAll(/^fault (\d+) (\d+)/gm)].map(
    (m) => [Number(m[1]), Number(m[2])],
  );
  for (const recorder of ["asprof", "jdk"]) {
    const { findings } = JSON.parse(output("-o", "json", `${stem}-${recorder}.jfr`, "-"));
    const right = isRight(fault, strikes, findings);
    scores[fault] ??= { right: 0, of: 0, "further findings": 0 };
    scores[fault].right += right;
    scores[fault].of++;
    scores[fault]["further findings"] += Math.max(findings.length - 1, 0);
    for (const [i, { text }] of (findings.length ? findings : [{ text: "nothing" }]).entries())
      console.log(i ? "     " : right ? "right" : "WRONG", `${fault} ${seed} ${recorder}: ${text}`);
  }
}
console.table(scores);
