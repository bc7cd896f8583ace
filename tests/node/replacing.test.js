// Which existing files an output may replace, and which last argument is an input.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { BINARY, file, output, recording, run, sample, scratch } from "../support/program.js";
import { folder, runUnprivileged, shell } from "../support/shell.js";

const LIBRARY = sample("library.jfr");
const A = recording("chunk pid=1\njdk.ExecutionSample stack=A.a");
const B = recording("chunk pid=2 start=9000\njdk.ExecutionSample at=9000 stack=B.b");
const FORMATS = ["html", "collapsed", "pprof", "pb.gz", "svg", "svg-heatmap", "summary", "json"];
const hex = (digits) => Buffer.from(digits.replaceAll(" ", ""), "hex");

/** Converts onto a file that holds `content`. */
function onto(content, ...args) {
  const path = file("existing", content);
  const { status, stderr } = run([...args, path]);
  return { status, stderr, isKept: readFileSync(path).equals(Buffer.from(content)) };
}

function assertReplaced(content, ...args) {
  const { status, stderr, isKept } = onto(content, ...args);
  assert.deepEqual([status, isKept], [0, false], `${args}: ${stderr}`);
}

function assertRefused(content, format) {
  const { status, stderr, isKept } = onto(content, "-o", format, A);
  assert.deepEqual([status, isKept], [2, true], `${format} over ${content.slice(0, 80)}`);
  assert.match(stderr, /existing would be the output, but holds something other .* --force/);
}

const written = (...args) => run([...args, "-"], { encoding: "buffer" }).stdout;

test("each format replaces its own output, and no other's", () => {
  for (const earlier of FORMATS) {
    const content = written("-o", earlier, LIBRARY);
    for (const format of FORMATS)
      if (format.split("-")[0] === earlier.split("-")[0]) assertReplaced(content, "-o", format, A);
      else assertRefused(content, format);
  }
});

test("collapsed stacks and pprof are known in every style", () => {
  const styles = [["-t"], ["-r", "--lines"], ["--skip", "9"], ["--alloc", "--dot"], ["--classify"]];
  for (const style of [...styles, ["--diff", "-t", LIBRARY]])
    assertReplaced(written("-o", "collapsed", ...style, LIBRARY), "-o", "collapsed", A);
  assertReplaced(written("-o", "collapsed", B), "-o", "collapsed", A);
  for (const profile of ["--wall", "--alloc", "--lock"])
    assertReplaced(written("-o", "pprof", profile, LIBRARY), "-o", "pprof", A);
});

test("bare names, as from perf without call chains, are stacks only by their extension", () => {
  assertRefused("main 4\n", "collapsed");
  assert.equal(run([A, file("flat.folded", "main 4\n")]).status, 0);
  assert.equal(run([A, file("log.folded", "took about 4\n")]).status, 2);
});

const JFRCONV_PPROF = hex("0a04 0801 1002 6803 1219 0a93 8000 0102");
const EARLIER = [
  [
    "html",
    `<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n<style>${" ".repeat(108000)}
<a href='https://github.com/async-profiler/async-profiler'>async-profiler</a>\n<canvas id='canvas'>`,
  ],
  [
    "html",
    `<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-x'">
<meta name="color-scheme" content="light dark">\n<link rel="icon" href="data:,">
<div id="app"><p class="empty">Loading…`,
  ],
  ["json", '{"sources":[{"name":"app","shift":0,"started":1,"recorded":[[1,2]],"intervals":{}}]}'],
  ["summary", "Sources\n  app: 1 s\n\nProfiles, with their top functions\n"],
  ["collapsed", "[main tid=1];a/A.run_[j];vtable stub 3\n[no_Java_frame] 1\n"],
  ["pprof", JFRCONV_PPROF],
  ["pb.gz", gzipSync(JFRCONV_PPROF)],
  ["html", ""],
];

test("what jfrconv or version 0.1 wrote is replaced, and so is an empty file", () => {
  for (const [format, content] of EARLIER) assertReplaced(content, "-o", format, A);
});

const HEAP_DUMP = Buffer.concat([Buffer.from("JAVA PROFILE 1.0.2\0"), Buffer.alloc(9999, 1)]);
const FOREIGN = [
  HEAP_DUMP,
  gzipSync(HEAP_DUMP),
  gzipSync("a log\n"),
  gzipSync(hex("4880 a0d1 a4ea 015a 0408 0310 040a 0408 0110 02")), // as Go's pprof starts
  '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n<title>Mine</title>',
  "<!DOCTYPE html>\n<html lang='en'>\n<head>\n<meta charset='utf-8'>\n<style></style>async-profiler",
  '<?xml version="1.0"?>\n<svg xmlns="http://www.w3.org/2000/svg" width="1200" height="9"/>',
  '{"host":"a","sources":[]}',
  '{"sources":[{"name":"app","url":"x"}]}',
  "Sources\n  Knuth 1968\n",
  "2027-01-02 12:00:00 INFO started on port 8080\n",
  "[12:00:01] 42\n[12:00:02] 43\n",
  "[INFO] Tests run: 12\n[INFO] Total time 3\n",
  "INFO com.example.App.main processed 17\n",
  "worker started; pid 42\n",
  "time=12:00;level=info;took 42\n",
  "2027-01-02;web;requests 7\n",
  "requests 42\napp.errors 3\n",
  "A.a;B.b 3\nand my notes on it\n",
  "a=1;".repeat(100000),
];

test("anything else survives, unless forced", () => {
  for (const content of FOREIGN) {
    for (const format of FORMATS) assertRefused(content, format);
    assertReplaced(content, "--force", "-o", "summary", A);
  }
});

test("a glob's last file and the default output survive too, and nothing is read first", () => {
  const files = { "a.jfr": readFileSync(A), "a.html": "<p>Mine", "metadata.json": "{}" };
  const cwd = folder(files);
  for (const args of [["a.jfr"], ["a.jfr", "metadata.json"], ["missing.jfr", "metadata.json"]])
    assert.equal(run(args, { cwd }).status, 2);
  for (const name of ["a.html", "metadata.json"])
    assert.equal(readFileSync(join(cwd, name), "utf8"), files[name]);
});

test("a recording is never replaced, even damaged, packed, misnamed or forced", () => {
  const headless = Buffer.concat([Buffer.alloc(500), readFileSync(LIBRARY)]);
  const tar = execFileSync("tar", ["-c", "a.hprof", "z"], {
    cwd: folder({ "a.hprof": HEAP_DUMP, z: readFileSync(B) }),
  });
  const cut = gzipSync(headless).subarray(0, 100);
  for (const content of [readFileSync(B), headless, gzipSync(headless), cut, tar, "PERFILE2"]) {
    assert.ok(onto(content, "--force", "-o", "summary", A).isKept);
    const path = file("misnamed.html", content);
    const { status, stderr } = run(["--force", A, path]);
    assert.deepEqual([status, readFileSync(path)], [2, Buffer.from(content)]);
    assert.match(stderr, content === cut ? /cannot be read or unpacked/ : /holds a recording/);
  }
});

test("a file that cannot be read is never replaced", () => {
  const directory = folder({ "out.html": "secret" });
  const path = join(directory, "out.html");
  chmodSync(directory, 0o777);
  chmodSync(path, 0o222);
  const { status, stderr } = runUnprivileged(["--force", A, path]);
  assert.equal(status, 2);
  assert.match(stderr, /out.html cannot be read/);
  chmodSync(path, 0o644);
  assert.equal(readFileSync(path, "utf8"), "secret");
});

test("a last argument that is open for reading is an input", () => {
  const expected = output("-o", "summary", A, B).match(/\d+ samples/)[0];
  assert.equal(expected, "2 samples");
  for (const command of [
    '"$1" -o summary <(cat "$2") <(cat "$3")',
    'cat "$3" | "$1" -o summary "$2" /dev/stdin',
    '"$1" -o summary "$2" /dev/stdin <"$3"',
    '"$1" -o summary "$2" /dev/fd/7 7<"$3"',
  ])
    assert.ok(shell(command, BINARY, A, B).stdout.includes(expected), command);
  const input = readFileSync(B);
  assert.ok(run(["-o", "summary", A, "/dev/stdin"], { input }).stdout.includes(expected));
});

test("pipes and descriptors that are open for writing are outputs", () => {
  for (const command of [
    '"$1" -o collapsed "$2" >(gzip >"$3"); wait $!; gzip -dc <"$3"',
    '"$1" -o collapsed "$2" /dev/stdout | cat',
    'echo log >"$3"; "$1" -o collapsed "$2" /dev/stdout >>"$3"; sed /^log$/d "$3"',
    'mkfifo "$3"; cat "$3" & "$1" -o collapsed "$2" "$3"; wait',
  ])
    assert.equal(shell(command, BINARY, A, scratch("out")).stdout, "A.a 1\n", command);
});
