// --where, --by and --field, against what is known to be in a recording.
import assert from "node:assert/strict";
import { test } from "node:test";
import { recordPlanted } from "../support/planted.js";
import { collapsed, output, recording, report, run, sum } from "../support/program.js";

const SHOP = recording(`chunk length=2000
jdk.ExecutionSample thread=w-1 stack=A.a times=9
jdk.ObjectAllocationSample thread=w-1 stack=A.a objectClass=java/lang/String weight=8 times=2
jdk.ObjectAllocationSample thread=w-2 stack=A.b objectClass=[B weight=8 times=5
jdk.ThreadPark for=5 thread=w-2 stack=A.p parkedClass=a/Queue
jdk.SocketRead for=10 thread=w-1 stack=A.db host=db port=5432 bytesRead=1 times=3
jdk.SocketRead for=10 thread=w-2 stack=A.db host=replica port=5432 bytesRead=1 times=2
jdk.SocketRead for=40 thread=timer stack=A.web host=web port=443 bytesRead=1
jdk.FileRead for=10 thread=timer stack=A.file path=/a;b=c bytesRead=1 times=4
shop.Order stack=A.order endpoint=/cart source=app times=7
shop.Order stack=A.order endpoint=/pay source=web times=2`);

/** The totals by root frame. */
function roots(...args) {
  const totals = {};
  for (const [stack, value] of Object.entries(collapsed(...args))) {
    const root = stack.split(";")[0];
    totals[root] = (totals[root] ?? 0) + value;
  }
  return totals;
}

const totalsOf = (split) => Object.fromEntries(split.values.map((v) => [v.value, v.total]));

function failure(...args) {
  const { status, stderr } = run(["-o", "collapsed", ...args, "-"]);
  return `${status} ${stderr}`;
}

test("--by gives root frames, in the first profile that has the name", () => {
  assert.deepEqual(roots("--by", "port", SHOP), {
    "[port=(none)]": 4,
    "[port=443]": 1,
    "[port=5432]": 5,
  });
  assert.deepEqual(roots("--by", "endpoint", SHOP), {
    "[endpoint=/cart]": 7,
    "[endpoint=/pay]": 2,
  });
  assert.deepEqual(roots("--by", "class", SHOP), {
    "[class=byte[]]": 5,
    "[class=java.lang.String]": 2,
  });
  assert.deepEqual(roots("--io", "--by", "pool", SHOP), { "[pool=timer]": 5, "[pool=w-*]": 5 });
  assert.deepEqual(roots("--by", "event.source", SHOP), {
    "[event.source=app]": 7,
    "[event.source=web]": 2,
  });
  assert.equal(roots("--by", "path", SHOP)["[path=/a:b=c]"], 4);
});

test("splits nest above the thread, and --skip counts them", () => {
  const args = ["--where", "port=5432", "--by", "port", "--by", "host", "-t", SHOP];
  assert.deepEqual(collapsed(...args), {
    "[port=5432];[host=db];[w-1 tid=2];A.db": 3,
    "[port=5432];[host=replica];[w-2 tid=3];A.db": 2,
  });
  assert.deepEqual(roots("--skip", "1", ...args), { "[host=db]": 3, "[host=replica]": 2 });
  assert.deepEqual(collapsed("--skip", "3", ...args), { "A.db": 5 });
  assert.match(output("-o", "svg", ...args, "-"), /\[host=replica\]: 2 events, 40.00%/);
});

test("one name's values are alternatives, and different names must all hold", () => {
  const where = (...clauses) => collapsed(...clauses.map((clause) => `--where=${clause}`), SHOP);
  assert.deepEqual(where("port=5432"), { "A.db": 5 });
  assert.deepEqual(where("port=5432", "port=443"), { "A.db": 5, "A.web": 1 });
  assert.deepEqual(where("port=5432", "port=443", "thread=w-2"), { "A.db": 2 });
  assert.deepEqual(where("port=443", "port=1"), { "A.web": 1 });
  assert.deepEqual(where("port=(none)", "pool=timer"), { "A.file": 4 });
  assert.deepEqual(where("path=/a;b=c"), { "A.file": 4 });
  assert.deepEqual(where("endpoint=/pay"), { "A.order": 2 });
  for (const name of ["java.lang.String", "java/lang/String"])
    assert.deepEqual(where(`class=${name}`), { "A.a;java.lang.String": 2 });
  assert.deepEqual(where("parkedClass=a/Queue"), { "A.p": 1 });
});

test("states and sources are dimensions", () => {
  const input = recording(`chunk producer=asprof
jdk.ExecutionSample state=STATE_DEFAULT stack=A.cpu
profiler.WallClockSample state=STATE_RUNNABLE samples=2 stack=A.run
profiler.WallClockSample state=STATE_SLEEPING samples=3 stack=A.sleep`);
  assert.deepEqual(roots("--by", "state", input), { "[state=runnable]": 2, "[state=sleeping]": 3 });
  assert.deepEqual(collapsed("--where", "state=sleeping", input), { "A.sleep": 3 });
  const other = recording("chunk pid=2\njdk.ExecutionSample stack=B.b times=4");
  const { name } = report(SHOP, other).sources[1];
  assert.deepEqual(roots("--by", "source", "--where", `source=${name}`, SHOP, other), {
    [`[source=${name}]`]: 4,
  });
});

test("the reports give shares by value, and --where leaves the context alone", () => {
  const [split] = report("--by", "port", SHOP).splits;
  assert.deepEqual([split.by, split.profile, split.unit], ["port", "io", "ns"]);
  assert.deepEqual(totalsOf(split), { 5432: 50e6, 443: 40e6, "(none)": 40e6 });
  assert.match(output("-o", "summary", "--by", "port", SHOP), /I\/O by port\n +38.5% +5432: /);
  const paused = recording(`jdk.GCPhasePause for=7 name=Remark
jdk.SocketRead for=1 stack=A.a port=1`);
  const { splits } = report("--where", "port=1", "--by", "name", paused);
  assert.deepEqual(splits.map(totalsOf), [{ Remark: 7e6 }]);
});

test("a mistake gets a message that shows the way", () => {
  assert.match(failure("--by", "prot", SHOP), /^1 .*did you mean port\?.*endpoint, .*host/);
  assert.match(failure("--cpu", "--by", "port", SHOP), /^1 .*no event of the cpu profile has/);
  assert.match(failure("--where", "port=80", SHOP), /^1 .*commonest are '5432', '443'\n/);
  assert.match(failure("--where", "host=peer 1 (port 5432)", SHOP), /^1 .*give the real value/);
  assert.match(failure("--where", "port=443", "--where", "host=db", SHOP), /left after --where/);
  assert.match(failure("--field", "hots", "--io", SHOP), /^0 .*did you mean host\?/);
  assert.deepEqual(report("--field", "host, path,", SHOP).fields.put_in, ["host", "path"]);
  for (const clause of ["port", "=1", "port=(other values)"])
    assert.match(failure("--where", clause, SHOP), /^2 /);
});

test("a field keeps its weightiest values, and --where finds the others", () => {
  const lines = Array.from({ length: 1200 }, (_, i) => `a.Job stack=A.a for=1 id=${i} times=2`);
  const input = recording([...lines, "a.Job stack=A.slow for=900 id=-1"].join("\n"));
  const totals = roots("--by", "id", input);
  assert.equal(Object.keys(totals).length, 1001);
  assert.deepEqual([totals["[id=-1]"], totals["[id=(other values)]"]], [1, 2 * 201]);
  assert.match(failure("--by", "id", input), /^0 .*keeps its 1000 weightiest values/);
  for (const id of [0, 999, 1199])
    assert.deepEqual(collapsed("--where", `id=${id}`, input), { "A.a": 2 });
});

test("a long value is cut, except where --where names it", () => {
  const long = "x".repeat(1500);
  const input = recording(`a.Job stack=A.a id=${long}1\na.Job stack=A.b id=${long}2`);
  assert.deepEqual(roots("--by", "id", input), { [`[id=${"x".repeat(1000)}…]`]: 2 });
  assert.deepEqual(collapsed("--where", `id=${long}2`, input), { "A.b": 1 });
});

test("a field with very many values folds whole, whatever the jobs", () => {
  const count = 210_000;
  const input = recording(
    Array.from({ length: count }, (_, i) => `a.Job stack=A.a id=${i} kind=${i % 3}`).join("\n"),
  );
  for (const jobs of ["-j1", "-j4"]) {
    assert.deepEqual(roots(jobs, "--by", "id", input), { "[id=(other values)]": count });
    assert.deepEqual(roots(jobs, "--by", "id", "--where=id=7", "--where=id=209999", input), {
      "[id=209999]": 1,
      "[id=7]": 1,
    });
  }
  assert.match(failure("--by", "id", input), /^0 .*has over 200000 values/);
  const everything = (jobs) => output(jobs, "--field=all", "-o", "html", input, "-");
  assert.equal(everything("-j1"), everything("-j4"));
});

test("stand-ins are ranks by weight, with a port or a plain extension", () => {
  const clients = [1, 2, 3, 4, 5].map(
    (i) => `jdk.SocketRead for=1 stack=A.a host=client port=${40000 + i}`,
  );
  const { splits } = report(
    recording(`${clients.join("\n")}
jdk.SocketRead for=9 stack=A.a host=db port=5432 times=7
jdk.SocketRead for=9 stack=A.a host=db port=50051 times=6
jdk.FileRead for=1 stack=A.a path=/var/app.log times=3
jdk.FileRead for=1 stack=A.a path=/secret.hunter2token times=2
jdk.FileRead for=1 stack=A.a path=/home/.ssh`),
  );
  const values = (name) => splits.find((s) => s.by === name).values.map((v) => v.value);
  assert.deepEqual(values("host"), [
    "peer 1 (port 5432)",
    "peer 2 (port 50051)",
    "(none)",
    "peer 3 (client ports)",
  ]);
  assert.deepEqual(values("path"), ["(none)", "file 1 (.log)", "file 2", "file 3"]);
});

test("a real JVM's ports, classes and custom fields", () => {
  const { path, ports } = recordPlanted();
  const writes = (port) => sum(collapsed("--where", `port=${port}`, path));
  assert.deepEqual(ports.map(writes), [3, 5]);
  const thrown = ["--exceptions", "--where", "class=java/util/EmptyStackException", path];
  assert.equal(sum(collapsed(...thrown)), 2);
  assert.deepEqual(roots("--by", "customer", path), {
    "[customer=secret-customer]": 4,
    "[customer=secret-guest]": 2,
  });
  const { splits } = report("--field", "all", "--event", "shop.Order", path);
  const own = splits.filter((split) => split.profile === "shop.Order");
  assert.deepEqual(Object.fromEntries(own.map((split) => [split.by, split.values[0].value])), {
    card: "4111111111111111",
    change: "-7",
    clerk: "main",
    customer: "secret-customer",
    "event.state": "secret-state",
    express: "true",
    grade: "é",
    payment: "java.util.BitSet",
    price: "19.99",
    ratio: "0.1",
  });
  const causes = report("--by", "operation", path).splits.flatMap((split) => split.values);
  assert.ok(causes.some(({ value }) => /Collect/.test(value)));
});
