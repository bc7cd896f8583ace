/** The choice of view, the search, and the ways into filters and display options. */

import { Cache } from "../../base/cache";
import { dimensionNames } from "../../scene/dimensions";
import type { Setting } from "../../scene/setting";
import { showsSources } from "../../scene/strips";
import type { State } from "../../state/state";
import { commandItems, runCommand, VIEW_TITLES } from "../actions/commands";
import type { App, View } from "../kit/app";
import { dimensionTitle } from "../kit/choice_text";
import { button, choices, el, refill } from "../kit/dom";
import { ask, below, type MenuItem, openMenu } from "../kit/popups";
import { searchBox } from "./search_box";

function displayMenu({ store, setting }: App): (MenuItem | string)[] {
  const { state } = store;
  const toggle = <Key extends keyof State>(
    key: Key,
    value: State[Key],
    label: string,
    off = "",
  ) => ({
    label,
    checked: state[key] === value,
    run: () => store.update({ [key]: state[key] === value ? off : value }),
  });
  const setMinWidth = (text: string) => {
    if (!(Number(text) >= 0 && Number(text) <= 100)) return "Give a number from 0 to 100.";
    store.update({ "min-width": text });
    return undefined;
  };
  const sourceRows = {
    label: "A row for each source",
    checked: showsSources(setting),
    run: () => store.update({ strips: showsSources(setting) ? "profiles" : "sources" }),
  };
  return [
    "Graph",
    toggle("flip", "1", state.view === "bottom-up" ? "Flames, not icicles" : "Icicles, not flames"),
    toggle("order", "weight", "Heaviest first", "name"),
    toggle("palette", "package", "Colour by package", "kind"),
    {
      label: "Hide narrow frames…",
      checked: Number(state["min-width"]) > 0,
      run: () =>
        ask("Narrowest frame", "In percent of the width.", state["min-width"], setMinWidth),
    },
    "Names",
    toggle("detail", "lines", "Line numbers"),
    toggle("names", "dotted", "Dots in packages"),
    toggle("names", "simple", "No packages"),
    "Split by",
    ...dimensionNames(setting).map((name) => toggle("split", name, dimensionTitle(name))),
    ...(setting.manifest.sources.length > 1 ? ["Strips", sourceRows] : []),
    "Theme",
    toggle("theme", "light", "Light"),
    toggle("theme", "dark", "Dark"),
  ];
}

export function toolbar(app: App): View {
  const { store } = app;
  const cache = new Cache();
  const [views, search] = [el("div"), searchBox(app)];
  const menu = (label: string, items: () => (MenuItem | string)[]) =>
    button(`${label} ▾`, (self) => openMenu(below(self), items()), { class: "quiet" });
  const element = el(
    "div",
    { class: "bar toolbar" },
    views,
    search.element,
    button("Filter…", () => runCommand(app, "T"), { class: "quiet" }),
    menu("Simplify", () => commandItems(app, "Simplify")),
    menu("Display", () => displayMenu(app)),
  );

  function sketch(setting: Setting): void {
    const { state } = setting;
    cache.get("views", [state.view], () => {
      const options = Object.entries(VIEW_TITLES) as [State["view"], string][];
      const choose = (view: State["view"]) => store.update({ view, open: "" });
      refill(views, choices("View", options, state.view, choose));
    });
    search.sketch?.(setting);
  }
  return { element, sketch, load: search.load };
}
