/** Goes through the parts of a page, loading ahead. */

/** Awaited between blocks, with the share that is done. It throws to cancel the request. */
export type Pace = (done: number) => Promise<void> | void;

/** The main thread hands out the parts, and may be busy when the next one is due. */
const PARTS_AHEAD = 4;

/** Visits what `load` makes of each item, in order. */
export async function walk<Item, Loaded>(
  items: readonly Item[],
  load: (item: Item) => Promise<Loaded>,
  pace: Pace,
  visit: (loaded: Loaded, index: number) => void,
): Promise<void> {
  const ahead: Promise<Loaded>[] = [];
  for (let index = 0; index < items.length; index++) {
    await pace(index / items.length);
    for (const item of items.slice(index + ahead.length, index + PARTS_AHEAD)) {
      const loading = load(item);
      // A failure counts when its turn comes.
      loading.catch(() => {});
      ahead.push(loading);
    }
    visit(await (ahead.shift() as Promise<Loaded>), index);
  }
}
