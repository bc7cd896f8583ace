/** Says what is set against what, and on which scale. */
import { Cache } from "../../base/cache";
import type { Scene } from "../../scene/scene";
import type { Scope } from "../../scene/scope";
import { runCommand } from "../actions/commands";
import { describeSources, describeThreads } from "../actions/filter_panel";
import type { App, View } from "../kit/app";
import { button, choices, el, refill } from "../kit/dom";
import { describeRanges } from "./time_bar";

const SCALES = [
  ["rate", "Per second"],
  ["share", "Share"],
  ["absolute", "Absolute"],
] as const;

/** Only what tells it from the other side. */
export function describeScope(scene: Scene, scope: Scope): string {
  const { state, manifest } = scene;
  const { prefix } = scope;
  return [
    state["base-sources"] && describeSources(manifest, state[`${prefix}sources`]),
    state["base-threads"] && describeThreads(scene, state[`${prefix}threads`]),
    prefix && state.base ? "The rest" : describeRanges(scene, scope),
  ]
    .filter(Boolean)
    .join(" · ");
}

function caveat({ scaling, profile }: Scene): string {
  if (scaling?.lacking) return `The ${scaling.lacking} has no ${profile.info.title} profile there.`;
  const ratio = Number(scaling?.intervalRatio.toPrecision(3));
  return ratio === 1 ? "" : `Baseline × ${ratio} for its sampling interval`;
}

export function compareBar(app: App): View {
  const element = el("div", { class: "bar compare", id: "comparison", hidden: true });
  const cache = new Cache();

  function render(scene: Scene): void {
    const { baseline, target, state } = scene;
    element.hidden = !baseline;
    if (!baseline) return;
    const side = (name: string, scope: Scope) =>
      el("span", { class: "side" }, el("b", { class: name }, name), describeScope(scene, scope));
    const action = (label: string, key: string, title: string) =>
      button(label, () => runCommand(app, key), { class: "quiet", title, "aria-label": title });
    refill(
      element,
      side("Baseline", baseline),
      action("⇄", "x", "Swap the sides (x)"),
      side("Target", target),
      el("span", { class: "side fault" }, caveat(scene)),
      el("span", { class: "spacer" }),
      choices("Scale", SCALES, state.scale, (scale) => app.store.update({ scale })),
      action("✕", "X", "Stop comparing (X)"),
    );
  }
  return {
    element,
    render: (scene) => cache.get("", [scene.scaling, scene.clock], () => render(scene)),
  };
}
