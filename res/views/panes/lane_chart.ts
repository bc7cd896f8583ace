/** Draws an opened lane, and says what is at a point of it. */
import { lowerBound, type Range } from "../../base/ranges";
import { ACTIVITIES, IDLE_INDEX } from "../../data/activities";
import { threadLabel } from "../../data/threads";
import { formatMs, formatShare, formatValue, grouped, listBriefly } from "../../data/units";
import { type Bar, framesOf, type Slot } from "../../layout/time_chart";
import type { Chart, ChartRequest, Charts, Pause } from "../../scene/lane_charts";
import { GUTTER } from "../heat/heat_paint";
import { activityColour } from "../kit/activity_looks";
import type { Pointed } from "../kit/app";
import { fitText } from "../kit/canvas";
import { type Child, muted } from "../kit/dom";
import { theme } from "../kit/theme";
import { type LaneScene, spanOf } from "./lane_paint";

export const LINE_HEIGHT = 16;
const NARROWEST_LABEL = 22;
/** How near a pause the mouse has to be, in pixels. */
const REACH = 2;
const PAUSE_OPACITY = 0.3;

type Line = "requests" | "pauses" | "activities" | "roots" | Bar[];

export interface ChartSpot {
  title: string;
  lines: Child[];
  pointed?: Pointed;
}

function linesOf({ requests, pauses, roots, frames }: Chart): Line[] {
  const optional = (name: Line, list: unknown[]) => (list.length ? [name] : []);
  return [
    ...optional("requests", requests),
    ...optional("pauses", pauses),
    "activities",
    ...optional("roots", roots),
    ...frames,
  ];
}

export const chartHeight = (chart: Chart) => linesOf(chart).length * LINE_HEIGHT;

const activityFill = (activity: number) => theme.activities[activity] ?? theme.heat.colour(0.35);
const formatNs = (ns: number) => formatValue(ns, "ns");

const countOf = (samples: number) => `${grouped(samples)} sample${samples === 1 ? "" : "s"}`;

function unaccountedText({ row, unaccounted }: ChartRequest): string {
  if (unaccounted === undefined) return "";
  return `${formatNs(unaccounted)} (${formatShare(unaccounted, row.duration)}) unaccounted for`;
}

export class ChartView {
  private readonly charts: Charts;
  private readonly activityEnds: number[];

  constructor(
    private readonly shown: LaneScene,
    private readonly chart: Chart,
  ) {
    this.charts = shown.charts as Charts;
    this.activityEnds = chart.activities.map(({ end }) => end);
  }

  private slotsOf({ first, end }: Bar): Slot[] {
    return this.chart.slots.slice(first, end);
  }

  private names(frame: number): string[] {
    const { detail, names } = this.shown.setting.state;
    const { symbols } = this.charts;
    return [symbols.label(frame, detail, names), symbols.label(frame, detail, "simple")];
  }

  private get rootsText(): string {
    const { symbols } = this.charts;
    return this.chart.roots.map((frame) => symbols.label(frame, "", "simple")).join(" › ");
  }

  /** A frame has the colour of what it did, if that was one thing. */
  private frameColour(bar: Bar): string {
    const { found, symbols } = this.charts;
    if (found?.[symbols.function[bar.value]]) return theme.match.colour(0.45);
    const activities = this.chart.activities;
    const [first, last] = [bar.first, bar.end - 1].map((slot) => this.activityBarOf(slot));
    const { value } = activities[first];
    const isOne = activities.slice(first, last + 1).every((own) => own.value === value);
    return !found && isOne ? activityFill(value) : theme.grey.colour(0.75);
  }

  private activityBarOf(slot: number): number {
    return lowerBound(this.activityEnds, slot + 1);
  }

  private amountOf(bar: Bar): string {
    const slots = this.slotsOf(bar);
    const sum = (own: Slot[], key: "duration" | "count") =>
      own.reduce((total, { row }) => total + row[key], 0);
    const samples = sum(
      slots.filter(({ isTimed }) => !isTimed),
      "count",
    );
    const ns = sum(slots, "duration");
    if (!samples) return formatNs(ns);
    return ns ? `about ${formatNs(ns)}` : countOf(samples);
  }

  paint(context: CanvasRenderingContext2D, top: number, canvasHeight: number): void {
    const { chart, shown } = this;
    const { grid } = shown;
    const lines = linesOf(chart);
    for (const [index, line] of lines.entries()) {
      const y = top + index * LINE_HEIGHT;
      if (y < -LINE_HEIGHT || y > canvasHeight) continue;
      const middle = y + LINE_HEIGHT / 2;
      const box = (range: Range, colour: string, opacity: number, texts: () => string[]) => {
        const [x, width] = spanOf(grid, range);
        [context.fillStyle, context.globalAlpha] = [colour, opacity];
        context.fillRect(x, y, width > 3 ? width - 1 : width, LINE_HEIGHT - 1);
        [context.fillStyle, context.globalAlpha] = [theme.text, 1];
        if (width >= NARROWEST_LABEL)
          context.fillText(fitText(context, texts(), width - 6), x + 3, middle);
      };
      const titles = {
        requests: "Requests",
        pauses: "Pauses",
        activities: "Activity",
        roots: "In",
      };
      [context.fillStyle, context.textAlign] = [theme.muted, "right"];
      if (typeof line === "string") context.fillText(titles[line], GUTTER - 7, middle);
      context.textAlign = "left";
      if (line === "roots")
        context.fillText(fitText(context, [this.rootsText], grid.width), GUTTER + 3, middle);
      else if (line === "requests")
        for (const request of chart.requests) {
          const short = `${request.name} · ${formatNs(request.row.duration)}`;
          const long = [short, unaccountedText(request)].filter(Boolean).join(" · ");
          box(request.range, theme.accent, 0.3, () => [long, short]);
        }
      else if (line === "pauses")
        for (const { range, track } of chart.pauses)
          box(range, activityColour("gc"), 1, () => [track.title]);
      else if (line === "activities")
        for (const bar of chart.activities) {
          const name = ACTIVITIES[bar.value] ?? "";
          const colour = activityFill(bar.value);
          box([bar.from, bar.to], colour, 1, () => [`${name} ${this.amountOf(bar)}`.trim(), name]);
        }
      else
        for (const bar of line) {
          const { symbols, found } = this.charts;
          const fn = symbols.function[bar.value];
          const isFaint = !found?.[fn] && !symbols.isApplication[fn];
          const texts = () => this.names(bar.value);
          box([bar.from, bar.to], this.frameColour(bar), isFaint ? 0.35 : 0.8, texts);
        }
    }
    [context.fillStyle, context.globalAlpha] = [activityColour("gc"), PAUSE_OPACITY];
    for (const [x, width] of chart.pauses.map(({ range }) => spanOf(grid, range)))
      if (width > 1) context.fillRect(x, top, width, lines.length * LINE_HEIGHT);
    context.globalAlpha = 1;
  }

  private describeRange([from, to]: Range): string {
    return this.shown.setting.clock.range([Math.floor(from), Math.ceil(to)]);
  }

  private describeRequest(request: ChartRequest): ChartSpot {
    const [from, to] = request.range;
    const pauses = new Map<string, number>();
    for (const { track, range } of this.chart.pauses) {
      const ms = Math.min(range[1], to) - Math.max(range[0], from);
      if (ms > 0) pauses.set(track.remark, (pauses.get(track.remark) ?? 0) + ms);
    }
    return {
      title: request.name,
      lines: [
        `${formatNs(request.row.duration)}, ${this.describeRange(request.range)}`,
        unaccountedText(request),
        ...[...pauses].map(([name, ms]) => `${name}: ${formatMs(ms)}`),
      ],
    };
  }

  /** The innermost frames of the application, where a bar's own name is no frame. */
  private placeOf({ row }: Slot): string {
    const { symbols, tree } = this.charts;
    const frames = framesOf(tree, row.stack).reverse();
    const own = frames.filter((frame) => symbols.isApplication[symbols.function[frame]]);
    return (own.length ? own : frames)
      .slice(0, 3)
      .map((frame) => symbols.label(frame, "", "simple"))
      .join(" ‹ ");
  }

  private describeBar(bar: Bar, time: number, isFrame: boolean): ChartSpot {
    const { manifest } = this.shown.setting;
    const slots = this.slotsOf(bar);
    const index = Math.max(
      slots.findLastIndex(({ from }) => from <= time),
      0,
    );
    const slot = slots[index];
    const activity = this.chart.activities[this.activityBarOf(bar.first + index)].value;
    const samples = slots.reduce((sum, own) => sum + (own.isTimed ? 0 : own.row.count), 0);
    const owners = new Set(slots.map(({ row }) => row.owner).filter((owner) => owner >= 0));
    const stacks = slots.map(({ row }) => row.stack);
    const leaf = framesOf(this.charts.tree, slot.row.stack).at(-1);
    const frame = isFrame ? bar.value : leaf;
    return {
      title: isFrame ? this.names(bar.value)[0] : (ACTIVITIES[activity] ?? this.placeOf(slot)),
      lines: [
        `${this.amountOf(bar)}, ${this.describeRange([bar.from, bar.to])}`,
        isFrame && activity >= 0 && `Here: ${ACTIVITIES[activity]}`,
        !isFrame && activity >= 0 && `In ${this.placeOf(slot)}`,
        owners.size > 0 &&
          `Held by ${listBriefly([...owners].map((id) => threadLabel(manifest, id)))}`,
        samples > 0 &&
          muted(`${countOf(samples)}, at times known to ${formatMs(manifest.resolution)}`),
      ],
      pointed:
        frame === undefined || activity === IDLE_INDEX
          ? undefined
          : { frame, moment: { stacks, range: [bar.from, bar.to] } },
    };
  }

  /** `y` counts from the chart's top. */
  spotAt(x: number, y: number): ChartSpot | undefined {
    const { chart, shown } = this;
    const line = linesOf(chart)[Math.floor(y / LINE_HEIGHT)];
    if (line === "roots")
      return { title: "Frames that all of these stacks are in", lines: [this.rootsText] };
    const isNear = (range: Range, reach: number) => {
      const [left, width] = spanOf(shown.grid, range);
      return x >= left - reach && x < left + width + reach;
    };
    const find = <T>(items: readonly T[], rangeOf: (item: T) => Range) =>
      items.find((item) => isNear(rangeOf(item), 0)) ??
      items.find((item) => isNear(rangeOf(item), REACH));
    const describePause = ({ track, row }: Pause) => `${track.remark}: ${formatNs(row.duration)}`;
    const pauses = chart.pauses.filter(({ range }) => isNear(range, REACH)).slice(0, 4);
    if (line === "requests") {
      const request = find(chart.requests, ({ range }) => range);
      if (request) return this.describeRequest(request);
    } else if (line && line !== "pauses") {
      const bars = line === "activities" ? chart.activities : line;
      const bar = find(bars, ({ from, to }) => [from, to]);
      const spot = bar && this.describeBar(bar, shown.grid.timeAt(x), line !== "activities");
      if (spot) return { ...spot, lines: [...spot.lines, ...pauses.map(describePause)] };
    }
    if (!pauses.length) return undefined;
    return { title: this.describeRange(pauses[0].range), lines: pauses.map(describePause) };
  }
}
