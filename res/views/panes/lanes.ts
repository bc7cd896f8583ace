/** Threads against time: a lane for each, grouped by pool. */

import { Cache } from "../../base/cache";
import { clamp, complement, hull, lowerBound, type Range } from "../../base/ranges";
import { Latest } from "../../base/shared_work";
import { coverageOf } from "../../data/coverage";
import { isFine, isKnown, laneGrain } from "../../data/grains";
import { isMerged, poolsOf, siblingsOf, threadLabel, threadsBehind } from "../../data/threads";
import { formatAmount, formatEstimate, formatShare, formatValue } from "../../data/units";
import { colourCeiling, ROUND_TIMES } from "../../layout/heat_layout";
import type { Query } from "../../query/protocol";
import { loadMatchQuery, loadQuery } from "../../scene/queries";
import type { Setting } from "../../scene/setting";
import { loadEarlierZooms } from "../../scene/stacks";
import { formatThreads } from "../../state/thread_lists";
import { narrowed } from "../../state/zoom";
import { dragSelection } from "../heat/heat_gestures";
import { AXIS_HEIGHT, hatching, heatShare, paintTimeAxis } from "../heat/heat_paint";
import type { App, Draw, View } from "../kit/app";
import { fitText, positionIn, prepare, ScrollCanvas, snap } from "../kit/canvas";
import { el } from "../kit/dom";
import { hideTooltip, showTooltip } from "../kit/popups";
import { theme } from "../kit/theme";
import { toggleOpen } from "./table_rows";

const LANE_HEIGHT = 16;
const LABEL_WIDTH = 340;
const CELL_WIDTH = 3;

/** A pool's heading has no cells of its own while its threads show. */
interface Lane {
  label: string;
  threads: number[];
  pool?: { id: string; isOpen: boolean };
  isMember?: boolean;
  /** Outside the times of full detail, its pool's merged lane has what it did. */
  isPartial?: boolean;
}

interface Arrangement {
  setting: Setting;
  query: Query;
  isSearch: boolean;
  edges: Float64Array;
  lanes: Lane[];
  /** By thread: what orders the lanes, and the totals in the selection. */
  order: Float64Array;
  totals: Float64Array;
  whole: number;
}

function lanesOf({ manifest, state }: Setting, totals: Float64Array, listed: Float64Array): Lane[] {
  const toggled = new Set(state.open.split(","));
  return poolsOf(manifest, totals, listed).flatMap(({ name, threads }): Lane[] => {
    const isMember = threads.length > 1;
    const hasMerged = threads.some((id) => isMerged(manifest, id));
    const members = threads.map((id) => {
      const isPartial = hasMerged && !isMerged(manifest, id);
      return { label: threadLabel(manifest, id), threads: [id], isMember, isPartial };
    });
    if (!isMember) return members;
    // A merged pool starts closed, as only its own lane is whole.
    const pool = { id: String(threads[0]), isOpen: toggled.has(String(threads[0])) === hasMerged };
    const label = `${pool.isOpen ? "▾" : "▸"} ${name} (${threadsBehind(manifest, threads).length})`;
    return [{ label, threads, pool }, ...(pool.isOpen ? members : [])];
  });
}

/** `pane` is where it goes, and has its width before it is there. */
export function lanesView(app: App, pane: HTMLElement): View {
  const { store, manifest } = app;
  const cache = new Cache();
  const label = "Threads. Arrow keys move, and Enter opens a pool or keeps only a thread.";
  const scroll = new ScrollCanvas(label, paint);
  const axis = el("canvas");
  const element = el("div", { class: "view", id: "lanes" }, axis, scroll.element);
  let shown: Arrangement;
  let cells: Awaited<ReturnType<typeof loadCells>>;
  const scrolls = new Latest();
  let cursor = -1;
  /** The totals that order the lanes. A selection made in the lanes must not move them. */
  let heldOrder: Float64Array | undefined;

  /** The lanes follow the heatmap's window, so that a selection is seen among its neighbours. */
  async function arrange(setting: Setting): Promise<Arrangement> {
    const { main, state } = setting;
    const { timeline, window, ranges } = main;
    const [all, matching, { within }] = await Promise.all([
      loadQuery(setting, main),
      loadMatchQuery(setting, main),
      loadEarlierZooms(setting),
    ]);
    const query = cache.get("query", [all, matching, within], () =>
      narrowed(matching ?? all, within),
    );
    const count = Math.max(pane.clientWidth - LABEL_WIDTH, 60) / CELL_WIDTH;
    const cellMs = (timeline.fold(window[1]) - timeline.fold(window[0])) / count;
    const grain = laneGrain(manifest, setting.profile, window, cellMs);
    const edges = cache.get("edges", [window, count, grain], () =>
      timeline.edges(window, count, grain),
    );
    const drawn: Range = [edges[0], edges[edges.length - 1]];
    const totalsIn = (name: string, key: unknown, ranges: Range[]) =>
      setting.ask(name, [query, key], "totals", { query, ranges, by: "thread" });
    const inSight = totalsIn("lanes in sight", edges, [drawn]);
    const isAllInSight =
      ranges[0] === manifest.axis && drawn[0] <= ranges[0][0] && drawn[1] >= ranges[0][1];
    const [listed, totals] = await Promise.all([
      inSight,
      isAllInSight ? inSight : totalsIn("lane totals", ranges, ranges),
    ]);
    const order = heldOrder ?? totals;
    const lanes = cache.get("lanes", [order, listed, state.open], () =>
      lanesOf(setting, order, listed),
    );
    const whole = totals.reduce((a, b) => a + b, 0);
    return { setting, query, isSearch: Boolean(matching), edges, lanes, order, totals, whole };
  }

  function amountOf({ threads, isPartial }: Lane): string {
    const total = threads.reduce((sum, id) => sum + shown.totals[id], 0);
    const isWhole = !isPartial || shown.setting.main.ranges.every((own) => isFine(manifest, own));
    if (!isWhole) return total ? `≥ ${formatValue(total, shown.setting.measure.unit)}` : "merged";
    return `${formatValue(total, shown.setting.measure.unit)} · ${formatShare(total, shown.whole)}`;
  }

  /** A few screens of lanes around those in sight. */
  function lanesNear(): [first: number, end: number] {
    const page = Math.ceil(innerHeight / LANE_HEIGHT);
    const first = Math.floor(firstInSight() / (2 * page)) * 2 * page;
    return [first, first + 3 * page];
  }

  function loadCells(setting: Setting, { query, edges, lanes }: Arrangement) {
    const [first, end] = lanesNear();
    return setting.load("lane cells", [lanes, query, edges, first, end], async (signal) => {
      const ofId = new Int32Array(manifest.threads.length).fill(-1);
      const near = lanes.slice(first, end);
      near.forEach(({ threads, pool }, index) => {
        if (!pool?.isOpen) for (const thread of threads) ofId[thread] = index;
      });
      const request = { query, edges, lanes: { by: "thread", ofId, count: near.length } } as const;
      const values = await setting.recording.ask("bins", request, signal);
      const [count, coverage] = [
        edges.length - 1,
        coverageOf(setting.main.recorded(setting.profile), edges),
      ];
      // An estimate is a share of all of its cell, whether that was recorded or not.
      const lengths = coverage.map((recorded, cell) => {
        const [from, to] = edges.subarray(cell, cell + 2);
        if (isKnown(manifest, [from, to])) return recorded || manifest.resolution;
        return recorded ? to - from : Infinity;
      });
      const sizes = near.map(({ threads }) => threadsBehind(manifest, threads).length);
      const rates = values.map((value, at) => {
        const threads = sizes[Math.floor(at / count)];
        return value && value / threads / lengths[at % count];
      });
      const top = cache.get("top", [lanes], () => colourCeiling(rates));
      return { first, count, values, coverage, rates, top };
    });
  }

  const xOf = (cell: number) =>
    snap(LABEL_WIDTH + (cell * (scroll.width - LABEL_WIDTH)) / (shown.edges.length - 1));
  const cellAt = (event: MouseEvent) => {
    const share =
      (positionIn(scroll.canvas, event)[0] - LABEL_WIDTH) / (scroll.width - LABEL_WIDTH);
    return clamp(Math.floor(share * (shown.edges.length - 1)), 0, shown.edges.length - 2);
  };
  const rangeOf = (cell: number): Range => [shown.edges[cell], shown.edges[cell + 1]];
  const laneAt = (event: MouseEvent) =>
    Math.floor((positionIn(scroll.canvas, event)[1] + scroll.element.scrollTop) / LANE_HEIGHT);
  const firstInSight = () => Math.floor(scroll.element.scrollTop / LANE_HEIGHT);

  async function followScroll(): Promise<void> {
    cells = await loadCells(shown.setting.until(scrolls.next()), shown);
    paint();
  }

  function paint(): void {
    const { lanes, setting, edges } = shown;
    const context = scroll.begin();
    const { first, count, rates, top } = cells;
    if (first !== lanesNear()[0]) app.work(followScroll());
    const xs = Array.from(edges, (_, cell) => xOf(cell));
    const ramp = shown.isSearch ? theme.match : theme.heat;
    const hatch = hatching(context);
    const coarse = manifest.coarse
      ? complement(manifest.coarse.fine, [edges[0], edges[count]])
      : [];
    const unknown = coarse.map((range) => range.map((time) => xs[lowerBound(edges, time)]));
    for (let index = firstInSight(); index < lanes.length; index++) {
      const lane = lanes[index];
      const y = snap(index * LANE_HEIGHT - scroll.element.scrollTop);
      if (y > scroll.height) break;
      context.fillStyle = index === cursor ? theme.line : theme.panel;
      const left = lane.pool || index === cursor ? 0 : LABEL_WIDTH;
      context.fillRect(left, y, scroll.width, LANE_HEIGHT - 1);
      context.fillStyle = theme.text;
      context.textAlign = "left";
      const text = fitText(context, [lane.label], LABEL_WIDTH - 130);
      context.fillText(text, lane.isMember ? 16 : 4, y + LANE_HEIGHT / 2);
      context.fillStyle = theme.muted;
      context.textAlign = "right";
      context.fillText(amountOf(lane), LABEL_WIDTH - 8, y + LANE_HEIGHT / 2);
      context.fillStyle = hatch;
      for (const [from, to] of lane.isPartial ? unknown : [])
        context.fillRect(from, y, to - from, LANE_HEIGHT - 1);
      for (let cell = 0, at = (index - first) * count; cell < count; cell++, at++) {
        if (!rates[at]) continue;
        context.fillStyle = ramp.colour(0.1 + 0.9 * heatShare(rates[at] / top));
        context.fillRect(xs[cell], y, xs[cell + 1] - xs[cell], LANE_HEIGHT - 1);
      }
    }
    context.strokeStyle = theme.accent;
    for (const [from, to] of setting.main.selection ?? []) {
      const [left, right] = [lowerBound(edges, from + 1) - 1, lowerBound(edges, to)];
      if (right > 0 && left < count)
        context.strokeRect(
          xOf(Math.max(left, 0)),
          -1,
          xOf(right) - xOf(Math.max(left, 0)),
          scroll.height + 2,
        );
    }
  }

  function paintAxis(): void {
    const { edges, setting } = shown;
    const { timeline } = setting.main;
    const [from, to] = hull([rangeOf(0), rangeOf(edges.length - 2)]);
    const length = timeline.fold(to) - timeline.fold(from);
    const step = ROUND_TIMES.find((ms) => ms >= (length * 130) / scroll.width) ?? length;
    const ticks = [...edges.keys()].slice(0, -1).flatMap((cell) => {
      const offset = setting.clock.offset(edges[cell]);
      const time = Math.ceil((edges[cell] + offset) / step) * step - offset;
      const share = (time - edges[cell]) / (edges[cell + 1] - edges[cell]);
      return share < 1 ? [{ x: xOf(cell + share), text: setting.clock.time(time, step) }] : [];
    });
    const context = prepare(axis, scroll.width, AXIS_HEIGHT);
    const time = setting.main.selection ? "selection" : "whole recording";
    context.fillText(`Thread, and its total in the ${time}`, 4, AXIS_HEIGHT / 2);
    context.translate(0, AXIS_HEIGHT);
    paintTimeAxis(context, ticks, -4, scroll.width, -AXIS_HEIGHT / 2 - 1);
  }

  function choose(lane?: Lane): void {
    if (lane?.pool) store.update({ open: toggleOpen(store.state.open, lane.pool.id) });
    else if (lane) {
      const [id] = lane.threads;
      const threads = isMerged(manifest, id) ? siblingsOf(manifest, id) : [id];
      store.update({ threads: formatThreads(manifest, threads) });
    }
  }

  scroll.canvas.addEventListener("pointerleave", () => {
    hideTooltip();
    heldOrder = undefined;
  });
  scroll.canvas.addEventListener("pointermove", (event) => {
    const [index, cell] = [laneAt(event), cellAt(event)];
    const lane = shown.lanes[index];
    if (!lane) return hideTooltip();
    const advice =
      !lane.pool &&
      (isMerged(manifest, lane.threads[0])
        ? "The pool's threads where the page has no full detail. Click to keep only the pool."
        : "Click to keep only this thread.");
    if (positionIn(scroll.canvas, event)[0] < LABEL_WIDTH)
      return showTooltip(event, lane.label, amountOf(lane), advice);
    if (lane.pool?.isOpen) return hideTooltip();
    const { first, count, values, coverage } = cells;
    const value = values[(index - first) * count + cell];
    if (value === undefined) return hideTooltip();
    const time = shown.setting.clock.range(rangeOf(cell));
    if (lane.isPartial && !value && !isFine(manifest, rangeOf(cell)))
      return showTooltip(event, lane.label, time, "Merged with its pool");
    const format = isKnown(manifest, rangeOf(cell)) ? formatAmount : formatEstimate;
    const amount = value || coverage[cell] ? format(value, shown.setting.measure) : "Not recorded";
    showTooltip(event, lane.label, time, amount);
  });
  scroll.canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    heldOrder ??= shown.order;
    if (positionIn(scroll.canvas, event)[0] < LABEL_WIDTH) choose(shown.lanes[laneAt(event)]);
    else dragSelection(app, event, shown.setting.main, (moved) => rangeOf(cellAt(moved)));
  });
  scroll.element.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (event.key === "Enter") choose(shown.lanes[cursor]);
    if (!step) return;
    event.preventDefault();
    cursor = clamp(cursor + step, 0, shown.lanes.length - 1);
    scroll.reveal(cursor * LANE_HEIGHT, LANE_HEIGHT);
    paint();
  });

  async function load(setting: Setting): Promise<Draw> {
    const arranged = await arrange(setting);
    const loaded = await loadCells(setting, arranged);
    return () => {
      scrolls.cancel();
      app.pointed = undefined;
      [shown, cells] = [arranged, loaded];
      scroll.resize(shown.lanes.length * LANE_HEIGHT, element.clientHeight - AXIS_HEIGHT);
      paintAxis();
      paint();
    };
  }
  return { element, load };
}
