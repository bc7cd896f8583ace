// Threads that are held up for a while or throughout: pools, locks, slow calls and pinning.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  ASPROF,
  assertFirst,
  assertQuiet,
  beat,
  FOR_LOCK,
  FOR_POOL,
  FOR_RESULT,
  FOR_SOCKET,
  FOR_WORK,
  HANDLE,
  JDK,
  poolOutage,
  RECORDERS,
  service,
  threads,
  WORKER,
  wall,
} from "../support/troubles.js";

for (const recorder of RECORDERS) {
  const check = (name, body) => test(`${recorder.name}: ${name}`, body);
  const minute = (...lines) => service(recorder, 60, lines);
  const allWait = (way, names, stack, range, ...rhythm) =>
    names.map((own) => recorder.waits(way, own, stack, range, ...rhythm));

  check("an exhausted pool is blamed on its holders, and its victims come next", () => {
    const { frames } = assertFirst(minute(poolOutage(recorder, [20, 35])), {
      kind: "pool-exhaustion",
      culprit: "app/Bank.charge",
      during: [20, 35],
    });
    assert.ok(frames.includes("app/Shop.browse"));
  });

  check("a pool that is still exhausted at the end is ongoing", () => {
    const { text } = assertFirst(minute(poolOutage(recorder, [40, 60])), {
      kind: "pool-exhaustion",
      culprit: "app/Bank.charge",
      during: [40, 60],
      ongoing: true,
    });
    assert.match(text, /^Since \d\d:\d\d:\d\d \S+, and still at the end: 8 web-\* threads queue/);
  });

  check("workers that wait for work, and rare waits for a connection, are no finding", () => {
    assertQuiet(minute(allWait(FOR_WORK, threads("web", 8, 7), WORKER, [20, 35], 1)));
    assertQuiet(minute(allWait(FOR_POOL, threads("web", 3, 7), HANDLE, [20, 35], 0.05, 3)));
  });

  check("a pool without a free worker is blamed on its tasks, not on who awaits them", () => {
    const input = minute(
      allWait(FOR_SOCKET, threads("job", 3), `${WORKER};app/Job.run;app/Pdf.fetch`, [20, 35], 1),
      allWait(FOR_RESULT, threads("web", 8, 7), `${HANDLE};app/Shop.invoice`, [20, 35], 1),
    );
    assertFirst(input, { kind: "pool-exhaustion", culprit: "app/Pdf.fetch", during: [20, 35] });
  });

  check("a lock is blamed on what its holder runs", () => {
    const input = minute(
      allWait(FOR_LOCK, threads("web", 8, 7), `${HANDLE};app/Cache.get`, [20, 35], 1),
      recorder.runs("timer", `${WORKER};app/Cache.rebuild`, [20, 35], 1),
    );
    assertFirst(input, { kind: "lock-contention", culprit: "app/Cache.rebuild", during: [20, 35] });
  });

  check("a steady convoy is a bottleneck, and a lock that is seldom contended is not", () => {
    const convoy = (...rhythm) =>
      minute(
        allWait(FOR_LOCK, threads("web", 6, 7), `${HANDLE};app/Audit.append`, [0, 60], ...rhythm),
      );
    assertFirst(convoy(0.2), {
      kind: "bottleneck",
      culprit: "app/Audit.append",
      during: [0, 60],
      ongoing: true,
    });
    assertQuiet(convoy(0.05, 0.5));
  });

  check("a steady call is a bottleneck only when it takes all of a pool's threads", () => {
    const calls = (count) =>
      minute(
        allWait(
          FOR_SOCKET,
          threads("job", count),
          `${WORKER};app/Job.run;app/Db.query`,
          [0, 60],
          0.2,
        ),
        allWait(FOR_WORK, threads("job", 8 - count, count + 1), WORKER, [0, 60], 1),
      );
    assertFirst(calls(8), {
      kind: "bottleneck",
      culprit: "app/Db.query",
      during: [0, 60],
      ongoing: true,
    });
    assertQuiet(calls(4));
  });

  check("a call that turns slow is a shift, and one thread's long job is not", () => {
    const slow = (count, range) =>
      minute(allWait(FOR_SOCKET, threads("web", count, 7), `${HANDLE};app/Stock.ask`, range, 0.5));
    assertFirst(slow(4, [30, 60]), {
      kind: "shift",
      culprit: "app/Stock.ask",
      during: [30, 60],
      ongoing: true,
    });
    assertQuiet(slow(1, [20, 35]));
  });
}

const VIRTUAL =
  "jdk/internal/vm/Continuation.enter;java/lang/VirtualThread.run;app/Web.handle;app/Config.fetch";

test("the JDK: pinning is found from its event, unless it is brief", () => {
  const pinned = (millis) =>
    service(
      JDK,
      60,
      [1, 2].map(
        (id) =>
          `jdk.VirtualThreadPinned at=20000 for=${millis} thread=v-${id}:0:${100 + id} stack=${VIRTUAL} ` +
          `carrierThread=carrier-${id} pinnedReason=Native%20frame\n` +
          JDK.waits(
            FOR_SOCKET,
            `v-${id}:0:${100 + id}`,
            VIRTUAL,
            [20, 20 + millis / 1000],
            millis / 1000,
          ),
      ),
    );
  const { details } = assertFirst(pinned(3000), {
    kind: "pinning",
    culprit: "app/Config.fetch",
    during: [20, 23],
  });
  assert.match(details, /the reason as: Native frame\./);
  assertQuiet(pinned(100));
});

test("async-profiler: pinning is found from the carriers' stacks, unless it is brief", () => {
  const stack = `java/util/concurrent/ForkJoinPool.runWorker;${VIRTUAL};java/lang/VirtualThread.parkOnCarrierThread;jdk/internal/misc/Unsafe.park`;
  const pinned = (seconds) =>
    service(
      ASPROF,
      60,
      threads("ForkJoinPool-1-worker", 2).map((own) =>
        wall(own, stack, [20, 20 + seconds], seconds),
      ),
    );
  assertFirst(pinned(3), { kind: "pinning", culprit: "app/Config.fetch", during: [20, 23] });
  assertQuiet(pinned(0.1));
});

test("a short pile-up of reads is a wait for I/O, and a single one is not", () => {
  const reads = (count) =>
    service(JDK, 60, [
      `jdk.SocketRead bytesRead=1 ${beat([0, 60], 0.1)} for=5 thread=web-1 stack=${HANDLE};app/Db.query`,
      threads("web", count, 7).map((own) =>
        JDK.waits(FOR_SOCKET, own, `${HANDLE};app/Stock.ask`, [30, 31], 1),
      ),
    ]);
  assertFirst(reads(6), { kind: "io-wait", culprit: "app/Stock.ask", during: [30, 31] });
  assertQuiet(reads(1));
});
