// Busy time in a page is made of other tables' rows, and must still equal the command line's.
import assert from "node:assert/strict";
import { test } from "node:test";
import { model, openPage, sceneOf, stacksOf } from "../support/model.js";
import { collapsed, EPOCH, page, recording, setting, sum } from "../support/program.js";

const POOL = "java/util/concurrent/ThreadPoolExecutor";
const profileOf = ({ manifest }, key) => manifest.profiles.find((own) => own.key === key);

const JDK = recording(`chunk start=0 length=4000
jdk.ExecutionSample at=10 thread=w-1 stack=${POOL}.runWorker;app/A.work times=100 every=20
jdk.SocketRead at=500 for=1500 thread=w-2 stack=${POOL}.runWorker;app/A.call bytesRead=1
jdk.ThreadPark at=2000 for=1900 thread=w-2 stack=${POOL}.runWorker;${POOL}.getTask parkedClass=a/C
jdk.GCPhasePause at=1000 for=9 thread=vm name=Young
${setting("jdk.ExecutionSample", "period", "20%20ms")}`);

test("busy time has no rows of its own, unless its members are left out", async () => {
  const [whole, alone] = [await openPage(page(JDK)), await openPage(page("--busy", JDK))];
  assert.deepEqual(profileOf(whole, "busy").members.toSorted(), ["cpu", "holdups", "io", "wait"]);
  assert.deepEqual(profileOf(whole, "busy").partitions, []);
  assert.deepEqual(profileOf(alone, "busy").members, []);
  for (const opened of [whole, alone])
    for (const by of ["activity", "pool"]) {
      const [from, to] = [EPOCH + 800, EPOCH + 2400];
      const scene = await sceneOf(opened, { profile: "busy", split: by, from, to });
      const range = ["--from", `${from}`, "--to", `${to}`];
      assert.deepEqual(stacksOf(scene), collapsed("--busy", "--by", by, ...range, JDK));
    }
});

test("a large table's totals tell activities apart without its rows", async () => {
  const sample = "profiler.WallClockSample state=STATE_SLEEPING samples=1 timeSpan=0";
  const input = recording(`chunk start=0 length=1100000 producer=asprof
${sample} at=0 thread=w-1 stack=${POOL}.runWorker;${POOL}.getTask times=1100000 every=1
${sample} at=0 thread=w-2 stack=${POOL}.runWorker;${POOL}.getTask times=600000 every=1
${sample} at=600000 thread=w-2 stack=${POOL}.runWorker;app/A.call times=500000 every=1
${setting("jdk.ExecutionSample", "wall", 1000000)}`);
  const opened = await openPage(page(input));
  const { manifest, ask, read } = opened;
  const field = manifest.labelFields.findIndex(({ name }) => name === model.ACTIVITY_FIELD);
  const { values } = manifest.labelFields[field];
  const ofId = await ask("stackValues", { table: "busy", field });
  const edges = Float64Array.of(0, 500_000, 1_100_000).map((ms) => EPOCH + ms);
  const query = { table: "busy", measure: "time", withIdle: true };
  const layers = { by: "stack", ofId, count: values.length };
  const seconds = [...(await ask("bins", { query, edges, layers }))].map((ns) => ns / 1e9);
  assert.deepEqual(
    [values, seconds],
    [
      ["idle", "wait"],
      [1000, 700, 0, 500],
    ],
  );
  const busy = await ask("bins", { query: { ...query, withIdle: false }, edges });
  assert.equal(sum(busy), sum(collapsed("--busy", input)));
  const blocks = profileOf(opened, "wall").partitions.flatMap((own) => own.blocks);
  assert.ok(blocks.length && !blocks.some(({ part }) => read.includes(part)));
});
