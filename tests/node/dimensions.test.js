// The page's `where` and `split` against the command line's --where and --by.
import assert from "node:assert/strict";
import { test } from "node:test";
import { model, openPage, sceneOf, stacksOf } from "../support/model.js";
import { collapsed, page, recording, sum } from "../support/program.js";

const SHOP = recording(`chunk length=2000
jdk.ExecutionSample thread=w-1 stack=A.a times=9
jdk.ObjectAllocationSample thread=w-1 stack=A.a objectClass=java/lang/String weight=8 times=2
jdk.ObjectAllocationSample thread=w-2 stack=A.b objectClass=[B weight=8 times=5
jdk.ObjectAllocationSample thread=w-2 stack=A.b objectClass=[Ljava/util/Map; weight=8
jdk.ObjectAllocationSample thread=w-2 stack=A.c objectClass=a/B$$Lambda$1/0x01 weight=8
jdk.ObjectAllocationSample thread=w-1 stack=A.c objectClass=a/B$$Lambda$2/0x02 weight=8
jdk.JavaMonitorEnter for=5 thread=w-1 stack=A.m monitorClass=a/Cart
jdk.ThreadPark for=5 thread=w-2 stack=A.p parkedClass=a/Queue
jdk.SocketRead for=10 thread=w-1 stack=A.db host=db port=5432 bytesRead=1 times=3
jdk.SocketRead for=10 thread=w-2 stack=A.db host=replica port=5432 bytesRead=1 times=2
jdk.SocketRead for=40 thread=timer stack=A.db host=web port=443 bytesRead=1
jdk.FileRead for=10 thread=timer stack=A.file path=/a;b=c&d bytesRead=1 times=4
shop.Order thread=w-1 stack=A.order endpoint=/cart times=7
shop.Order thread=w-2 stack=A.order endpoint=/pay times=2`);
const WALL = recording(`chunk producer=asprof pid=2 start=5000 length=1000
profiler.WallClockSample at=5000 thread=x-1 state=STATE_RUNNABLE samples=2 stack=A.run
profiler.WallClockSample at=5000 thread=x-2 state=STATE_SLEEPING samples=3 stack=A.run
jdk.ExecutionSample at=5000 thread=x-1 state=STATE_DEFAULT stack=A.b times=4`);

const opened = await openPage(page("--field", "all", SHOP, WALL));
const link = (profile, ...pairs) => [["profile", profile], ...pairs];
const wheres = (clauses, key = "where") => clauses.map((clause) => [key, clause]);

for (const [profile, name, ...clauses] of [
  ["shop.Order", "endpoint", "endpoint=/pay"],
  ["io", "port", "port=5432"],
  ["io", "port", "port=443", "port=(none)", "pool=timer"],
  ["io", "path", "path=/a;b=c&d"],
  ["io", "host", "port=5432", "thread=w-2"],
  ["alloc", "class", "class=byte[]", "class=java/lang/String"],
  ["alloc", "class", "class=a.B$$Lambda", "class=java.util.Map[]"],
  ["lock", "class", "class=a.Cart"],
  ["wait", "parkedClass", "parkedClass=a/Queue"],
  ["cpu", "pool", "pool=w-*"],
  ["cpu", "source", `source=${opened.manifest.sources[1].name}`],
  ["wall", "state", "state=sleeping"],
])
  test(`${profile} by ${name} and where ${clauses.join(", ")}`, async () => {
    const measure = opened.manifest.profiles.find(({ key }) => key === profile).measures[0].name;
    const flags = profile.includes(".") ? ["--event", profile] : [`--${profile}`];
    const expected = (...args) =>
      collapsed(...flags, "--norm", "--measure", measure, ...args, SHOP, WALL);
    const shown = async (...pairs) => stacksOf(await sceneOf(opened, link(profile, ...pairs)));
    const where = clauses.map((clause) => `--where=${clause}`);
    assert.ok(sum(expected(...where)) > 0);
    assert.deepEqual(await shown(...wheres(clauses)), expected(...where));
    assert.deepEqual(await shown(["split", name]), expected("--by", name));
    assert.deepEqual(
      await shown(["split", name], ...wheres(clauses)),
      expected("--by", name, ...where),
    );
  });

const sidesOf = async (state) => {
  const { base, value } = (await sceneOf(opened, state)).sums.total();
  return [base / 1e6, value / 1e6];
};
const io = (...pairs) => link("io", ["measure", "time"], ...pairs);

test("!= leaves a value out, and what the profile lacks is (none)", async () => {
  assert.deepEqual(await sidesOf(io(...wheres(["port!=5432"]))), [0, 80]);
  assert.deepEqual(await sidesOf(io(...wheres(["port!=5432", "pool!=timer"]))), [0, 0]);
  assert.deepEqual(await sidesOf(io(...wheres(["endpoint=/pay"]))), [0, 0]);
  assert.deepEqual(await sidesOf(io(...wheres(["pool=nobody"]))), [0, 0]);
  assert.deepEqual(await sidesOf(io(...wheres(["endpoint=(none)"]))), [0, 130]);
});

test("the baseline takes the names that it does not set, and a swap exchanges the sides", async () => {
  for (const [where, base, sides] of [
    [["port=5432", "host!=db"], ["port=443"], [40, 20]],
    [["thread=w-1"], ["port=443"], [0, 30]],
    [[], ["port=(none)"], [40, 130]],
    [["pool=w-*", "port!=443"], ["pool=timer"], [40, 50]],
  ]) {
    const given = io(...wheres(where), ...wheres(base, "base-where"));
    assert.deepEqual(await sidesOf(given), sides);
    const { state } = await sceneOf(opened, given);
    const swapped = { ...state, ...model.exchangeSides(state, opened.manifest) };
    assert.deepEqual(await sidesOf(model.formatState(swapped, {})), sides.toReversed());
  }
});

test("rates under a pool or a source are by the time of its sources", async () => {
  const seconds = async (...clauses) => {
    const { target, profile } = await sceneOf(opened, link("cpu", ...wheres(clauses)));
    return target.exposure(profile).seconds;
  };
  assert.equal(await seconds(), 3);
  assert.equal(await seconds("pool=x-*"), 1);
  assert.equal(await seconds(`source=${opened.manifest.sources[0].name}`), 2);
});

test("`states`, and a zoom's token of a group, mean what they did in the first release", async () => {
  const shown = async (fragment) =>
    stacksOf(await sceneOf(opened, { profile: "wall", ...fragment }));
  assert.deepEqual(await shown({ states: "3" }), { "A.run": 3 });
  assert.deepEqual(await shown({ states: "none" }), {});
  const zoom = model.tokenOf("[sleeping]");
  assert.deepEqual(await shown({ split: "state", zoom }), { "[state=sleeping];A.run": 3 });
  assert.deepEqual(await shown({ within: `split=state&zoom=${zoom}` }), { "A.run": 3 });
});

test("a page made with --by opens split, on a profile that has the name", async () => {
  const scene = await sceneOf(await openPage(page("--by", "port", SHOP)), { measure: "count" });
  assert.deepEqual(stacksOf(scene), collapsed("--by", "port", SHOP));
});

test("unticking one of many values is one clause", () => {
  const dimension = { name: "id", values: Array.from({ length: 1000 }, (_, i) => `v${i}`) };
  const choice = model.valueChoice(dimension);
  const empty = model.parseState("", {});
  for (const [chosen, fragment] of [
    [choice.ids.slice(1), "where=id!=v0"],
    [[5, 7], "where=id=v5&where=id=v7"],
    [[], "where=id=v0&where=id!=v0"],
  ]) {
    const state = { ...empty, ...choice.write(empty, "", chosen) };
    assert.equal(model.formatState(state, {}), fragment);
    assert.deepEqual(choice.read(model.parseState(fragment, {}), ""), chosen);
  }
});
