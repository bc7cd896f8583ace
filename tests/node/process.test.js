// The program as a process: containers, pipes, merging and failures.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import {
  BINARY,
  collapsed,
  file,
  longRecording,
  output,
  page,
  recording,
  run,
  sample,
  scratch,
} from "../support/program.js";
import { folder, shell } from "../support/shell.js";

const [ASPROF, JDK] = [sample("library.jfr"), sample("library-jdk.jfr")];

test("a merge, as two files or joined, is the sum of its parts", () => {
  const expected = collapsed(ASPROF);
  for (const [stack, count] of Object.entries(collapsed(JDK)))
    expected[stack] = (expected[stack] ?? 0) + count;
  assert.deepEqual(collapsed(ASPROF, JDK), expected);
  assert.deepEqual(
    collapsed(file("joined.jfr", Buffer.concat([JDK, ASPROF].map((path) => readFileSync(path))))),
    expected,
  );
});

test("any number of jobs gives the same bytes", () => {
  const inputs = [ASPROF, JDK, sample("library-next.jfr")];
  const [one, ...others] = ["1", "2", "8"].map((jobs) =>
    readFileSync(page("--jobs", jobs, ...inputs)),
  );
  for (const other of others) assert.ok(one.equals(other));
});

const PACKERS = {
  gzip: 'gzip -c "$1"',
  "gzip with two members": 'head -c 9999 "$1" | gzip; tail -c +10000 "$1" | gzip',
  zstd: 'zstd -c "$1"',
  lz4: 'lz4 -c "$1"',
  xz: 'xz -c "$1"',
  bzip2: 'bzip2 -c "$1"',
  "gzip in zstd": 'gzip -c "$1" | zstd',
  "gzip padded with zeros": 'gzip -c "$1"; head -c 9999 /dev/zero',
  "lz4 and a line end": 'lz4 -c "$1"; echo',
  pzstd: 'pzstd -qc "$1"',
  zip: 'zip -qj - "$1"',
  "tar.gz with other files": 'tar -czC "$(dirname "$1")" record library.jfr',
  "gzip in a tar": 'cd "$2" && gzip -c "$1" >a && tar -c a',
};
for (const [name, command] of Object.entries(PACKERS)) {
  test(`${name} gives the plain file's result, from a file or a pipe`, () => {
    const input = execFileSync("bash", ["-c", command, "bash", ASPROF, folder()]);
    const expected = output("-o", "collapsed", ASPROF, "-");
    assert.equal(output("-o", "collapsed", file("packed.jfr", input), "-"), expected);
    assert.equal(run(["-o", "collapsed", "-", "-"], { input }).stdout, expected);
  });
}

test("messages name the side, the filter or the name that is at fault", () => {
  const cases = [
    [["--diff", "--wall", JDK, ASPROF], /library-jdk.jfr: no samples of the wall profile/],
    [["--cpu", "--state", "sleeping", ASPROF], /no samples are left after --state\n/],
    [[ASPROF, "out.txt"], /out.txt is no input, and its name tells no format/],
    [["--cpu", ASPROF, JDK, "/dev/null"], /taken at different intervals/],
    [["-o", "summary", ASPROF, "typo.jfr.gz"], /typo.jfr.gz: No such file/],
  ];
  for (const [args, message] of cases) assert.match(run(args).stderr, message);
});

test("a directory is searched, and one without recordings is an error", () => {
  const path = folder();
  mkdirSync(join(path, "deep"));
  writeFileSync(join(path, "notes.txt"), "hello");
  assert.match(run([path]).stderr, /no recordings in this directory/);
  writeFileSync(join(path, "deep/chunk"), readFileSync(JDK));
  assert.deepEqual(collapsed(path), collapsed(JDK));
});

test("a cut archive gives what it has, with status 3", () => {
  const chunks = Array.from(
    { length: 400 },
    (_, i) => `chunk start=${i * 1000}\njdk.ExecutionSample at=${i * 1000} stack=A.m${i}`,
  );
  const packed = execFileSync("gzip", ["-c", recording(chunks.join("\n"))]);
  const { status, stdout, stderr } = run([
    "-o",
    "collapsed",
    file("cut.gz", packed.subarray(0, packed.length / 2)),
    "-",
  ]);
  assert.equal(status, 3);
  assert.match(stdout, /^A\.m100 1$/m);
  assert.match(stderr, /cut\.gz: unpacking failed/);
});

test("a chunk beyond 4 GiB is read", () => {
  // Each of these chunks claims nearly 2 GB, of which all but its own bytes is a hole in the file.
  const path = scratch("huge.jfr");
  for (let i = 0, size = 1.9e9; i < 4; i++) {
    const chunk = readFileSync(
      recording(`chunk start=${i * 5000}\njdk.ExecutionSample at=${i * 5000} stack=A.a`),
    );
    if (i < 3) chunk.writeBigInt64BE(BigInt(size), 8);
    writeFileSync(path, chunk, { flag: "a" });
    if (i < 3) truncateSync(path, (i + 1) * size);
  }
  assert.equal(run(["-o", "collapsed", path, "-"]).stdout, "A.a 4\n");
});

test("a failed write leaves the old output whole and nothing else", () => {
  const path = folder();
  writeFileSync(join(path, "out.html"), "old");
  const { status, stderr } = shell(
    'ulimit -f 20; "$@"',
    BINARY,
    "--force",
    ASPROF,
    join(path, "out.html"),
  );
  assert.equal(status, 1);
  assert.match(stderr, /out\.html: File too large/);
  assert.deepEqual(readdirSync(path), ["out.html"]);
  assert.equal(readFileSync(join(path, "out.html"), "utf8"), "old");
  assert.match(run(["-o", "html", ASPROF, "/dev/full"]).stderr, /No space left/);
});

test("a closed pipe ends the program without a word", () => {
  const { stdout, stderr } = shell(
    '"$@" | head -c 9; echo " $PIPESTATUS"',
    BINARY,
    "--lines",
    "-t",
    "-o",
    "collapsed",
    ASPROF,
    "-",
  );
  assert.match(stdout, / 1\n$/);
  assert.equal(stderr, "");
});

/** Signals as soon as the temporary file is there. Null when the output was finished by then. */
async function leftAfterSignal(input, signal) {
  const path = folder();
  const child = spawn(BINARY, [input, join(path, "out.html")], { stdio: "ignore" });
  const exit = once(child, "exit");
  while (!readdirSync(path).length && child.exitCode === null && !child.signalCode)
    await setImmediate();
  child.kill(signal);
  const [, killedBy] = await exit;
  const left = readdirSync(path);
  return left.includes("out.html") ? null : { killedBy, left };
}

test("an interrupt while writing leaves nothing behind", async () => {
  const input = longRecording();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    let outcome = null;
    for (let tries = 0; tries < 50 && !outcome; tries++)
      outcome = await leftAfterSignal(input, signal);
    assert.deepEqual(outcome, { killedBy: signal, left: [] });
  }
});

const limited = (kilobytes, ...args) => shell(`ulimit -v ${kilobytes}; exec "$@"`, BINARY, ...args);
const EMULATED = { skip: BINARY.includes("emulated") && "the limit would be the emulator's" };

test("running out of memory is said once, and leaves nothing behind", EMULATED, () => {
  const input = longRecording();
  for (const jobs of ["1", "4"]) {
    // The limit rises until it suffices, so that memory runs out at each stage, writing too.
    let failures = 0;
    for (let kilobytes = 4000; kilobytes < 2e6; kilobytes += 4000) {
      if (limited(kilobytes - 2000, "--version").status !== 0) continue;
      const path = folder();
      const { status, stderr } = limited(kilobytes, "--jobs", jobs, input, join(path, "out.html"));
      if (status === 0) break;
      assert.match(stderr, /^jfr2heatmap: error: out of memory;.*\n$/);
      assert.deepEqual([status, readdirSync(path)], [1, []]);
      failures++;
    }
    assert.ok(failures > 0);
  }
});

test("many jobs take at most 2.5 times the memory of two", () => {
  const chunk = (_, i) => `chunk start=${i}00000 length=100000
jdk.JavaMonitorEnter at=${i}00000 for=1 every=1 times=99000 stack=A.m${i % 7} monitorClass=B`;
  const input = recording(Array.from({ length: 150 }, chunk).join("\n"));
  const peak = (jobs) =>
    Number(shell('command time -f %M "$@"', BINARY, "-q", "-j", jobs, input, "/dev/null").stderr);
  const [many, two] = ["64", "2"].map(peak);
  assert.ok(two > 0 && many <= 2.5 * two, `${many} kB against ${two}`);
});
