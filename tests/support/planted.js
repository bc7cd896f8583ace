// A real recording of Planted.java, made by the JDK on PATH.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { ROOT, scratch } from "./program.js";

export function recordPlanted() {
  const path = scratch("planted.jfr");
  const source = join(ROOT, "tests/support/Planted.java");
  const printed = execFileSync(
    "java",
    ["-Dpassword=secret-property", source, path, "secret-argument"],
    { encoding: "utf8", env: { ...process.env, TOKEN: "secret-variable" } },
  );
  return { path, ports: printed.trim().split(" ") };
}
