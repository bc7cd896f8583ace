// Which rows count as those of a lock's or a pool's holders.
import assert from "node:assert/strict";
import { test } from "node:test";
import { model, openPage, sceneOf, stacksOf } from "../support/model.js";
import { outageRecording, samples } from "../support/outage.js";
import { EPOCH, NEEDS_SHARED, page, recording, setting, shared } from "../support/program.js";

const PERIOD = setting("jdk.ExecutionSample", "period", "10%20ms");
const LOCKS = "java/util/concurrent/locks";

/** Of the heaviest wait: how its holders were found, and their milliseconds by last two frames. */
async function holdersIn(input, fragment = {}) {
  const opened = await openPage(page(input));
  const before = await sceneOf(opened, { profile: "busy", ...fragment });
  const [site] = model.weighSites(await model.loadWaitSites(before), before.sums);
  const holders = model.formatSite(before.symbols, site);
  const scene = await sceneOf(opened, { profile: "busy", ...fragment, holders });
  const ms = {};
  for (const [stack, ns] of Object.entries(stacksOf(scene))) {
    const end = stack.split(";").slice(-2).join(";");
    ms[end] = (ms[end] ?? 0) + ns / 1e6;
  }
  return { found: (await model.loadHolding(scene)).found, ms, stacks: stacksOf(scene) };
}

test("a pool's holders are past their call for it, and count only while others wait", async () => {
  const { found, ms } = await holdersIn(outageRecording());
  assert.equal(found, "inferred");
  assert.deepEqual(ms, { "app/App.pay;app/App.charge": 2 * 2000 });
  const part = await holdersIn(outageRecording(), { from: EPOCH + 5000, to: EPOCH + 7000 });
  assert.deepEqual(part.ms, { "app/App.pay;app/App.charge": 2 * 1000 });
});

test("a monitor's owner is taken from the recorder, wherever it is", async () => {
  const { found, ms } = await holdersIn(
    recording(`chunk length=3000
jdk.JavaMonitorEnter at=1000 for=500 thread=w stack=a/A.run;a/A.get monitorClass=a/M previousOwner=owner
${samples("owner", 500, 200, "b/B.run;b/B.refresh")}
${samples("other", 500, 200, "a/A.run;a/A.get")}
${PERIOD}`),
  );
  assert.equal(found, "named");
  assert.deepEqual(ms, { "b/B.run;b/B.refresh": 500 });
});

test("a lock's holders take one of its kind in the same class, and are not its callers", async () => {
  const lock = (at, length, thread, stack) =>
    `jdk.ThreadPark at=${at} for=${length} thread=${thread} stack=a/A.run;${stack};jdk/internal/misc/Unsafe.park ` +
    `parkedClass=${LOCKS}/ReentrantReadWriteLock$NonfairSync`;
  const [READ, WRITE] = ["Read", "Write"].map(
    (kind) => `${LOCKS}/ReentrantReadWriteLock$${kind}Lock.lock`,
  );
  const input = (writer) =>
    recording(`chunk length=3000
${lock(1000, 500, "w", `a/A.get;${READ}`)}
${lock(100, 20, "writer", `a/A.rebuild;${WRITE}`)}
${lock(100, 20, "other", `b/B.put;${WRITE}`)}
${samples("other", 500, 200, "a/A.run;b/B.put;b/B.copy")}
${writer}
${PERIOD}`);
  const writing = samples("writer", 1000, 50, "a/A.run;a/A.rebuild;a/A.sort");
  assert.deepEqual((await holdersIn(input(writing))).ms, { "a/A.rebuild;a/A.sort": 500 });
  assert.deepEqual((await holdersIn(input(""))).ms, {});
});

test("in a deadlock the holder waits for a lock itself", async () => {
  const blocked = (thread, stack) =>
    `profiler.WallClockSample at=0 samples=21 timeSpan=2000000000 thread=${thread} state=STATE_SLEEPING stack=a/A.run;${stack};ObjectMonitor::enter`;
  const { found, ms } = await holdersIn(
    recording(`chunk length=3000 producer=asprof
${blocked("one", "a/A.transfer")}
${blocked("two", "a/A.transfer")}
${blocked("three", "a/A.audit")}
${setting("jdk.ExecutionSample", "wall", "100000000")}`),
  );
  assert.equal(found, "blocked");
  assert.deepEqual(Object.keys(ms), ["a/A.audit;ObjectMonitor::enter"]);
});

test("a link to a wait that the page lacks leaves nothing", async () => {
  const opened = await openPage(page(outageRecording()));
  for (const holders of ["no/Such.method", "app/App.render", "db/Bag.borrow;no.entry", ";;"])
    assert.deepEqual(stacksOf(await sceneOf(opened, { profile: "busy", holders })), {});
});

for (const name of ["default-jdk", "profile-jdk", "profile-asprof"])
  test(`Hikari's holders in pool-${name} charge cards`, NEEDS_SHARED, async () => {
    const { stacks } = await holdersIn(shared(`incidents/pool-${name}.jfr.zst`));
    const total = (pattern) =>
      Object.entries(stacks).reduce((sum, [stack, ns]) => sum + (pattern.test(stack) ? ns : 0), 0);
    assert.ok(total(/chargeCard/) > 0.8 * total(/./));
  });
