/** Goes from a wait for a lock or a pool to the threads that held it. */
import { type Range, wholeBuckets } from "../../base/ranges";
import { loadQuery } from "../../scene/queries";
import type { Scene } from "../../scene/scene";
import { Setting } from "../../scene/setting";
import { loadWaitSites, weighSites } from "../../scene/waits";
import { formatIds, looksOf, type Patch, parseState, rangesPatch } from "../../state/state";
import { locate } from "../../tree/place";
import { stacksWith } from "../../tree/stack_tree";
import { formatSite, type WaitSite } from "../../tree/wait_sites";
import type { App, Pointed } from "../kit/app";
import { say } from "../kit/popups";

/** The keys that stay, besides the looks. The others chose the waiting threads, and so would hide the holders. */
const KEPT = ["from", "to", "window", "period", "sources", "detail"] as const;
/** Besides Busy, the profiles that have the holders as well as the waits. */
const SHOW_HOLDERS = ["wall", "dumps"];
const LANES_OPENED = 3;

function stacksUnder(scene: Scene, { frame, path, isBottomUp = false, moment }: Pointed) {
  const { symbols, tree } = scene;
  if (moment) {
    const stacks = new Uint8Array(tree.leaf.length);
    for (const stack of moment.stacks) stacks[stack] = 1;
    return stacks;
  }
  if (scene.isGroup(frame)) return undefined;
  const tokens = path?.().slice(scene.split ? 1 : 0);
  if (tokens?.length) return locate(tree, symbols, { path: tokens, isBottomUp }).stacks;
  const own = symbols.select((fn) => fn === symbols.function[frame]);
  return stacksWith(tree, symbols.function, own);
}

export function holdersPatch({ manifest, state, symbols, profile }: Scene, site: WaitSite): Patch {
  const shows = (kind: string) => manifest.profiles.find((own) => own.kind === kind);
  const tab = SHOW_HOLDERS.includes(profile.kind)
    ? profile
    : (shows("busy") ?? shows("wall") ?? shows("cpu"));
  return {
    ...parseState("", {}),
    ...looksOf(state),
    ...Object.fromEntries(KEPT.map((key) => [key, state[key]])),
    profile: (tab ?? profile).key,
    view: state.view === "table" ? "table" : "flame",
    holders: formatSite(symbols, site),
  };
}

/** The lanes of those that did the most in a time. */
async function lanesPatch({ setting }: App, patch: Patch, range: Range): Promise<Patch> {
  const { recording, state, cache, manifest } = setting;
  const ranges = [wholeBuckets(range, manifest.resolution)];
  const next = new Setting(recording, { ...state, ...patch }, cache);
  const query = await loadQuery(next, next.main);
  const totals = await recording.ask("totals", { query, ranges, by: "thread" });
  const holders = [...totals.keys()].filter((id) => totals[id]);
  const opened = holders.sort((a, b) => totals[b] - totals[a]).slice(0, LANES_OPENED);
  const lanes = opened.length ? formatIds(opened) : "";
  return { ...patch, ...rangesPatch("", ranges), view: "threads", lanes };
}

/** Of the longest wait under the frame that is pointed at, or else in the selection. */
export async function showHolders(app: App): Promise<void> {
  const { scene, pointed, store } = app;
  const { state } = store;
  const sites = await loadWaitSites(app.setting, scene.profile);
  const stacks = pointed && stacksUnder(scene, pointed);
  const moment = pointed?.moment;
  // A wait in a lane need not lie in the selection.
  const [site] = moment
    ? moment.stacks.flatMap((stack) => sites.at(stack) ?? [])
    : weighSites(sites, scene.sums, stacks);
  if (!site) {
    const place = pointed ? "under this frame" : "in this selection";
    const dumps = scene.manifest.profiles.find(
      (own) => own.kind === "dumps" && own !== scene.profile,
    );
    const hint = dumps && !pointed ? ` A wait that never ended is only under ${dumps.title}.` : "";
    return say(`Nothing ${place} waits for a lock or a pool.${hint}`);
  }
  const patch = holdersPatch(scene, site);
  const whole = moment ? await lanesPatch(app, patch, moment.range) : patch;
  if (store.state === state) store.update(whole);
}
