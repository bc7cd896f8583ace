/** The search's field, how much it matches, and what can be done with the matches. */
import { Cache } from "../../base/cache";
import { formatShare } from "../../data/units";
import type { Scene } from "../../scene/scene";
import type { State } from "../../state/state";
import { readSearch } from "../../tree/search";
import { addTransform } from "../actions/frame_actions";
import type { App, View } from "../kit/app";
import { button, type Child, el, fill, muted } from "../kit/dom";

function describeMatches(scene: Scene): Child[] {
  const { state, symbols, foundStacks } = scene;
  if (!state.search) return [];
  const { fault, note } = readSearch(symbols, state.search);
  if (!foundStacks) return [fault && el("span", { class: "fault" }, fault)];
  const { zoomedSums, selectionSums } = scene;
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

function focusView({ shown }: App): void {
  const stops = [...shown.element.querySelectorAll<HTMLElement>('[tabindex="0"], button')];
  const visible = stops.filter((stop) => stop.offsetParent);
  (document.activeElement as HTMLElement | null)?.blur();
  (visible.find((stop) => stop.hasAttribute("tabindex")) ?? visible[0])?.focus();
}

export function searchBox(app: App): View {
  const { store } = app;
  const cache = new Cache();
  let drawn: State | undefined;
  let waiting: (() => void) | undefined;

  /** Keys can come faster than the view is drawn. */
  function whenDrawn(run: () => void): void {
    if (drawn === store.state) run();
    else waiting = run;
  }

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
    focusView(app);
    if (key === "Enter" && field.value) whenDrawn(() => app.shown.stepMatch?.(shiftKey ? -1 : 1));
  });

  const stepper = (label: string, step: 1 | -1, name: string, key: string) =>
    button(label, () => app.shown.stepMatch?.(step), {
      class: "quiet",
      title: `${name} (${key})`,
      "aria-label": name,
    });
  const consumer = (label: string, name: "keep" | "omit", title: string) => {
    const consume = () => {
      // The button goes with the search, and would take the focus with it.
      focusView(app);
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

  function render(scene: Scene): void {
    const { state, foundStacks } = scene;
    if (field.value !== store.state.search) field.value = store.state.search;
    actions.hidden = !foundStacks?.includes(1);
    steppers.hidden = !app.shown.stepMatch;
    const inputs = [foundStacks && scene.zoomedSums, foundStacks, state.search];
    cache.get("", inputs, () => fill(matched, ...describeMatches(scene)));
    drawn = state;
    // The view is drawn after the bars.
    if (waiting) queueMicrotask(waiting);
    waiting = undefined;
  }
  return {
    element: el("div", { class: "search", role: "search" }, field, actions, matched),
    render,
  };
}
