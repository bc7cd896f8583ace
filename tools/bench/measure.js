// Runs the two converters, and prints tables.
import { spawnSync } from "node:child_process";
import { closeSync, openSync, readFileSync, readSync, statSync } from "node:fs";
import { basename } from "node:path";
import { PEER_JAR } from "../../tests/support/peer.js";
import { BINARY, scratch } from "../../tests/support/program.js";

export const JAVA = process.env.JAVA ?? "java";
export const PEER = [JAVA, "-Xss2M", "-jar", PEER_JAR];
export const OURS = [BINARY];
const USAGE = scratch("usage");

export const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];

function timed(command) {
  const start = performance.now();
  const { status } = spawnSync("time", ["-f", "%M", "-o", USAGE, ...command], { stdio: "ignore" });
  return { status, elapsed: (performance.now() - start) / 1000 };
}

/** What measuring costs by itself. It shows on small inputs, so it comes off both programs' times. */
const OVERHEAD = Math.min(...Array.from({ length: 30 }, () => timed(["true"]).elapsed));

/** The last argument is the output. Nothing when the program fails. */
export function measure(command) {
  const { status, elapsed } = timed(command);
  const seconds = elapsed - OVERHEAD;
  if (status !== 0) return undefined;
  return {
    seconds,
    memory: Number(readFileSync(USAGE, "utf8")) * 1024,
    size: statSync(command.at(-1)).size,
  };
}

/** The median of each figure. */
export function typical(results) {
  if (results.includes(undefined)) return undefined;
  return Object.fromEntries(
    Object.keys(results[0]).map((key) => [key, median(results.map((r) => r[key]))]),
  );
}

/** Taking turns puts both under the same noise. Ours is short, so it runs three times in each. */
export function measureBoth(peer, ours, runs) {
  const rounds = Array.from({ length: runs }, () => [
    measure(peer),
    ...[1, 2, 3].map(() => measure(ours)),
  ]);
  return [
    typical(rounds.map((round) => round[0])),
    typical(rounds.flatMap((round) => round.slice(1))),
  ];
}

export function isFromAsyncProfiler(path) {
  const [descriptor, head] = [openSync(path), Buffer.alloc(1 << 16)];
  readSync(descriptor, head);
  closeSync(descriptor);
  return head.includes("async-profiler");
}

export const megabytes = (bytes) => `${Number((bytes / 1e6).toPrecision(3))} MB`;
export const nameOf = (input) => `${basename(input, ".jfr")}, ${megabytes(statSync(input).size)}`;
export const seconds = (time) =>
  time < 1 ? `${Math.round(time * 1000)} ms` : `${time.toFixed(time < 10 ? 2 : 1)} s`;
export const faster = (peer, ours) =>
  `${seconds(peer)} → ${seconds(ours)}, **${(peer / ours).toFixed(1)}×**`;
export const smaller = (peer, ours) =>
  `${megabytes(peer)} → ${megabytes(ours)}, **${(ours / peer).toFixed(2)}**`;

export function printRow(...cells) {
  console.log(`| ${cells.join(" | ")} |`);
}

export function printHead(...titles) {
  console.log();
  printRow(...titles);
  console.log(`|${"---|".repeat(titles.length)}`);
}
