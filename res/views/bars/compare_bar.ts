/** Says what is set against what, and on which scale. */

import { Cache } from "../../base/cache";
import type { Range } from "../../base/ranges";
import { formatShare } from "../../data/units";
import { loadPairing, type Pairing } from "../../scene/fast_baseline";
import { countOf, sumOf } from "../../scene/requests";
import type { Scene } from "../../scene/scene";
import { loadScene } from "../../scene/scene";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import { describeBand } from "../../state/bands";
import { anyValue, conditionOn, describeCondition, ownConditions } from "../../state/conditions";
import { runCommand } from "../actions/commands";
import type { App, View } from "../kit/app";
import { describeSources, describeThreads, formatRequests } from "../kit/choice_text";
import { button, choices, el, muted, refill } from "../kit/dom";
import { describeRanges } from "./time_bar";

const SCALES = [
  ["rate", "Per second"],
  ["share", "Share"],
  ["absolute", "Absolute"],
] as const;

async function describeRequests(setting: Setting, { prefix, latency }: Scope): Promise<string> {
  const { slow, fastCount } = (await loadPairing(setting)) as Pairing;
  const count = formatRequests(setting, prefix ? fastCount : sumOf(slow.values(), countOf));
  const band = describeBand(latency as Range);
  return prefix ? `${count} ${band}: same names, any time` : `${count} of ${band}`;
}

/** Only what tells it from the other side. */
export async function describeScope(setting: Setting, scope: Scope): Promise<string> {
  const { state, manifest } = setting;
  const { prefix } = scope;
  if (state.base === "fast") return describeRequests(setting, scope);
  return [
    state["base-sources"] && describeSources(manifest, state[`${prefix}sources`]),
    state["base-threads"] && (await describeThreads(setting, state[`${prefix}threads`])),
    ...ownConditions(state, "base-").map(({ name }) =>
      describeCondition(conditionOn(scope.conditions, name) ?? anyValue(name)),
    ),
    prefix && state.base ? "The rest" : describeRanges(setting, scope),
  ]
    .filter(Boolean)
    .join(" · ");
}

function caveat({ scaling, profile, pairing }: Scene): string {
  if (scaling?.lacking) return `The ${scaling.lacking} has no ${profile.title} profile there.`;
  if (pairing?.unmatched)
    return `${formatShare(pairing.unmatched, 1)} have none faster of their name`;
  const ratio = Number(scaling?.intervalRatio.toPrecision(3));
  return ratio === 1 ? "" : `Baseline × ${ratio} for its sampling interval`;
}

export function compareBar(app: App): View {
  const element = el("div", { class: "bar compare", id: "comparison", hidden: true });
  const cache = new Cache();

  /** `sides` describes the baseline and the target, where there is a comparison. */
  function render(scene: Scene, sides: string[]): void {
    const { state } = scene;
    element.hidden = !sides.length;
    if (!sides.length) return;
    const side = (name: string, text: string) =>
      el("span", { class: "side" }, el("b", { class: name }, name), text);
    const action = (label: string, key: string, title: string) =>
      button(label, () => runCommand(app, key), { class: "quiet", title, "aria-label": title });
    refill(
      element,
      side("Baseline", sides[0]),
      action("⇄", "x", "Swap the sides (x)"),
      side("Target", sides[1]),
      el("span", { class: "side fault" }, caveat(scene)),
      el("span", { class: "spacer" }),
      scene.pairing
        ? muted("Per request")
        : choices("Scale", SCALES, state.scale, (scale) => app.store.update({ scale })),
      action("✕", "X", "Stop comparing (X)"),
    );
  }
  return {
    element,
    async load(setting) {
      const scopes = setting.baseline ? [setting.baseline, setting.target] : [];
      const described = scopes.map((scope) => describeScope(setting, scope));
      const [scene, ...sides] = await Promise.all([loadScene(setting), ...described]);
      return () => cache.get("", [scene.scaling, ...sides], () => render(scene, sides));
    },
  };
}
