// Which process wrote a chunk, which thread is which, and what its clock says.
import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage, sceneOf, stacksOf } from "../support/model.js";
import {
  collapsed,
  EPOCH,
  page,
  recording,
  report,
  run,
  seededRandom,
  setting,
  sum,
} from "../support/program.js";

const library = (address) => `jdk.NativeLibrary name=/jdk/libjvm.so baseAddress=${address}`;
const samples = (name, rest = "") =>
  `jdk.ExecutionSample stack=A.${name} state=STATE_DEFAULT ${rest}`;
const file = (...lines) => recording(lines.join("\n"));
const sourceCount = (...inputs) => report(...inputs).sources.length;

/** The stacks of each source. */
async function bySource(...inputs) {
  const opened = await openPage(page(...inputs));
  const ids = [...opened.manifest.sources.keys()];
  return Promise.all(ids.map(async (id) => stacksOf(await sceneOf(opened, { sources: id }))));
}

test("two pods with pid 1 that start together keep their samples", () => {
  const threads = "thread=main:2:3";
  for (const [a, b] of [
    [library(2 ** 46), library(2 ** 46 + 2 ** 38)],
    ["", ""],
  ]) {
    const inputs = [
      file("chunk", samples("a", `times=158 ${threads}`), a),
      file("chunk producer=asprof started=1600000000085", samples("b", `times=97 ${threads}`), b),
    ];
    assert.equal(sourceCount(...inputs), 2);
    assert.deepEqual(collapsed("--cpu", ...inputs), { "A.a": 158, "A.b": 97 });
  }
});

test("two recorders of one process are one source, on any good evidence", () => {
  const both = (...lines) => [lines, lines];
  const workers = [samples("a", "thread=one:4711:20"), samples("a", "thread=two:4712:21")];
  const cases = [
    ["", "", [[library(2 ** 46)], [library(2 ** 46 + 3e6)]]],
    ["pid=4700", "pid=4700 started=1599999999860", both()],
    ["pid=4700", "started=unknown", both(...workers)],
  ];
  for (const [jdk, asprof, [jdkLines, asprofLines]] of cases) {
    const inputs = [
      file(`chunk ${jdk}`, samples("a"), ...jdkLines),
      file(`chunk producer=asprof ${asprof}`, samples("a"), ...asprofLines),
    ];
    assert.equal(sourceCount(...inputs), 1, asprof);
  }
});

test("ten replicas with files missing give ten sources, each with its own samples", async () => {
  const random = seededRandom(7);
  const [inputs, expected] = [[], []];
  for (let replica = 0; replica < 10; replica++) {
    const address = 2 ** 46 + replica * 2 ** 32;
    const own = (at) => samples(`r${replica}`, `at=${at + 500} thread=main:2:3`);
    let count = 0;
    for (let at = 0; at < 5000; at += 1000) {
      const start = at + replica;
      if (random(3)) {
        count++;
        const chunk = `chunk producer=asprof start=${start} length=980`;
        inputs.push(file(chunk, own(at), library(address + 3e6)));
      }
      const wait = `jdk.ThreadSleep at=${at + 500} for=1 stack=A.r${replica}`;
      if (random(3) || !at) inputs.push(file(`chunk start=${start}`, wait, library(address)));
    }
    expected.push(count ? { [`A.r${replica}`]: count } : {});
  }
  assert.deepEqual(await bySource(...inputs), expected);
});

test("of JVMs that started in the same millisecond, the one with the closest clock goes on", async () => {
  const chunk = (name, start, stepped) =>
    file(`chunk start=${start} stepped=${stepped}`, samples(name, `at=${start}`));
  assert.deepEqual(await bySource(chunk("a", 0, 0), chunk("b", 1, 3), chunk("b", 5000, 3)), [
    { "A.a": 1 },
    { "A.b": 2 },
  ]);
});

test("recordings that name no process join only if they share threads", () => {
  const chunk = (start, thread) =>
    file(
      `chunk producer=asprof started=unknown start=${start}`,
      samples("a", `at=${start} thread=${thread}`),
    );
  for (const [first, start, second, count] of [
    ["main:7000:1", 5000, "main:7000:1", 1],
    ["main:7000:1", 5000, "DestroyJavaVM:7000:9", 1],
    ["main:7000:1", 1001, "main:9000:1", 2],
    // In a container, the next file of a loop; and a restart.
    ["main:7:1", 1001, "main:7:1", 1],
    ["main:7:1", 5000, "main:7:1", 2],
  ])
    assert.equal(sourceCount(chunk(0, first), chunk(start, second)), count, `${start} ${second}`);
});

test("a profiler's chunk behind the JDK's in one file is of the same process", () => {
  const input = file(
    "chunk",
    samples("jdk", "at=500 thread=main:17:1"),
    "chunk producer=asprof started=unknown start=200",
    samples("asprof", "at=500 thread=DestroyJavaVM:17:16"),
  );
  assert.equal(sourceCount(input), 1);
  assert.deepEqual(collapsed(input), { "A.asprof": 1 });
});

test("scrubbed copies of a chunk add up to the chunk, in any order", () => {
  const lock = "jdk.JavaMonitorEnter for=5 thread=other:9:9 stack=A.lock monitorClass=B";
  const [early, late] = [
    samples("a", "thread=x:7:7 times=20 every=1"),
    samples("a", "thread=x:7:7 at=500"),
  ];
  const copies = [file(early, late), file(lock, early, "jdk.ThreadSleep for=1 stack=A.nap")];
  for (const inputs of [copies, copies.toReversed(), [...copies, ...copies]]) {
    assert.deepEqual(collapsed("--cpu", "-t", ...inputs), { "[x tid=7];A.a": 21 });
    assert.deepEqual(collapsed("--lock", "-t", ...inputs), { "[other tid=9];A.lock;B": 1 });
  }
});

test("a thread that changes its name is one thread, and one that gets an old id is another", () => {
  const threads = (...names) => {
    const chunks = names.map(
      (name, i) =>
        `chunk producer=asprof start=${i}000\n${samples("a", `at=${i}000 thread=${name}`)}`,
    );
    return collapsed("--threads", file(...chunks));
  };
  assert.deepEqual(threads("main:70:3", "DestroyJavaVM:70:23"), { "[main tid=70];A.a": 2 });
  assert.deepEqual(threads("job-1:70:30", "job-2:70:30"), { "[job-1 tid=70];A.a": 2 });
  assert.deepEqual(threads("old:70:30", "new:70:99"), {
    "[old tid=70];A.a": 1,
    "[new tid=70];A.a": 1,
  });
});

test("an unfinished chunk borrows from any earlier one, whichever profiles are read", () => {
  const input = file(
    "chunk producer=asprof",
    "jdk.JavaMonitorEnter for=5 stack=A.first thread=early:70:1",
    "chunk producer=asprof start=1000",
    "jdk.JavaMonitorEnter at=1000 for=5",
    "chunk producer=asprof start=2000 bare=1",
    "jdk.ExecutionSample at=2100 stackkey=1 state=STATE_DEFAULT",
  );
  assert.deepEqual(collapsed("--cpu", input), { "A.first": 1 });
  assert.equal(report(input).profiles[0].top_functions[0].name, "A.first");
});

/** Ten seconds of sleep in two chunks. In the first, the wall clock jumps by `step` ms. */
function stepped(step, rate = "", beat = "") {
  const naps = (at, count) => `jdk.ThreadSleep at=${at} for=500 every=500 times=${count} stack=A.a`;
  return file(
    `chunk length=${9000 + step} ${rate}`,
    naps(0, 17),
    beat,
    `chunk start=${9000 + step} stepped=${step} ${rate}`,
    // The first of these began in the chunk before.
    naps(8750 + step, 1),
    naps(9250 + step, 1),
    `jdk.ThreadSleep at=${9500 + step} for=500 stack=A.a thread=other`,
  );
}

const BEAT = `jdk.CPULoad at=500 every=1000 times=9 jvmUser=0.5\n${setting("jdk.CPULoad", "period", "1000%20ms")}`;

test("a step of the wall clock changes no duration", () => {
  const cases = [[5000], [-3000], [3_600_000], [5000, "rate=1000000001", BEAT]];
  for (const input of cases.map((args) => stepped(...args))) {
    assert.equal(Math.round(sum(collapsed("--wait", "--total", input)) / 1e6), 10_000);
    assert.equal(sourceCount(input), 1);
    assert.match(run(["-o", "summary", input]).stderr, /the wall clock jumped/);
  }
  assert.deepEqual(report(stepped(5000)).sources[0].recorded, [
    [EPOCH, EPOCH + 9000],
    [EPOCH + 14_000, EPOCH + 15_000],
  ]);
});

test("a step in the only chunk leaves no idle time at its end", () => {
  const [[from, to]] = report(file("chunk length=60000", samples("a"), BEAT)).sources[0].recorded;
  assert.equal(Math.round((to - from) / 500), 17);
});

test("a wrong tick rate is still no step", () => {
  for (const beat of ["", BEAT]) {
    const input = stepped(0, "rate=800000000", beat);
    assert.equal(Math.round(sum(collapsed("--wait", "--total", input)) / 1e6), 10_000);
    assert.equal(run(["-o", "summary", input]).stderr, "");
  }
});
