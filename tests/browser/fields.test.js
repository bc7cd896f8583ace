// Filtering, comparing and splitting by fields, with real mouse and key events.
import assert from "node:assert/strict";
import { pageTest } from "../support/page_driver.js";
import { page, recording } from "../support/program.js";
import { findFrame, saved, savedStacks } from "../support/shown.js";

const orders = Array.from(
  { length: 30 },
  (_, i) => `shop.Order thread=w-1 stack=A.order endpoint=/e${i} note=x times=${i + 1}`,
);
const SHOP = recording(`chunk length=2000
jdk.ExecutionSample thread=w-1 stack=A.a times=9
jdk.ObjectAllocationSample thread=w-1 stack=A.a objectClass=[B weight=8 times=5
jdk.ObjectAllocationSample thread=w-1 stack=A.a objectClass=a/Cart weight=8 times=2
jdk.JavaMonitorEnter for=5 thread=w-1 stack=A.m monitorClass=a/Cart
jdk.JavaMonitorEnter for=7 thread=w-1 stack=A.m monitorClass=a/Stock
jdk.SocketRead for=10 thread=w-1 stack=A.io host=db port=5432 bytesRead=1 times=3
jdk.SocketRead for=10 thread=w-2 stack=A.io host=replica port=5432 bytesRead=1 times=2
jdk.SocketRead for=10 thread=timer stack=A.io host=web port=443 bytesRead=1
${orders.join("\n")}`);
const [PLAIN, WITH_FIELDS] = [page(SHOP), page("--field", "host,endpoint", SHOP)];
const IO = { profile: "io", measure: "count" };

const clauses = (tab, key) => new URLSearchParams(new URL(tab.url()).hash.slice(1)).getAll(key);
const sides = async (ui) =>
  String(await saved(ui, "E"))
    .trim()
    .split("\n")
    .sort();

pageTest("filter, baseline, split, another tab, and back", WITH_FIELDS, async (ui, tab) => {
  await ui.goTo(IO);
  await ui.click("Filter");
  assert.match(await ui.text("#filter-by-port"), /5432.*83\.3%.*443.*16\.7%/s);
  await ui.click("only: 5432");
  assert.deepEqual([await ui.total(), clauses(tab, "where")], [5, ["port=5432"]]);
  assert.match(await ui.text("#filter-by-host"), /db.*60\.0%.*replica.*40\.0%.*web.*0\.0%/s);
  await ui.click("baseline: replica");
  await ui.click("split by pool");
  await ui.press("Escape");
  assert.match(await ui.text("#comparison"), /Baseline\s*host = replica.*Target\s*host ≠ replica/s);
  assert.match(await ui.text(".crumbs"), /Where\s*port = 5432.*Split by\s*pool/s);
  assert.deepEqual(await sides(ui), ["[pool=w-*];A.io 2 3"]);
  await ui.press("x");
  await ui.click("Display");
  await ui.click("port", "menuitemcheckbox");
  assert.deepEqual(await sides(ui), ["[port=5432];A.io 3 2"]);

  await ui.click(/CPU/, "tab");
  assert.deepEqual([await ui.total(), await ui.fragment()], [9, { profile: "cpu" }]);
  assert.match(await ui.text(".toast"), /without .*port = 5432.* the split by port/);
  await tab.goBack();
  assert.deepEqual(await sides(ui), ["[port=5432];A.io 3 2"]);
  await ui.press("X");
  assert.deepEqual(await savedStacks(ui), { "[port=5432];A.io": 5 });
});

pageTest("F and d on a split's root keep or drop its value", WITH_FIELDS, async (ui, tab) => {
  await ui.goTo({ ...IO, split: "host" });
  await findFrame(ui, /\[host=db\]/);
  await ui.press("d");
  assert.deepEqual([await ui.total(), clauses(tab, "where")], [3, ["host!=db"]]);
  await findFrame(ui, /\[host=replica\]/);
  await ui.press("F");
  assert.deepEqual(await savedStacks(ui), { "[host=replica];A.io": 2 });
  await ui.click(/Remove Where/);
  assert.equal(await ui.total(), 6);
});

pageTest("a class stays chosen in the tabs that have it", PLAIN, async (ui, tab) => {
  await ui.goTo({ profile: "alloc", where: "class=a/Cart" });
  await ui.click(/Locks/, "tab");
  assert.equal(await ui.total(), 5e6);
  await ui.goTo({ profile: "alloc", where: "class=byte[]" });
  await ui.click(/Locks/, "tab");
  assert.deepEqual([await ui.total(), clauses(tab, "where")], [12e6, []]);
});

pageTest("one of many values is found by its text", WITH_FIELDS, async (ui, tab) => {
  await ui.goTo({ profile: "shop.Order" });
  await ui.press("T");
  assert.match(await ui.text("#filter-by-endpoint"), /\/e29.*\/e24.*24 more/s);
  await tab.getByRole("searchbox", { name: "Find in endpoint" }).click();
  await tab.keyboard.type("E7");
  await tab.getByRole("checkbox", { name: "/e7" }).click();
  assert.deepEqual([await ui.total(), clauses(tab, "where")], [465 - 8, ["endpoint!=/e7"]]);
  await ui.click("Close");
  await ui.press("T");
  assert.equal(await tab.getByRole("checkbox", { name: "/e7" }).isChecked(), false);
});

pageTest("a link that chooses nothing says why", PLAIN, async (ui) => {
  for (const [link, reason] of [
    [{ where: "port=5432" }, /CPU has no port/],
    [{ ...IO, where: "port=1" }, /Nothing in this selection has port = 1/],
    [{ ...IO, where: "pool=nobody" }, /has pool = nobody/],
    [{ ...IO, where: "host=db" }, /Convert again with --where host=db/],
    [{ profile: "shop.Order", where: "endpoint=/e1" }, /left out .* --field endpoint/],
  ]) {
    await ui.goTo(link);
    assert.equal(await ui.total(), 0);
    assert.match(await ui.text("main"), reason);
  }
});

pageTest("a page has stand-ins unasked, and says which", PLAIN, async (ui, tab) => {
  assert.equal(await tab.locator("#put-in").count(), 0);
  await ui.click("Sources");
  assert.match(await ui.text("#fields"), /Stand-ins\s+host.*Left out\s+endpoint, note/s);
});

pageTest("a page with the application's data says so", WITH_FIELDS, async (ui) => {
  assert.match(await ui.text("#put-in"), /application's data \(endpoint, host\)/);
});
