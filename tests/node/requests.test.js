// Which events are requests, what they are called, and which rows belong to them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { model, openPage } from "../support/model.js";
import {
  collapsed,
  EPOCH,
  output,
  page,
  recording,
  report,
  run,
  seededRandom,
  setting,
} from "../support/program.js";

const countsOf = (...args) =>
  Object.fromEntries(report(...args).requests.map(({ name, count }) => [name, count]));
const remarkOf = (input) => report(input).profiles.find(({ key }) => key === "requests").remark;
const cpu = (at, stack, thread = "w") =>
  `jdk.ExecutionSample at=${at} thread=${thread} stack=${stack}`;

const SHOP = recording(`chunk start=0 length=2000
shop.Request at=100 for=10 thread=w endpoint=/cart status=200
shop.Request at=110 for=200 thread=w endpoint=/export status=500
shop.Query at=150 for=50 thread=w name=select
shop.Login at=400 thread=w name=instant
${cpu(109.9, "A.cart")}
${cpu(110.1, "A.export")}
${cpu(160, "A.query")}
${cpu(160, "A.elsewhere", "other")}
${cpu(310.1, "A.after")}`);

test("a row belongs to the outermost request of its thread, at the recording's precision", () => {
  assert.deepEqual(countsOf(SHOP), { "/cart": 1, "/export": 1 });
  assert.deepEqual(collapsed("--by", "request", SHOP), {
    "[request=/cart];A.cart": 1,
    "[request=/export];A.export": 1,
    "[request=/export];A.query": 1,
    "[request=(none)];A.elsewhere": 1,
    "[request=(none)];A.after": 1,
  });
  assert.match(remarkOf(SHOP), /^1 more lie inside others/);
});

test("a request's fields apply to the rows inside it", () => {
  assert.deepEqual(collapsed("--where", "status=500", SHOP), { "A.export": 1, "A.query": 1 });
  assert.deepEqual(countsOf("--where", "status=200", SHOP), { "/cart": 1 });
});

test("--latency, --tag and --request choose among all kinds of request", () => {
  assert.deepEqual(collapsed("--latency", "50", SHOP), { "A.export": 1, "A.query": 1 });
  assert.deepEqual(countsOf("--latency", "50", SHOP), { "/export": 1 });
  assert.deepEqual(collapsed("--tag", "/cart", SHOP), { "A.cart": 1 });
  assert.deepEqual(collapsed("--tag", "select", SHOP), { "A.query": 1 });
  assert.deepEqual(countsOf("--request", "shop.Query", SHOP), { select: 1 });
  for (const [option, message] of [
    ["--tag", /no request or span named 'shop.Nothing'/],
    ["--request", /no shop.Nothing event with a thread and a duration/],
  ]) {
    const { status, stderr } = run(["-o", "json", option, "shop.Nothing", SHOP, "-"]);
    assert.equal(status, 1);
    assert.match(stderr, message);
  }
});

test("a trace is named after its method, and an event without a name after its type", () => {
  const input = recording(`chunk start=0 length=1000 producer=asprof
jdk.MethodTrace at=0 for=10 thread=w stack=a/A.run;a/Shop.handle
profiler.Span at=20 for=10 thread=w tag=batch
app.Job at=40 for=10 thread=w userName=alice filePath=/etc/secret
${cpu(1, "A.a")}`);
  assert.deepEqual(countsOf(input), { "a.Shop.handle": 1, batch: 1, "app.Job": 1 });
  assert.deepEqual(collapsed("--tag", "a.Shop.handle", input), { "A.a": 1 });
});

const NAMES = [
  ["/users/42/orders?token=abc", "/users/*/orders"],
  ["GET /v2/items/550e8400-e29b-41d4-a716-446655440000", "GET /v2/items/*"],
  ["/mail/bob@example.com", "/mail/*"],
  ["/hosts/10.0.0.7/sha256", "/hosts/*/sha256"],
  ["/hosts/fe80::1/db.corp.example.com", "/hosts/*/*"],
  ["https://billing:8443/charge;jsessionid=x", "https://*/charge"],
  ["/o/order-123/deadbeefcafe/a1b2c3", "/o/*/*/*"],
  ["tenant=7 op:oauth2", "tenant=* op:oauth2"],
  ["com.shop.Cart#add", "com.shop.Cart#add"],
];

test("a name loses its query string, its ids and its addresses", () => {
  for (const [recorded, name] of NAMES) {
    const input = recording(`chunk start=0 length=100
app.Request at=0 for=5 thread=w requestUri=${recorded.replaceAll(" ", "%20")}\n${cpu(1, "A.a")}`);
    assert.deepEqual(countsOf(input), { [name]: 1 });
    for (const tag of [recorded, name])
      assert.deepEqual(collapsed("--tag", tag, input), { "A.a": 1 });
  }
});

test("requests that overlap on one thread all count, and own no samples", () => {
  const input = recording(`chunk start=0 length=3000
app.Request at=0 for=25 thread=loop name=long times=100 every=20
app.Request at=2 for=3 thread=loop name=short times=100 every=20
${cpu(10, "A.a", "loop")}`);
  assert.deepEqual(countsOf(input), { long: 100, short: 100 });
  assert.deepEqual(collapsed("--by", "request", input), { "[request=(none)];A.a": 1 });
  assert.match(remarkOf(input), /overlap on their threads/);
});

test("Datadog's samples name their endpoint, on whichever thread", () => {
  const input = recording(`chunk start=0 length=1000 producer=datadog
datadog.ExecutionSample at=100 thread=a stack=A.first weight=1 localRootSpanId=7
datadog.ExecutionSample at=150 thread=b stack=A.second weight=1 localRootSpanId=7
datadog.ExecutionSample at=160 thread=a stack=A.other weight=1 localRootSpanId=0
datadog.Endpoint at=200 thread=b endpoint=GET%20/a localRootSpanId=7 times=2 every=0
datadog.Endpoint at=300 thread=b endpoint=GET%20/b localRootSpanId=8`);
  assert.deepEqual(collapsed("--tag", "GET /a", input), { "A.first": 1, "A.second": 1 });
  assert.deepEqual(collapsed("--requests", "--latency", "100", input), { "datadog.Endpoint": 1 });
  assert.deepEqual(
    report(input).requests.map((own) => [own.name, own.count, own.max_ms, own.lower_bound]),
    [
      ["GET /a", 1, 100, true],
      ["GET /b", 1, null, true],
    ],
  );
});

test("counts are lower bounds under a threshold, or where only sampled spans were kept", () => {
  const spans = (every) =>
    recording(`chunk start=0 length=5000 producer=asprof
profiler.Span at=0 for=1 thread=w tag=a times=${5000 / every} every=${every}
${cpu(0.5, "A.a")} times=500 every=10
${setting("jdk.ExecutionSample", "interval", 10000000)}`);
  assert.equal(report(spans(1)).requests[0].lower_bound, undefined);
  assert.equal(report(spans(10)).requests[0].lower_bound, true);
  assert.match(output("-o", "summary", spans(10), "-"), /at least +p50.*only when a sample/s);
  const input = recording(`chunk start=0 length=100
app.Request at=0 for=25 thread=w name=a\n${setting("app.Request", "threshold", "20%20ms")}`);
  assert.match(remarkOf(input), /less than 20 ms is missing/);
});

test("percentiles are by nearest rank", () => {
  const random = seededRandom(5);
  const lengths = Array.from({ length: 777 }, () => 1 + random(90));
  const lines = lengths.map((ms, i) => `app.Request at=${i * 100} for=${ms} thread=w name=a`);
  const [own] = report(recording(`chunk start=0 length=80000\n${lines.join("\n")}`)).requests;
  const at = (share) => lengths.toSorted((a, b) => a - b)[Math.ceil(share * lengths.length) - 1];
  assert.deepEqual(
    [own.count, own.p50_ms, own.p90_ms, own.p99_ms, own.max_ms],
    [777, at(0.5), at(0.9), at(0.99), at(1)],
  );
});

test("the table tells where a request's time went, and what nothing accounts for", () => {
  const input = recording(`chunk start=0 length=1000
app.Request at=100 for=200 thread=w name=a
jdk.SocketRead at=100 for=60 thread=w stack=app/A.call;java/net/Socket.read bytesRead=1
jdk.GCPhasePause at=120 for=5 thread=vm name=Young
jdk.GCPhasePause at=200 for=30 thread=vm name=Young
${cpu(250, "app/A.work")} times=2 every=20
${setting("jdk.ExecutionSample", "period", "20%20ms")}`);
  const expected = { running: 40, lock: 0, io: 60, wait: 0, gc: 30, pinned: 0, unaccounted: 70 };
  assert.deepEqual(report(input).requests[0].activity_ms, expected);
  assert.match(output("-o", "summary", input, "-"), / a: 20% running, 30% io, 15% gc, 35% unacc/);
});

test("very many requests make few rows in a page, and the slowest stay apart", async () => {
  const threads = [1, 2, 3, 4].map(
    (id) => `app.Request at=${id / 10} for=${id / 10} thread=w-${id} name=a times=100000 every=1`,
  );
  const input = recording(`chunk start=0 length=101000\n${threads.join("\n")}
app.Request at=5000 for=900 thread=w-5 name=a\n${cpu(1, "A.a")}`);
  const { manifest, ask } = await openPage(page(input));
  const table = manifest.profiles.find(({ key }) => key === "requests");
  const blocks = table.partitions.flatMap((partition) => partition.blocks);
  assert.ok(blocks.reduce((rows, block) => rows + block.rows, 0) < 10_000);
  assert.match(table.remark, /added up by pool/);

  const side = { query: { table: "requests", measure: "count" }, ranges: [manifest.axis] };
  assert.deepEqual([...(await ask("totals", side))], [400_001]);
  const { rows, folded } = await ask("rows", { ...side, order: "longest", limit: 5 });
  assert.deepEqual(
    rows.map((row) => [row.start - EPOCH, row.duration, manifest.threads[row.thread][0]]),
    [[5000, 900e6, "w-5"]],
  );
  assert.equal(folded, 400_000);

  const field = manifest.labelFields.findIndex(({ name }) => name === model.LATENCY_FIELD);
  const codes = await ask("stackValues", { table: "requests", field });
  const classes = [...codes].map((code) => Number(manifest.labelFields[field].values[code]));
  assert.deepEqual(
    classes.toSorted((a, b) => a - b),
    [0.1e6, 0.2e6, 0.3e6, 0.4e6, 900e6].map(model.classOf),
  );
});

test("a request that a chunk's new clock pushes into another still counts; a nested one does not", () => {
  const input = recording(`chunk start=0 length=1000
shop.Request at=900 for=99.8 thread=a endpoint=/long
shop.Request at=999.8 for=0.1 thread=b endpoint=/short
shop.Request at=990 for=1 thread=c endpoint=/inner
chunk start=1000 length=1000 stepped=-1
shop.Request at=999.5 for=0.1 thread=a endpoint=/short
shop.Request at=999.5 for=50 thread=b endpoint=/long
shop.Request at=980 for=50 thread=c endpoint=/long`);
  assert.deepEqual(countsOf(input), { "/long": 3, "/short": 2 });
});

test("a page of named profiles has requests only when they are asked for", async () => {
  const hasNames = async (...args) => {
    const { manifest } = await openPage(page(...args, SHOP));
    return manifest.labelFields.some(({ name }) => name === "request");
  };
  assert.equal(await hasNames("--cpu"), false);
  assert.equal(await hasNames("--event", "jdk.ExecutionSample"), false);
  assert.equal(await hasNames("--event", "shop.Request"), true);
  assert.equal(await hasNames("--cpu", "--requests"), true);
  assert.equal(await hasNames("--cpu", "--field", "request"), true);
});

test("requests that come in any order are nested alike", () => {
  const lines = Array.from({ length: 60 }, (_, i) => [
    `shop.Request at=${10 * i + 1} for=2 thread=w endpoint=/inner`,
    `shop.Request at=${10 * i} for=5 thread=w endpoint=/outer`,
  ]).flat();
  for (const order of [lines, lines.toReversed()])
    assert.deepEqual(countsOf(recording(order.join("\n"))), { "/outer": 60 });
});
