// The page that is made without flags, against that of the first release.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { basename, join } from "node:path";
import { openPage } from "../../tests/support/model.js";
import { ROOT, scratch } from "../../tests/support/program.js";
import {
  faster,
  measure,
  megabytes,
  OURS,
  printHead,
  printRow,
  seconds,
  smaller,
  typical,
} from "./measure.js";
import { inOurPage, longestFreeze, timeFragment, timeOpening } from "./tab.js";

const RELEASE = "7e5ce62";
const SHORTEST_REPORTED_FREEZE = 0.05;

/** The path of its program. Nothing, after saying why, where it cannot be built. */
function buildRelease() {
  const folder = join(ROOT, "build-benchmark", RELEASE);
  const binary = `${folder}-jfr2heatmap`;
  if (existsSync(binary)) return binary;
  const run = (program, args, options) =>
    execFileSync(program, args, { cwd: folder, stdio: "pipe", maxBuffer: Infinity, ...options });
  try {
    mkdirSync(folder, { recursive: true });
    run("tar", ["-x"], { input: run("git", ["archive", RELEASE], { cwd: ROOT }) });
    run("meson", ["setup", "build"]);
    run("ninja", ["-C", "build", "jfr2heatmap"]);
    renameSync(join(folder, "build/jfr2heatmap"), binary);
    return binary;
  } catch (error) {
    console.log(
      `\nCommit ${RELEASE} cannot be built, so its figures are left out. ${error.message}`,
    );
    return undefined;
  } finally {
    // Biome refuses to run with a second biome.json in the tree.
    rmSync(folder, { recursive: true, force: true });
  }
}

/** In this order, each as soon as the last is drawn. */
const WALL_CLOCK_ACTIONS = {
  "To the wall-clock tab": "profile=wall",
  "Its threads": "profile=wall&view=threads",
  "Its split by pool": "profile=wall&split=pool",
  "Its split by thread": "profile=wall&split=thread",
};

function drive(path, hasWallClock) {
  return inOurPage(path, async (tab, memory) => {
    const results = await timeOpening(tab);
    for (const [name, fragment] of hasWallClock ? Object.entries(WALL_CLOCK_ACTIONS) : [])
      results[name] = await timeFragment(tab, fragment);
    return { ...results, freeze: await longestFreeze(tab), memory: await memory() };
  });
}

/** For each program, the median of each figure. */
async function measurePages(input, programs, runs) {
  const paths = programs.map((program, i) => {
    const path = scratch(`plain-${i}.html`);
    if (!measure([...program, input, path])) throw new Error(`${program} failed on ${input}`);
    return path;
  });
  const { profiles } = (await openPage(paths.at(-1))).manifest;
  const hasWallClock = profiles.some(({ key }) => key === "wall");
  const rounds = paths.map(() => []);
  for (let run = 0; run < runs; run++)
    for (const [i, path] of paths.entries()) rounds[i].push(await drive(path, hasWallClock));
  return rounds.map(typical);
}

const freeze = (time) => (time ? seconds(time) : `under ${seconds(SHORTEST_REPORTED_FREEZE)}`);
const TIME = { one: seconds, both: faster };
const ROWS = [
  ["Until the first view is drawn", "open", TIME],
  ["Until a selection with the mouse is drawn", "ready", TIME],
  ...Object.keys(WALL_CLOCK_ACTIONS).map((name) => [name, name, TIME]),
  [
    "Longest freeze after the first view",
    "freeze",
    { one: freeze, both: (old, ours) => `${freeze(old)} → ${freeze(ours)}` },
  ],
  ["Memory of the tab after these", "memory", { one: megabytes, both: smaller }],
];

export async function compareWithRelease(inputs, runs) {
  const release = buildRelease();
  const programs = release ? [[release], OURS] : [OURS];
  const results = [];
  for (const input of inputs) results.push(await measurePages(input, programs, runs));
  const names = inputs.map((input) => basename(input, ".jfr"));
  printHead(release ? `No flags, ${RELEASE} → now` : "No flags", ...names);
  for (const [title, key, { one, both }] of ROWS) {
    const cell = (sides) =>
      key in sides[0]
        ? (release ? both : one)(...sides.map((side) => side[key]))
        : "No such profile";
    printRow(title, ...results.map(cell));
  }
}
