// Selecting, zooming and reading time, with real mouse and key events.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { pageTest } from "../support/page_driver.js";
import {
  collapsed,
  corpus,
  EPOCH,
  file,
  NEEDS_SHARED,
  page,
  recording,
  run,
  sample,
  scratch,
  sum,
} from "../support/program.js";

const INPUT = sample("library.jfr");
const PAGE = page(INPUT);
const textTotal = ({ from, to }, ...options) =>
  sum(collapsed(INPUT, "--from", from, "--to", to, ...options));
const length = (window) => window.split(",").reduce((from, to) => to - from);

pageTest("it opens on the whole recording, and marks its painting", PAGE, async (ui, tab) => {
  assert.equal(await ui.total(), sum(collapsed(INPUT)));
  const marks = await tab.evaluate(() =>
    performance.getEntriesByType("mark").map((mark) => mark.name),
  );
  assert.deepEqual(marks.slice(0, 2), ["heatmap-painted", "view-painted"]);
  assert.match(await ui.hoverFrame(0.5, 0), /all\s+Total: [\d,]+ samples \(100.0%\)/);
});

pageTest(
  "the flame graph follows a drag, and the total equals the text output",
  PAGE,
  async (ui) => {
    const before = await ui.picture("#graph-target canvas");
    const midway = async () => assert.notEqual(await ui.picture("#graph-target canvas"), before);
    await ui.drag([0.3, 0.2], [0.5, 0.6], { midway });
    const range = await ui.fragment();
    assert.equal(await ui.total(), textTotal(range));
    await ui.click("Locks", "tab");
    assert.equal(await ui.total(), textTotal(range, "--lock", "--total"));
    await ui.click("count");
    assert.equal(await ui.total(), textTotal(range, "--lock"));
  },
);

pageTest("a click selects a cell, Shift extends, Alt adds and Escape clears", PAGE, async (ui) => {
  await ui.drag([0.3, 0.2], [0.3, 0.2]);
  const cell = await ui.fragment();
  assert.equal(cell.to - cell.from, 20);
  assert.match(await ui.text(".tooltip"), /\d\d:\d\d:\d\d.* – .*\s+\d+ samples?/);
  await ui.drag([0.4, 0.2], [0.4, 0.2], { key: "Shift" });
  const extended = await ui.fragment();
  assert.ok(extended.from === cell.from && extended.to - cell.to > 3000);
  await ui.drag([0.7, 0.2], [0.8, 0.2], { key: "Alt" });
  const { from, to } = await ui.fragment();
  assert.equal(
    await ui.total(),
    textTotal(extended) + textTotal({ from: from.split(",")[1], to: to.split(",")[1] }),
  );
  await ui.press("Escape");
  assert.deepEqual(await ui.fragment(), {});
});

pageTest("keys alone select, step and extend", PAGE, async (ui, tab) => {
  await tab.focus("#heatmap .plot");
  await ui.press("ArrowDown", "ArrowRight", "Shift+ArrowDown");
  const first = await ui.fragmentWith("from");
  await ui.press("a");
  assert.equal((await ui.fragment()).from.split(",").length, 2);
  await ui.goTo(first);
  await ui.press("ArrowDown");
  assert.equal((await ui.fragmentWith(`from=${first.to}`)).to - first.to, first.to - first.from);
});

pageTest("the wheel zooms, and the overview and keys pan", PAGE, async (ui, tab) => {
  await tab.mouse.move(...(await ui.point("#heatmap .plot", 0.5, 0.5)));
  await tab.mouse.wheel(0, -200);
  const zoomed = (await ui.fragmentWith("window")).window;
  assert.ok(Math.abs(length(zoomed) - 30_000) < 1000);
  await ui.drag([0.5, 0.5], [0.6, 0.5], { selector: "#heatmap .overview" });
  const panned = (await ui.fragment()).window;
  assert.ok(panned > zoomed && Math.abs(length(panned) - length(zoomed)) < 3);
  await ui.press(",");
  assert.ok((await ui.fragment()).window < panned);
  await ui.press("0");
  assert.deepEqual(await ui.fragment(), {});
});

pageTest("a column can be any period", PAGE, async (ui, tab) => {
  await tab.fill("#period", "7s");
  await ui.press("Enter");
  await ui.drag([0.3, 0], [0.3, 0.99]);
  const { period, from, to } = await ui.fragment();
  assert.deepEqual([period, to - from], ["7000", 7000]);
});

pageTest("reload, Back and an edited fragment restore the view", PAGE, async (ui, tab) => {
  await ui.drag([0.3, 0.2], [0.5, 0.6]);
  const total = await ui.total();
  await ui.press("]", "3");
  await tab.reload();
  assert.match(await ui.text("[role=tab][aria-selected=true]"), /Wall/);
  assert.ok((await ui.tableNames()).length > 0);
  await tab.goBack();
  await tab.goBack();
  assert.equal(await ui.total(), total);
  await ui.goTo({ profile: "alloc", measure: "samples" });
  assert.equal(await ui.total(), sum(collapsed(INPUT, "--alloc")));
});

const TWO_PERIODS = recording(`chunk length=60000\njdk.ExecutionSample stack=A.a times=60 every=1000
  jdk.GCPhasePause at=0 for=30000\njdk.CPULoad at=0 jvmUser=0.25 jvmSystem=0.25
  chunk start=864000000 length=60000 pid=2\njdk.ExecutionSample at=864000000 stack=B.b times=30 every=1000`);

pageTest(
  "a pasted log line goes to its time, in the chosen zone",
  page(TWO_PERIODS),
  async (ui, tab) => {
    await ui.click("Local time");
    await ui.click("Named zone", "menuitemcheckbox");
    await tab.keyboard.type("Asia/Tokyo\n");
    await ui.settle();
    await tab.evaluate(() => navigator.clipboard.writeText("2023-11-15 07:13:50 WARN slow"));
    await ui.press("Control+V");
    assert.equal(Number((await ui.fragmentWith("from")).from), EPOCH + 30_000);
    assert.match(await ui.text("#selection-range"), /07:13:50 – 07:13:51/);
    await ui.press("t");
    await tab.keyboard.type("1999-01-01 00:00\n");
    assert.match(await ui.text("dialog"), /before the recording starts/);
  },
  { permissions: ["clipboard-read", "clipboard-write"] },
);

pageTest("gaps, tracks and sources explain themselves", page(TWO_PERIODS), async (ui, tab) => {
  const hover = async (selector, x) => {
    await tab.mouse.move(...(await ui.point(selector, x, 0.4)));
    return ui.text(".tooltip");
  };
  const { width } = await tab.locator("#heatmap .plot").boundingBox();
  assert.match(await hover("#heatmap .plot", 0.5 + 32 / width), /Not recorded/);
  assert.match(await hover("#heatmap .plot", 0.9), /0 samples/);
  assert.match(await hover("#heatmap .tracks", 0.1), /GC\s+CPU load\s+.*pid 1\)\s+\d+ m?s\s+50.0%/);
  await ui.press("i");
  assert.match(await ui.text("dialog"), /pid 1[\s\S]*JDK Flight Recorder[\s\S]*pid 2/);
  await ui.press("Escape", "T");
  await ui.click(/^only: .*pid 2/);
  assert.equal(await ui.total(), 30);
});

const MARKUP = "</script><img src=x onerror=alert(1)><b>";
const ESCAPED = encodeURIComponent(MARKUP).replaceAll("'", "%27");
const HOSTILE = recording(`jdk.ExecutionSample thread=${ESCAPED} stack=A.${ESCAPED}`, "<i>.jfr");

pageTest(
  "names and the title stay text",
  page("--title", "</script><b>", "--threads", HOSTILE),
  async (ui, tab) => {
    assert.equal(await tab.title(), "</script><b>");
    assert.equal(await ui.text("h1"), "</script><b>");
    assert.ok((await ui.hoverFrame(0.5, 1)).includes(MARKUP));
    await ui.press("3");
    assert.ok((await ui.tableNames()).includes(`A.${MARKUP}`));
    await ui.press("4", "5", "T");
    assert.equal(await tab.locator("img, h1 b").count(), 0);
  },
);

pageTest(
  "the names of a real recording stay text",
  () => page(corpus("own-jdk21.jfr")),
  async (ui, tab) => {
    await ui.goTo({ profile: "cpu" });
    await ui.press("T");
    const names = Object.keys(collapsed(corpus("own-jdk21.jfr"), "-t"));
    const [, withMarkup] = /^\[(.*<.*?) tid/.exec(names.find((name) => /^[^;]*</.test(name)));
    assert.ok((await ui.text("dialog")).replaceAll(";", ":").includes(withMarkup));
    assert.equal(await tab.locator("dialog script, dialog img").count(), 0);
  },
  NEEDS_SHARED,
);

function damagedPage() {
  const path = scratch("damaged.html");
  const cut = readFileSync(sample("library-jdk.jfr")).subarray(0, 5000);
  assert.equal(run([INPUT, file("cut.jfr", cut), path]).status, 3);
  return path;
}

pageTest("damaged input is announced", damagedPage, async (ui) => {
  assert.match(await ui.text("[role=alert]"), /damaged.*cut\.jfr/);
});

pageTest(
  "a page that was cut short says so",
  file("cut.html", readFileSync(PAGE).subarray(0, -3000)),
  async (_, tab) => {
    await tab.evaluate(() => {
      location.hash = "profile=lock";
    });
    assert.match(await tab.locator(".failure").innerText(), /cut short/);
    await tab.locator(".failure").evaluate((message) => message.classList.add("expected"));
  },
);
