// Shell commands, directories and a user without privileges, for the tests of files.
import { spawnSync } from "node:child_process";
import { chmodSync, copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { BINARY, SCRATCH, scratch } from "./program.js";

export const shell = (command, ...args) =>
  spawnSync("bash", ["-c", command, "bash", ...args], {
    encoding: "utf8",
    cwd: SCRATCH,
    timeout: 120_000, // so that a hang fails
  });

/** A new directory with these files, each a relative path and its content. */
export function folder(files = {}) {
  const path = scratch("folder");
  mkdirSync(path);
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(path, name)), { recursive: true });
    writeFileSync(join(path, name), content);
  }
  return path;
}

const NOBODY = 65534;

/** Runs the converter as a user to whom the modes of files apply. */
export function runUnprivileged(args) {
  // The build directory may be closed to that user.
  const copy = scratch("jfr2heatmap");
  copyFileSync(BINARY, copy);
  chmodSync(SCRATCH, 0o755);
  const user = process.getuid() === 0 ? { uid: NOBODY, gid: NOBODY } : {};
  return spawnSync(copy, args, { encoding: "utf8", cwd: SCRATCH, ...user });
}
