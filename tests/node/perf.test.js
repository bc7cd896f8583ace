// The text of `perf script` as input.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { openPage, sceneOf, stacksOf } from "../support/model.js";
import { collapsed, EPOCH, file, output, page, ROOT, run } from "../support/program.js";

const TEXT = readFileSync(join(ROOT, "tests/fuzz/seed.perf"), "utf8");
const INPUT = file("perf.txt", TEXT);
const CPU = `[Web Content 2 tid=42];[unknown];[libc.so.6];Interpreter_[j];helper_[i];ns::(anonymous namespace)::read<int>;do_syscall_64_[k] 1
[app tid=41];main 1
`;
const text = (input, ...options) => output("-o", "collapsed", ...options, input, "-");

test("commands, kinds and names are read, however the file was saved", () => {
  const forms = [
    TEXT,
    TEXT.replaceAll("\n", "\r\n"),
    `\ufeff${TEXT}`,
    TEXT.replaceAll("\t", "        "),
    TEXT.trimEnd(),
    gzipSync(TEXT),
  ];
  for (const form of forms) assert.equal(text(file("perf", form), "--threads"), CPU);
  assert.equal(run(["-t", "-o", "collapsed", "-", "-"], { input: TEXT }).stdout, CPU);
});

test("processes are sources, events are profiles, and frames keep their libraries", async () => {
  const opened = await openPage(page(INPUT));
  const { sources, profiles, axis } = opened.manifest;
  assert.deepEqual(
    sources.map(({ name }) => name),
    ["db (pid 7)", "app (pid 41)"],
  );
  assert.deepEqual(
    profiles.map(({ key, measures }) => [key, ...measures.map((m) => m.total)]),
    [
      ["cpu", 2, 2e7],
      ["page-faults", 1, 3],
      ["sched:sched_switch", 1],
    ],
  );
  assert.equal(axis[0], EPOCH + 240);
  const stacks = stacksOf(await sceneOf(opened, { transforms: "unaccounted\npackage:libio.so" }));
  assert.equal(stacks["[libc.so.6];Interpreter;helper;[libio.so];do_syscall_64"], 1);
  assert.equal(text(INPUT, "--event", "page-faults", "--measure", "period"), "load 3\n");
});

test("the usual field sets give the same stack", () => {
  const heads = [
    "a b 7 1.5: 1 cycles:",
    "a b 7/8 [001] 1.5: cycles:P:",
    "7 1.5:",
    "a b 1.500000001: 99",
    "1.5: cpu-clock:",
  ];
  for (const head of heads)
    for (const frames of [
      "\t 1f leaf+0x1 (/a)\n\t 2f root (/a)",
      "\t 1f leaf\n\t 2f root",
      "\t 1f leaf (/a)\n  a.c:3\n\t 2f root (/a)\n  a.c:9",
    ])
      assert.deepEqual(
        collapsed(file("perf", `${head} \n${frames}\n\n`)),
        { "root;leaf": 1 },
        head,
      );
});

test("samples are whole across blocks", () => {
  const samples = Array.from(
    { length: 60_000 },
    (_, i) => `a 7 ${i}.5: 1 cycles:\n\t 1f f${i % 3} (/lib/a.so)\n\t 2f main (/lib/a.so)\n\n`,
  );
  assert.deepEqual(collapsed(file("perf", samples.join(""))), {
    "main;f0": 20_000,
    "main;f1": 20_000,
    "main;f2": 20_000,
  });
});

test("times that count from boot are said to", async () => {
  const { manifest } = await openPage(page(file("perf", TEXT.replace(/^#.*\n/gm, ""))));
  assert.match(manifest.profiles[0].remark, /boot/);
  assert.equal(manifest.view.zone, "start");
});

test("what cannot be used is named, and never overwritten", () => {
  assert.match(run([file("perf.data", "PERFILE2\0\0")]).stderr, /convert it with `perf script`/);
  assert.match(run([file("perf", "app 7 cycles:\n\t  1f leaf (/a)\n\n")]).stderr, /has no times/);
  assert.match(
    run([file("gc.log", "0.123: [GC (Allocation Failure) 1024K->512K, 0.001 secs]\n")]).stderr,
    /not a JFR recording/,
  );
  assert.equal(run([INPUT, file("perf.collapsed", TEXT)]).status, 2);
});
