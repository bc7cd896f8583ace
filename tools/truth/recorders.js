// Each recorder turns its options and a file's name into an option of `java`.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROOT } from "../../tests/support/program.js";

export const AGENT =
  process.env.AGENT ??
  execFileSync(join(ROOT, "tools/fetch"), ["agent"], { encoding: "utf8" }).trim();

export const asprof = (options) => (file) => `-agentpath:${AGENT}=start,${options},file=${file}`;
export const jdk = (options) => (file) => `-XX:StartFlightRecording=${options},filename=${file}`;
