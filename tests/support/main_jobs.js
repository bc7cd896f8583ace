// A user's main jobs, with real mouse and keys, in calls that Playwright and Puppeteer share.
import assert from "node:assert/strict";
import { EPOCH, page, parseCollapsed, recording } from "./program.js";

export const JOBS_PAGE = page(
  recording(`chunk length=10000
  jdk.ExecutionSample thread=early stack=A.main;A.parse;A.read times=40 every=100
  jdk.ExecutionSample thread=late stack=A.main;A.work times=60 every=100 at=4000`),
);

const FRAME_HEIGHT = 17;

/** `frame` holds the page, at the window's corner. `saved` gives what an action downloads. */
export async function doMainJobs({ mouse, keyboard }, frame, saved) {
  async function settle() {
    await frame.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),
    );
    await frame.waitForSelector("#app[aria-busy=false]");
  }
  async function read(selector, reader) {
    await settle();
    return frame.$eval(selector, reader);
  }
  const text = (selector) => read(selector, (element) => element.textContent);
  const total = () => read("#selection-total", (element) => Number(element.dataset.value));
  async function pointAt(selector, across = 0.5, down = 0.5) {
    const box = await read(selector, (element) => element.getBoundingClientRect().toJSON());
    return [box.x + across * box.width, box.y + down * box.height].map(Math.round);
  }
  const click = async (selector) => mouse.click(...(await pointAt(selector)));
  async function press(...keys) {
    for (const key of keys) {
      await keyboard.press(key);
      await settle();
    }
  }
  async function hoverFrame(across, depth) {
    const [x, bottom] = await pointAt("#graph-target canvas", across, 1);
    const point = [x, bottom - depth * FRAME_HEIGHT - 8];
    await mouse.move(...point, { steps: 2 });
    return point;
  }

  assert.equal(await total(), 100);

  // Select, and go Back.
  await mouse.move(...(await pointAt("#heatmap .plot", 0.2)));
  await mouse.down();
  await mouse.move(...(await pointAt("#heatmap .plot", 0.7)), { steps: 3 });
  await mouse.up();
  const selected = await total();
  const link = new URLSearchParams(await frame.evaluate(() => location.hash.slice(1)));
  const [from, to] = ["from", "to"].map((key) => Math.ceil((link.get(key) - EPOCH) / 100));
  assert.ok(selected > 0 && selected < 100);
  assert.equal(selected, to - from);
  await frame.evaluate(() => history.back());
  await frame.waitForSelector('#selection-total[data-value="100"]');

  // Zoom to a frame.
  await mouse.click(...(await hoverFrame(0.2, 2)));
  await hoverFrame(0.9, 3);
  assert.match(await text(".tooltip"), /A\.read/);

  // Copy its name, and search for it.
  await press("y", "Backspace", "/");
  await keyboard.down("Control");
  await keyboard.press("v");
  await keyboard.up("Control");
  assert.equal(await read("#search", (field) => field.value), "A.read");
  assert.match(await text("#matched"), /40\.0%/);
  await press("Enter", "o");

  // Filter, and export what is left.
  await press("T");
  await click('[aria-label^="only: late"]');
  await press("Escape");
  assert.equal(await total(), 60);
  const stacks = await saved(() => press("E"));
  assert.deepEqual(parseCollapsed(String(stacks)), { "A.main;A.work": 60 });
  const picture = await saved(() => press("e"));
  const width = await frame.evaluate(() => innerWidth * devicePixelRatio);
  assert.deepEqual([String(picture.subarray(1, 4)), picture.readUInt32BE(16)], ["PNG", width]);
  await press("o");

  // Go to a time, and compare it with the rest.
  await press("t");
  await keyboard.type(new Date(EPOCH + 2000).toISOString());
  await press("Enter");
  assert.equal(await total(), 10);
  await press("R");
  assert.match(await text("#comparison"), /Baseline\s*The rest/);

  for (const key of ["2", "4", "5", "3"]) await press(key);
  assert.match(await text("#table .rows"), /read/);
}
