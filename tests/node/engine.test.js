// The engine loads only what a request touches, and work that nobody waits for is cancelled.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { model, openPage } from "../support/model.js";
import { EPOCH, LONG_RECORDING_SAMPLES, longRecording, page } from "../support/program.js";

const PAGE = page(longRecording());
const blocksOf = ({ profiles }) => profiles[0].partitions.flatMap(({ blocks }) => blocks);
const query = { table: "cpu", measure: "samples" };

test("a request reads only the blocks that its ranges touch, and each once", async () => {
  const { ask, read, manifest } = await openPage(PAGE);
  const blocks = blocksOf(manifest);
  const ranges = [2020, 901_100].map((at) => [EPOCH + at, EPOCH + at + 60]);
  read.length = 0;
  assert.deepEqual([...(await ask("totals", { query, ranges }))], [60 + 20 + 60]);
  await ask("sums", { target: { query, ranges } });
  const touched = blocks.filter(({ time }) => model.intersect([time], ranges).length);
  assert.ok(touched.length < blocks.length / 2);
  assert.deepEqual(
    read,
    touched.map(({ part }) => part),
  );
});

test("a request tells how far it is, and stops between blocks when told to", async () => {
  const { engine, read, manifest } = await openPage(PAGE);
  const request = { query, ranges: [manifest.axis] };
  const stop = (done) => assert.equal(done, 0, "stopped");
  await assert.rejects(engine.answer("totals", request, stop), /stopped/);
  assert.ok(!read.includes(blocksOf(manifest).at(-1).part));

  const shares = [];
  const [total] = await engine.answer("totals", request, (done) => shares.push(done));
  assert.equal(total, LONG_RECORDING_SAMPLES);
  assert.deepEqual(
    shares,
    blocksOf(manifest).map((_, i, all) => i / all.length),
  );
});

test("work passes to the next state that needs it, and else is cancelled", async () => {
  const cache = new model.Cache();
  const started = [];
  function ask() {
    const controller = new AbortController();
    const waiting = cache.load(
      "work",
      [],
      controller.signal,
      (signal) => new Promise(() => started.push(signal)),
    );
    return () => {
      controller.abort();
      return assert.rejects(waiting, { name: "AbortError" });
    };
  }
  const cancelled = async () => {
    await setTimeout();
    return started.map(({ aborted }) => aborted);
  };
  await ask()();
  const leave = ask();
  assert.deepEqual(await cancelled(), [false]);
  await leave();
  assert.deepEqual(await cancelled(), [true]);
  ask();
  assert.deepEqual(await cancelled(), [true, false]);
});
