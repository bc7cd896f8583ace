// The viewer's model of requests: the latency filter, the fast baseline and the figures by name.
import assert from "node:assert/strict";
import { test } from "node:test";
import { model, openPage, sceneOf, stacksOf } from "../support/model.js";
import { EPOCH, page, recording, sum } from "../support/program.js";
import { SERVICE } from "../support/service.js";

const MS = 1e6;
const service = await openPage(page(SERVICE));

function settingOf(opened, fragment) {
  const link = String(new URLSearchParams({ profile: "requests", ...fragment }));
  return new model.Setting(opened, model.readLink(link, opened.manifest), opened.cache);
}

/** In milliseconds for each request. */
async function growthsIn(opened, fragment) {
  const scene = await model.loadScene(settingOf(opened, { base: "fast", ...fragment }));
  const growths = scene
    .functions("")
    .map(({ frame, total }) => [
      scene.symbols.label(frame),
      model.changeOf(total, scene.scaling).delta / MS,
    ]);
  return { scene, growths: Object.fromEntries(growths) };
}

const near = (value, wanted, tolerance) =>
  assert.ok(Math.abs(value - wanted) <= tolerance, `${value} is not near ${wanted}`);

test("latency= keeps the rows in requests of that length, in every profile", async () => {
  const total = async (profile, latency) =>
    sum(stacksOf(await sceneOf(service, { profile, latency })));
  const counts = ["", "x,y", "100,", "100", ",100", "10,140", "200,100"].map((own) =>
    total("requests", own),
  );
  assert.deepEqual(await Promise.all(counts), [3700, 3700, 40, 40, 3660, 610, 0]);
  assert.deepEqual(
    [await total("cpu", ""), await total("cpu", "0,"), await total("cpu", ",100")],
    [90, 30, 0],
  );
  assert.equal(await total("io", "100,"), 10 * 5 * MS);
});

test("the baseline has the slow requests' mix of names, so that what a name always does is no change", async () => {
  const { growths } = await growthsIn(service, { latency: "100," });
  near(growths["App.permissions"], 120, 0.01);
  near(growths["App.render"], 0, 0.01);
  near(growths["App.search"], 0, 0.01);
  assert.equal(growths["App.ping"], undefined);
});

test("the weights hold under a split and with the sides swapped", async () => {
  for (const split of ["thread", "request"]) {
    const { scene } = await growthsIn(service, { latency: "100,", split });
    near(scene.root(false).total.base * scene.scaling.base, (0.75 * 15 + 0.25 * 5) * MS, 0.05 * MS);
  }
  const { growths } = await growthsIn(service, { latency: "100,", swap: "1" });
  near(growths["App.permissions"], -120, 0.01);
  near(growths["App.render"], 0, 0.01);
});

test("a selection that cuts a request still gives about its whole time", async () => {
  const [from, to] = [EPOCH + 1000, EPOCH + 1060];
  const { growths } = await growthsIn(service, { profile: "wait", latency: "100,", from, to });
  near(growths["App.permissions"], (44 / 60) * 150, 11);
});

test("slow requests whose name has no faster ones are counted as such", async () => {
  const { scene } = await growthsIn(service, { latency: "15," });
  near(scene.pairing.unmatched, 630 / 640, 1e-9);
});

test("the culprit is the innermost method, unless that is a helper of others too", async () => {
  const culpritIn = async (opened) => {
    const { symbols, tree, sums, scaling } = (await growthsIn(opened, { latency: "100," })).scene;
    const { frame, helper } = model.culpritOf(symbols, tree, sums, scaling) ?? {};
    return [frame, helper].flatMap((own) => (own === undefined ? [] : symbols.label(own)));
  };
  const withSlow = (...stacks) => {
    const sleeps = stacks.map(
      (stack, i) =>
        `jdk.ThreadSleep at=${1 + 50 * i} for=50 thread=b stack=A.handle;${stack} times=20 every=200`,
    );
    const text = `chunk length=4000
shop.Request for=10 thread=a endpoint=/ times=200 every=20
jdk.ThreadSleep at=1 for=5 thread=a stack=A.handle;A.usual times=200 every=20
shop.Request for=160 thread=b endpoint=/ times=20 every=200
${sleeps.join("\n")}`;
    return openPage(page(recording(text)));
  };
  assert.deepEqual(await culpritIn(service), ["App.permissions", "Util.pause"]);
  assert.deepEqual(await culpritIn(await withSlow("A.miss;A.load;java/lang/Thread.sleep")), [
    "A.load",
  ]);
  assert.deepEqual(
    await culpritIn(await withSlow("A.x;Pool.get", "A.y;Pool.get", "A.z;Pool.get")),
    ["Pool.get"],
  );
  assert.deepEqual(await culpritIn(await withSlow("A.x", "A.y", "A.z")), ["A.handle"]);
});

test("percentiles are within 5% of the truth, and the maximum is exact", async () => {
  const lengths = Array.from({ length: 2000 }, (_, i) => 1 + Math.floor(900 * (i / 2000) ** 6));
  const lines = lengths.map((ms, i) => `shop.Request at=${i * 1000} for=${ms} thread=w endpoint=/`);
  const opened = await openPage(page(recording(`chunk length=2000000\n${lines.join("\n")}`)));
  const { names, slowest } = await model.loadRequestSummary(settingOf(opened, {}).ofTab);
  for (const [i, rank] of [1000, 1800, 1980].entries())
    near(names[0].percentiles[i] / MS / lengths[rank - 1], 1, 0.05);
  assert.deepEqual([names[0].count, names[0].percentiles[3]], [2000, lengths.at(-1) * MS]);
  assert.deepEqual(
    slowest.map(({ duration }) => duration / MS),
    lengths.slice(-50).reverse(),
  );
});

test("a filter that only the stacks can meet leaves the requests' figures whole", async () => {
  const setting = settingOf(service, {
    latency: "100,",
    where: "activity=io",
    transforms: "drop:App.render",
  });
  const [{ name, count, time, activities }] = (await model.loadRequestSummary(setting.ofTab)).names;
  assert.deepEqual(
    [name, count, time, activities.get("wait")],
    ["/export", 30, 30 * 150 * MS, 30 * 135 * MS],
  );
});
