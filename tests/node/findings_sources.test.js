// Fleets and releases: sources against their peers, and a target against its baseline.
import assert from "node:assert/strict";
import { test } from "node:test";
import { output, report, run } from "../support/program.js";
import {
  assertFirst,
  assertQuiet,
  beat,
  FOR_POOL,
  findingsOf,
  HANDLE,
  JDK,
  poolOutage,
  RECORDERS,
  record,
  service,
  threads,
  usualWork,
} from "../support/troubles.js";

const logging = (recorder, cores) =>
  threads("web", 4).map((own) =>
    recorder.runs(own, `${HANDLE};app/Debug.dump`, [0, 60], cores / 4),
  );
const pod = (recorder, pid, lines = [], load = 1) =>
  record(recorder, 60, [usualWork(recorder, [0, 60], load), lines], `pid=${pid}`);
const STEADY = { culprit: "app/Debug.dump", during: [0, 60], ongoing: true };

for (const recorder of RECORDERS) {
  const peers = [1, 2, 3].map((pid) => pod(recorder, pid));

  test(`${recorder.name}: a source that runs other code is an outlier, and a busier one is not`, () => {
    const { sources } = assertFirst([...peers, pod(recorder, 4, logging(recorder, 0.4))], {
      ...STEADY,
      kind: "outlier-source",
    });
    assert.deepEqual(sources, [3]);
    assertQuiet(...peers, pod(recorder, 4, [], 4));
  });

  test(`${recorder.name}: what costs more in the target is a regression, and more load is not`, () => {
    const slower = pod(recorder, 4, logging(recorder, 0.2));
    assertFirst(["--diff", peers[0], slower], { ...STEADY, kind: "regression" });
    assertQuiet("--diff", slower, peers[0]);
    assertQuiet("--diff", peers[0], pod(recorder, 4, [], 3));
  });
}

const HEALTHY = [1, 2, 3].map((pid) => pod(JDK, pid));
const outage = (pid) => pod(JDK, pid, poolOutage(JDK, [20, 35]));

test("another program is no outlier, nor is one of two", () => {
  assertQuiet(
    ...HEALTHY,
    record(JDK, 60, JDK.runs("main", "batch/Job.run", [0, 60], 0.5), "pid=4"),
  );
  assertQuiet(HEALTHY[0], pod(JDK, 4, logging(JDK, 0.4)));
});

test("one trouble in several sources is one finding", () => {
  const [first] = findingsOf(HEALTHY[0], outage(2), outage(3));
  assert.deepEqual([first.kind, first.sources], ["pool-exhaustion", [1, 2]]);
  assert.match(first.text, /^In 2 of 3 sources, /);
  assert.match(first.fragment, /&sources=1,2$/);
});

test("an incident in one source is told as such, not as a difference from its peers", () => {
  const kinds = findingsOf(...HEALTHY, outage(4)).map(({ kind }) => kind);
  assert.deepEqual(kinds, ["pool-exhaustion"]);
});

test("--diff drops the findings that both sides have", () => {
  const { findings, verdict } = report("--diff", outage(1), outage(2));
  assert.deepEqual(findings, []);
  assert.match(verdict, /^Nothing is worse in the target\. Checked: regressions, /);
  assertQuiet("--diff", outage(1), HEALTHY[1]);
  assert.equal(findingsOf("--diff", HEALTHY[0], outage(2))[0].frames[0], "app/Bank.charge");
});

/** An outage of two hundred threads. */
const DISASTER = [
  poolOutage(JDK, [20, 50]),
  threads("web", 200, 30).map((own) =>
    JDK.waits(FOR_POOL, own, `${HANDLE};app/Shop.browse`, [20, 50], 1),
  ),
];
const collecting = (pid, lines) =>
  pod(JDK, pid, [
    lines,
    `jdk.SystemGC ${beat([10, 60], 10)} for=100 thread=web-1 stack=${HANDLE};app/Cache.tidy;java/lang/System.gc`,
  ]);

test("--fail-on finds a kind that a far worse trouble would hide, and shows it", () => {
  const inputs = [pod(JDK, 1, DISASTER), collecting(2, [])];
  const kindsOf = (findings) => findings.map(({ kind }) => kind);
  assert.deepEqual(kindsOf(findingsOf(...inputs)), ["pool-exhaustion"]);
  const { status, stdout } = run(["-o", "json", "--fail-on", "explicit-gc", ...inputs, "-"]);
  assert.equal(status, 4);
  assert.deepEqual(kindsOf(JSON.parse(stdout).findings), ["pool-exhaustion", "explicit-gc"]);
});

test("with --diff, a far worse trouble that both sides have hides nothing", () => {
  const [first] = findingsOf("--diff", pod(JDK, 1, DISASTER), collecting(2, DISASTER));
  assert.equal(first?.kind, "explicit-gc");
});

test("--diff gives both sides' totals, and the functions that changed", () => {
  const sides = ["--diff", HEALTHY[0], pod(JDK, 4, logging(JDK, 0.2))];
  const [{ baseline, total, changes }] = report(...sides).profiles;
  assert.deepEqual(
    [baseline, total],
    [report(sides[1]), report(sides[2])].map(({ profiles }) => profiles[0].total),
  );
  assert.deepEqual(changes, [{ name: "app/Debug.dump", total: total - baseline, baseline: 0 }]);
  assert.match(
    output("-o", "summary", ...sides),
    /CPU \(--cpu\): .* → .* a second \(\+50%\)\n +app\/Debug\.dump: 0.* → /,
  );
});

test("totals by source add up, and are null where a profile was not recorded", () => {
  const inputs = [HEALTHY[0], pod(JDK, 2, poolOutage(JDK, [20, 35]), 2)];
  const { profiles } = report(...inputs);
  const totalsOf = (key) => profiles.find((profile) => profile.key === key).by_source;
  assert.deepEqual(
    totalsOf("cpu"),
    inputs.map((input) => report(input).profiles[0].total),
  );
  assert.deepEqual(totalsOf("io"), [null, 30e9]);
  assert.match(
    output("-o", "summary", ...inputs),
    /Totals by source\n.*: cpu [^\n]*\n.*: cpu .*; io 30 s/,
  );
  assert.doesNotMatch(output("-o", "summary", service(JDK, 10)), /Totals by source/);
});
