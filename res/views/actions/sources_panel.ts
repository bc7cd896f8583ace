/** Says what each source is, how it was recorded, and what the converter noticed. */
import { duration, hull } from "../../base/ranges";
import { formatMs } from "../../data/units";
import type { App } from "../kit/app";
import { el } from "../kit/dom";
import { openDialog } from "../kit/popups";

const MOST_SOURCES = 200;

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
    ...sources,
    unlisted > 0 && el("p", {}, `${unlisted} more are listed under Filter.`),
  );
}
