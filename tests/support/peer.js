// jfrconv 4.5.
import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { fetched, scratch } from "./program.js";

export const PEER_JAR = fetched("converter");

/** Returns the path of what it wrote. */
export async function peerWrites(format, ...args) {
  const path = scratch(`peer.${format}`);
  const java = ["-XX:TieredStopAtLevel=1", "-jar", PEER_JAR];
  await promisify(execFile)("java", [...java, "-o", format, ...args, path]);
  return path;
}
