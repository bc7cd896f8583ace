/** A thin strip for each profile or source on the heatmap's axis. A click goes to it. */

import { formatEstimate, NOT_RECORDED } from "../../data/units";
import { isFolded } from "../../layout/heat_layout";
import type { Scope } from "../../scene/scope";
import type { Setting } from "../../scene/setting";
import { loadStrips, type Strip, type StripValues, stripsOf } from "../../scene/strips";
import { showProfile } from "../actions/profile_actions";
import { leadFinding } from "../bars/findings";
import type { App } from "../kit/app";
import { fitText, positionIn, prepare, SMALL_FONT } from "../kit/canvas";
import { el, muted } from "../kit/dom";
import { hideTooltip, showTooltip } from "../kit/popups";
import { sourceColour, theme } from "../kit/theme";
import { bandsOf } from "./finding_bands";
import { type HeatGrid, hatching } from "./heat_paint";

const HEIGHT = 13;
const TIGHTEST_SQUEEZE = 0.85;

const ratesOf = ({ values, coverage }: StripValues) =>
  values.map((value, column) => (coverage[column] ? value / coverage[column] : 0));

/** The first and the last column may be slivers, whose rate is chance. */
const topOf = (rates: Float64Array) =>
  (rates.length > 4 ? rates.subarray(1, -1) : rates).reduce((a, b) => Math.max(a, b), 0);

/** Longest first. Replicas differ at the ends of their names. */
function labelsOf({ name, source }: Strip): string[] {
  const [word] = name.split(" ");
  const ends = source === undefined ? [] : [8, 6, 4].map((count) => `…${word.slice(-count)}`);
  return [name, word, ...ends];
}

export function strips(app: App) {
  const element = el("canvas", { class: "strips" });
  let shown: { scope: Scope; grid: HeatGrid; strips: Strip[]; lines?: StripValues[] };

  const isChosen = ({ table, source }: Strip) =>
    source === undefined ? table === app.setting.tab : shown.scope.sources?.[source] !== 0;

  function showsFinding({ table, source }: Strip): boolean {
    const lead = leadFinding(app);
    return source === undefined
      ? table.key === lead?.profile
      : Boolean(lead?.sources.includes(source));
  }

  function paintLine(context: CanvasRenderingContext2D, line: number, sharedTop?: number): void {
    const { grid, scope, strips, lines } = shown;
    const strip = strips[line];
    const bottom = (line + 1) * HEIGHT - 1;
    const lead = showsFinding(strip) && leadFinding(app);
    const bands = lead && strip.source === undefined ? bandsOf(lead, scope, grid) : [];
    context.font = isChosen(strip) || lead ? `600 ${SMALL_FONT}` : SMALL_FONT;
    context.fillStyle = lead ? theme.accent : isChosen(strip) ? theme.text : theme.muted;
    const room = grid.left - 4;
    const label = fitText(context, labelsOf(strip), room / TIGHTEST_SQUEEZE);
    context.fillText(label, room, bottom - HEIGHT / 2 + 1.5, room);
    context.fillStyle = theme.panel;
    context.fillRect(grid.left, bottom, grid.width, 1 - HEIGHT);
    if (!lines) return;
    const rates = ratesOf(lines[line]);
    const top = sharedTop ?? topOf(rates);
    const colour = strip.source === undefined ? theme.heat.colour(0.5) : sourceColour(strip.source);
    const usual = isChosen(strip) ? colour : theme.grey.colour(1);
    const hatched = hatching(context);
    for (let column = 0; column < grid.columns; column++) {
      const [x, width] = [grid.x(column), grid.x(column + 1) - grid.x(column)];
      const isGap = !lines[line].coverage[column] || isFolded(grid.layout, column);
      const isInBand = bands.some(([left, right]) => x >= left && x < right);
      const share = isGap ? 1 : rates[column] && Math.min(rates[column] / top, 1);
      context.fillStyle = isGap ? hatched : isInBand ? theme.accent : usual;
      if (share) context.fillRect(x, bottom, width, -Math.max(share * (HEIGHT - 1), 1));
    }
  }

  function paint(): void {
    const { grid, strips, lines } = shown;
    const context = prepare(element, grid.right, HEIGHT * strips.length + 2);
    context.textAlign = "right";
    // Sources share a scale, so that they compare.
    const isShared = lines && strips[0].source !== undefined;
    const top = isShared ? Math.max(...lines.map((line) => topOf(ratesOf(line)))) : undefined;
    for (const line of strips.keys()) paintLine(context, line, top);
  }

  function lineAt(event: MouseEvent): number {
    return Math.min(Math.floor(positionIn(element, event)[1] / HEIGHT), shown.strips.length - 1);
  }

  element.addEventListener("pointerleave", hideTooltip);
  element.addEventListener("pointermove", (event) => {
    const line = Math.max(lineAt(event), 0);
    const { name, measure, source } = shown.strips[line];
    const column = shown.grid.columnAt(positionIn(element, event)[0]);
    const own = shown.lines?.[line];
    showTooltip(
      event,
      `${name} · ${app.setting.clock.range(shown.grid.columnRange(column))}`,
      own && (own.coverage[column] ? formatEstimate(own.values[column], measure) : NOT_RECORDED),
      muted(
        source === undefined
          ? "Only the choice of sources applies here. Click to open this profile."
          : "No filter applies here. Click to keep only this source, or all again.",
      ),
    );
  });
  element.addEventListener("click", (event) => {
    const { table, source } = shown.strips[Math.max(lineAt(event), 0)];
    if (source === undefined) showProfile(app, table);
    else app.store.update({ sources: app.store.state.sources === `${source}` ? "" : `${source}` });
  });

  /** Takes its room at once and fills it later, so that the other views do not wait for it. */
  function draw(setting: Setting, scope: Scope, grid: HeatGrid, hasRoom: boolean): void {
    const own = hasRoom ? stripsOf(setting) : [];
    element.hidden = !own.length;
    if (!own.length) return;
    const isSame = shown?.grid === grid && shown.strips.length === own.length;
    const next = { scope, grid, strips: own, lines: isSame ? shown.lines : undefined };
    shown = next;
    paint();
    const fill = async () => {
      next.lines = await loadStrips(setting, scope, own, grid.layout.columnEdges);
      if (shown === next) paint();
    };
    app.whenDrawn(() => shown === next && app.work(fill()));
  }
  return { element, draw };
}
