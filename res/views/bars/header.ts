/** The title, a tab for each profile, its measures, and what the reader must know about the data. */

import { Cache } from "../../base/cache";
import type { Measure, TableInfo } from "../../data/manifest";
import { formatBriefly, formatTotal, listBriefly } from "../../data/units";
import type { Setting } from "../../scene/setting";
import { commandItems, showHelp } from "../actions/commands";
import { showProfile } from "../actions/profile_actions";
import { showSources } from "../actions/sources_panel";
import type { App, View } from "../kit/app";
import { button, choices, el, muted, refill } from "../kit/dom";
import { below, openMenu } from "../kit/popups";

/** Further event types go in a menu. */
const MOST_TABS = 4;
/** With more, each has its total under its name, to leave room for all. */
const MOST_WIDE_TABS = 6;

/** Its total, or in a --diff the baseline's and the target's. */
function formatSides(measure: Measure, format: typeof formatTotal): string {
  return (measure.sides ?? [measure.total]).map((total) => format(total, measure)).join(" → ");
}

export function header(app: App): View {
  const { manifest, store } = app;
  const [bar, notices] = [el("div", { class: "bar" }), el("div")];
  const element = el("header", { class: "top" }, bar, notices);
  const cache = new Cache();
  const choose = (profile: TableInfo) => showProfile(app, profile);
  const hasMenu = manifest.profiles.length > MOST_TABS;
  const inMenu = manifest.profiles.filter((p, i) => hasMenu && p.kind === "event" && i > 0);
  const menuItems = inMenu.map((profile) => {
    const [first] = profile.measures;
    return {
      label: `${profile.title} · ${formatSides(first, formatTotal)}`,
      run: () => choose(profile),
    };
  });

  function renderBar({ profile: info, measure }: Setting): void {
    const tabs = manifest.profiles
      .filter((profile) => profile === info || !inMenu.includes(profile))
      .map((profile) => {
        const shown = profile === info ? measure : profile.measures[0];
        return button(
          [profile.title, muted(formatSides(shown, formatBriefly))],
          () => choose(profile),
          {
            role: "tab",
            "aria-selected": String(profile === info),
          },
        );
      });
    const measures = info.measures.map(({ name, label }) => [name, label] as const);
    const quiet = { class: "quiet" };
    const more = (self: Element) => openMenu(below(self), menuItems);
    refill(
      bar,
      el("h1", { title: manifest.title }, manifest.title),
      el(
        "nav",
        {
          role: "tablist",
          class: (tabs.length > MOST_WIDE_TABS || measure.sides) && "many",
          "aria-label": "Profiles",
        },
        ...tabs,
      ),
      inMenu.length > 0 && button("Events ▾", more, quiet),
      el("span", { class: "spacer" }),
      measures.length > 1 &&
        choices("Measure", measures, measure.name, (name) => store.update({ measure: name })),
      button("Sources", () => showSources(app), quiet),
      button("Export ▾", (self) => openMenu(below(self), commandItems(app, "Export")), quiet),
      button("?", () => showHelp(), { ...quiet, "aria-label": "Keys and help" }),
    );
  }

  const putIn = manifest.fields.put_in;
  const damage = manifest.notes.filter((note) => note.level === "damage");

  /** They take room, so they change with the heatmap and not before. */
  function renderNotices(info: TableInfo): void {
    refill(
      notices,
      damage.length > 0 &&
        el(
          "p",
          { class: "notice damage", role: "alert" },
          `Part of the input was damaged. ${damage[0].file}: ${damage[0].text}. `,
          damage.length > 1 && button(`${damage.length - 1} more`, () => showSources(app)),
        ),
      putIn.length > 0 &&
        el(
          "p",
          { class: "notice", id: "put-in" },
          el("b", {}, "This page holds the application's data"),
          ` (${listBriefly(putIn)}). Check before you pass it on.`,
        ),
      manifest.coarse && el("p", { class: "notice muted", id: "coarse" }, manifest.coarse.text),
      info.remark && el("p", { class: "notice" }, info.remark),
    );
  }
  return {
    element,
    sketch: ({ ofTab }) => cache.get("bar", [ofTab.measure], () => renderBar(ofTab)),
    async load({ tab }) {
      return () => cache.get("notices", [tab], () => renderNotices(tab));
    },
  };
}
