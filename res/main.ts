/** Opens the payload and builds the page. */

import { Cache } from "./base/cache";
import { DamageError, readManifest } from "./data/payload";
import { loadScene } from "./scene/scene";
import { type Recording, Setting } from "./scene/setting";
import type { State } from "./state/state";
import { listenForCommands } from "./views/actions/commands";
import { breadcrumbs } from "./views/bars/breadcrumbs";
import { compareBar } from "./views/bars/compare_bar";
import { findingsPanel } from "./views/bars/findings";
import { header } from "./views/bars/header";
import { timeBar } from "./views/bars/time_bar";
import { toolbar } from "./views/bars/toolbar";
import { verdict } from "./views/bars/verdict";
import { heatmaps } from "./views/heat/heatmap";
import type { App, View } from "./views/kit/app";
import { Busy } from "./views/kit/busy";
import { el } from "./views/kit/dom";
import { readPart } from "./views/kit/parts";
import { followPointer } from "./views/kit/pointer";
import { Redrawer } from "./views/kit/redrawer";
import { Store } from "./views/kit/store";
import { DARK_QUERY } from "./views/kit/theme";
import { flameView } from "./views/panes/flame";
import { lanesView } from "./views/panes/lanes";
import { requestTables } from "./views/panes/request_tables";
import { sankeyView } from "./views/panes/sankey";
import { tableView } from "./views/panes/table";
import { EngineClient } from "./workers/engine_client";
import { matchInWorker } from "./workers/matcher_client";

const page = document.getElementById("app") as HTMLElement;

function showFailure(error: unknown): void {
  // What follows from the first failure would hide its cause.
  if (page.querySelector(".failure")) return;
  const cause = error instanceof Error ? error.message : String(error);
  const text =
    error instanceof DamageError
      ? `This file is damaged: ${cause}. Get a fresh copy of it.`
      : `This page cannot be shown: ${cause}.`;
  page.replaceChildren(el("p", { class: "failure", role: "alert" }, text));
}

/** Stacks have a worker of their own, so that the heatmap does not wait for them. */
async function open(): Promise<{ recording: Recording; busy: Busy }> {
  const [rows, stacks] = [new EngineClient(readPart), new EngineClient(readPart)];
  const manifest = await readManifest(readPart);
  for (const client of [rows, stacks]) client.open(manifest);
  const recording: Recording = {
    manifest,
    ask: (kind, request, signal) =>
      (kind === "tree" || kind === "symbols" || kind === "stackValues" ? stacks : rows).ask(
        kind,
        request,
        signal,
      ),
    match: matchInWorker,
  };
  const busy = new Busy(page, () => [...rows.progress, ...stacks.progress], showFailure);
  return { recording, busy };
}

/** Holds whichever view the state names. */
function pane(app: App): View {
  const element = el("main");
  const flame = flameView(app);
  const views: Record<State["view"], View> = {
    flame,
    "bottom-up": flame,
    table: tableView(app),
    callers: sankeyView(app),
    threads: lanesView(app),
  };
  return {
    element,
    async load(setting) {
      const view = views[setting.state.view];
      const [scene, draw] = await Promise.all([loadScene(setting), view.load(setting)]);
      return () => {
        app.scene = scene;
        if (view !== app.shown) {
          [app.shown, app.pointed] = [view, undefined];
          element.replaceChildren(view.element);
        }
        draw();
      };
    },
  };
}

async function start(): Promise<void> {
  const { recording, busy } = await open();
  const { manifest } = recording;
  const cache = new Cache();
  const store = new Store(manifest, (isGradual) => redrawer.redraw(isGradual));
  const shared: Omit<App, "scene" | "shown"> = {
    store,
    manifest,
    get setting() {
      return cache.get("setting", [store.state], () => new Setting(recording, store.state, cache));
    },
    work: (job) => busy.track(job),
    whenDrawn: (run) => redrawer.whenDrawn(run),
  };
  const app = shared as App;

  const top = [header(app), findingsPanel(app)];
  const [time, heat, main] = [timeBar(app), heatmaps(app), pane(app)];
  const requests = requestTables(app);
  const lower = [toolbar(app), compareBar(app), breadcrumbs(app), verdict(app), main];
  const redrawer: Redrawer = new Redrawer(app, [
    { views: [...top, heat], dims: heat.element, mark: "heatmap-painted" },
    { views: [time], dims: time.element },
    { views: [requests], dims: requests.element },
    { views: lower, dims: main.element, mark: "view-painted" },
  ]);
  page.replaceChildren(...[...top, time, heat, requests, ...lower].map((view) => view.element));
  redrawer.redraw(false);
  listenForCommands(app);
  followPointer();
  addEventListener("resize", () => store.preview({}));
  DARK_QUERY.addEventListener("change", () => store.preview({}));
}

// browser_check.ts may have turned the browser away.
if (!page.querySelector(".failure")) start().catch(showFailure);
