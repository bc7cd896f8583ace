/** Threads against time: a lane for each, grouped by pool, on the heatmap's time axis. */

import {
  clamp,
  complement,
  intersect,
  lowerBound,
  type Range,
  wholeBuckets,
} from "../../base/ranges";
import { Latest } from "../../base/shared_work";
import { ACTIVITIES } from "../../data/activities";
import { allPools, isMerged, poolName, siblingsOf } from "../../data/threads";
import { type Lane, togglePool } from "../../layout/lane_layout";
import { loadLaneCells, type NearCells } from "../../scene/lane_cells";
import { type Chart, loadCharts, MOST_ROWS, type NoChart } from "../../scene/lane_charts";
import { type Arrangement, loadArrangement } from "../../scene/lanes";
import type { Setting } from "../../scene/setting";
import { flaggedIds, formatIds, parseIds, type State } from "../../state/state";
import { formatThreads } from "../../state/thread_lists";
import { openFrameMenu } from "../actions/commands";
import { zoomPatch } from "../actions/time_actions";
import { dragSelection } from "../heat/heat_gestures";
import { AXIS_HEIGHT, GUTTER } from "../heat/heat_paint";
import { timeAxis } from "../heat/time_axis";
import { activityColour } from "../kit/activity_looks";
import type { App, Draw, View } from "../kit/app";
import { positionIn, prepare, ScrollCanvas, snap } from "../kit/canvas";
import { type Child, el, fill, muted, swatch } from "../kit/dom";
import { hideTooltip, openMenu, showTooltip } from "../kit/popups";
import { theme } from "../kit/theme";
import { ChartView, chartHeight, LINE_HEIGHT } from "./lane_chart";
import {
  captionHeight,
  LANE_GAP,
  type LaneScene,
  LOWEST_STRIP,
  paintLabel,
  paintLaneAxis,
  paintStrip,
  paintUnrecorded,
  spanOf,
  stripHeight,
} from "./lane_paint";
import { canOpen, describeCell, laneAmount, laneLabel, laneName } from "./lane_text";

const CELL_WIDTH = 3;
const FOOTER_HEIGHT = 28;
/** A lane that starts above this is in sight without scrolling. */
const NEAR_TOP = 100;
const LIST_KEYS = ["profile", "search", "threads", "holders"] as const;
/** Of the most rows that a chart can have, the share that zooming in aims at. */
const READABLE_SHARE = 0.1;
const NO_CHART: Record<NoChart["why"], string> = {
  "many rows":
    "Too many samples and events to draw in order. Click here to zoom in, or select a time and press z.",
  "many charts": "Too many lanes are open. Close some to see this one.",
  folded: "This page has only sums here, outside its times of full detail.",
};

function chartOf({ charts }: Pick<LaneScene, "charts">, lane: Lane): Chart | NoChart | undefined {
  return lane.isOpen && lane.kind !== "pool" ? charts?.ofThread.get(lane.threads[0]) : undefined;
}

function topsOf(shown: Arrangement & Pick<LaneScene, "charts">): Float64Array {
  const tops = new Float64Array(shown.lanes.length + 1);
  shown.lanes.forEach((lane, index) => {
    const chart = chartOf(shown, lane);
    const body =
      chart && "slots" in chart
        ? chartHeight(chart)
        : stripHeight(shown, lane) + (chart ? LINE_HEIGHT : 0);
    tops[index + 1] = tops[index] + captionHeight(lane) + body + LANE_GAP;
  });
  return tops;
}

function legendOf(
  { activities, isSearch, setting, charts }: LaneScene,
  { ofLane }: NearCells,
): Child[] {
  const entry = (mark: HTMLElement, text: string) => el("span", {}, mark, text);
  const { extent } = setting.main.timeline;
  const ramp = swatch((isSearch ? theme.match : theme.heat).gradient, "ramp");
  const colours = activities
    ? ACTIVITIES.map(
        (name, i) => activities.ofId.includes(i) && entry(swatch(theme.activities[i]), name),
      )
    : [el("span", {}, "Less", ramp, isSearch ? "more that matches" : "more")];
  const hatched = [
    [...ofLane.values()].some(({ recorded }) => complement(recorded, extent).length) &&
      "not recorded",
    [...ofLane.keys()].some(({ isPartial }) => isPartial) && "merged with its pool",
  ]
    .filter(Boolean)
    .join(", or ");
  const hasPauses = [...(charts?.ofThread.values() ?? [])].some(
    (own) => "pauses" in own && own.pauses.length,
  );
  const time = setting.main.selection ? "selection" : "whole recording";
  return [
    ...colours,
    hasPauses && entry(swatch(activityColour("gc"), "swatch band"), "pause of the JVM"),
    hatched && entry(swatch("", "swatch hatched"), hatched),
    el("span", { class: "spacer" }),
    muted(`Totals are of the ${time}.`),
  ];
}

export function lanesView(app: App): View {
  const { store, manifest } = app;
  const label =
    "Threads. Arrow keys move, Enter opens a pool or a thread, and Shift+Enter keeps only it.";
  const scroll = new ScrollCanvas(label, paint);
  const [axis, footer] = [el("canvas"), el("footer")];
  const empty = el("p", { class: "empty" });
  const element = el("div", { class: "view", id: "lanes" }, axis, scroll.element, empty, footer);
  let shown: LaneScene;
  let cells: NearCells;
  /** The first of the lanes that `cells` has. */
  let firstNear = 0;
  const scrolls = new Latest();
  let cursor = -1;
  /** A selection made in the lanes must not move them. */
  let heldOrders: Arrangement["orders"] | undefined;

  const indexAt = ({ tops }: LaneScene, y: number) => lowerBound(tops, Math.floor(y) + 1) - 1;
  const timeAt = (event: MouseEvent) => shown.grid.timeAt(positionIn(scroll.canvas, event)[0]);
  const cellAt = (event: MouseEvent) =>
    clamp(lowerBound(shown.edges, Math.floor(timeAt(event)) + 1) - 1, 0, shown.edges.length - 2);

  /** A few screens of lanes around those in sight. */
  function lanesNear(scene: LaneScene, scrollTop: number): [first: number, end: number] {
    const page = Math.ceil(innerHeight / LOWEST_STRIP);
    const inSight = Math.min(indexAt(scene, scrollTop), Math.max(scene.lanes.length - 1, 0));
    const first = Math.floor(inSight / page) * page;
    return [first, first + 2 * page];
  }

  async function followScroll(near: [number, number]): Promise<void> {
    cells = await loadLaneCells(shown.setting.until(scrolls.next()), shown, ...near);
    paint();
  }

  function paint(): void {
    const { lanes, tops, grid, setting } = shown;
    const { scrollTop } = scroll.element;
    const near = lanesNear(shown, scrollTop);
    if (firstNear !== near[0]) app.work(followScroll(near));
    firstNear = near[0];
    const context = prepare(scroll.canvas, GUTTER + grid.width, scroll.height);
    const { extent } = setting.main.timeline;
    const xs = Array.from(shown.edges, (time) => snap(grid.xOf(clamp(time, ...extent))));
    for (let index = indexAt(shown, scrollTop); index < lanes.length; index++) {
      const [lane, top] = [lanes[index], snap(tops[index] - scrollTop)];
      if (top > scroll.height) break;
      const [y, chart] = [top + captionHeight(lane), chartOf(shown, lane)];
      context.fillStyle = theme.line;
      if (index === cursor) context.fillRect(0, top, GUTTER + grid.width, y - top || LOWEST_STRIP);
      paintLabel(context, shown, lane, top);
      if (chart && "slots" in chart) {
        const recorded = cells.ofLane.get(lane)?.recorded;
        for (const known of [recorded, lane.isPartial && manifest.coarse?.fine])
          if (known) paintUnrecorded(context, shown, known, [y, chartHeight(chart)]);
        new ChartView(shown, chart).paint(context, y, scroll.height);
        continue;
      }
      paintStrip(context, shown, cells, xs, lane, y);
      context.fillStyle = chart?.why === "many rows" ? theme.accent : theme.muted;
      context.textAlign = "left";
      if (chart) context.fillText(NO_CHART[chart.why], GUTTER, y + LOWEST_STRIP + LINE_HEIGHT / 2);
    }
    context.strokeStyle = theme.accent;
    for (const range of intersect(setting.main.selection ?? [], [grid.range])) {
      const [x, width] = spanOf(grid, range);
      context.strokeRect(x + 0.5, -1, width - 1, scroll.height + 2);
    }
  }

  function toggle(lane: Lane): void {
    const { open, lanes } = store.state;
    if (lane.kind === "pool") store.update({ open: togglePool(manifest, open, lane) });
    else if (!canOpen(shown, lane)) keepOnly(lane);
    else {
      const flags = parseIds(lanes || "none", manifest.threads.length) as Uint8Array;
      flags[lane.threads[0]] = Number(!lane.isOpen);
      store.update({ lanes: flags.includes(1) ? formatIds(flaggedIds(flags)) : "" });
    }
  }

  function keepOnly({ kind, threads }: Lane): void {
    const [id] = threads;
    const pool = kind === "pool" ? allPools(manifest).get(poolName(manifest, id)) : undefined;
    const kept = pool ?? (isMerged(manifest, id) ? siblingsOf(manifest, id) : threads);
    store.update({ threads: formatThreads(manifest, kept) });
  }

  /** To the nearest cell in which the lane has anything, as its thread may not last all the window. */
  function zoomIn(lane: Lane, { count }: NoChart, cell: number): void {
    const { edges } = shown;
    const cellCount = edges.length - 1;
    const values = cells.ofLane.get(lane)?.values ?? [];
    const filled = [
      ...new Set([...values.keys()].filter((at) => values[at]).map((at) => at % cellCount)),
    ];
    const [nearest = cell] = filled.sort((a, b) => Math.abs(a - cell) - Math.abs(b - cell));
    const lasts = (filled.length || cellCount) / cellCount;
    const factor = Math.min((READABLE_SHARE * MOST_ROWS * lasts) / count, 0.5);
    const middle = (edges[nearest] + edges[nearest + 1]) / 2;
    store.update(zoomPatch(app, app.setting.main, factor, middle));
  }

  /** `below` counts from under the lane's caption. */
  function placeOf(event: MouseEvent) {
    const [x, y] = positionIn(scroll.canvas, event);
    const index = indexAt(shown, y + scroll.element.scrollTop);
    const lane = shown.lanes[index];
    if (!lane) return undefined;
    const below = y + scroll.element.scrollTop - shown.tops[index] - captionHeight(lane);
    const chart = chartOf(shown, lane);
    const isOffer = chart && "why" in chart && chart.why === "many rows" && below > LOWEST_STRIP;
    return {
      ...{ lane, x, below },
      isOnName: below < 0 || (x < GUTTER && !chart),
      chart: chart && "slots" in chart ? new ChartView(shown, chart) : undefined,
      offer: isOffer ? chart : undefined,
    };
  }

  function describe(event: MouseEvent) {
    const place = placeOf(event);
    app.pointed = undefined;
    scroll.canvas.style.cursor = place?.isOnName || place?.offer ? "" : "crosshair";
    if (!place || place.offer) return hideTooltip();
    const { lane, x, below, isOnName, chart } = place;
    if (isOnName) {
      const opens = lane.kind === "pool" ? "its threads" : "its stacks in order of time";
      const advice = canOpen(shown, lane)
        ? `Click to ${lane.isOpen ? "hide" : "show"} ${opens}, or Shift+click to keep only it.`
        : "Click to keep only these threads.";
      return showTooltip(event, laneLabel(shown, lane), laneAmount(shown, lane), muted(advice));
    }
    const [spot, own] = [chart?.spotAt(x, below), cells.ofLane.get(lane)];
    app.pointed = spot?.pointed;
    if (spot) showTooltip(event, spot.title, ...spot.lines);
    else if (chart || !own) hideTooltip();
    else
      showTooltip(event, laneName(shown, lane), ...describeCell(shown, lane, own, cellAt(event)));
  }

  scroll.canvas.addEventListener("pointerleave", () => {
    hideTooltip();
    [heldOrders, app.pointed] = [undefined, undefined];
  });
  scroll.canvas.addEventListener("pointermove", describe);
  scroll.canvas.addEventListener("pointerdown", (event) => {
    const place = placeOf(event);
    if (event.button || !place) return;
    heldOrders ??= shown.orders;
    const rangeAt = (moved: MouseEvent): Range => {
      const [cell, time] = [cellAt(moved), Math.floor(timeAt(moved))];
      if (place.chart) return wholeBuckets([time, time + 1], manifest.resolution);
      return [shown.edges[cell], shown.edges[cell + 1]];
    };
    if (place.isOnName) (event.shiftKey ? keepOnly : toggle)(place.lane);
    else if (place.offer) zoomIn(place.lane, place.offer, cellAt(event));
    else dragSelection(app, event, shown.setting.main, rangeAt);
  });
  scroll.canvas.addEventListener("contextmenu", (event) => {
    describe(event);
    const lane = placeOf(event)?.lane;
    if (app.pointed || !lane) return openFrameMenu(app, event, event);
    event.preventDefault();
    const opening = { label: lane.isOpen ? "Close" : "Open", run: () => toggle(lane) };
    openMenu(event, [
      laneName(shown, lane),
      ...(canOpen(shown, lane) ? [opening] : []),
      { label: "Keep only this", run: () => keepOnly(lane) },
    ]);
  });
  scroll.element.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const lane = shown.lanes[cursor];
    if (event.key === "Enter" && lane) (event.shiftKey ? keepOnly : toggle)(lane);
    if (!step || !shown.lanes.length) return;
    event.preventDefault();
    cursor = clamp(cursor + step, 0, shown.lanes.length - 1);
    scroll.reveal(shown.tops[cursor], shown.tops[cursor + 1] - shown.tops[cursor]);
    paint();
  });

  /** Another list starts at its top, and a lane that a link has opened comes into sight. */
  function scrollFor(next: LaneScene): number {
    const differs = (key: keyof State) =>
      !element.isConnected || next.setting.state[key] !== shown.setting.state[key];
    const isByHand = Boolean(heldOrders) || scroll.element === document.activeElement;
    const isOtherList = LIST_KEYS.some(differs);
    if (!isOtherList && (isByHand || !differs("lanes"))) return scroll.element.scrollTop;
    const top = next.tops[next.lanes.findIndex((lane) => chartOf(next, lane))];
    if (top === undefined) return isOtherList ? 0 : scroll.element.scrollTop;
    return top > NEAR_TOP ? top : 0;
  }

  async function load(setting: Setting): Promise<Draw> {
    const grid = timeAxis(setting);
    const arranged = await loadArrangement(
      setting,
      grid.range,
      grid.width / CELL_WIDTH,
      heldOrders,
    );
    const withCharts = { ...arranged, charts: await loadCharts(setting, arranged) };
    const next: LaneScene = { ...withCharts, grid, tops: topsOf(withCharts) };
    const scrollTop = scrollFor(next);
    const near = lanesNear(next, scrollTop);
    const loaded = await loadLaneCells(setting, next, ...near);
    return () => {
      scrolls.cancel();
      app.pointed = undefined;
      [shown, cells, firstNear] = [next, loaded, near[0]];
      const room = element.clientHeight - AXIS_HEIGHT - FOOTER_HEIGHT;
      scroll.resize(shown.tops[shown.lanes.length], room);
      scroll.element.scrollTop = scrollTop;
      fill(empty, !shown.lanes.length && "No thread has anything to show in this time.");
      fill(footer, ...legendOf(shown, cells));
      paintLaneAxis(prepare(axis, GUTTER + grid.width, AXIS_HEIGHT), shown, AXIS_HEIGHT);
      paint();
    };
  }
  return { element, load };
}
