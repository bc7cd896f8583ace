/** What keys and menus do to the frame that is pointed at, and to the list of transforms. */

import type { Dimension } from "../../data/dimensions";
import { ROLE } from "../../data/symbols";
import { applicationFlags } from "../../scene/application";
import type { Scene } from "../../scene/scene";
import { indexChoice, narrowingPatch, valueChoice } from "../../state/choices";
import type { Patch, State } from "../../state/state";
import { formatSteps, parseSteps, replaceStep } from "../../state/steps";
import { graphPatch, groupOf } from "../../state/zoom";
import type { CallNode } from "../../tree/call_tree";
import type { Step, TransformName } from "../../tree/transforms";
import type { App, Pointed } from "../kit/app";
import { ask, say } from "../kit/popups";

type FrameAction = (app: App, name: string, pointed: Pointed) => unknown;

export function addTransform(app: App, name: TransformName, argument = "", patch: Patch = {}) {
  const steps = parseSteps(patch.transforms ?? app.store.state.transforms);
  // Those without an argument are switches.
  const on = argument ? -1 : steps.findIndex((step) => step[0] === name);
  const next = on < 0 ? [...steps, [name, argument] as const] : replaceStep(steps, on);
  app.store.update({ ...patch, transforms: formatSteps(next) });
}

export function undoTransform({ transforms }: State): Patch {
  return { transforms: formatSteps(parseSteps(transforms).slice(0, -1)) };
}

export function pointedAt(scene: Scene, node: CallNode, isBottomUp: boolean): Pointed | undefined {
  const path = () => scene.callTree.pathOf(node, "");
  return node.frame < 0 ? undefined : { frame: node.frame, path, isBottomUp };
}

export function onFrame(run: FrameAction) {
  return (app: App) => {
    const { pointed, scene } = app;
    if (pointed) run(app, scene.symbols.label(pointed.frame), pointed);
    else say("Point at a frame first.");
  };
}

/** The roots that a split adds are not in the stacks that transforms and searches see. */
export function onCode(run: FrameAction) {
  return onFrame((app, name, pointed) => {
    if (app.scene.isGroup(pointed.frame))
      say("This is a group of the split. F keeps only it, and d drops it.");
    else run(app, name, pointed);
  });
}

export const byName = (transform: TransformName) =>
  onCode((app, name) => addTransform(app, transform, name));

/** Narrows the filters, on both sides, to the split's group with this token, or else to the others. */
function groupPatch({ manifest, state, split }: Scene, token?: string, isKept = true): Patch {
  const dimension = split as Dimension;
  const group = groupOf(dimension, token);
  const keeps = (value: number) => (dimension.values[value] === group) === isKept;
  return dimension.by === "stack"
    ? narrowingPatch(state, valueChoice(dimension), keeps)
    : narrowingPatch(state, indexChoice(manifest, "threads"), (id) => keeps(dimension.ofId[id]));
}

export function dropSamples(app: App, name: string, { frame }: Pointed): void {
  const token = app.scene.symbols.groupTokens.get(frame);
  if (token) app.store.update({ ...groupPatch(app.scene, token, false), zoom: "" });
  else addTransform(app, "drop", name);
}

export function focusSubtree(app: App, name: string, { path, isBottomUp, frame }: Pointed): void {
  const { scene } = app;
  if (scene.isGroup(frame)) {
    app.store.update({ ...groupPatch(scene, scene.symbols.groupTokens.get(frame)), zoom: "" });
    return;
  }
  const tokens = path?.();
  const group = tokens && scene.split ? groupPatch(scene, tokens.shift()) : {};
  const argument = tokens
    ? `${tokens.join(".")} ${scene.symbols.label(frame, "", "simple")}`
    : name;
  const transform = !tokens ? "focus" : isBottomUp ? "leaves" : "subtree";
  addTransform(app, transform, argument, {
    ...(tokens && graphPatch(scene.state)),
    ...group,
    zoom: "",
  });
}

export function collapsePackage(app: App, _: string, { frame }: Pointed): void {
  const { symbols } = app.scene;
  const name = symbols.package(symbols.function[frame]);
  if (name) addTransform(app, "package", name);
  else say("This frame has no package or library.");
}

/** Turns the frame's package, or its class if it has none, into the application's code or out of it. */
export function toggleOwnCode({ scene, store }: App, _: string, { frame }: Pointed): void {
  const { symbols } = scene;
  const fn = symbols.function[frame];
  if (symbols.role[fn] !== ROLE.java) {
    say("Only Java code can be the application's.");
    return;
  }
  const name = symbols.package(fn) || symbols.owner[fn];
  const wasOwn = applicationFlags(scene)?.[fn];
  const others = store.state.app
    .split(",")
    .filter((entry) => entry && entry.replace(/^!/, "") !== name);
  store.update({ app: [...others, wasOwn ? `!${name}` : name].join() });
  say(`${name} now counts as ${wasOwn ? "a library" : "the application's code"}.`);
}

/** There is one list: asking again edits it, and an empty one ends it. */
export function askForPackages({ pointed, scene, store }: App): void {
  const steps = parseSteps(store.state.transforms);
  const index = steps.findLastIndex(([name]) => name === "only");
  const own = pointed ? scene.symbols.package(scene.symbols.function[pointed.frame]) : "";
  const value = steps[index]?.[1] ?? own.split(".").slice(0, 2).join(".");
  const hint = "Packages or libraries, such as com.example, org.acme. Other frames are hidden.";
  ask("Keep only my packages", hint, value, (list) => {
    const step: Step | undefined = list ? ["only", list] : undefined;
    const next = index < 0 ? [...steps, ...(step ? [step] : [])] : replaceStep(steps, index, step);
    store.update({ transforms: formatSteps(next) });
    return undefined;
  });
}
