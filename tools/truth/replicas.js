// Starts ten JVMs with pid 1 together, each under both recorders, loses a third of their files, and
// checks that every sample ends up in its own JVM's source. Needs JDK 25, and root for `unshare`.
import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { openPage, sceneOf, stacksOf } from "../../tests/support/model.js";
import {
  collapsed,
  fetched,
  page,
  ROOT,
  SCRATCH,
  seededRandom,
  sum,
} from "../../tests/support/program.js";

const AGENT = fetched("agent");
const folders = Array.from({ length: 10 }, (_, i) => join(SCRATCH, `replica-${i}`));
const recordingsIn = (folder) =>
  readdirSync(folder, { recursive: true })
    .filter((name) => name.endsWith(".jfr"))
    .map((name) => join(folder, name));

function startReplica(cwd, number) {
  mkdirSync(cwd);
  const java = [
    ...["java", "-Xmx64m", "-XX:-UsePerfData", "-XX:StartFlightRecording=settings=profile"],
    "-XX:FlightRecorderOptions=repository=.,preserve-repository=true,maxchunksize=1M",
    `-agentpath:${AGENT}=start,event=itimer,loop=5s,file=asprof-%n.jfr`,
    ...["-cp", SCRATCH, "Replica", String(number), "40"],
  ];
  return promisify(execFile)("unshare", ["--pid", "--fork", "--mount-proc", ...java], { cwd });
}

execFileSync("javac", ["-d", SCRATCH, join(ROOT, "tools/truth/Replica.java")]);
await Promise.all(folders.map(startReplica));
const random = seededRandom(Number(process.argv[2] ?? 1));
for (const path of folders.flatMap(recordingsIn))
  if (/asprof/.test(path) && !random(3)) rmSync(path);

const opened = await openPage(page(...folders));
assert.equal(opened.manifest.sources.length, folders.length);
const found = new Set();
for (const [id, { name }] of opened.manifest.sources.entries()) {
  const stacks = stacksOf(await sceneOf(opened, { sources: id }));
  const depths = Object.keys(stacks).map((stack) => stack.split("Replica.descend").length - 1);
  // A sample can catch a replica on its way down, so only the deepest stack tells which it is.
  const number = Math.max(...depths) - 1;
  assert.deepEqual(
    stacks,
    collapsed("--cpu", "--norm", folders[number]),
    `${name} is not replica ${number}`,
  );
  found.add(number);
  console.log(`replica ${number}: ${sum(stacks)} samples, all in ${name}`);
}
assert.equal(found.size, folders.length);
