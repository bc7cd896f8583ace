// What jfrconv has no counterpart for: the summary, and the options for fields, requests and size.
import { join } from "node:path";
import { ROOT, report, scratch } from "../../tests/support/program.js";
import { mavenJars } from "../maven.js";
import {
  faster,
  JAVA,
  measure,
  measureBoth,
  megabytes,
  nameOf,
  OURS,
  printHead,
  printRow,
  seconds,
  typical,
} from "./measure.js";

function missionControl() {
  const jars = mavenJars(join(ROOT, "tools/bench"), join(ROOT, "build-downloads/jmc"));
  return [JAVA, "-cp", jars, "org.openjdk.jmc.flightrecorder.rules.report.JfrRulesReport"];
}

export function compareSummaries(inputs, runs) {
  const peers = [
    [...missionControl(), "-format", "text"],
    ["jfr", "view", "hot-methods"],
  ];
  printHead("`-o summary`, against", "Mission Control's rules", "`jfr view hot-methods`");
  for (const input of inputs) {
    const cells = peers.map((command) => {
      const [peer, ours] = measureBoth(
        [...command, input],
        [...OURS, "-o", "summary", input],
        runs,
      );
      return peer ? faster(peer.seconds, ours.seconds) : "It fails";
    });
    printRow(nameOf(input), ...cells);
  }
}

/** By title, the arguments before the input; nothing where the input lacks what they need. */
function ownFeatures(input) {
  const { requests: [request] = [], fields } = report(input);
  const hasEndpoints = fields.left_out.includes("endpoint");
  return {
    "No flags": [],
    "`-o summary`": ["-o", "summary"],
    "`--diff -o summary`, with itself": ["--diff", "-o", "summary", input],
    "`--max-size 8M`": ["--max-size", "8M"],
    "`--field all`": ["--field", "all"],
    "`--by endpoint -o json`": hasEndpoints && ["--by", "endpoint", "-o", "json"],
    "`--where request=NAME`": request && ["--where", `request=${request.name}`],
    "`--requests -o summary`": request && ["--requests", "-o", "summary"],
    "`--busy --latency 20 -o svg`": request && ["--busy", "--latency", "20", "-o", "svg"],
    "`--busy --by activity -o pprof`": ["--busy", "--by", "activity", "-o", "pprof"],
  };
}

export function measureOwnFeatures(inputs, runs) {
  const out = scratch("feature.html");
  const features = inputs.map(ownFeatures);
  printHead("Time and peak memory", ...inputs.map(nameOf));
  for (const title of Object.keys(features[0])) {
    const cells = inputs.map((input, i) => {
      const flags = features[i][title];
      if (!flags) return "";
      const command = [...OURS, "--force", ...flags, input, out];
      const result = typical(Array.from({ length: runs }, () => measure(command)));
      return result ? `${seconds(result.seconds)}, ${megabytes(result.memory)}` : "Refused";
    });
    printRow(title, ...cells);
  }
}
