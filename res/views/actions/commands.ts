/** Everything that a key does. The menus and the help are made from the same table. */

import { ALL_UNFOLDED } from "../../scene/application";
import { type Patch, parseState, type State } from "../../state/state";
import { zoomOut } from "../../state/zoom";
import type { App } from "../kit/app";
import { copyText } from "../kit/clipboard";
import { el } from "../kit/dom";
import { type MenuItem, openDialog, openMenu, type Point, say } from "../kit/popups";
import { compareWithFast, stepHeat } from "./band_actions";
import {
  clearSelection,
  compareWithRest,
  pinBaseline,
  stopComparing,
  swapSides,
} from "./compare_actions";
import { saveCollapsed } from "./export";
import { showFilters } from "./filter_panel";
import {
  addTransform,
  askForPackages,
  byName,
  collapsePackage,
  dropSamples,
  focusSubtree,
  onCode,
  onFrame,
  toggleOwnCode,
  undoTransform,
} from "./frame_actions";
import { askForTime, goToPastedTime } from "./go_to_time";
import { showHolders } from "./holder_actions";
import { savePicture } from "./picture";
import { showProfile } from "./profile_actions";
import { showSources } from "./sources_panel";
import { panPatch, selectionPatch, zoomPatch, zoomToSelection } from "./time_actions";

export const VIEW_TITLES: Record<State["view"], string> = {
  flame: "Flame graph",
  "bottom-up": "Bottom-up",
  table: "Table",
  callers: "Callers",
  threads: "Threads",
};

type Command = readonly [key: string, label: string, run: (app: App) => unknown];

function withSelection(run: (app: App) => void) {
  return (app: App) => {
    if (app.setting.main.selection?.length) run(app);
    else
      say(
        `Select some time in the ${app.setting.state["base-sources"] ? "target's " : ""}heatmap first.`,
      );
  };
}

function addRange(app: App): void {
  const { ranges } = app.setting.main;
  const [from, to] = ranges[ranges.length - 1];
  app.store.update(selectionPatch(app, "", [...ranges, [2 * to - from, 3 * to - 2 * from]]));
}

function stepProfile(step: number) {
  return (app: App) => {
    const { profiles } = app.manifest;
    const index = (profiles.indexOf(app.setting.tab) + step + profiles.length) % profiles.length;
    showProfile(app, profiles[index]);
  };
}

export function stepMatch(app: App, step: 1 | -1): void {
  app.whenDrawn(() => app.shown.stepMatch?.(step));
}

const zoom = (factor: number) => (app: App) => {
  const { main } = app.setting;
  app.store.update(zoomPatch(app, main, factor, main.selection?.[0]?.[0]));
};
const set = (patch: (state: State) => Patch) => (app: App) =>
  app.store.update(patch(app.store.state));

const COMMANDS = {
  Frame: [
    ["f", "Focus on this function", byName("focus")],
    ["F", "Focus on this subtree", onFrame(focusSubtree)],
    ["m", "Merge into its caller", byName("merge")],
    ["d", "Drop its samples", onFrame(dropSamples)],
    ["c", "Collapse it", byName("collapse")],
    ["C", "Collapse its package or library", onCode(collapsePackage)],
    ["r", "Collapse its recursion", byName("recursion")],
    [
      "s",
      "Show callers and callees",
      onCode((app, name) => app.store.update({ view: "callers", function: name, open: "" })),
    ],
    ["h", "Search for it", onCode((app, search) => app.store.update({ search }))],
    ["H", "Show who held the lock or pool", (app) => app.work(showHolders(app))],
    ["A", "Its package is mine, or is not", onCode(toggleOwnCode)],
    ["y", "Copy its name", onFrame((_, name) => copyText(name))],
  ],
  Simplify: [
    [
      "w",
      "Open or fold all framework frames",
      set(({ unfolded }) => ({ unfolded: unfolded ? "" : ALL_UNFOLDED })),
    ],
    ["g", "Hide lambda and reflection glue", (app) => addTransform(app, "glue")],
    ["P", "Keep only my packages…", askForPackages],
    ["U", "Merge unaccounted native frames", (app) => addTransform(app, "unaccounted")],
    ["u", "Undo the last transform", set(undoTransform)],
  ],
  Time: [
    ["Escape", "Clear the selection", clearSelection],
    ["a", "Add a range after the selection", withSelection(addRange)],
    ["+", "Zoom in", zoom(0.5)],
    ["-", "Zoom out", zoom(2)],
    ["z", "Zoom to the selection", zoomToSelection],
    ["0", "Show the whole recording", set(() => ({ window: "", "base-window": "" }))],
    [",", "Pan to earlier", (app) => app.store.update(panPatch(app.setting.main, -0.25))],
    [".", "Pan to later", (app) => app.store.update(panPatch(app.setting.main, 0.25))],
    ["t", "Go to a time…", askForTime],
    ["l", "Plot time, durations or GC pauses", stepHeat],
  ],
  Compare: [
    ["R", "The selection against the rest", withSelection(compareWithRest)],
    ["L", "Slow requests against faster ones", compareWithFast],
    ["b", "Make the selection the baseline", withSelection(pinBaseline)],
    ["T", "Filter, split or compare by thread or field…", showFilters],
    ["x", "Swap the sides", swapSides],
    ["X", "Stop comparing", stopComparing],
    [
      "o",
      "Back to the opening view",
      ({ store, manifest }) => store.update(parseState("", manifest.view)),
    ],
  ],
  View: [
    ...Object.entries(VIEW_TITLES).map(
      ([view, title], i): Command => [`${i + 1}`, title, set(() => ({ view, open: "" }) as Patch)],
    ),
    ["]", "Next profile", stepProfile(1)],
    ["[", "Previous profile", stepProfile(-1)],
    ["/", "Search", () => (document.getElementById("search") as HTMLInputElement).select()],
    ["n", "Next match", (app) => stepMatch(app, 1)],
    ["N", "Previous match", (app) => stepMatch(app, -1)],
    ["Backspace", "Zoom the graph out", set(zoomOut)],
    ["i", "Sources", showSources],
    ["?", "This help", () => showHelp()],
  ],
  Export: [
    ["e", "Save as PNG", (app) => app.whenDrawn(() => savePicture(app))],
    ["E", "Save as collapsed stacks", (app) => app.work(saveCollapsed(app.setting))],
  ],
} satisfies Record<string, Command[]>;

const GESTURES = [
  ["Drag", "Select time; by latency, a rectangle"],
  ["Drag along a row", "With Column set: select that row"],
  ["Shift+click", "Extend the selection"],
  ["Alt+drag", "Add a range"],
  ["Ctrl+drag", "Select the baseline (Cmd on a Mac)"],
  ["Wheel", "Zoom; with Shift, pan"],
  ["Arrows", "Step the selection; with Shift, its end"],
  ["Right click", "On a frame: its menu"],
  ["Tab", "Reach the graph; then arrows and Enter"],
];

function commandFor(key: string): Command | undefined {
  return Object.values<Command[]>(COMMANDS)
    .flat()
    .find((command) => command[0] === key);
}

export function runCommand(app: App, key: string): void {
  commandFor(key)?.[2](app);
}

export function commandItems(app: App, group: keyof typeof COMMANDS): MenuItem[] {
  const { scene, pointed } = app;
  const isOnFrame = group === "Frame" || group === "Simplify";
  return COMMANDS[group].map(([key, label, run]: Command) => ({
    key,
    label,
    // The mouse has left the frame by the time that an item is chosen.
    run: () => run(pointed && isOnFrame ? { ...app, scene, pointed } : app),
  }));
}

export function openFrameMenu(app: App, event: Event, at: Point): void {
  if (!app.pointed) return;
  event.preventDefault();
  const name = app.scene.symbols.label(app.pointed.frame, "", "simple");
  openMenu(at, [
    name,
    ...commandItems(app, "Frame"),
    "All frames",
    ...commandItems(app, "Simplify"),
  ]);
}

export function showHelp(): void {
  const groups = Object.entries<(Command | string[])[]>({
    "Mouse and arrows": GESTURES,
    ...COMMANDS,
  });
  const sections = groups.map(([title, rows]) => {
    const list = rows.flatMap(([key, label]) => [
      el("dt", {}, el("kbd", {}, key)),
      el("dd", {}, label),
    ]);
    const heading = title === "Frame" ? "The frame under the mouse or cursor" : title;
    return el("section", {}, el("h3", {}, heading), el("dl", {}, ...list));
  });
  openDialog("Keys", "help", el("div", { class: "columns" }, ...sections));
}

export function listenForCommands(app: App): void {
  const isTyping = ({ target }: Event) =>
    target instanceof HTMLInputElement || document.querySelector("dialog[open]");
  addEventListener("keydown", (event) => {
    // AltGr, which some layouts need for brackets, arrives as Ctrl and Alt.
    const isShortcut = (event.ctrlKey && !event.altKey) || event.metaKey;
    const key = event.key === "=" ? "+" : event.key;
    if (isTyping(event) || isShortcut || event.defaultPrevented || !commandFor(key)) return;
    event.preventDefault();
    runCommand(app, key);
  });
  addEventListener("paste", (event) => {
    if (!isTyping(event)) goToPastedTime(app, event.clipboardData?.getData("text") ?? "");
  });
}
