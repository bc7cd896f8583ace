// Time, layout and state in the viewer's model.
import assert from "node:assert/strict";
import { test } from "node:test";
import { model } from "../support/model.js";
import { EPOCH, seededRandom } from "../support/program.js";

const DAY = 864e5;

function layout(recorded, more = {}) {
  const timeline = new model.Timeline(recorded);
  const options = {
    window: timeline.extent,
    resolution: 20,
    origin: 0,
    width: 1500,
    height: 190,
    period: 0,
  };
  return model.layoutHeat(timeline, { ...options, ...more });
}

test("cells are whole buckets that cover the recording, in columns that fit", () => {
  const random = seededRandom(3);
  for (let round = 0; round < 300; round++) {
    const resolution = [1, 7, 20, 1000, 36e5][random(5)];
    const range = model.wholeBuckets(
      [EPOCH, EPOCH + 1 + random(10 ** (1 + random(10)))],
      resolution,
    );
    const { edges, columnEdges } = layout([range], { resolution });
    assert.ok(edges[0] <= range[0] && edges.at(-1) >= range[1] && columnEdges.length <= 376);
    assert.ok(edges.every((edge, i) => edge % resolution === 0 && !(edge <= edges[i - 1])));
  }
});

test("a gap of ten years folds into one column", () => {
  const later = EPOCH + 3650 * DAY;
  const heat = layout([
    [EPOCH, EPOCH + 60_000],
    [later, later + 60_000],
  ]);
  assert.equal(
    [...heat.columnEdges.keys()].filter((column) => model.isFolded(heat, column)).length,
    1,
  );
  assert.ok(heat.period <= 1000);
});

test("with a period as the column, what repeats at that period is in one row", () => {
  const heat = layout([[EPOCH, EPOCH + 600_000]], { period: 47_130, origin: EPOCH });
  const rows = Array.from(
    { length: 12 },
    (_, i) => model.cellAt(heat, EPOCH + 9900 + i * 47_130) % heat.rows,
  );
  assert.equal(new Set(rows).size, 1);
});

test("one outlier does not set the colours", () => {
  assert.equal(model.colourCeiling(Float64Array.from([...Array(500).fill(3), 1e6, 0])), 3);
});

test("a range since the start has the digits that its own ends need", () => {
  const clock = new model.Clock("start", [EPOCH + 160, EPOCH + DAY]);
  assert.equal(clock.range([EPOCH + 7000, EPOCH + 8000]), "+0:00:06.840 – +0:00:07.840");
  assert.equal(clock.range([EPOCH + 7160, EPOCH + 8160]), "+0:00:07 – +0:00:08");
});

test("times are written in the chosen zone", () => {
  const time = (zone, step) =>
    new model.Clock(zone, [EPOCH, EPOCH + DAY]).time(EPOCH + 90_250, step);
  assert.deepEqual(
    [time("utc", 1), time("Asia/Kolkata", 6e4), time("start", 1000)],
    ["22:14:50.250", "03:44", "+0:01:30"],
  );
});

test("a fragment holds only what differs from the opening view, and gives it back", () => {
  const opening = { split: "thread" };
  const state = {
    ...model.parseState("#view=nonsense&other=1", opening),
    split: "",
    search: "a&b=#%\n",
  };
  assert.equal(state.view, "flame");
  assert.deepEqual(model.parseState(model.formatState(state, opening), opening), state);
  assert.equal(model.formatState(model.parseState("", opening), opening), "");
});

test("a search is text or an expression, with dots or slashes", () => {
  for (const query of ["java.util.Map$Entry", "ENTRY.GET", "put|getK", "^java/.*Key$"])
    assert.ok(
      model.flagMatches(model.expressionOf(query), ["java/util/Map$Entry.getKey"])[0],
      query,
    );
  assert.throws(() => model.expressionOf("getValue("), SyntaxError);
});

test("values have real units", () => {
  const values = [
    [1234567, "count"],
    [1_530_000, "bytes"],
    [6e8, "ns"],
    [9e10, "ns"],
    [7.2e12, "ns"],
  ];
  assert.deepEqual(
    values.map((v) => model.formatValue(...v)),
    ["1,234,567", "1.53 MB", "600 ms", "90 s", "2 h"],
  );
});
