// The engine finds when rows happened, and counts other rows only in those times.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "../support/model.js";
import { EPOCH, page, recording } from "../support/program.js";

const WAIT = "jdk.JavaMonitorEnter stack=A.take monitorClass=A";
const opening = openPage(
  page(
    recording(`chunk start=0 length=2000
${WAIT} at=105 for=200 thread=one
${WAIT} at=250 for=150 thread=two
${WAIT} at=1000 for=100 thread=two
jdk.ThreadSleep at=0 for=1050 thread=holder stack=A.hold
jdk.ExecutionSample at=0 thread=one stack=A.work times=100 every=20
profiler.WallClockSample at=0 thread=holder stack=A.hold samples=101 timeSpan=2000000000`),
  ),
);

test("rows count only in the times of others, and are cut at their edges", async () => {
  const { ask, manifest } = await opening;
  const ranges = [manifest.axis];
  const waits = { query: { table: "lock", measure: "time" }, ranges };
  const during = await ask("times", { ...waits, by: "source" });
  assert.deepEqual(
    [...during.edges.get(0)].map((time) => time - EPOCH),
    [105, 400, 1000, 1100],
  );
  const total = async (table, measure, own = during) =>
    (await ask("totals", { query: { table, measure, during: own }, ranges }))[0];
  assert.equal(await total("wait", "time"), (295 + 50) * 1e6);
  assert.equal(await total("wait", "count"), 1);
  assert.equal(await total("cpu", "samples"), 15 + 5);
  assert.equal(await total("wall", "samples"), 14 + 5);

  const holder = manifest.threads.findIndex(([name]) => name === "holder");
  const own = { by: "thread", edges: new Map([[holder, during.edges.get(0)]]) };
  assert.equal(await total("cpu", "samples", own), 0);
  const query = { table: "wait", measure: "time", during: own };
  const { rows } = await ask("rows", { query, ranges, order: "time", limit: 9 });
  assert.deepEqual(
    rows.map(({ start, span }) => [start - EPOCH, span]),
    [
      [105, 295],
      [1000, 50],
    ],
  );
});
