// What is made of all the detectors' findings: one per trouble, a verdict, blind spots, a gate.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { output, recording, report, run, scratch } from "../support/program.js";
import {
  ASPROF,
  assertFirst,
  FOR_LOCK,
  FOR_SOCKET,
  findingsOf,
  HANDLE,
  JDK,
  poolOutage,
  RECORDERS,
  record,
  service,
  spin,
  threadDump,
  threads,
  throws,
  usualWork,
  WORKER,
} from "../support/troubles.js";

const HEALTHY = service(JDK, 60);
const OUTAGE = service(JDK, 60, [
  poolOutage(JDK, [20, 35]),
  throws(`${HANDLE};app/Shop.parse`, [0, 60], 10),
  throws(`${HANDLE};app/Shop.timeOut`, [30, 33], 500),
]);

test("a cause takes in the errors that follow from it", () => {
  const [first, ...others] = findingsOf(OUTAGE);
  assert.deepEqual([first.kind, others], ["pool-exhaustion", []]);
  assert.ok(first.effects.includes("exception-spike"));
  assert.match(first.details, /a burst of exceptions\.$/);
});

test("troubles at different times stay apart, the more harmful first", () => {
  const input = service(JDK, 120, [poolOutage(JDK, [20, 35]), spin(JDK, [105, 120])]);
  assert.deepEqual(
    findingsOf(input).map(({ kind }) => kind),
    ["pool-exhaustion", "runaway-thread"],
  );
});

for (const recorder of RECORDERS) {
  for (const minutes of [1, 60, 1440]) {
    const end = 60 * minutes;
    const calls = recorder.waits(
      FOR_SOCKET,
      "web-1",
      `${HANDLE};app/Db.query`,
      [0, end],
      0.05,
      0.5,
    );

    test(`${recorder.name}: 15 s of trouble are found in ${minutes} minutes`, () => {
      const during = [end / 2, end / 2 + 15];
      assertFirst(service(recorder, end, [calls, poolOutage(recorder, during)]), {
        kind: "pool-exhaustion",
        culprit: "app/Bank.charge",
        during,
        slack: 3,
      });
      assertFirst(service(recorder, end, [calls, spin(recorder, [end - 15, end])]), {
        kind: "runaway-thread",
        culprit: "app/Mail.validate",
        during: [end - 15, end],
        ongoing: true,
        slack: 3,
      });
    });
  }
}

test("what is steady in one period of a source is not said to be there throughout", () => {
  const convoy = (range) =>
    threads("web", 6, 7).map((own) =>
      JDK.waits(FOR_LOCK, own, `${HANDLE};app/Audit.append`, range, 0.2),
    );
  const periods = (...troubled) =>
    recording(
      [0, 100, 200]
        .flatMap((start) => [
          JDK.head(30, `start=${1000 * start}`),
          usualWork(JDK, [start, start + 30]),
          troubled.includes(start) ? convoy([start, start + 30]) : [],
          JDK.tail(),
        ])
        .flat()
        .join("\n"),
    );
  const found = { kind: "bottleneck", culprit: "app/Audit.append" };
  assert.match(assertFirst(periods(100), { ...found, during: [100, 130] }).text, /^At /);
  assert.match(
    assertFirst(periods(200), { ...found, during: [200, 230], ongoing: true }).text,
    /^Since /,
  );
  assert.match(
    assertFirst(periods(0, 100, 200), { ...found, during: [0, 230], ongoing: true }).text,
    /^Throughout/,
  );
});

test("a trouble in one of many short periods is found", () => {
  const lines = Array.from({ length: 500 }, (_, i) => [
    JDK.head(20, `start=${100_000 * i}`),
    usualWork(JDK, [100 * i, 100 * i + 20], 2),
    i === 70 ? poolOutage(JDK, [7006, 7014]) : [],
    JDK.tail(),
  ]);
  assertFirst(recording(lines.flat(Infinity).join("\n")), {
    kind: "pool-exhaustion",
    culprit: "app/Bank.charge",
    during: [7006, 7014],
  });
});

test("the findings do not depend on --jobs", () => {
  const inputs = [1, 2, 3].map((pid) =>
    service(JDK, 1200, poolOutage(JDK, [200 * pid, 200 * pid + 15]), `pid=${pid}`),
  );
  const [alone, together] = ["1", "4"].map((jobs) => findingsOf("--jobs", jobs, ...inputs));
  assert.ok(alone.length);
  assert.deepEqual(together, alone);
});

test("the verdict lists what this recording let it check, and is empty beside a finding", () => {
  const { verdict } = report(HEALTHY);
  assert.match(verdict, /^Nothing stands out\. Checked: spikes and stalls, .*spinning threads/);
  assert.doesNotMatch(verdict, /deadlocks|memory leaks|slow requests/);
  assert.ok(output("-o", "summary", HEALTHY).startsWith(`Findings\n  ${verdict}\n`));
  assert.match(
    report(service(JDK, 60, threadDump(30, [{ name: "main", stack: WORKER }]))).verdict,
    /deadlocks/,
  );
  assert.match(report(service(JDK, 3)).verdict, /too little here/);
  assert.equal(report(OUTAGE).verdict, "");
});

test("each blind spot goes once the recording has what it lacked", () => {
  const keysOf = (input) => report(input).blind_spots.map(({ key }) => key);
  const remedies = {
    wall: service(ASPROF, 10),
    "thread-dumps": service(JDK, 10, threadDump(5, [{ name: "main", stack: WORKER }])),
    "jvm-events": service(JDK, 10, "jdk.GCPhasePause at=500 for=2"),
    requests: service(JDK, 10, "app.Request at=500 for=20 endpoint=/a"),
    "live-objects": service(
      JDK,
      10,
      `jdk.OldObjectSample at=900 stack=${HANDLE} allocationTime=500000000`,
    ),
    exceptions: OUTAGE,
  };
  assert.deepEqual(keysOf(HEALTHY), Object.keys(remedies));
  for (const [key, input] of Object.entries(remedies)) assert.ok(!keysOf(input).includes(key), key);
  assert.ok(keysOf(OUTAGE).includes("unended-waits"));
  assert.ok(keysOf(record(JDK, 10, poolOutage(JDK, [0, 10]))).includes("cpu"));
  assert.ok(
    keysOf(service(JDK, 10, JDK.runs("web-1", "[truncated];a/A.a", [0, 10], 0.1))).includes(
      "cut-stacks",
    ),
  );
  const summary = output("-o", "summary", OUTAGE);
  for (const { text, remedy } of report(OUTAGE).blind_spots)
    assert.ok(summary.includes(`  ${text}\n    ${remedy}\n`));
});

test("what options leave out is not said to be unrecorded", () => {
  for (const options of [["--cpu"], ["-I", ".*Shop.parse"], ["--where", "thread=web-2"]])
    assert.deepEqual(
      report(...options, OUTAGE)
        .blind_spots.map(({ key }) => key)
        .filter((key) => key !== "jvm-events"),
      ["options"],
    );
});

test("--fail-on gives status 4 for a finding or an effect of that kind", () => {
  const status = (kinds, input) => run(["-o", "summary", "--fail-on", kinds, input]).status;
  assert.deepEqual(
    ["any", "pool-exhaustion", "deadlock,exception-spike", "deadlock"].map((kinds) =>
      status(kinds, OUTAGE),
    ),
    [4, 4, 4, 0],
  );
  assert.equal(status("any", HEALTHY), 0);
});

test("--fail-on writes the whole output first, a page too", () => {
  for (const format of ["html", "json", "summary"]) {
    const [gated, plain] = [scratch("gated"), scratch("plain")];
    assert.equal(run(["-o", format, "--fail-on", "any", OUTAGE, gated]).status, 4);
    output("-o", format, OUTAGE, plain);
    assert.deepEqual(readFileSync(gated), readFileSync(plain));
  }
});

test("--fail-on refuses an unknown kind, and writes nothing", () => {
  const path = scratch("page.html");
  const { status, stderr } = run(["--fail-on", "deadlock,dedlock", OUTAGE, path]);
  assert.deepEqual([status, existsSync(path)], [2, false]);
  assert.match(stderr, /dedlock/);
});
