// Going to a time that was pasted or typed, with real mouse and key events.
import assert from "node:assert/strict";
import { pageTest } from "../support/page_driver.js";
import { EPOCH, page, recording } from "../support/program.js";

const DAY = 864e5;
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };

/** A minute from 22:13:20 UTC, `days` after 14 November 2023. Each day is busier than the last. */
const minute = (days, more) => `chunk start=${days * DAY} length=60000 ${more}
  jdk.ExecutionSample at=${days * DAY} stack=A.a times=${60 * (days + 1)} every=${1000 / (days + 1)}\n`;
const TWO_DAYS = recording(minute(0, "pid=1") + minute(1, "pid=2 started=unknown"));
const PAGE = page(TWO_DAYS);

async function paste(ui, text) {
  await ui.tab.evaluate((line) => navigator.clipboard.writeText(line), text);
  await ui.press("Control+V");
}

async function assertSelected(ui, from, total) {
  assert.equal((await ui.fragmentWith(`from=${from}`)).to, String(from + 1000));
  assert.equal(await ui.total(), total);
}

const pasteTest = (name, path, body) => pageTest(name, path, body, CLIPBOARD);

pasteTest("a pasted line goes to its own day, and says how it was read", PAGE, async (ui) => {
  for (const line of [
    "Wed Nov 15 22:13:50 UTC 2023",
    "23/11/15 22:13:50 INFO report for 2023-11-14 22:13:30",
    "Nov 15 22:13:50 host app[1]:",
    '{"message":"at 22:13:30","timestamp":1700086430}',
  ]) {
    await ui.goTo({});
    await paste(ui, line);
    await assertSelected(ui, EPOCH + DAY + 30_000, 2);
    assert.match(await ui.text(".toast"), /as 2023-11-15 22:13:50 (UTC|local time \(UTC\))\.$/);
  }
  await paste(ui, "2023-11-15 03:43:50 UTC+5:30");
  await assertSelected(ui, EPOCH + 30_000, 1);
  assert.match(await ui.text(".toast"), /03:43:50 UTC\+05:30, here 22:13:50/);
});

pasteTest("a time that fits twice asks, by mouse or by keys", PAGE, async (ui, tab) => {
  await paste(ui, "10:13:50\u202fpm");
  assert.match(await ui.text("dialog"), /fits 2 recorded times/);
  assert.equal((await ui.fragment()).from, undefined);
  await ui.click("2023-11-14 22:13:50");
  await assertSelected(ui, EPOCH + 30_000, 1);
  await ui.press("t");
  await tab.keyboard.type("22:13:40\n");
  await ui.press("Tab", "Enter");
  await assertSelected(ui, EPOCH + DAY + 20_000, 2);
  assert.equal(await tab.locator("dialog").count(), 0);
});

pasteTest("a time that cannot be shown says why, and changes nothing", PAGE, async (ui) => {
  await ui.goTo({ sources: "1" });
  for (const [line, reason] of [
    ["2023-11-14 22:13:50", /which the source filter hides/],
    ["[12.345s][info][gc]", /does not say when that was/],
    ["2023-11-15 12:00:00", /in a gap/],
    ["2023-11-16 12:00:00", /after the recording ends/],
  ]) {
    await paste(ui, line);
    assert.match(await ui.text(".toast"), reason);
    assert.deepEqual(await ui.fragment(), { sources: "1" });
  }
});

pasteTest(
  "an aligned source is found by its own time",
  page(TWO_DAYS, "--align", "start"),
  async (ui) => {
    await paste(ui, "2023-11-15 22:13:50");
    await assertSelected(ui, EPOCH + 30_000, 3);
    assert.match(await ui.text(".toast"), /--align start moved to/);
  },
);

const LATE_START = recording("chunk start=160 length=20000\njdk.ExecutionSample at=200 stack=A.a");

pasteTest("a time since the start keeps its fraction", page(LATE_START), async (ui) => {
  await ui.goTo({ zone: "start" });
  await paste(ui, "22:13:27");
  assert.match(await ui.text("#selection-range"), /^\+0:00:06\.840 – \+0:00:07\.840/);
});
