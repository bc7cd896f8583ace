// pprof, SVG, the references and what the terminal shows.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { model } from "../support/model.js";
import {
  BINARY,
  collapsed,
  file,
  output,
  ROOT,
  recording,
  run,
  sample,
  scratch,
  sum,
} from "../support/program.js";

const INPUT = sample("library.jfr");

function written(name, ...args) {
  const path = scratch(name);
  output(...args, path);
  return path;
}

/** A protocol buffer's fields by number: each a list of numbers or of bytes. */
function fieldsOf(bytes) {
  const fields = {};
  for (const reader = new model.Reader(bytes); !reader.isDone; ) {
    const tag = reader.next();
    const value = reader.next();
    fields[tag >> 3] ??= [];
    fields[tag >> 3].push(tag & 7 ? bytes.subarray(reader.at, reader.at + value) : value);
    reader.at += tag & 7 ? value : 0;
  }
  return fields;
}

function numbersIn(bytes) {
  const numbers = [];
  for (const reader = new model.Reader(bytes); !reader.isDone; ) numbers.push(reader.next());
  return numbers;
}

test("pprof has the stacks, lines, threads, types and period", () => {
  const plain = readFileSync(written("out.pprof", INPUT));
  assert.ok(gunzipSync(readFileSync(written("out.pb.gz", INPUT))).equals(plain));
  const profile = fieldsOf(plain);
  const text = (index) => String(profile[6][index]);
  assert.deepEqual(
    profile[1].map(fieldsOf).map((type) => `${text(type[1])}/${text(type[2])}`),
    ["samples/count", "cpu/nanoseconds"],
  );
  assert.deepEqual(profile[12], [5e6]);
  const frames = profile[4].map((location) => {
    const line = fieldsOf(fieldsOf(location)[4][0]);
    return text(fieldsOf(profile[5][line[1] - 1])[2]) + (line[2][0] ? `:${line[2]}` : "");
  });
  const stacks = {};
  for (const { 1: locations, 2: values, 3: labels } of profile[2].map(fieldsOf)) {
    const [name, tid] = [text(fieldsOf(labels[0])[2]), fieldsOf(labels[1])[3]];
    const key = [
      `[${name}${name && " "}tid=${tid}]`,
      ...numbersIn(locations[0])
        .reverse()
        .map((id) => frames[id - 1]),
    ].join(";");
    stacks[key] = (stacks[key] ?? 0) + numbersIn(values[0])[0];
  }
  assert.deepEqual(stacks, collapsed(INPUT, "--threads", "--lines"));
});

test("pprof has the dimensions as labels", () => {
  const read = recording("jdk.SocketRead at=100 for=5 thread=web-1:7 stack=A.a host=db port=5432");
  const profile = fieldsOf(readFileSync(written("labels.pprof", read)));
  const keys = fieldsOf(profile[2][0])[3].map((label) => String(profile[6][fieldsOf(label)[1]]));
  assert.deepEqual(
    keys.filter((key) => /^(pool|host|port)$/.test(key)),
    ["pool", "host", "port"],
  );
});

test("--grain counts in larger units, drops small stacks and keeps the total", () => {
  const [all, coarse] = [collapsed(INPUT), collapsed(INPUT, "--grain", "50")];
  assert.equal(sum(coarse), Math.floor(sum(all) / 50));
  assert.ok(Object.keys(coarse).length < Object.keys(all).length / 2);
  for (const [stack, count] of Object.entries(coarse))
    assert.ok(Math.abs(count - all[stack] / 50) < 1);
  const picture = readFileSync(written("grain.svg", INPUT, "--grain", "1e9"), "utf8");
  assert.match(picture, /in units of 1e\+09/);
  assert.doesNotMatch(picture, /\bnan\b/);
});

const query = (path, xpath) =>
  execFileSync("xmllint", ["--xpath", xpath, path], { encoding: "utf8" }).trim();

test("the flame graph has each frame's share, in the page's colours", () => {
  const input = recording(
    "jdk.ExecutionSample stack=A.main_[0];A.</text>&%01%EF%BF%BF_[j] times=3\njdk.ExecutionSample stack=A.main_[0]",
  );
  const path = written("out.svg", "--title", "<a>", input);
  const frame = '//*[starts-with(*, "A.</text>& \ufffd: 3 samples, 75.00%")]';
  const { kinds } = JSON.parse(readFileSync(join(ROOT, "res/palette.json")));
  assert.equal(
    query(path, `concat(round(${frame}/@width), ${frame}/@fill)`),
    `884${kinds[3].light}`,
  );
  assert.equal(query(path, 'count(//*[. = "<a>"])'), "1");
  const top = (name, ...options) =>
    Number(
      query(written("out.svg", ...options, input), `string(//*[starts-with(*, "${name}")]/@y)`),
    );
  assert.ok(top("all") > top("A.main") && top("all", "--inverted") < top("A.main", "--inverted"));
});

test("the heatmap picture loses nothing, and folds gaps", () => {
  const later = recording(
    "chunk start=315000000000\njdk.ExecutionSample stack=A.a at=315000000000",
  );
  for (const [options, total] of [
    [["--wall"], sum(collapsed(INPUT, "--wall"))],
    [[later], sum(collapsed(INPUT)) + 1],
  ]) {
    const path = written("out.svg", "-o", "svg-heatmap", ...options, INPUT);
    assert.match(query(path, "string(/)"), new RegExp(`: ${model.grouped(total)} samples`));
    assert.ok(Number(query(path, 'count(//*[local-name() = "rect"])')) > 1000);
  }
});

test("the option reference in the docs is current", () => {
  assert.equal(
    readFileSync(join(ROOT, "docs/options.md"), "utf8"),
    output("--reference", "markdown"),
  );
});

test("bash completes options and their values", () => {
  const script = `${output("--reference", "bash")}\n_jfr2heatmap x --nat x; echo "\${COMPREPLY[*]}"; _jfr2heatmap x sv -o; echo "\${COMPREPLY[*]}"`;
  assert.equal(
    execFileSync("bash", ["-c", script], { encoding: "utf8" }),
    "--nativemem --nativelock\nsvg svg-heatmap\n",
  );
});

test("a mistyped option gets a suggestion", () => {
  for (const [typed, meant] of [
    ["--thraeds", "threads"],
    ["-cpu", "cpu"],
    ["--allocation", "alloc"],
    ["--res=1", "resolution"],
  ])
    assert.match(run([typed, INPUT]).stderr, new RegExp(`did you mean --${meant}\\?`));
  assert.doesNotMatch(run(["--xyzzy", INPUT]).stderr, /did you mean/);
});

test("one line says what was written, unless quiet", () => {
  assert.match(
    run([INPUT, "said.html"]).stderr,
    /^jfr2heatmap: wrote said.html \(\d+ kB\): 5 profiles, 60.\d s recorded\n$/,
  );
  assert.equal(
    run(["--quiet", recording("chunk state=1\njdk.ExecutionSample stack=A.a")]).stderr,
    "",
  );
});

function onTerminal(command, env = {}) {
  const options = {
    encoding: "utf8",
    env: { ...process.env, TERM: "xterm", NO_COLOR: "", BINARY, INPUT, ...env },
  };
  return spawnSync("script", ["-qc", command, "/dev/null"], options).stdout;
}

test("a terminal gets colour unless NO_COLOR, and progress on long work", () => {
  assert.ok(onTerminal('"$BINARY" missing.jfr').includes("\x1b[1;31merror"));
  assert.ok(!onTerminal('"$BINARY" missing.jfr', { NO_COLOR: "1" }).includes("\x1b"));
  assert.match(
    onTerminal('(sleep 2; cat "$INPUT") | "$BINARY" -o html - /dev/null'),
    /\rReading \d+ kB/,
  );
});

test("--open hands the page to the browser", async () => {
  const [seen, path] = [scratch("seen"), scratch("opened.html")];
  const browser = file(
    "browser",
    `#!/bin/sh\necho "$1" >"${seen}.part" && mv "${seen}.part" "${seen}"`,
  );
  chmodSync(browser, 0o755);
  run(["--open", INPUT, path], { env: { ...process.env, BROWSER: browser } });
  for (let tries = 0; tries < 500 && !existsSync(seen); tries++) await setTimeout(20);
  assert.equal(readFileSync(seen, "utf8"), `${path}\n`);
});
