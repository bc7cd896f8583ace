// Several files of perf text: exports of one capture, and captures that only look alike.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "../support/model.js";
import { collapsed, EPOCH, file, page, run, sum } from "../support/program.js";

const header = (host, boot = 100) => `# hostname : ${host}
# reference time: 2023-11-14 22:13:20.000000 = 1700000000.000000 (TOD) = ${boot}.000000000 (monotonic)
`;

/** Samples `from` up to `to` of a capture that has one every 10 ms, in two threads by turns. */
function exported(from, to, options = {}) {
  const {
    start = "",
    late = () => 0,
    leaf = "f",
    pid = () => "1/",
    nanos = "",
    after = " (/a)",
  } = options;
  let text = start;
  for (let i = from; i < to; i++) {
    const time = (100 + i / 100 + late(i) / 1e6).toFixed(6) + nanos;
    text += `app ${pid(i)}${1 + (i % 2)} ${time}: 1 cycles:\n\t 1f ${leaf}${i % 3}${after}\n\n`;
  }
  return file("perf", text);
}

async function merged(...inputs) {
  const { sources, profiles } = (await openPage(page(...inputs))).manifest;
  assert.equal(sum(collapsed(...inputs)), profiles[0].measures[0].total);
  return { sources: sources.length, samples: profiles[0].measures[0].total };
}

test("exports of one capture count each sample once, in any order", async () => {
  const cases = {
    windows: [exported(0, 200), exported(150, 300)],
    "one shared sample": [exported(0, 200), exported(199, 300)],
    copies: [exported(0, 300), exported(0, 300), exported(0, 300)],
    "a part": [exported(0, 300), exported(7, 9)],
    "a bridge": [exported(0, 100), exported(200, 300), exported(90, 210)],
    "one header": [exported(0, 200), exported(150, 300, { start: header("a") })],
    nanoseconds: [exported(0, 200, { nanos: "789" }), exported(199, 300)],
    "no pids": [exported(0, 200), exported(150, 300, { pid: () => "" })],
    "other fields": [exported(0, 200), exported(150, 300, { after: "+0x1\n  a.c:7" })],
  };
  for (const [name, inputs] of Object.entries(cases))
    for (const order of [inputs, [...inputs].reverse()])
      assert.deepEqual(await merged(...order), { sources: 1, samples: 300 }, name);
});

test("a capture's processes stay apart, and share the header of any export", async () => {
  const pid = (i) => `${1 + (i % 2)}/`;
  const inputs = [exported(0, 200, { pid }), exported(150, 300, { pid, start: header("a") })];
  assert.deepEqual(await merged(...inputs), { sources: 2, samples: 300 });
  assert.equal((await openPage(page(...inputs))).manifest.axis[0], EPOCH);
});

test("samples that one file has twice stay two", () => {
  const twice = "app 1/1 1.000000: 1 cycles:\n\t 1f f (/a)\n\n".repeat(2);
  assert.equal(sum(collapsed(file("perf", twice), file("perf", twice))), 2);
});

test("long exports overlap across blocks", async () => {
  const inputs = [exported(0, 120_000), exported(50_000, 150_000)];
  assert.deepEqual(await merged(...inputs), { sources: 1, samples: 150_000 });
});

test("captures that share a pid stay apart, and lose nothing", async () => {
  const cases = {
    "other times": [{}, { late: () => 3 }],
    "a few equal samples": [{}, { late: (i) => (i % 20 ? 3 : 0) }],
    "other stacks": [{}, { leaf: "g" }],
    "other hosts": [{ start: header("a") }, { start: header("b") }],
    "other boots": [{ start: header("a") }, { start: header("a", 99) }],
  };
  for (const [name, options] of Object.entries(cases))
    assert.deepEqual(
      await merged(...options.map((each) => exported(0, 300, each))),
      { sources: 2, samples: 600 },
      name,
    );
});

test("files that agree in times alone get a note", () => {
  const notes = (options) =>
    run(["-o", "collapsed", exported(0, 300), exported(0, 300, options), "-"]).stderr;
  assert.match(notes({ leaf: "g" }), /those samples count twice/);
  assert.doesNotMatch(notes({ late: () => 3 }), /twice/);
});

test("a comparison keeps what both sides share", async () => {
  const { sources } = (await openPage(page("--diff", exported(0, 200), exported(0, 200)))).manifest;
  assert.equal(sources.length, 2);
});
