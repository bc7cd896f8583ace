// What is left out of the input, or damaged in it, is said, and with its true cause.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, linkSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { file, output, recording, run, sample, seededRandom } from "../support/program.js";
import { folder, runUnprivileged } from "../support/shell.js";

const A = readFileSync(recording("chunk pid=1\njdk.ExecutionSample stack=A.a"));
const B = readFileSync(recording("chunk pid=2 start=9000\njdk.ExecutionSample at=9000 stack=B.b"));
const PERF = "app 700 10.000000: 1 cpu-clock:\n\t    401000 work+0x1 (/bin/app)\n\n";

const packed = (command, files) => execFileSync("bash", ["-c", command], { cwd: folder(files) });
const stacksOf = (path, options) => run(["-o", "collapsed", path, "-"], options);
const notesOf = (path) =>
  JSON.parse(run(["-o", "json", path, "-"]).stdout)
    .notes.map(({ level, file, text }) => `${level} ${file}: ${text}`)
    .sort();

const CHECKSUMMED = {
  gzip: "cat a b | gzip",
  "gzip with two members": "gzip <a; gzip <b",
  "gzip of perf text": "gzip <perf",
  "tar.gz": "tar -cz a log b",
  "tar.gz with long padding": "tar -b 2048 -c a b | gzip",
  "gzip in a zip": "gzip a b; zip -0q z.zip a.gz b.gz; cat z.zip",
  zip: "zip -q z.zip a b; cat z.zip",
  "stored zip": "zip -0q z.zip a b; cat z.zip",
  zstd: "zstd <a; zstd <b",
  "tar.zst": "tar -b 2048 -c a b | zstd",
  xz: "xz <a; xz <b",
  "tar.xz": "tar -b 2048 -c a b | xz",
  lz4: "lz4 <a; lz4 <b",
  "tar.lz4": "tar -b 2048 -c a b | lz4",
  bzip2: "bzip2 <a; bzip2 <b",
  "tar.bz2": "tar -b 2048 -c a b | bzip2",
};
const ROUNDS = 60;

/** Flips bits anywhere in `bytes`, and has `wrap` put each result into its outer container. */
function assertFlipsAreNoticed(bytes, wrap = (inner) => inner) {
  const expected = output("-o", "collapsed", file("whole", wrap(bytes)), "-");
  const random = seededRandom(12);
  let noticed = 0;
  for (let round = 0; round < ROUNDS; round++) {
    const flipped = Buffer.from(bytes);
    const [at, bit] = [random(bytes.length), random(8)];
    flipped[at] ^= 1 << bit;
    const input = wrap(flipped);
    const { status, stdout } = round % 2 ? stacksOf("-", { input }) : stacksOf(file("bad", input));
    const where = `round ${round}, bit ${bit} of byte ${at} of ${bytes.length}`;
    if (status === 0) assert.equal(stdout, expected, where);
    else assert.ok(status === 1 || status === 3, where);
    noticed += status !== 0;
  }
  assert.ok(noticed > ROUNDS / 2);
}

for (const [name, command] of Object.entries(CHECKSUMMED))
  test(`a flipped bit in ${name} is noticed, or changes nothing`, () =>
    assertFlipsAreNoticed(packed(command, { a: A, b: B, log: "hello\n", perf: PERF })));

test("a flipped bit in gzip in a tar is noticed, or changes nothing", () =>
  assertFlipsAreNoticed(gzipSync(B), (inner) =>
    packed("tar -c a b.jfr.gz", { a: A, "b.jfr.gz": inner }),
  ));

function withWrongCrc(content) {
  const bytes = gzipSync(content);
  bytes[bytes.length - 8] ^= 1;
  return bytes;
}

test("the checksum is reached where reading needs less, and costs only its own file", () => {
  const files = { a: A, log: Buffer.alloc(3 << 20), "bad.gz": withWrongCrc(Buffer.alloc(1 << 20)) };
  const cases = [
    [
      withWrongCrc(execFileSync("tar", ["-c", "a", "log"], { cwd: folder(files), maxBuffer: 1e7 })),
      "in",
    ],
    [packed("tar -c bad.gz a", files), "in/bad.gz"],
  ];
  for (const [content, name] of cases) {
    const { status, stdout, stderr } = stacksOf(file("in", content));
    assert.deepEqual([status, stdout], [3, "A.a 1\n"]);
    assert.ok(stderr.includes(`-${name}: `), stderr);
    assert.match(stderr, /gzip data is damaged \(incorrect data check\)/);
  }
});

test("a cut tar.gz gives every member before the cut", () => {
  const whole = packed("tar -cz a b", { a: A, b: B });
  const { status, stdout } = stacksOf(file("cut", whole.subarray(0, -12)));
  assert.deepEqual([status, stdout], [3, "A.a 1\nB.b 1\n"]);
});

test("archives nest four deep", () => {
  const nested = (depth) =>
    file(
      "nest",
      packed(`for i in $(seq 0 ${depth}); do tar -czf t a; mv t a; done; cat a`, { a: A }),
    );
  assert.equal(stacksOf(nested(4)).stdout, "A.a 1\n");
  assert.match(stacksOf(nested(5)).stderr, /nested over 4 deep/);
});

test("what a directory or an archive leaves out gets a note, without a path", () => {
  const path = folder({
    "a.jfr": A,
    "sub/perf.data": "PERFILE2",
    "sub/untimed.txt": "app 700 cycles:\n\t    401000 work+0x1 (/bin/app)\n\n",
    "sub/app.log": "started\n",
    "b.hprof": "JAVA PROFILE 1.0.2\0",
    empty: "",
    "lib.jar": packed("zip -q - A.class B.class", { "A.class": "a", "B.class": "b" }),
  });
  const causes = [
    "remark perf.data: left out: this is perf's binary format; convert it with `perf script`",
    "remark untimed.txt: left out: this perf text has no times; add `time` to the fields of `perf script -F`",
  ];
  const others = (count) =>
    `remark : left out ${count} files that are no recordings: app.log, b.hprof, empty, …`;
  assert.equal(stacksOf(path).status, 0);
  assert.deepEqual(notesOf(path), [others(4), ...causes]);
  execFileSync("mkfifo", [join(path, "fifo")]);
  assert.deepEqual(notesOf(path), [others(5), ...causes]);
  const archive = file(
    "all.tgz",
    execFileSync("tar", ["-cz", "--exclude=*.jar", "."], { cwd: path }),
  );
  assert.deepEqual(notesOf(archive), [others(4), ...causes]);
});

test("what another user may not read gets a note, and the rest is converted", () => {
  const path = folder({ "a.jfr": A, "lost+found/b": B, "unsearchable/b": B, "root.log": "x" });
  const modes = { "lost+found": 0, unsearchable: 0o444, "root.log": 0 };
  for (const [name, mode] of Object.entries(modes)) chmodSync(join(path, name), mode);
  const { status, stdout, stderr } = runUnprivileged(["-o", "collapsed", path, "-"]);
  const named = runUnprivileged([join(path, "unsearchable"), "-"]);
  for (const name of Object.keys(modes)) chmodSync(join(path, name), 0o755);
  assert.deepEqual([status, stdout], [0, "A.a 1\n"]);
  for (const name of Object.keys(modes))
    assert.ok(stderr.includes(`note: ${path}/${name}: left out: Permission denied\n`), stderr);
  assert.match(named.stderr, /error: .*unsearchable: Permission denied/);
});

test("links are followed, but to no file twice and not upwards", () => {
  const above = folder({
    "top/..2027/a.jfr": A,
    "top/..2027/log": "x",
    "aside/b": B,
    beyond: PERF,
  });
  const top = join(above, "top");
  const links = {
    "..data": "..2027",
    "a.jfr": "..data/a.jfr",
    "a.log": "..data/log",
    "..2027/cycle": "..",
    linked: "../aside",
    up: "..",
    dangling: "nowhere",
  };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(top, name));
  linkSync(join(top, "..2027/log"), join(top, "hard"));
  const { status, stdout } = stacksOf(top);
  assert.deepEqual([status, stdout], [0, "A.a 1\nB.b 1\n"]);
  assert.deepEqual(notesOf(top), [
    "remark : left out 1 file that is no recording: log",
    "remark dangling: left out: the link leads nowhere",
    "remark up: left out: the link leads to a directory above the one searched",
  ]);
});

const withCrlf = (bytes) =>
  Buffer.from(bytes.toString("latin1").replaceAll("\n", "\r\n"), "latin1");
const inUtf16 = (bytes) => Buffer.from(`\ufeff${bytes.toString("latin1")}`, "utf16le");

test("a recording that was taken for text is left out, with what was done to it", () => {
  const [asprof, jdk] = ["library.jfr", "library-jdk.jfr"].map((name) =>
    readFileSync(sample(name)),
  );
  const cases = [
    [withCrlf(asprof), /line feeds were turned into CRLF/],
    [withCrlf(jdk), /line feeds were turned into CRLF/],
    [withCrlf(gzipSync(jdk)), /line feeds were turned into CRLF/],
    [gzipSync(withCrlf(jdk)), /line feeds were turned into CRLF/],
    [inUtf16(jdk), /re-encoded as UTF-16 text, as PowerShell's `>` does/],
    [inUtf16(jdk).swap16(), /re-encoded as UTF-16/],
    [inUtf16(gzipSync(jdk)), /re-encoded as UTF-16/],
    [jdk.toString("utf8"), /re-encoded as UTF-8/],
    [jdk.toString("base64"), /encoded in base64/],
    [gzipSync(jdk).toString("base64"), /encoded in base64/],
    [inUtf16(Buffer.from(PERF)), /perf text is in UTF-16/],
  ];
  for (const [content, cause] of cases) {
    for (const alone of [stacksOf(file("x", content)), stacksOf("-", { input: content })]) {
      assert.equal(alone.status, 1);
      assert.doesNotMatch(alone.stderr, /not a JFR recording/);
      assert.match(alone.stderr, cause);
    }
    const among = stacksOf(folder({ "a.jfr": A, "b.jfr": content }));
    assert.deepEqual([among.status, among.stdout], [3, "A.a 1\n"]);
    assert.match(among.stderr, cause);
  }
});

test("perf text may start with UTF-8's mark", () => {
  const withThreads = (text) => output("-o", "collapsed", "-t", file("perf", text), "-");
  assert.equal(withThreads(`\ufeff${PERF}`), withThreads(PERF));
});

test("a member is called by its name, in any locale", () => {
  const name = "größe-録.jfr";
  const zip = packed("zip -q z.zip *; cat z.zip", { [name]: A.subarray(0, -9), b: B });
  // The flag that says that names are in UTF-8, in the local and the central headers.
  for (const [magic, flags] of [
    ["PK\x03\x04", 7],
    ["PK\x01\x02", 9],
  ])
    for (let at = zip.indexOf(magic); at >= 0; at = zip.indexOf(magic, at + 1))
      zip[at + flags] |= 8;
  const tar = packed("LC_ALL=C.UTF-8 tar --format=pax -c *", { [name]: A.subarray(0, -9), b: B });
  for (const archive of [zip, tar])
    for (const LC_ALL of ["C", "C.UTF-8", "xx_XX.ISO-8859-1"]) {
      const { stderr } = stacksOf(file("in", archive), { env: { ...process.env, LC_ALL } });
      assert.ok(stderr.includes(`in/${name}: `), stderr);
    }
});

test("a wide zstd window is not called damage", () => {
  const { status, stderr } = stacksOf(file("long.zst", packed("cat a | zstd --long=31", { a: A })));
  assert.equal(status, 1);
  assert.match(stderr, /^jfr2heatmap: error: .*zstd window is over .*`zstd -d --long=31`\n$/);
});
