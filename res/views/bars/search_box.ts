/** The search's field, how much it matches, and what can be done with the matches. */

import { Cache } from "../../base/cache";
import { formatShare } from "../../data/units";
import type { Scene } from "../../scene/scene";
import { loadScene } from "../../scene/scene";
import type { Setting } from "../../scene/setting";
import type { StackSums } from "../../tree/sums";
import { stepMatch } from "../actions/commands";
import { addTransform } from "../actions/frame_actions";
import type { App, Draw, View } from "../kit/app";
import { button, type Child, el, fill, muted } from "../kit/dom";

/** `zoomedSums` come with a search that has no fault. */
function describeMatches(scene: Scene, zoomedSums?: StackSums): Child[] {
  const { stacks: foundStacks, fault, note } = scene.matches;
  if (!zoomedSums) return [fault && el("span", { class: "fault" }, fault)];
  const { selectionSums } = scene;
  const [part, whole, all] = [
    zoomedSums.total(foundStacks),
    zoomedSums.total(),
    selectionSums.total(),
  ];
  const share = (side: "value" | "base") => formatShare(part[side], whole[side]);
  const shares = scene.baseline
    ? `Baseline ${share("base")}, target ${share("value")}`
    : share("value");
  const isZoomed = whole.value !== all.value || whole.base !== all.base;
  return [`${shares} match`, isZoomed && " in the zoomed frame", note && muted(` · ${note}`)];
}

function focusView(): void {
  const stops = [...document.querySelectorAll<HTMLElement>('main :is([tabindex="0"], button)')];
  const visible = stops.filter((stop) => stop.offsetParent);
  (document.activeElement as HTMLElement | null)?.blur();
  (visible.find((stop) => stop.hasAttribute("tabindex")) ?? visible[0])?.focus();
}

export function searchBox(app: App): View {
  const { store } = app;
  const cache = new Cache();

  const field = el("input", {
    id: "search",
    type: "search",
    placeholder: "Search: text or regex  ( / )",
    title: "Enter goes to the next match, and ↓ into the view",
    "aria-label": "Search",
    autocomplete: "off",
    spellcheck: "false",
  });
  field.addEventListener("input", () => store.updateSoon({ search: field.value }));
  field.addEventListener("keydown", (event) => {
    const { key, shiftKey, isComposing } = event;
    if (isComposing || (key !== "Enter" && key !== "ArrowDown")) return;
    event.preventDefault();
    focusView();
    if (key === "Enter" && field.value) stepMatch(app, shiftKey ? -1 : 1);
  });

  const stepper = (label: string, step: 1 | -1, name: string, key: string) =>
    button(label, () => stepMatch(app, step), {
      class: "quiet",
      title: `${name} (${key})`,
      "aria-label": name,
    });
  const consumer = (label: string, name: "keep" | "omit", title: string) => {
    const consume = () => {
      // The button goes with the search, and would take the focus with it.
      focusView();
      addTransform(app, name, store.state.search.trim(), { search: "" });
    };
    return button(label, consume, { class: "quiet", title });
  };
  const steppers = el(
    "span",
    {},
    stepper("‹", -1, "Previous match", "N"),
    stepper("›", 1, "Next match", "n"),
  );
  const actions = el(
    "span",
    { hidden: true },
    steppers,
    consumer("Keep", "keep", "Keep only these samples"),
    consumer("Drop", "omit", "Drop these samples"),
  );
  const matched = el("span", { id: "matched", role: "status" });

  function sketch({ state }: Setting): void {
    if (field.value !== state.search) field.value = state.search;
  }

  async function load(setting: Setting): Promise<Draw> {
    const scene = await loadScene(setting);
    const { matches } = scene;
    const zoomedSums = matches.stacks && (await scene.loadZoomedSums());
    return () => {
      actions.hidden = !matches.stacks?.includes(1);
      steppers.hidden = scene.state.view === "threads";
      cache.get("", [zoomedSums, matches], () =>
        fill(matched, ...describeMatches(scene, zoomedSums)),
      );
    };
  }
  const element = el("div", { class: "search", role: "search" }, field, actions, matched);
  return { element, sketch, load };
}
