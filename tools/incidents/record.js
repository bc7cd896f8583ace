// Records services whose trouble is known, and writes the cases that score.js judges.
//   node tools/incidents/record.js HALF [RUN...]     needs Maven, and JDK 25 first on the PATH
// Into $INCIDENTS/HALF (by default build-incidents/HALF) go RUN-jdk.jfr, RUN-asprof.jfr, RUN.log
// and cases.tsv, which covers every run recorded so far. $JOBS JVMs run at a time (3), and none
// starts while the file $PAUSE_FILE exists. The RUN `cases` only writes cases.tsv again.
//
// Every .java file under tools/incidents/HALF is compiled. Its runs.js exports:
//   jars      ["group:artifact:version", ...], fetched with their dependencies
//   runs      [{ name, main, args, flags, jdk, asprof, seconds, warm, helper, truth }, ...]
//     flags     of the JVM, such as the collector and the heap
//     jdk       "default" or "profile", and then any options: "profile,jdk.ThreadDump#period=20s"
//     asprof    such as "event=ctimer,wall=50ms,alloc,lock"; leave either out to do without it
//     seconds   how long the program runs after it has printed READY
//     warm      the recorders start this many of those seconds in; without it, with the JVM
//     helper    a command, run in HALF's directory, for the load and the downstream. It starts
//               first, and its first line becomes the JVM's -Dhelper. It reads the JVM's output.
//     truth     { kinds, culprit, jdk: {...}, asprof: {...} } overrides what the program prints,
//               for both recorders or for one; `false`, there too, makes no case
//   combined  [{ name, runs, diff, kinds, culprit, recorders }, ...]: several runs merged or, with
//             `diff`, two compared; one case for each of the recorders (["jdk", "asprof"])
//
// The program prints a line that starts with READY, and lines with any of these words:
//   TRUTH kinds=deadlock|stuck-threads culprit=REGEXP from=EPOCH_MS to=EPOCH_MS
// Without kinds the run is healthy. A trouble with `from` and no `to` lasts to the end.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SCRATCH } from "../../tests/support/program.js";
import { mavenJars } from "../maven.js";
import { writeCases } from "./cases.js";
import { recordingsOf, sourcesOf } from "./half.js";
import { recordRun } from "./jvm.js";

const [half, ...names] = process.argv.slice(2);
if (!half) throw new Error("usage: record.js HALF [RUN...]");
const [sources, output] = [sourcesOf(half), recordingsOf(half)];
const { jars = [], runs, combined = [] } = await import(join(sources, "runs.js"));

async function waitWhilePaused() {
  while (existsSync(process.env.PAUSE_FILE ?? "")) await sleep(1000);
}

function fetchJars() {
  const element = (name, text) => `<${name}>${text}</${name}>`;
  const tags = ["groupId", "artifactId", "version", "classifier"];
  const coordinates = (jar) =>
    jar
      .split(":")
      .map((part, i) => element(tags[i], part))
      .join("");
  const dependencies = jars.map((jar) => element("dependency", coordinates(jar))).join("");
  const project = coordinates("jfr2heatmap:incidents:1") + element("dependencies", dependencies);
  const [pom, folder] = [join(SCRATCH, "pom.xml"), join(SCRATCH, "jars")];
  writeFileSync(pom, element("project", element("modelVersion", "4.0.0") + project));
  return jars.length ? mavenJars(pom, folder) : `${folder}/*`;
}

function compile() {
  const classes = join(SCRATCH, "classes");
  const classPath = `${classes}:${fetchJars()}`;
  const files = readdirSync(sources, { recursive: true }).filter((name) => name.endsWith(".java"));
  const options = ["-proc:none", "-parameters", "-cp", classPath, "-d", classes];
  execFileSync("javac", [...options, ...files], { cwd: sources, stdio: "inherit" });
  return classPath;
}

function runNamed(name) {
  const run = runs.find((run) => run.name === name);
  if (!run) throw new Error(`${half} has no run ${name}`);
  return run;
}

async function recordFrom(queue, classPath) {
  while (queue.length) {
    const run = queue.shift();
    await waitWhilePaused();
    try {
      await recordRun(run, { classPath, sources, output });
      console.log(`recorded ${run.name}`);
    } catch (error) {
      console.error(`${run.name}: ${error.message}`);
      process.exitCode = 1;
    }
    writeCases(output, runs, combined);
  }
}

mkdirSync(output, { recursive: true });
if (names[0] === "cases") writeCases(output, runs, combined);
else {
  const queue = names.length ? names.map(runNamed) : [...runs];
  await waitWhilePaused();
  const classPath = compile();
  const jobs = Number(process.env.JOBS ?? 3);
  await Promise.all(Array.from({ length: jobs }, () => recordFrom(queue, classPath)));
}
