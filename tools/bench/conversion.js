// Conversion time, peak memory and output size.
import { execFileSync } from "node:child_process";
import { run, scratch } from "../../tests/support/program.js";
import {
  faster,
  isFromAsyncProfiler,
  measureBoth,
  megabytes,
  nameOf,
  OURS,
  PEER,
  printHead,
  printRow,
  seconds,
  smaller,
} from "./measure.js";

const PAGE = scratch("out.html");

const peerPage = (input, ...flags) => [
  ...PEER,
  "-o",
  "heatmap",
  "--threads",
  ...flags,
  input,
  PAGE,
];
const ratios = (peer, ours) => [
  faster(peer.seconds, ours.seconds),
  smaller(peer.memory, ours.memory),
  smaller(peer.size, ours.size),
];

export function compareConversion(inputs, runs) {
  printHead("CPU page", "Time", "Peak memory", "Page size");
  for (const input of inputs) {
    // The peer's --cpu finds nothing in the JDK's recordings; without it, it takes native samples too.
    const [peerFlags, ourFlags] = isFromAsyncProfiler(input)
      ? [["--cpu"], []]
      : [[], ["--event", "jdk.NativeMethodSample"]];
    const [peer, ours] = measureBoth(
      peerPage(input, ...peerFlags),
      [...OURS, "--cpu", ...ourFlags, input, PAGE],
      runs,
    );
    printRow(nameOf(input), ...(peer ? ratios(peer, ours) : ["the peer fails"]));
  }
  printHead("No flags, against one CPU page", "Time", "Peak memory", "Page size");
  for (const input of inputs) {
    const flags = isFromAsyncProfiler(input) ? ["--cpu"] : [];
    const [peer, ours] = measureBoth(peerPage(input, ...flags), [...OURS, input, PAGE], runs);
    printRow(nameOf(input), ...(peer ? ratios(peer, ours) : ["the peer fails"]));
  }
}

/** Options that both programs spell alike. The first word is the format. */
const FEATURES = [
  "heatmap --wall --threads",
  "heatmap --alloc --threads",
  "heatmap --lock --threads",
  "heatmap --nativemem --threads",
  "heatmap --cpu --from 10000 --to 40000",
  "heatmap --cpu -I .*java/util.*",
  "heatmap --cpu --classify",
  "collapsed --cpu",
  "collapsed --cpu --threads --lines",
  "collapsed --wall --state runnable",
  "collapsed --alloc --total --simple --norm",
  "collapsed --cpu -X .*java/util.*",
  "pprof --cpu --threads --lines",
  "otlp --cpu --threads --lines",
  "pb.gz --cpu --threads --lines",
  "svg --cpu",
  "svg-heatmap --cpu",
  "summary --cpu",
];

/** Its nearest formats: a flame graph in HTML, and its heatmap. */
const PEER_FORMATS = { svg: "html", "svg-heatmap": "heatmap", summary: "heatmap" };

export function compareFeatures(inputs, runs) {
  for (const input of inputs) {
    printHead(nameOf(input), "Time", "Peak memory", "Output size");
    for (const feature of FEATURES) {
      const [format, ...flags] = feature.split(" ");
      if (run(["-o", format, ...flags, input, "/dev/null"]).status !== 0) continue;
      const peerFlags = isFromAsyncProfiler(input)
        ? flags
        : flags.filter((flag) => flag !== "--cpu");
      const tail = [input, format === "heatmap" ? PAGE : `${PAGE}.out`];
      const [peer, ours] = measureBoth(
        [...PEER, "-o", PEER_FORMATS[format] ?? format, ...peerFlags, ...tail],
        [...OURS, "--force", "-o", format, ...flags, ...tail],
        runs,
      );
      printRow(
        `\`-o ${feature}\``,
        ...(peer
          ? ratios(peer, ours)
          : [seconds(ours.seconds), megabytes(ours.memory), megabytes(ours.size)]),
      );
    }
  }
}

/** The peer reads none of these, so the measure is the unpacking alone. */
export function compareContainers(inputs, runs) {
  printHead("`--cpu`, packed", "Unpacking alone", "Converting", "Ratio");
  for (const input of inputs) {
    for (const packer of ["gzip", "zstd", "lz4", "xz"]) {
      const packed = scratch(packer);
      execFileSync("sh", [
        "-c",
        `${packer} ${packer === "xz" ? "-1" : ""} -c <"$0" >"$1"`,
        input,
        packed,
      ]);
      const [alone, ours] = measureBoth(
        [packer, "-dc", packed],
        [...OURS, "--cpu", packed, PAGE],
        runs,
      );
      printRow(
        `${nameOf(input)}, ${packer}`,
        seconds(alone.seconds),
        seconds(ours.seconds),
        `**${(ours.seconds / alone.seconds).toFixed(2)}**`,
      );
    }
  }
}
