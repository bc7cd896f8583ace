// Collapsed stacks against jfrconv 4.5, over profiles and options. Each allowance below is a
// difference that docs/jfrconv.md lists.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { peerWrites } from "../support/peer.js";
import {
  collapsed,
  corpus,
  file,
  NEEDS_SHARED,
  output,
  parseCollapsed,
  sample,
  sum,
} from "../support/program.js";

/**
 * The peer garbles characters beyond U+FFFF, lets a thread's name break its line, and names
 * libraries by their paths.
 */
function canonical(text) {
  const mended = text
    .replace(/^\[semi;colon(.*)\n/gm, "[semi:colon$1 ")
    .replace(/(?<=^|;)\/[^; ]*\//gm, "");
  return parseCollapsed(mended.replace(/[\ufffd\u{10000}-\u{10ffff}]+/gu, "?"));
}

async function peer(input, options) {
  return canonical(readFileSync(await peerWrites("collapsed", ...options, input), "utf8"));
}

async function assertSame(input, text) {
  const options = text.split(" ");
  const expected = await peer(input, options);
  const ours = canonical(output("-o", "collapsed", ...options, input, "-"));
  // The peer drops the stacks that --skip empties.
  if (options.includes("--skip")) delete ours["[no stack]"];
  assert.ok(sum(expected) > 0);
  assert.deepEqual(Object.keys(ours).sort(), Object.keys(expected).sort());
  // Each rounds ticks to nanoseconds in its own place.
  const slack = /lock --total|trace --total/.test(text) ? 1e-5 : 0;
  // The peer adds up the sampled events themselves, and not what they stand for.
  const isEstimate = input.includes("own-asprof") && /--total/.test(text) && !/--trace/.test(text);
  for (const [stack, value] of Object.entries(expected)) {
    assert.ok(ours[stack] >= value * (1 - slack), stack);
    assert.ok(isEstimate || ours[stack] <= value * (1 + slack), stack);
  }
}

const EVERYWHERE = [
  ...["--cpu", "--wall", "--alloc", "--lock", "--alloc --total", "--lock --total"],
  ...[
    "--cpu --threads",
    "--cpu --lines",
    "--cpu --bci",
    "--cpu --simple",
    "--cpu --dot",
    "--cpu --norm",
    "--alloc --simple --norm",
  ],
  ...[
    "--cpu --skip 2",
    "--cpu --reverse",

    "--cpu --classify",
    "--alloc --classify",
    "--state sleeping",
    "--wall -s runnable",
  ],
  ...[
    "--cpu -I java/util/.*",
    "--cpu -X .*Thread.run",
    "--cpu --dot -I java\\.util\\..*",
    "--cpu --from 1000 --to 3000",
  ],
];
const CASES = [
  ...[...EVERYWHERE, "--cpu -t -r"].map((options) => [sample("library.jfr"), options]),
  ...[
    ...EVERYWHERE,
    "--nativemem",
    "--nativemem --total",
    "--nativemem --leak --total",
    "--nativemem --leak --tail 30%",
    "--nativelock",
    "--nativelock --total",
    "--trace",
    "--trace --total",
    "--cpu --latency 20",
    "--wall --latency 5",
  ].map((options) => [corpus("own-asprof-all.jfr"), options, NEEDS_SHARED]),
  ...[
    ["own-asprof-live.jfr", "--live"],
    ["own-asprof-live.jfr", "--live --total"],
    ["own-asprof-wall-nobatch.jfr", "--wall"],
    ["own-asprof-jfrsync.jfr", "--cpu"],
    ["jfrs-profiler-multichunk.jfr", "-t"],
  ].map(([name, options]) => [corpus(name), options, NEEDS_SHARED]),
];

describe("jfrconv", { concurrency: 2 }, () => {
  for (const [input, options, needs = {}] of CASES)
    test(`${input.split("/").at(-1)} ${options}`, needs, () => assertSame(input, options));

  test("its --total still counts CPU samples; ours gives their time", async () => {
    const [input, options] = [sample("library.jfr"), ["--cpu", "--total"]];
    const perSample = sum(collapsed(input, ...options)) / sum(await peer(input, options));
    // The timer was set to 5 ms, and missed some beats.
    assert.ok(perSample >= 5e6 && perSample < 7e6);
  });

  test("its large pages are replaced as our own are", async () => {
    for (const format of ["heatmap", "html"]) {
      const path = await peerWrites(format, sample("library.jfr"));
      // As a large recording's data would, this pushes the page's end out of sight.
      const text = readFileSync(path, "utf8").replace(/<pre id=[^>]*>/, `$&${"x".repeat(1 << 20)}`);
      output(sample("library.jfr"), file("large.html", text));
    }
  });

  test("a negative offset agrees in one chunk", () =>
    assertSame(sample("library.jfr"), "--cpu --from -2000"));

  test("in several, it takes the end of each", NEEDS_SHARED, async () => {
    const [input, options] = [corpus("own-asprof-all.jfr"), ["--cpu", "--from", "-2000"]];
    const bytes = readFileSync(input);
    const first = bytes.subarray(0, Number(bytes.readBigInt64BE(8)));
    const ofFirst = sum(collapsed(file("first.jfr", first), ...options));
    assert.equal(sum(await peer(input, options)), ofFirst + sum(collapsed(input, ...options)));
  });
});
