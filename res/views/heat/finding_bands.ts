/** A band above the time that each finding covers. The chosen finding, or the best, stands out. */

import { type Range, union } from "../../base/ranges";
import type { Finding } from "../../data/manifest";
import type { Scope } from "../../scene/scope";
import { chooseFinding, leadFinding } from "../bars/findings";
import type { App } from "../kit/app";
import { fitText, positionIn, prepare } from "../kit/canvas";
import { el } from "../kit/dom";
import { hideTooltip, showTooltip } from "../kit/popups";
import { theme } from "../kit/theme";
import type { HeatGrid } from "./heat_paint";

const LEAD_HEIGHT = 14;
const OTHER_HEIGHT = 5;
const NARROWEST = 6;

/** From left to right on the screen, in whole columns. */
export function bandsOf({ occurrences }: Finding, { sources }: Scope, grid: HeatGrid): Range[] {
  const [start, end] = grid.range;
  return union(
    occurrences
      .filter(({ from, to, source }) => to > start && from < end && sources?.[source] !== 0)
      .map(({ from, to }) => {
        const left = grid.x(grid.columnAt(grid.xOf(from)));
        const right = grid.x(grid.columnAt(grid.xOf(to - 1)) + 1);
        const margin = Math.max(NARROWEST - (right - left), 0) / 2;
        return [left - margin, right + margin];
      }),
  );
}

export function findingBands(app: App) {
  const { findings } = app.manifest;
  const element = el("canvas", { class: "marks", hidden: !findings.length });
  const top = findings.length > 1 ? OTHER_HEIGHT + 1 : 0;
  /** The lead's come first. */
  let bands: { span: Range; finding: Finding }[] = [];

  const findingAt = (event: MouseEvent) => {
    const [x, y] = positionIn(element, event);
    const here = bands.filter(({ span }) => x >= span[0] && x <= span[1]);
    return (y < top ? here.at(-1) : here[0])?.finding;
  };
  element.addEventListener("pointerleave", hideTooltip);
  element.addEventListener("pointermove", (event) => {
    const finding = findingAt(event);
    element.style.cursor = finding ? "pointer" : "";
    if (finding) showTooltip(event, finding.text, finding.details);
    else hideTooltip();
  });
  element.addEventListener("click", (event) => {
    const finding = findingAt(event);
    if (finding) chooseFinding(app, finding);
  });

  function render(scope: Scope, grid: HeatGrid): void {
    const lead = leadFinding(app);
    element.hidden = !findings.some(({ sources }) =>
      sources.some((id) => scope.sources?.[id] !== 0),
    );
    if (!lead || element.hidden) return;
    bands = [...new Set([lead, ...findings])].flatMap((finding) =>
      bandsOf(finding, scope, grid).map((span) => ({ span, finding })),
    );
    const context = prepare(element, grid.right, top + LEAD_HEIGHT + 2);
    const middle = top + LEAD_HEIGHT / 2 + 0.5;
    context.textAlign = "right";
    context.fillStyle = theme.accent;
    context.fillText(`Finding ${findings.indexOf(lead) + 1}`, grid.left - 7, middle);
    context.textAlign = "center";
    const name = lead.kind.replaceAll("-", " ");
    for (const { span, finding } of bands) {
      const [left, width] = [span[0], span[1] - span[0]];
      context.fillStyle = finding === lead ? theme.accent : theme.grey.colour(1);
      context.beginPath();
      if (finding === lead) context.roundRect(left, top, width, LEAD_HEIGHT, 3);
      else context.roundRect(left, 0, width, OTHER_HEIGHT, 2);
      context.fill();
      context.fillStyle = theme.page;
      if (finding === lead && fitText(context, [name], width - 6) === name)
        context.fillText(name, left + width / 2, middle);
    }
  }
  return { element, render };
}
