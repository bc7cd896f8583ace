// Reads what the page shows, through its export and its tooltips.
import { readFileSync } from "node:fs";
import { parseCollapsed } from "./program.js";

export async function saved(ui, key) {
  await ui.settle();
  const [download] = await Promise.all([ui.tab.waitForEvent("download"), ui.press(key)]);
  return readFileSync(await download.path());
}

export const savedStacks = async (ui) => parseCollapsed(String(await saved(ui, "E")));

/** Moves the mouse to the first frame whose tooltip matches, from the root up, and returns that. */
export async function findFrame(ui, pattern, options) {
  for (let depth = 1; depth < 7; depth++)
    for (const x of [0.04, 0.2, 0.35, 0.5, 0.65, 0.8, 0.96]) {
      const text = await ui.hoverFrame(x, depth, options);
      if (pattern.test(text)) return text;
    }
  throw new Error(`no frame matches ${pattern}`);
}

export async function clickFrame(ui, pattern, options) {
  await findFrame(ui, pattern, options);
  await ui.tab.mouse.click(...ui.mouse);
  await ui.settle();
}
