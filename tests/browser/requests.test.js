// The latency heatmap and the tables of requests, with real mouse and key events.
import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { pageTest } from "../support/page_driver.js";
import {
  EPOCH,
  NEEDS_SHARED,
  page,
  recording,
  seededRandom,
  setting,
  shared,
  sum,
} from "../support/program.js";
import { SERVICE, SERVICE_TEXT } from "../support/service.js";
import { saved, savedStacks } from "../support/shown.js";

const PAGE = page(SERVICE);
const MS = 1e6;

const dragOverSlow = (ui) => ui.drag([0.053, 0.01], [0.999, 0.25]);
const cellsOf = async (ui, id) =>
  (await ui.text(`#${id} tbody`))
    .split(/\n(?=\/|\d+ ms)/)
    .map((row) => row.split(/\s*[\t\n]\s*/).filter(Boolean));

pageTest(
  "one drag names the method; other tabs, Back and the link keep it",
  PAGE,
  async (ui, tab) => {
    await ui.click("Requests", "tab");
    assert.equal(await ui.total(), 3700);
    assert.ok(Object.keys(await savedStacks(ui)).every((stack) => !stack.includes("App.tick")));
    await dragOverSlow(ui);
    const verdict = /^40 slow requests, 75% \/export, spend 120 ms more each in App\.permissions/;
    assert.match(await ui.text("#verdict"), verdict);
    assert.match(
      await ui.text("#comparison"),
      /Baseline\s*3,600 requests under .*same names.*Per request/s,
    );
    assert.equal(await ui.total(), 40);
    const lines = String(await saved(ui, "E"));
    assert.match(
      lines,
      new RegExp(`^App.handle;App.search;Db.query\\S* ${3000 * 5 * MS} ${10 * 5 * MS}$`, "m"),
    );
    assert.doesNotMatch(lines, /App.ping/);

    await ui.click("CPU", "tab");
    assert.equal(await ui.total(), 30);
    assert.match(await ui.text("#verdict"), /0\.75 samples more each in App\.parse/);
    await ui.press("Escape");
    assert.deepEqual(Object.keys(await ui.fragment()).sort(), [
      "base",
      "graph",
      "latency",
      "profile",
    ]);
    await tab.goBack();
    await tab.goBack();
    await tab.reload();
    assert.match(await ui.text("#verdict"), verdict);

    await ui.click("Stop comparing");
    assert.ok(await tab.locator("#verdict").isHidden());
    assert.equal((await savedStacks(ui))["App.handle;App.search;Db.query"], 10 * 5 * MS);
    await ui.press("L");
    assert.match(await ui.text("#verdict"), verdict);
    await ui.click(/^Remove Requests of/);
    assert.equal(await ui.total(), 3700);
    assert.ok(await tab.locator("#comparison").isHidden());
  },
);

pageTest(
  "a rectangle has a top, and one that holds the fastest has no baseline",
  PAGE,
  async (ui) => {
    await ui.goTo({ profile: "requests" });
    await ui.drag([0.053, 0.35], [0.999, 0.6]);
    assert.equal(await ui.total(), 600);
    await ui.drag([0.053, 0.35], [0.999, 0.89]);
    const { latency, base } = await ui.fragment();
    assert.deepEqual([await ui.total(), latency[0], base], [3660, ",", undefined]);
    await ui.press("Escape");
    assert.deepEqual(await ui.fragment(), { profile: "requests" });
  },
);

pageTest("the keys draw a rectangle too", PAGE, async (ui, tab) => {
  await ui.goTo({ profile: "requests" });
  await tab.focus("#heatmap .plot");
  await ui.press("ArrowUp");
  assert.equal(await ui.total(), 40);
  await ui.press("ArrowUp");
  assert.match(await ui.text("#verdict"), /^30 slow requests, all \/export/);
  await ui.press("ArrowDown", ...Array(8).fill("Shift+ArrowDown"));
  assert.match(await ui.text("#verdict"), /^10 slow requests, all \/search/);
  await ui.press("Escape", "ArrowRight");
  const { from, to } = await ui.fragmentWith("from");
  assert.deepEqual([from - EPOCH, to - from], [0, 500]);
});

pageTest("the table by name follows the selection, and a name filters", PAGE, async (ui, tab) => {
  await ui.goTo({ profile: "requests", from: EPOCH, to: EPOCH + 30000 });
  const [search, exports] = await cellsOf(ui, "request-names");
  assert.deepEqual([search[0], search[1], search[5]], ["/search", "1,505", "130 ms"]);
  assert.deepEqual(exports.slice(0, 2), ["/export", "315"]);
  assert.match(search[6], /^59% I\/O, 36% unaccounted/);
  await ui.click(/^\/export/);
  assert.deepEqual([await ui.total(), (await ui.fragment()).where], [315, "request=/export"]);
  await ui.click(/^\/export/);
  assert.equal(await ui.total(), 1850);
  await ui.press("T");
  assert.match(await ui.text(".filters"), /\/search/);
  assert.doesNotMatch(await ui.text(".filters"), /latency/);
  await ui.press("Escape");
  await ui.click("Display");
  assert.equal(await tab.getByRole("menuitemcheckbox", { name: /latency/ }).count(), 0);
});

pageTest(
  "a slow request opens on its thread's lane, and Back returns to the list",
  PAGE,
  async (ui, tab) => {
    await ui.goTo({ profile: "requests", where: "request=/search" });
    await dragOverSlow(ui);
    const before = await ui.fragment();
    assert.equal((await cellsOf(ui, "slowest-requests")).length, 10);
    await ui.click("130 ms");
    const { from, to, window, threads, ...rest } = await ui.fragment();
    assert.deepEqual(rest, { profile: "busy", view: "threads", lanes: threads });
    assert.deepEqual([(from - EPOCH) % 6000, to - from, await ui.total()], [3000, 130, 125 * MS]);
    assert.deepEqual(window.split(",").map(Number), [from - 185, Number(to) + 185]);
    await tab.goBack();
    assert.deepEqual(await ui.fragment(), before);
    assert.match(await ui.text("#slowest-requests"), /130 ms\s+\/search/);
  },
);

pageTest("events and pauses are plotted by their own durations", PAGE, async (ui, tab) => {
  await ui.goTo({ profile: "wait", measure: "count" });
  await ui.click("By time");
  await ui.click("By duration", "menuitemcheckbox");
  await dragOverSlow(ui);
  assert.deepEqual([await ui.total(), sum(await savedStacks(ui))], [40, 40]);
  assert.match(await ui.text(".crumbs"), /Events of\s.* ms or more/);
  await ui.click("I/O", "tab");
  assert.match(await ui.text(".toast"), /without the durations/);
  assert.equal((await ui.fragment()).duration, undefined);

  await ui.press("Escape", "l");
  assert.match(await ui.text("#heatmap .legend"), /1 pause in a cell/);
  await ui.drag([0.3, 0.1], [0.5, 0.5]);
  assert.deepEqual(Object.keys(await ui.fragment()).sort(), ["from", "heat", "profile", "to"]);
  await ui.goTo({ profile: "cpu", duration: "100," });
  assert.equal(await ui.total(), 90);
  assert.match(await tab.innerText(".crumbs"), /not applied/);
});

const WITH_GAP = `${SERVICE_TEXT}
${setting("shop.Request", "threshold", "2%20ms")}
chunk start=90000 length=1000
shop.Request at=90100 for=8 endpoint=/search thread=w-1`;

pageTest(
  "counts that may lack some say so, and a gap is not empty",
  page(recording(WITH_GAP)),
  async (ui, tab) => {
    await ui.goTo({ profile: "requests" });
    assert.match(await ui.text("#selection-total"), /^at least 3,701 requests/);
    assert.match(await ui.text("#request-names"), /≥ 3,011/);
    assert.match(await ui.text(".top .notice"), /2 ms/);
    await tab.mouse.move(...(await ui.point("#heatmap .plot", 0.3, 0.88)));
    assert.match(await ui.text(".tooltip"), /none recorded.*p50 7\.\d+ ms/s);
    const texts = [];
    for (let x = 0.96; x < 0.99; x += 0.004) {
      await tab.mouse.move(...(await ui.point("#heatmap .plot", x, 0.5)));
      texts.push(await ui.text(".tooltip"));
    }
    assert.match(texts.join(), /Not recorded/);
  },
);

pageTest("a name that is always slow still gets its method", PAGE, async (ui) => {
  await ui.goTo({ profile: "requests", latency: "15,100", base: "fast" });
  assert.match(
    await ui.text("#verdict"),
    /all \/export, spend 15 ms each in App\.render .*no request of the same name is faster/,
  );
  assert.match(await ui.text("#comparison"), /100\.0% have none faster/);
});

function coarsened() {
  const random = seededRandom(3);
  const reads = Array.from(
    { length: 60_000 },
    (_, i) =>
      `jdk.SocketRead at=${20 * i + random(9)} for=${1 + random(90)} thread=w-${random(40)} stack=A.f${random(9)}`,
  );
  const input = recording(`chunk length=1200000\n${reads.join("\n")}`);
  return page("--max-size", String(statSync(page(input)).size - 100_000), input);
}

pageTest("a coarsened page says where it has no single durations", coarsened, async (ui, tab) => {
  await ui.goTo({ profile: "io", heat: "latency", duration: "50," });
  assert.match(await ui.text(".crumbs"), /only where this coarsened page has full detail/);
  await tab.mouse.move(...(await ui.point("#heatmap .plot", 0.5, 0.5)));
  assert.match(await ui.text(".tooltip"), /no single durations here/);
});

for (const [recorder, name] of [
  ["jdk", "/export"],
  ["asprof", "P99.handle"],
])
  pageTest(
    `one drag names the planted cause: ${recorder}`,
    () => page(shared(`incidents/p99-profile-${recorder}.jfr.zst`)),
    async (ui) => {
      await ui.click("Requests", "tab");
      await dragOverSlow(ui);
      assert.match(
        await ui.text("#verdict"),
        new RegExp(`${name}, spend .* in P99.loadPermissions`),
      );
    },
    NEEDS_SHARED,
  );

pageTest(
  "the tables have room for millions of requests",
  () =>
    page(
      recording(`chunk length=600000
shop.Request at=0 for=0.2 every=0.5 times=1100000 thread=web-1 endpoint=/cart
shop.Request at=0 for=90 every=1000 times=9 thread=web-2 endpoint=/export`),
    ),
  async (ui, tab) => {
    await ui.click("Requests", "tab");
    assert.match(await ui.text("#request-names"), /1,100,000/);
    assert.match(await ui.text("#slowest-requests"), /only as sums/);
    const cut = await tab
      .locator("#requests td:not([colspan])")
      .evaluateAll((cells) =>
        cells.filter((cell) => cell.scrollWidth > cell.clientWidth).map((cell) => cell.textContent),
      );
    assert.deepEqual(cut, []);
  },
);
