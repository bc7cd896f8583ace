// A week of one JVM and a fleet, both made from the hours that tools/record-hour records.
import { appendFileSync, readFileSync, rmSync } from "node:fs";
import { basename } from "node:path";
import { openPage } from "../../tests/support/model.js";
import { report, scratch } from "../../tests/support/program.js";
import { measure, megabytes, OURS, printHead, printRow, seconds } from "./measure.js";
import { inOurPage, timeOpening } from "./tab.js";

const HEADER = { size: 8, start: 32, duration: 40 };

function chunksOf(bytes) {
  const chunks = [];
  for (let at = 0; at < bytes.length; at += chunks.at(-1).length)
    chunks.push(bytes.subarray(at, at + Number(bytes.readBigInt64BE(at + HEADER.size))));
  return chunks;
}

function varintOf(number) {
  const bytes = [];
  for (let rest = number; rest; rest = Math.floor(rest / 128))
    bytes.push((rest % 128) + (rest >= 128 ? 128 : 0));
  return Buffer.from(bytes);
}

function replaceAll(bytes, old, replacement) {
  for (let at = bytes.indexOf(old); at >= 0; at = bytes.indexOf(old, at + 1))
    replacement.copy(bytes, at);
}

/** Copies of a recording: end to end as one JVM, or else side by side as many. */
function repeat(input, path, copies, isFleet) {
  const original = readFileSync(input);
  const [{ started }] = report(input).sources;
  const chunks = chunksOf(original);
  const field = (chunk, name) => chunk.readBigInt64BE(HEADER[name]);
  const length =
    field(chunks.at(-1), "start") + field(chunks.at(-1), "duration") - field(chunks[0], "start");
  for (let copy = 0; copy < copies; copy++) {
    const bytes = Buffer.from(original);
    const shift = BigInt(copy) * (isFleet ? 7_000_000_000n : length);
    if (isFleet) replaceAll(bytes, varintOf(started), varintOf(started + 7000 * copy));
    for (const chunk of chunksOf(bytes))
      chunk.writeBigInt64BE(field(chunk, "start") + shift, HEADER.start);
    appendFileSync(path, bytes);
  }
  return copies * original.length;
}

const CASES = [
  ["42 hours", 42, false],
  ["A week", 168, false],
  ["25 JVMs", 25, true],
  ["100 JVMs", 100, true],
];

export async function measureScale(inputs) {
  for (const input of inputs) {
    printHead(
      basename(input, ".jfr"),
      "Sources",
      "Time",
      "Peak memory",
      "Page",
      "Steps of",
      "Opens in",
      "Takes input",
    );
    for (const [title, copies, isFleet] of CASES) {
      const [path, page] = [scratch("long.jfr"), scratch("long.html")];
      const bytes = repeat(input, path, copies, isFleet);
      const { seconds: time, memory, size } = measure([...OURS, path, page]);
      rmSync(path);
      const { sources, coarse, resolution } = (await openPage(page)).manifest;
      const { open, ready } = await inOurPage(page, timeOpening);
      const step = seconds((coarse?.grain ?? resolution) / 1000);
      printRow(
        `${title}, ${megabytes(bytes)}`,
        sources.length,
        seconds(time),
        megabytes(memory),
        megabytes(size),
        step,
        seconds(open),
        seconds(ready),
      );
    }
  }
}
