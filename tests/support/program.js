// Runs the converter, and makes its inputs, in a scratch directory.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = resolve(ROOT, process.env.BUILD ?? "build");
export const BINARY = join(BUILD, "jfr2heatmap");
export const EPOCH = 1700000000000;
export const sample = (name) => join(ROOT, "samples", name);
/** The path of something that tools/fetch downloads. */
export const fetched = (what) =>
  execFileSync(join(ROOT, "tools/fetch"), [what], { encoding: "utf8" }).trim();

const SHARED = resolve(ROOT, process.env.SHARED ?? "../shared");
export const shared = (name) => join(SHARED, name);
export const corpus = (name) => shared(`corpus/${name}`);
/** Options for a test that reads public recordings, which are not part of the project. */
export const NEEDS_SHARED = { skip: !existsSync(corpus("")) && `no recordings in ${SHARED}` };

export const SCRATCH = mkdtempSync(join(tmpdir(), "jfr2heatmap-test-"));
process.on("exit", () => rmSync(SCRATCH, { recursive: true }));
let files = 0;
export const scratch = (name) => join(SCRATCH, `${files++}-${name}`);

export function file(name, content) {
  const path = scratch(name);
  writeFileSync(path, content);
  return path;
}

/** recording_text.h describes the text. */
export function recording(text, name = "test.jfr") {
  const options = { input: text, maxBuffer: 1 << 30 };
  return file(name, execFileSync(join(BUILD, "tests/make_recording"), options));
}

/** A line of a recording's text. */
export const setting = (type, name, value) =>
  `jdk.ActiveSetting id=@${type} name=${name} value=${value}`;

/** With this, a wall-clock sample is one interval, so a test can leave out a thread's other time. */
export const THREAD_FILTER = setting("jdk.ActiveRecording", "filter", "%00");

export const LONG_RECORDING_SAMPLES = 1_050_000;

/** Enough rows for many blocks. It starts and ends off any round time. */
export const longRecording = () =>
  recording(`chunk start=1260 length=900010
jdk.ExecutionSample at=1260 thread=one stack=A.main;A.often times=900000 every=1
jdk.ExecutionSample at=1263 thread=two stack=A.main;A.seldom times=150000 every=3`);

export function run(args, options = {}) {
  return spawnSync(BINARY, args, {
    encoding: "utf8",
    maxBuffer: 1 << 30,
    cwd: SCRATCH,
    ...options,
  });
}

export function output(...args) {
  const { status, stdout, stderr } = run(args);
  assert.equal(status, 0, stderr);
  return stdout;
}

export const report = (...args) => JSON.parse(output("-o", "json", ...args, "-"));

export function page(...args) {
  const path = scratch("page.html");
  output(...args, path);
  return path;
}

/** Collapsed text as an object, without the frames' kinds. */
export function parseCollapsed(text) {
  const stacks = {};
  for (const [, stack, value] of text.matchAll(/^(.*) (\d+)$/gm)) {
    const plain = stack.replace(/_\[[01ijk]\](?=;|$)/g, "");
    stacks[plain] = (stacks[plain] ?? 0) + Number(value);
  }
  return stacks;
}

export function collapsed(...args) {
  const { status, stdout, stderr } = run(["-o", "collapsed", ...args, "-"]);
  assert.ok(status === 0 || /no samples are left/.test(stderr), stderr);
  return parseCollapsed(stdout);
}

export const sum = (values) => Object.values(values).reduce((a, b) => a + b, 0);

/** Whole numbers below a limit, the same in every run. */
export function seededRandom(seed) {
  let state = seed;
  return (limit) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  };
}
