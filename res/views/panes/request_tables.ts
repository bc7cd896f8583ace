/** Under the heatmap of requests: the selection's figures by name, and its slowest requests. */
import { Cache } from "../../base/cache";
import { ACTIVITIES } from "../../data/activities";
import { isRequests } from "../../data/requests";
import { threadLabel } from "../../data/threads";
import {
  formatBriefly,
  formatMs,
  formatShare,
  formatValue,
  grouped,
  NOT_RECORDED,
} from "../../data/units";
import {
  loadRequestSummary,
  type NamedRow,
  type NameFigures,
  type RequestSummary,
  SHOWN_PERCENTILES,
} from "../../scene/request_summary";
import { sumOf } from "../../scene/requests";
import type { Setting } from "../../scene/setting";
import { isOnlyName, showRequest, toggleName } from "../actions/request_actions";
import { activityColour, activityTitle } from "../kit/activity_looks";
import type { App, View } from "../kit/app";
import { button, type Child, el, muted, refill, swatch } from "../kit/dom";
import { theme } from "../kit/theme";

const MOST_NAMES = 100;
const MOST_SHARES_NAMED = 2;
const NAME_COLUMNS = 7;
const SLOWEST_COLUMNS = 4;
const UNACCOUNTED = "unaccounted";

const rowOf = (tag: "th" | "td", ...cells: Child[]) =>
  el("tr", {}, ...cells.map((cell) => el(tag, {}, cell)));
const noteRow = (text: string, columns = NAME_COLUMNS) =>
  el("tr", {}, el("td", { colspan: String(columns), class: "muted" }, text));

/** Samples can add up to a little more than the time that they stand for. */
function sharesOf(time: number, activities: Map<string, number>) {
  const known = sumOf(activities.values(), (own) => own);
  const parts = [
    ...ACTIVITIES.map((name) => ({
      title: activityTitle(name),
      colour: activityColour(name),
      ns: activities.get(name) ?? 0,
    })),
    { title: UNACCOUNTED, colour: theme.line, ns: time - known },
  ];
  return parts
    .filter(({ ns }) => ns > 0)
    .map((part) => ({ ...part, share: part.ns / Math.max(time, known) }));
}

function whereTimeWent({ time, activities }: NameFigures): Child {
  if (!activities || !time) return muted(NOT_RECORDED);
  const shares = sharesOf(time, activities);
  const pieces = shares.map(({ colour, share }) => {
    const piece = swatch(colour, "piece");
    piece.style.flexGrow = String(share);
    return piece;
  });
  const named = shares
    .toSorted((a, b) => b.share - a.share)
    .filter(
      ({ title, share }, i) => (i < MOST_SHARES_NAMED || title === UNACCOUNTED) && share >= 0.005,
    )
    .map(({ title, share }) => `${Math.round(100 * share)}% ${title}`);
  const title = shares.map((part) => `${part.title}: ${formatShare(part.share, 1)}`).join("\n");
  return el(
    "div",
    { class: "went", title },
    el("span", { class: "pieces" }, ...pieces),
    el("span", {}, named.join(", ")),
  );
}

function nameRows(app: App, { state, profile }: Setting, { names }: RequestSummary): HTMLElement[] {
  const rows = names.slice(0, MOST_NAMES).map((figures) => {
    const { name, count, percentiles } = figures;
    const attributes = {
      class: "quiet link",
      title: name,
      "aria-pressed": String(isOnlyName(state, name)),
    };
    return rowOf(
      "td",
      button(name, () => toggleName(app, name), attributes),
      formatBriefly(Math.round(count), profile.measures[0]),
      ...percentiles.map((ns) => (ns ? formatValue(ns, "ns") : "–")),
      whereTimeWent(figures),
    );
  });
  if (names.length > rows.length)
    rows.push(noteRow(`and ${grouped(names.length - rows.length)} more names, which Filter finds`));
  return rows.length ? rows : [noteRow("No request in this selection")];
}

function slowRow(app: App, { clock, manifest }: Setting, row: NamedRow): HTMLElement {
  const took = el(
    "button",
    { type: "button", class: "quiet link" },
    formatValue(row.duration, "ns"),
  );
  const element = rowOf(
    "td",
    took,
    row.name,
    clock.time(row.start, 1),
    threadLabel(manifest, row.thread),
  );
  element.title = `Show what this request did: ${row.name}, on ${threadLabel(manifest, row.thread)}`;
  element.addEventListener("click", () => showRequest(app, row));
  return element;
}

function slowRows(app: App, setting: Setting, { slowest, folded }: RequestSummary): HTMLElement[] {
  const rows = slowest.map((row) => slowRow(app, setting, row));
  const sums = `The page holds faster ones only as sums, by pool and in steps of ${formatMs(setting.profile.grain)}`;
  return folded ? [...rows, noteRow(sums, SLOWEST_COLUMNS)] : rows;
}

export function requestTables(app: App): View {
  const cache = new Cache();
  const [names, slowest] = [el("tbody"), el("tbody")];
  const whose = el("span");
  const table = (id: string, body: HTMLElement, ...titles: Child[]) =>
    el("div", { id }, el("table", {}, el("thead", {}, rowOf("th", ...titles)), body));
  const element = el(
    "section",
    { id: "requests", "aria-label": "Requests", hidden: true },
    table(
      "request-names",
      names,
      whose,
      "Count",
      ...Object.keys(SHOWN_PERCENTILES),
      "Where the time went",
    ),
    table("slowest-requests", slowest, "Slowest", "Request", "Start", "Thread"),
  );
  return {
    element,
    async load({ ofTab: setting }) {
      const summary = isRequests(setting.tab) ? await loadRequestSummary(setting) : undefined;
      return () => {
        element.hidden = !summary;
        if (!summary) return;
        const side = setting.main === setting.target ? "target" : "baseline";
        whose.textContent = setting.other ? `In the ${side}` : "Request";
        cache.get("", [summary, setting.clock, theme], () => {
          refill(names, ...nameRows(app, setting, summary));
          refill(slowest, ...slowRows(app, setting, summary));
        });
      };
    },
  };
}
