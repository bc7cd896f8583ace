/** Threads against time: a lane for each, grouped by pool. */

import { Cache } from "../../base/cache";
import { clamp, hull, lowerBound, type Range } from "../../base/ranges";
import { coverageOf } from "../../data/coverage";
import { poolsOf, threadLabel } from "../../data/threads";
import { formatAmount, formatShare, formatValue } from "../../data/units";
import { colourCeiling, ROUND_TIMES } from "../../layout/heat_layout";
import { binRows } from "../../query/aggregate";
import type { Scene } from "../../scene/scene";
import { formatThreads } from "../../state/thread_lists";
import { narrowed } from "../../state/zoom";
import { dragSelection } from "../heat/heat_gestures";
import { AXIS_HEIGHT, heatShare, paintTimeAxis } from "../heat/heat_paint";
import type { App, View } from "../kit/app";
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
}

function lanesOf(scene: Scene, totals: Float64Array, listed: Float64Array): Lane[] {
  const { manifest, state } = scene;
  const closed = new Set(state.open.split(","));
  return poolsOf(manifest, totals, listed).flatMap(({ name, threads }): Lane[] => {
    const isMember = threads.length > 1;
    const members = threads.map((id) => {
      return { label: threadLabel(manifest, id), threads: [id], isMember };
    });
    if (!isMember) return members;
    const pool = { id: String(threads[0]), isOpen: !closed.has(String(threads[0])) };
    const label = `${pool.isOpen ? "▾" : "▸"} ${name} (${threads.length})`;
    return [{ label, threads, pool }, ...(pool.isOpen ? members : [])];
  });
}

export function lanesView(app: App): View {
  const { store, manifest } = app;
  const cache = new Cache();
  const label = "Threads. Arrow keys move, and Enter opens a pool or keeps only a thread.";
  const scroll = new ScrollCanvas(label, paint);
  const axis = el("canvas");
  const element = el("div", { class: "view", id: "lanes" }, axis, scroll.element);
  let shown: ReturnType<typeof arrange>;
  let cursor = -1;
  /** The totals that order the lanes. A selection made in the lanes must not move them. */
  let heldOrder: Float64Array | undefined;

  /** The lanes follow the heatmap's window, so that a selection is seen among its neighbours. */
  function arrange(scene: Scene) {
    const { timeline, window } = scene.main;
    const [wide, { ranges }] = [
      scene.matchQuery(scene.main) ?? scene.query(scene.main),
      scene.main,
    ];
    const query = cache.get("query", [wide, scene.within], () => narrowed(wide, scene.within));
    const cells = Math.max(scroll.width - LABEL_WIDTH, 60) / CELL_WIDTH;
    const edges = cache.get("edges", [window, cells], () =>
      timeline.edges(window, cells, manifest.resolution),
    );
    const totals = cache.get("totals", [query, ranges], () =>
      scene.totalsBy("thread", query, ranges),
    );
    const listed = cache.get("listed", [query, edges], () =>
      scene.totalsBy("thread", query, [[edges[0], edges[edges.length - 1]]]),
    );
    const order = heldOrder ?? totals;
    const lanes = cache.get("lanes", [order, listed, scene.state.open], () =>
      lanesOf(scene, order, listed),
    );
    return { scene, query, edges, lanes, order, totals, whole: totals.reduce((a, b) => a + b, 0) };
  }

  function amountOf({ threads }: Lane): string {
    const total = threads.reduce((sum, id) => sum + shown.totals[id], 0);
    return `${formatValue(total, shown.scene.measure.unit)} · ${formatShare(total, shown.whole)}`;
  }

  /** The cells of a few screens of lanes around `lane`. */
  function cellsNear(lane: number) {
    const { query, edges, lanes, scene } = shown;
    const page = Math.ceil(innerHeight / LANE_HEIGHT);
    const first = Math.floor(lane / (2 * page)) * 2 * page;
    return cache.get("cells", [lanes, query, edges, first, page], () => {
      const ofId = new Int32Array(manifest.threads.length).fill(-1);
      const near = lanes.slice(first, first + 3 * page);
      near.forEach(({ threads, pool }, index) => {
        if (!pool?.isOpen) for (const thread of threads) ofId[thread] = index;
      });
      const values = binRows(query, edges, { by: "thread", ofId, count: near.length });
      const [count, coverage] = [
        edges.length - 1,
        coverageOf(scene.main.recorded(scene.profile.info), edges),
      ];
      const rates = values.map((value, at) => {
        const threads = near[Math.floor(at / count)].threads.length;
        return value && value / threads / (coverage[at % count] || manifest.resolution);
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

  function paint(): void {
    const { lanes, scene, edges } = shown;
    const context = scroll.begin();
    const { first, count, rates, top } = cellsNear(firstInSight());
    const xs = Array.from(edges, (_, cell) => xOf(cell));
    const ramp = scene.found ? theme.match : theme.heat;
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
      for (let cell = 0, at = (index - first) * count; cell < count; cell++, at++) {
        if (!rates[at]) continue;
        context.fillStyle = ramp.colour(0.1 + 0.9 * heatShare(rates[at] / top));
        context.fillRect(xs[cell], y, xs[cell + 1] - xs[cell], LANE_HEIGHT - 1);
      }
    }
    context.strokeStyle = theme.accent;
    for (const [from, to] of scene.main.selection ?? []) {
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
    const { edges, scene } = shown;
    const { timeline } = scene.main;
    const [from, to] = hull([rangeOf(0), rangeOf(edges.length - 2)]);
    const length = timeline.fold(to) - timeline.fold(from);
    const step = ROUND_TIMES.find((ms) => ms >= (length * 130) / scroll.width) ?? length;
    const ticks = [...edges.keys()].slice(0, -1).flatMap((cell) => {
      const offset = scene.clock.offset(edges[cell]);
      const time = Math.ceil((edges[cell] + offset) / step) * step - offset;
      const share = (time - edges[cell]) / (edges[cell + 1] - edges[cell]);
      return share < 1 ? [{ x: xOf(cell + share), text: scene.clock.time(time, step) }] : [];
    });
    const context = prepare(axis, scroll.width, AXIS_HEIGHT);
    const time = scene.main.selection ? "selection" : "whole recording";
    context.fillText(`Thread, and its total in the ${time}`, 4, AXIS_HEIGHT / 2);
    context.translate(0, AXIS_HEIGHT);
    paintTimeAxis(context, ticks, -4, scroll.width, -AXIS_HEIGHT / 2 - 1);
  }

  function choose(lane?: Lane): void {
    if (lane?.pool) store.update({ open: toggleOpen(store.state.open, lane.pool.id) });
    else if (lane) store.update({ threads: formatThreads(manifest, lane.threads) });
  }

  scroll.canvas.addEventListener("pointerleave", () => {
    hideTooltip();
    heldOrder = undefined;
  });
  scroll.canvas.addEventListener("pointermove", (event) => {
    const [index, cell] = [laneAt(event), cellAt(event)];
    const lane = shown.lanes[index];
    if (!lane) return hideTooltip();
    const advice = !lane.pool && "Click to keep only this thread.";
    if (positionIn(scroll.canvas, event)[0] < LABEL_WIDTH)
      return showTooltip(event, lane.label, amountOf(lane), advice);
    if (lane.pool?.isOpen) return hideTooltip();
    const { first, count, values, coverage } = cellsNear(firstInSight());
    const value = values[(index - first) * count + cell];
    const amount =
      value || coverage[cell] ? formatAmount(value, shown.scene.measure) : "Not recorded";
    showTooltip(event, lane.label, shown.scene.clock.range(rangeOf(cell)), amount);
  });
  scroll.canvas.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    heldOrder ??= shown.order;
    if (positionIn(scroll.canvas, event)[0] < LABEL_WIDTH) choose(shown.lanes[laneAt(event)]);
    else dragSelection(app, event, shown.scene.main, (moved) => rangeOf(cellAt(moved)));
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

  function render(scene: Scene): void {
    app.pointed = undefined;
    shown = arrange(scene);
    scroll.resize(shown.lanes.length * LANE_HEIGHT, element.clientHeight - AXIS_HEIGHT);
    paintAxis();
    paint();
  }
  return { element, render };
}
