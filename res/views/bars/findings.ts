/** The converter's findings: the best in one line, the others behind a button. */
import { Cache } from "../../base/cache";
import type { Finding } from "../../data/manifest";
import { formatMs } from "../../data/units";
import { readLink } from "../../state/links";
import { looksOf, type Patch } from "../../state/state";
import type { App, View } from "../kit/app";
import { button, el, muted, refill } from "../kit/dom";
import { openDialog, say } from "../kit/popups";

/** What would hide a finding or its code, and so gives way to it. */
const SET_ASIDE = {
  period: "the column's length",
  search: "the search",
  transforms: "the transforms",
  threads: "the choice of threads",
  where: "the choice of values",
  split: "the split",
  latency: "the choice of latency",
  duration: "the choice of durations",
} as const;

/** The chosen one, or else the best. */
export function leadFinding({ store, manifest: { findings } }: App): Finding | undefined {
  return findings[Number(store.state.finding) - 1] ?? findings[0];
}

export function chooseFinding({ store, manifest }: App, finding: Finding, more: Patch = {}) {
  const { state } = store;
  const next = { ...readLink(finding.fragment, manifest), ...looksOf(state), ...more };
  const gone = (Object.keys(SET_ASIDE) as (keyof typeof SET_ASIDE)[])
    .filter((key) => state[key] && state[key] !== next[key])
    .map((key) => SET_ASIDE[key]);
  store.update(next);
  const list = new Intl.ListFormat("en-GB").format(gone);
  if (list) say(`The finding is shown without ${list}. Back returns to your view.`);
}

function blindSpotsButton({ manifest }: App): HTMLElement | false {
  const rows = () =>
    manifest.blind_spots.map(({ text, remedy }) =>
      el("li", {}, el("div", {}, text), muted(remedy)),
    );
  const show = () =>
    openDialog("What this recording cannot show", "sources", el("ul", {}, ...rows()));
  return manifest.blind_spots.length > 0 && button("Blind spots", show, { class: "quiet link" });
}

export function findingsPanel(app: App): View {
  const { findings } = app.manifest;
  const element = el("section", { id: "findings", "aria-label": "Findings" });
  const cache = new Cache();
  let showsAll = false;

  function row(finding: Finding, index: number): HTMLElement {
    const { state } = app.store;
    const isChosen = state.finding === String(index + 1);
    const choose = () => {
      showsAll = false;
      chooseFinding(app, finding);
    };
    const [name] = finding.frames;
    const showCode = () =>
      chooseFinding(app, finding, {
        profile: finding.frames_profile,
        view: "callers",
        function: name,
        period: state.period,
      });
    const period = String(finding.period_ms);
    const isLinedUp = state.period === period;
    const lineUp = () => app.store.update({ period: isLinedUp ? "" : period });
    const quiet = { class: "quiet link" };
    return el(
      "div",
      { class: "finding" },
      button([el("b", {}, String(index + 1)), finding.text], choose, {
        class: "quiet sentence",
        "aria-pressed": String(isChosen),
      }),
      el("span", { class: isChosen || showsAll ? "muted" : "muted unasked" }, finding.details),
      isChosen && el("span", { class: "advice" }, `Try: ${finding.advice}`),
      isChosen && name && button("Show the code", showCode, quiet),
      isChosen &&
        finding.period_ms !== null &&
        button(`Columns of ${formatMs(finding.period_ms)}`, lineUp, {
          ...quiet,
          "aria-pressed": String(isLinedUp),
        }),
      isChosen && blindSpotsButton(app),
    );
  }

  function render(): void {
    if (!findings.length) {
      refill(element, muted(app.manifest.verdict), blindSpotsButton(app));
      return;
    }
    const chosen = leadFinding(app);
    const rows = findings.map(row).filter((_, index) => showsAll || findings[index] === chosen);
    const toggle = () => {
      showsAll = !showsAll;
      app.store.preview({});
    };
    const more = showsAll ? "Fewer ▴" : `${findings.length - 1} more ▾`;
    refill(
      element,
      el("div", {}, ...rows),
      findings.length > 1 &&
        button(more, toggle, { class: "quiet link", "aria-expanded": String(showsAll) }),
    );
  }
  return {
    element,
    load:
      async ({ state }) =>
      () =>
        cache.get("", [state.finding, state.period, showsAll], render),
  };
}
