import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";

/** Fills a new folder with the jars that a pom, or its directory, names. Returns their class path. */
export function mavenJars(pom, folder) {
  const goal = ["dependency:copy-dependencies", `-DoutputDirectory=${folder}`];
  if (!existsSync(folder)) execFileSync("mvn", ["-q", "-f", pom, ...goal], { stdio: "inherit" });
  return `${folder}/*`;
}
