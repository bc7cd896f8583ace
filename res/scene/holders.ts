/** The rows of the threads that held a lock or a pool while others waited for it. */
import type { TableInfo } from "../data/manifest";
import { isRequests } from "../data/requests";
import type { Symbols } from "../data/symbols";
import type { Query, ThreadTimes } from "../query/protocol";
import {
  addTaker,
  areAlike,
  callersOf,
  parseSite,
  stacksInside,
  type Takers,
  type WaitSite,
  type WaitSites,
} from "../tree/wait_sites";
import { loadSymbols } from "./recorded_stacks";
import type { Setting } from "./setting";
import { loadWaitSites } from "./waits";

/** The profiles that can show both a wait and its holder, best first. */
const WITNESSES = ["busy", "wall", "lock", "wait"];
/**
 * Somebody holds it all the while that others wait. Functions that were seen in less of that time
 * only hand it to their callers.
 */
const LEAST_COVER = 0.25;
const MOST_HANDOVERS = 12;
/** A function that takes a lock does not return with it, unless its name says so. */
const LOCK_WRAPPER = /lock|acquire/i;

export interface Holding {
  /** Nothing if the page has no such function. */
  site?: WaitSite;
  /** By the recorder; inside takers; or inside takers, and waiting for a lock themselves. */
  found: "named" | "inferred" | "blocked";
  /** While somebody waited. */
  during: ThreadTimes;
  takers: Takers;
  /** Those that hand it to the takers, innermost first. */
  acquirers: Set<number>;
}

const timeIn = (table: TableInfo): Query => ({ table: table.key, measure: "time" });

function lengthMs({ edges }: ThreadTimes): number {
  let ms = 0;
  for (const own of edges.values())
    for (let i = 0; i < own.length; i += 2) ms += own[i + 1] - own[i];
  return ms;
}

function holdingStacks(sites: WaitSites, { site, found, takers, acquirers }: Holding): Uint8Array {
  const { symbols, tree } = sites;
  if (!site) return new Uint8Array(tree.leaf.length);
  const waiting = sites.stacksWhere(
    (own) => areAlike(symbols, own, site) && (found !== "blocked" || own.waiter === site.waiter),
  );
  const inside = found === "named" ? undefined : stacksInside(symbols, tree, takers, acquirers);
  return waiting.map((flag, stack) => (1 - flag) & (inside?.[stack] ?? 1));
}

/** Those that are seen to wait as the site does, and whether that is for a lock. */
function firstTakers(witnesses: readonly WaitSites[], site: WaitSite) {
  const takers: Takers = new Map();
  let isLock = false;
  for (const sites of witnesses)
    for (const stack of sites.tree.leaf.keys()) {
      const own = sites.at(stack);
      if (!own || !areAlike(sites.symbols, own, site)) continue;
      addTaker(takers, own.waiter, own.line);
      isLock ||= own.isLock;
    }
  return { takers, isLock };
}

function keepsLock(symbols: Symbols, { waiter, entry }: WaitSite, isLock: boolean): boolean {
  if (!isLock || symbols.owner[entry]?.endsWith("/Semaphore")) return false;
  return entry < 0 || !LOCK_WRAPPER.test(symbols.member[waiter]);
}

/** The waiting function, then its callers, then theirs. */
function* candidates(
  witnesses: WaitSites[],
  site: WaitSite,
  during: ThreadTimes,
): Generator<Holding> {
  const { symbols } = witnesses[0];
  const { takers, isLock } = firstTakers(witnesses, site);
  let own: Holding = { site, found: "inferred", during, takers, acquirers: new Set() };
  yield own;
  if (keepsLock(symbols, site, isLock)) return yield { ...own, found: "blocked" };
  const trees = witnesses.map(({ tree }) => tree);
  for (let step = 0; step < MOST_HANDOVERS; step++) {
    const acquirers = new Set([...own.acquirers, ...own.takers.keys()]);
    own = { ...own, acquirers, takers: callersOf(symbols, trees, acquirers) };
    // Reflection and thread pools only pass it on.
    const callers = new Map([...own.takers].filter(([fn]) => symbols.isApplication[fn]));
    if (callers.size) yield { ...own, takers: callers };
  }
}

async function findHolding(setting: Setting, kinds: readonly string[]): Promise<Holding> {
  const { manifest, recording, signal, state } = setting;
  const site = parseSite(await loadSymbols(setting), state.holders);
  const ofKind = (kind: string) => manifest.profiles.find((own) => own.kind === kind) ?? [];
  const [best] = kinds.flatMap(ofKind);
  const nobody = { during: { by: "source", edges: new Map() }, takers: new Map() } as const;
  if (!site || !best) return { ...nobody, found: "inferred", acquirers: new Set() };

  const tables = [...new Set([best, kinds.includes("lock") ? ofKind("lock") : []].flat())];
  const witnesses = await Promise.all(tables.map((table) => loadWaitSites(setting, table)));
  const ranges = [manifest.axis];
  const timesOf = (index: number, by: ThreadTimes["by"]) => {
    const stacks = witnesses[index].stacksWhere(
      ({ waiter, entry }) => waiter === site.waiter && entry === site.entry,
    );
    return recording.ask(
      "times",
      { query: { ...timeIn(tables[index]), stacks }, ranges, by },
      signal,
    );
  };
  const lock = tables.findIndex(({ kind }) => kind === "lock");
  const [owned, sampled, timed] = await Promise.all([
    lock < 0 ? nobody.during : timesOf(lock, "thread"),
    timesOf(0, "source"),
    lock > 0 ? timesOf(lock, "source") : nobody.during,
  ]);
  // Samples can miss short waits, and events lack those that never ended.
  const during = lengthMs(timed) > lengthMs(sampled) ? timed : sampled;
  if (2 * lengthMs(owned) > lengthMs(during))
    return { ...nobody, site, found: "named", during: owned, acquirers: new Set() };
  const tried: { holding: Holding; ms: number }[] = [];
  for (const holding of candidates(witnesses, site, during)) {
    const query = { ...timeIn(best), during, stacks: holdingStacks(witnesses[0], holding) };
    const ms = lengthMs(await recording.ask("times", { query, ranges, by: "source" }, signal));
    if (ms >= LEAST_COVER * lengthMs(during)) return holding;
    if (holding.found === "inferred") tried.push({ holding, ms });
  }
  // The JDK leaves out short waits and reads. The first that has a fair part of what is seen will do.
  const most = Math.max(...tried.map(({ ms }) => ms));
  return tried.filter(({ ms }) => ms >= LEAST_COVER * most)[0].holding;
}

/** It is the same whatever is selected, and on every tab but that of dumps, which are moments. */
export async function loadHolding(setting: Setting): Promise<Holding | undefined> {
  const { holders } = setting.state;
  if (!holders) return undefined;
  const kinds = setting.profile.kind === "dumps" ? ["dumps"] : WITNESSES;
  return setting.load("holding", [holders, kinds[0]], (signal) =>
    findHolding(setting.until(signal), kinds),
  );
}

/** What a query of the state's profile needs to count only the holders. */
export async function loadHolderRows(
  setting: Setting,
): Promise<Pick<Query, "stacks" | "during"> | undefined> {
  const { state, profile, manifest } = setting;
  // Requests and pauses have no stacks to be told by.
  if (!state.holders || isRequests(profile) || manifest.tracks.includes(profile)) return undefined;
  const [holding, sites] = await Promise.all([loadHolding(setting), loadWaitSites(setting)]);
  return setting.cache.get("holder rows", [holding, sites], () => {
    return holding && { stacks: holdingStacks(sites, holding), during: holding.during };
  });
}
