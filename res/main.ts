/** Opens the payload, builds the page and redraws it whenever the state changes. */
import { Cache } from "./base/cache";
import { DamageError, Recording } from "./query/recording";
import { chosenProfile, Scene } from "./scene/scene";
import { suitsPreview } from "./state/state";
import { listenForCommands } from "./views/actions/commands";
import { breadcrumbs } from "./views/bars/breadcrumbs";
import { compareBar } from "./views/bars/compare_bar";
import { findingsPanel } from "./views/bars/findings";
import { header } from "./views/bars/header";
import { timeBar } from "./views/bars/time_bar";
import { toolbar } from "./views/bars/toolbar";
import { heatmaps } from "./views/heat/heatmap";
import type { App, View } from "./views/kit/app";
import { el } from "./views/kit/dom";
import { readPart } from "./views/kit/parts";
import { dropTooltip, followPointer, pointAgain } from "./views/kit/pointer";
import { Store } from "./views/kit/store";
import { applyTheme, DARK_QUERY } from "./views/kit/theme";
import { flameView } from "./views/panes/flame";
import { lanesView } from "./views/panes/lanes";
import { sankeyView } from "./views/panes/sankey";
import { tableView } from "./views/panes/table";

const page = document.getElementById("app") as HTMLElement;

function showFailure(error: unknown): void {
  page.inert = false;
  const cause = error instanceof Error ? error.message : String(error);
  const text =
    error instanceof DamageError
      ? `This file is damaged: ${cause}. Get a fresh copy of it.`
      : `This page cannot be shown: ${cause}.`;
  page.replaceChildren(el("p", { class: "failure", role: "alert" }, text));
}

async function start(): Promise<void> {
  const recording = await Recording.open(readPart);
  const { manifest } = recording;
  const cache = new Cache();
  const store = new Store(manifest.view, () => render().catch(showFailure));
  const app = { store, manifest, tracks: [] } as unknown as App;

  const upper = [header(app), findingsPanel(app), timeBar(app), ...heatmaps(app)];
  const bars = [toolbar(app), compareBar(app), breadcrumbs(app)];
  const flame = flameView(app);
  const views: Record<Scene["state"]["view"], View> = {
    flame,
    "bottom-up": flame,
    table: tableView(app),
    callers: sankeyView(app),
    threads: lanesView(app),
  };
  const pane = el("main");
  page.replaceChildren(...[...upper, ...bars].map((view) => view.element), pane);

  async function render(isPreview = false): Promise<void> {
    const { state } = store;
    dropTooltip();
    applyTheme(state.theme);
    page.ariaBusy = "true";
    const info = chosenProfile(manifest, state);
    const tracks = await Promise.all(manifest.tracks.map((track) => recording.loadRows(track)));
    const profile = await (isPreview ? recording.loadPreview(info) : recording.loadRows(info));
    app.tracks = tracks;
    const scene = new Scene(recording, profile, state, cache);
    if (scene.needsStacks) await recording.loadStacks(profile);
    if (state !== store.state) return;
    app.scene = scene;
    for (const view of upper) view.render(scene);
    performance.mark("heatmap-painted");

    await recording.loadStacks(profile);
    if (state !== store.state) return;
    const shown = views[state.view];
    if (shown !== app.shown) {
      [app.shown, app.pointed] = [shown, undefined];
      pane.replaceChildren(shown.element);
    }
    for (const view of [...bars, shown]) view.render(scene);
    pointAgain();
    page.ariaBusy = String(isPreview);
    performance.mark("view-painted");
  }

  const opening = chosenProfile(manifest, store.state);
  if (opening.preview && suitsPreview(store.state)) {
    // A preview answers no other question than the one it is drawn for, so it takes no input.
    page.inert = true;
    await render(true);
    // The browser shows it first, unless the tab is hidden and gets no frames.
    if (!document.hidden)
      await new Promise((resume) => requestAnimationFrame(() => setTimeout(resume)));
    await recording.loadRows(opening);
    page.inert = false;
  }
  await render();
  listenForCommands(app);
  followPointer();
  addEventListener("resize", () => store.preview({}));
  DARK_QUERY.addEventListener("change", () => store.preview({}));

  // Lanes, filters and splits all start with this, so it is done while the user looks around.
  const { blocks } = await recording.loadRows(opening);
  for (const block of blocks) {
    await new Promise((resume) => setTimeout(resume));
    block.column("thread");
  }
}

// browser_check.ts may have turned the browser away.
if (!page.querySelector(".failure")) start().catch(showFailure);
