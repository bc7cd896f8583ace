/** A mark above each column in which a finding occurs. The chosen finding, or the best, stands out. */

import type { Finding } from "../../data/manifest";
import { cellAt } from "../../layout/heat_layout";
import type { Scope } from "../../scene/scope";
import { chooseFinding } from "../bars/findings";
import type { App } from "../kit/app";
import { positionIn, prepare } from "../kit/canvas";
import { el } from "../kit/dom";
import { hideTooltip, showTooltip } from "../kit/popups";
import { theme } from "../kit/theme";
import { GUTTER, type HeatGrid } from "./heat_paint";

const SIZE = 8;

export function findingMarks(app: App) {
  const { findings } = app.manifest;
  const element = el("canvas", { class: "marks", hidden: !findings.length });
  let marks: { x: number; finding: Finding }[] = [];

  const findingAt = (event: MouseEvent) => {
    const [x] = positionIn(element, event);
    return marks.find((mark) => Math.abs(mark.x - x) <= SIZE / 2)?.finding;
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

  function render({ sources }: Scope, grid: HeatGrid): void {
    const { edges, rows } = grid.layout;
    const lead = findings[Number(app.store.state.finding) - 1] ?? findings[0];
    marks = [...new Set([lead, ...findings])].flatMap((finding) => {
      const columns = (finding?.occurrences ?? [])
        .filter(
          ({ from, to, source }) =>
            to > edges[0] && from < edges[edges.length - 1] && sources?.[source] !== 0,
        )
        .map(({ from }) => Math.floor(cellAt(grid.layout, from) / rows));
      return [...new Set(columns)].map((column) => ({
        x: (grid.x(column) + grid.x(column + 1)) / 2,
        finding,
      }));
    });
    const context = prepare(element, GUTTER + grid.width, SIZE);
    for (const { x, finding } of [...marks].reverse()) {
      const half = finding === lead ? SIZE / 2 : SIZE / 3;
      context.fillStyle = finding === lead ? theme.accent : theme.grey.colour(1);
      context.beginPath();
      context.moveTo(x, SIZE - 1);
      context.lineTo(x - half, SIZE - 1 - 1.6 * half);
      context.lineTo(x + half, SIZE - 1 - 1.6 * half);
      context.fill();
    }
  }
  return { element, render };
}
