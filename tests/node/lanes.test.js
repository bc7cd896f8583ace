// Where lanes go, and where a thread's rows go in time.
import assert from "node:assert/strict";
import { test } from "node:test";
import { model } from "../support/model.js";

function lanesOf(pools, options = {}) {
  const threads = pools.flatMap((weights, pool) =>
    weights.map((_, i) => [`p${pool}-${i}`, i, 0, pool]),
  );
  const listed = Float64Array.from(pools.flat());
  const all = { listed, orders: [listed], briefest: 0, pools: "", ...options };
  return model
    .layoutLanes({ threads }, all)
    .map(({ kind, threads }) => (threads.length > 1 ? `${kind} ${threads.length}` : threads[0]));
}

test("pools and their threads come busiest first, and a large pool starts closed", () => {
  const pools = [[1, 3], [50], Array(9).fill(1)];
  assert.deepEqual(lanesOf(pools), [2, "pool 9", "pool 2", 1, 0]);
  assert.deepEqual(lanesOf(pools, { pools: "0,3" }), [2, "pool 9", "pool 2"]);
  assert.equal(lanesOf(pools, { pools: "7:1" }).length, 14);
  assert.equal(lanesOf(pools, { opened: model.parseIds("5", 12) }).length, 14);
});

test("short-lived threads, and most of very many, fold into one lane", () => {
  const options = { pools: "0:1", briefest: 10 };
  assert.deepEqual(lanesOf([[...Array(30).fill(1), 20]], options), ["pool 31", 30, "rest 30"]);
  const many = Array.from({ length: 200_000 }, (_, i) => 10 + i);
  const lanes = lanesOf([many], { ...options, opened: model.parseIds("5", many.length) });
  assert.deepEqual(lanes.slice(0, 3), ["pool 200000", 199_999, 199_998]);
  assert.deepEqual(lanes.slice(-3), [199_980, 5, "rest 199979"]);
});

const [SAMPLE, INSIDE, WAIT] = [0, 1, 2];
const row = (stack, start, ms, span = 0, count = 1) => ({
  stack,
  start,
  span,
  count,
  duration: ms * 1e6,
});
const placed = (rows, requests = []) =>
  model
    .placeRows(rows, {
      resolution: 20,
      requests,
      isTimed: (stack) => stack === WAIT,
      isInRequest: (stack) => stack === INSIDE,
    })
    .map(({ from, to }) => `${from}-${to}`)
    .join(" ");

test("samples share in order what waits leave of their bucket", () => {
  assert.equal(
    placed([row(SAMPLE, 0, 10), row(SAMPLE, 0, 10), row(SAMPLE, 100, 10)]),
    "0-10 10-20 100-110",
  );
  assert.equal(
    placed([row(WAIT, 3, 25, 25), row(SAMPLE, 20, 10), row(SAMPLE, 20, 10)]),
    "3-28 28-34 34-44",
  );
  assert.equal(placed([row(SAMPLE, 0, 10), row(WAIT, 4, 50, 50)]), "0-4 4-54");
});

test("a batch lasts one interval past its last sample, and rounding leaves no gaps", () => {
  assert.equal(placed([row(SAMPLE, 5, 150, 100, 3)]), "5-155");
  assert.equal(placed([row(SAMPLE, 40, 50), row(SAMPLE, 100, 50)]), "40-100 100-150");
});

test("a sample stays inside its request, or outside the next one", () => {
  assert.equal(placed([row(SAMPLE, 0, 50), row(INSIDE, 20, 50)], [[27, 60]]), "0-27 27-60");
});

test("the frames that lead to all stacks are cut off, at whatever depth", () => {
  const symbols = new model.Symbols();
  const frames = new Map();
  const pathOf = (text) =>
    text.split(" ").map((name) => {
      if (!frames.has(name))
        frames.set(
          name,
          symbols.addFrame(symbols.addFunction(0, ...name.split("."), !/^java/.test(name))),
        );
      return frames.get(name);
    });
  const paths = [
    "java/T.run s/S.loop s/S.a s/S.filter a/A.get a/A.read",
    "java/T.run s/S.loop s/S.filter a/A.get java/M.put",
    "java/T.run java/T.exit",
  ].map(pathOf);
  const text = (path) => path.map((frame) => symbols.label(frame)).join(" ");
  assert.equal(text(model.trimSharedRoots(symbols, paths)), "java/T.run s/S.loop s/S.a");
  assert.deepEqual(paths.map(text), [
    "s/S.filter a/A.get a/A.read",
    "s/S.filter a/A.get java/M.put",
    "java/T.run java/T.exit",
  ]);
});
