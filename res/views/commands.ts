/** Everything that a key does. The menus and the help are made from the same table. */
import type { CallNode } from "../model/call_tree";
import type { Scene } from "../model/scene";
import { type Patch, parseState, rangesPatch, type State } from "../model/state";
import { formatSteps, parseSteps, type TransformName } from "../model/transforms";
import type { App, Pointed } from "./app";
import { copyText } from "./clipboard";
import { el } from "./dom";
import { saveCollapsed } from "./export";
import { showFilters } from "./filter_panel";
import { askForTime, goToPastedTime } from "./go_to_time";
import { profilePatch } from "./header";
import { savePicture } from "./picture";
import { ask, type MenuItem, openDialog, openMenu, type Point, say } from "./popups";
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

export function addTransform(app: App, name: TransformName, argument = "", patch: Patch = {}) {
  const steps = parseSteps(app.store.state.transforms);
  const isSame = (step: (typeof steps)[0]) => step[0] === name && step[1] === argument;
  // Those without an argument are switches.
  const next =
    !argument && steps.some(isSame)
      ? steps.filter((s) => !isSame(s))
      : [...steps, [name, argument] as const];
  app.store.update({ ...patch, transforms: formatSteps(next) });
}

export function pointedAt(scene: Scene, node: CallNode, isBottomUp: boolean): Pointed | undefined {
  const path = () => scene.callTree.pathOf(node, "").slice(scene.state.split ? 1 : 0);
  return node.frame < 0 ? undefined : { frame: node.frame, path, isBottomUp };
}

/** A command for the frame that is pointed at. */
function onFrame(run: (app: App, name: string, pointed: Pointed) => unknown) {
  return (app: App) => {
    const { pointed, scene } = app;
    if (pointed) run(app, scene.symbols.label(pointed.frame), pointed);
    else say("Point at a frame first.");
  };
}

/** The roots that a split adds are not in the stacks that transforms see. */
function transformOnFrame(run: (app: App, name: string, pointed: Pointed) => unknown) {
  return onFrame((app, name, pointed) => {
    if (app.scene.isGroup(pointed.frame)) say("Use Filter to choose threads, states and sources.");
    else run(app, name, pointed);
  });
}

const byName = (transform: TransformName, patch?: Patch) =>
  transformOnFrame((app, name) => addTransform(app, transform, name, patch));

function focusSubtree(app: App, name: string, { path, isBottomUp, frame }: Pointed): void {
  const simple = app.scene.symbols.label(frame, "", "simple");
  const transform = !path ? "focus" : isBottomUp ? "leaves" : "subtree";
  addTransform(app, transform, path ? `${path().join(".")} ${simple}` : name, { zoom: "" });
}

function collapsePackage(app: App, _: string, { frame }: Pointed): void {
  const { symbols } = app.scene;
  const name = symbols.package(symbols.function[frame]);
  if (name) addTransform(app, "package", name);
  else say("This frame has no package or library.");
}

function askForPackages(app: App): void {
  const { pointed, scene } = app;
  const guess = pointed && scene.symbols.package(scene.symbols.function[pointed.frame]);
  const hint = "Packages or libraries, such as com.example, org.acme. Other frames are hidden.";
  ask("Keep only my packages", hint, guess?.split(".").slice(0, 2).join(".") ?? "", (list) => {
    if (list) addTransform(app, "only", list);
    return undefined;
  });
}

function withSelection(run: (app: App) => Patch) {
  return (app: App) => {
    if (app.scene.main.selection?.length) app.store.update(run(app));
    else say("Select some time in the heatmap first.");
  };
}

const NO_COMPARISON: Patch = {
  ...rangesPatch("base-", []),
  "base-threads": "",
  "base-sources": "",
  "base-window": "",
  swap: "",
  graph: "",
  finding: "",
};

function stopComparing({ store }: App): void {
  const { state } = store;
  const threads = state["base-threads"] ? "" : state.threads;
  store.update({ ...NO_COMPARISON, threads, sources: state["base-sources"] ? "" : state.sources });
}

function clearSelection(app: App): void {
  const { state } = app.store;
  const opening = parseState("", app.manifest.view);
  // A finding has taken over the sides; give them back.
  const sides = { sources: opening.sources, "base-sources": opening["base-sources"] };
  app.store.update({
    ...(state.base ? NO_COMPARISON : {}),
    ...(state.finding ? sides : {}),
    ...selectionPatch(app, "", []),
  });
}

function addRange(app: App): Patch {
  const { ranges } = app.scene.main;
  const [from, to] = ranges[ranges.length - 1];
  return selectionPatch(app, "", [...ranges, [2 * to - from, 3 * to - 2 * from]]);
}

function stepProfile(step: number) {
  return ({ manifest: { profiles }, scene, store }: App) => {
    const index = (profiles.indexOf(scene.profile.info) + step + profiles.length) % profiles.length;
    store.update(profilePatch(profiles[index]));
  };
}

const zoom = (factor: number) => (app: App) => {
  const { main } = app.scene;
  app.store.update(zoomPatch(app, main, factor, main.selection?.[0]?.[0]));
};
const set = (patch: (state: State) => Patch) => (app: App) =>
  app.store.update(patch(app.store.state));

function undoTransform({ transforms }: State): Patch {
  return { transforms: formatSteps(parseSteps(transforms).slice(0, -1)) };
}

const COMMANDS = {
  Frame: [
    ["f", "Focus on this function", byName("focus", { zoom: "" })],
    ["F", "Focus on this subtree", transformOnFrame(focusSubtree)],
    ["m", "Merge into its caller", byName("merge")],
    ["d", "Drop its samples", byName("drop")],
    ["c", "Collapse it", byName("collapse")],
    ["C", "Collapse its package or library", transformOnFrame(collapsePackage)],
    ["r", "Collapse its recursion", byName("recursion")],
    [
      "s",
      "Show callers and callees",
      onFrame((app, name) =>
        app.store.update({ view: "callers", function: name, open: "", zoom: "" }),
      ),
    ],
    ["h", "Search for it", onFrame((app, search) => app.store.update({ search }))],
    ["y", "Copy its name", onFrame((_, name) => copyText(name))],
  ],
  Simplify: [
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
    [",", "Pan to earlier", (app) => app.store.update(panPatch(app.scene.main, -0.25))],
    [".", "Pan to later", (app) => app.store.update(panPatch(app.scene.main, 0.25))],
    ["t", "Go to a time…", askForTime],
  ],
  Compare: [
    [
      "R",
      "The selection against the rest",
      withSelection(() => ({ ...rangesPatch("base-", []), base: "rest" })),
    ],
    [
      "b",
      "Make the selection the baseline",
      withSelection((app) => rangesPatch("base-", app.scene.main.ranges)),
    ],
    ["T", "Filter or compare threads and sources…", showFilters],
    ["x", "Swap the sides", set(({ swap }) => ({ swap: swap ? "" : "1" }))],
    ["X", "Stop comparing", stopComparing],
    [
      "o",
      "Back to the opening view",
      ({ store, manifest }) => store.update(parseState("", manifest.view)),
    ],
  ],
  View: [
    ...Object.entries(VIEW_TITLES).map(
      ([view, title], i): Command => [
        `${i + 1}`,
        title,
        set(() => ({ view, zoom: "", open: "" }) as Patch),
      ],
    ),
    ["]", "Next profile", stepProfile(1)],
    ["[", "Previous profile", stepProfile(-1)],
    ["/", "Search", () => (document.getElementById("search") as HTMLInputElement).select()],
    ["n", "Next match", (app) => app.shown.stepMatch?.(1)],
    ["N", "Previous match", (app) => app.shown.stepMatch?.(-1)],
    ["Backspace", "Zoom the graph out", set(() => ({ zoom: "" }))],
    ["i", "Sources", showSources],
    ["?", "This help", () => showHelp()],
  ],
  Export: [
    ["e", "Save as PNG", savePicture],
    ["E", "Save as collapsed stacks", saveCollapsed],
  ],
} satisfies Record<string, Command[]>;

const GESTURES = [
  ["Drag", "Select time"],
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
  const { pointed } = app;
  return COMMANDS[group].map(([key, label, run]: Command) => ({
    key,
    label,
    // The mouse has left the frame by the time that an item is chosen.
    run: () => run({ ...app, pointed }),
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
