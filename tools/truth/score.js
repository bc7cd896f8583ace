// Records programs that know what they did, and holds the converter's estimates against that.
//   node tools/truth/score.js [PATTERN]     needs JDK 25 on Linux; AGENT names another async-profiler
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { collapsed, ROOT, report, SCRATCH, scratch, sum } from "../../tests/support/program.js";
import { asprof, jdk } from "./recorders.js";

const SLACK = 0.1;

/** A workload, its profile, and the ways to record it. */
const CASES = [
  ["spin", "cpu", asprof, ["ctimer,interval=1ms", "ctimer,interval=700us,jfropts=7", "ctimer"]],
  ["spin", "cpu", asprof, ["itimer,interval=2ms", "itimer", "cpu,interval=3ms"]],
  ["doze", "wall", asprof, ["wall=1ms", "wall=3ms,nobatch", "wall=40ms"]],
  ["crowd", "wall", asprof, ["wall=2ms", "wall=10ms", "wall=7ms,nobatch", "wall=50ms"]],
  ["churn", "wall", asprof, ["wall=1ms", "wall=20ms"]],
  ["deflate", "cpu-time", jdk, ["jdk.CPUTimeSample#enabled=true,jdk.CPUTimeSample#throttle=1ms"]],
  ["allocate", "alloc", asprof, ["alloc=100k", "alloc=512k", "alloc=2m"]],
  ["allocate", "alloc", jdk, ["settings=profile"]],
  ["keep", "live", asprof, ["alloc=700k,live"]],
  ["malloc", "nativemem", asprof, ["nativemem=100k", "nativemem=2m"]],
  ["lock", "lock", asprof, ["lock=300us", "lock=5ms"]],
  ["lock", "lock", jdk, ["locking-threshold=0ms", "locking-threshold=1ms"]],
  ["throw", "exceptions", jdk, ["settings=default", "settings=profile"]],
];

execFileSync("javac", ["-d", SCRATCH, join(ROOT, "tools/truth/Truth.java")]);
let misses = 0;
for (const [workload, profile, recorder, ways] of CASES) {
  for (const way of ways.filter((way) => `${workload} ${way}`.match(process.argv[2] ?? ""))) {
    const file = scratch("truth.jfr");
    const option = recorder(profile === "cpu" ? `event=${way}` : way)(file);
    const printed = execFileSync("java", ["-Xmx2g", option, "-cp", SCRATCH, "Truth", workload], {
      encoding: "utf8",
      stdio: "pipe",
    });
    const isBound = report(`--${profile}`, file).profiles[0].lower_bound;
    const options = [`--${profile}`, ...(profile === "exceptions" ? [] : ["--total"])];
    for (const [, name, truth] of printed.matchAll(/^(\w+) (\d+)$/gm)) {
      const ratio = sum(collapsed(file, ...options, "-I", `Truth\\.${name}`)) / Number(truth);
      const holds = ratio <= 1 + SLACK && (isBound || ratio >= 1 - SLACK);
      misses += !holds;
      const shown = `${isBound ? "at least " : ""}${(100 * ratio).toFixed(0)}% of the truth`;
      console.log(`${holds ? "ok  " : "MISS"} ${name}, ${recorder.name} ${way}: ${shown}`);
    }
  }
}
process.exitCode = misses ? 1 : 0;
