/** Says what each source is, how it was recorded, and what the converter noticed and left out. */
import { duration, hull } from "../../base/ranges";
import type { Manifest } from "../../data/manifest";
import { formatMs } from "../../data/units";
import type { App } from "../kit/app";
import { el, muted } from "../kit/dom";
import { openDialog } from "../kit/popups";

const MOST_SOURCES = 200;

const FATES = [
  ["put_in", "Put in", "These have the application's own values."],
  ["stand_ins", "Stand-ins", "--field NAME puts the real values in."],
  ["folded", "Folded", "Rare values show as (other values). --where NAME=VALUE keeps one apart."],
  ["left_out", "Left out", "--field NAME puts one in."],
] as const;

function fieldsSection({ fields }: Manifest): HTMLElement | false {
  const rows = FATES.filter(([fate]) => fields[fate].length).flatMap(([fate, label, advice]) => [
    el("dt", {}, label),
    el("dd", {}, el("div", {}, fields[fate].join(", ")), muted(advice)),
  ]);
  return (
    rows.length > 0 &&
    el("section", { id: "fields" }, el("h3", {}, "Fields"), el("dl", {}, ...rows))
  );
}

export function showSources({ manifest, scene: { clock } }: App): void {
  const shown = manifest.sources.filter((source) => source.recorded.length);
  const sources = shown.slice(0, MOST_SOURCES).map((source) => {
    const [from, to] = hull(source.recorded);
    const periods = source.recorded.length > 1 ? ` in ${source.recorded.length} periods` : "";
    const moment = (time: number) => `${clock.date(time)} ${clock.time(time, 1000)}`;
    const facts = [
      { label: "Recorded", value: formatMs(duration(source.recorded)) + periods },
      { label: "From", value: moment(from - source.shift) },
      { label: "To", value: moment(to - source.shift) },
      ...source.facts,
    ];
    const rows = facts.flatMap(({ label, value }) => [el("dt", {}, label), el("dd", {}, value)]);
    return el("section", {}, el("h3", {}, source.name), el("dl", {}, ...rows));
  });
  const notes = manifest.notes.map(({ level, file, text }) =>
    el("li", { class: level === "damage" && "fault" }, file ? `${file}: ${text}` : text),
  );
  const unlisted = shown.length - sources.length;
  openDialog(
    "Sources",
    "sources",
    notes.length > 0 && el("ul", {}, ...notes),
    fieldsSection(manifest),
    ...sources,
    unlisted > 0 && el("p", {}, `${unlisted} more are listed under Filter.`),
  );
}
