// Which activity each row has, and which waits are idle.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  collapsed,
  NEEDS_SHARED,
  recording,
  report,
  setting,
  shared,
  sum,
  THREAD_FILTER,
} from "../support/program.js";

const THREAD = "java/lang/Thread.run";
const POOL = `${THREAD};java/util/concurrent/ThreadPoolExecutor.runWorker`;
const VIRTUAL = "jdk/internal/vm/Continuation.enter;java/lang/VirtualThread.run";
const CARRIER = "java/util/concurrent/ForkJoinPool.runWorker";
const PARK = "jdk/internal/misc/Unsafe.park";
const TAKE = `java/util/concurrent/LinkedBlockingQueue.take;${PARK}`;
const GET_TASK = `${POOL};java/util/concurrent/ThreadPoolExecutor.getTask;${TAKE}`;
const AWAIT_WORK = `${CARRIER};java/util/concurrent/ForkJoinPool.awaitWork;${PARK}`;
const SLEEP = "java/lang/Thread.sleep";
const WAIT = "java/lang/Object.wait";
const GET = `java/util/concurrent/CompletableFuture.get;${PARK}`;
const LOCK = `java/util/concurrent/locks/ReentrantLock.lock;${PARK}`;
const SELECT = "sun/nio/ch/SelectorImpl.select;sun/nio/ch/EPoll.wait";
const READ = "java/net/SocketInputStream.read;java/net/SocketInputStream.socketRead0";
const READ_FILE = "java/io/FileInputStream.read";
const calls = (count) => Array.from({ length: count }, (_, i) => `a/A.step${i}`).join(";");

const SECONDS = 20;
const JDK = `chunk length=${SECONDS}000`;

/** Samples for `share` of each second in which the thread is there. */
function wall(
  stack,
  { share = 0.4, from = 0, seconds = SECONDS, state = "SLEEPING", thread = "t" } = {},
) {
  const samples = Math.round(10 * share);
  return (
    `profiler.WallClockSample at=${from * 1000} times=${seconds} every=1000 thread=${thread} ` +
    `state=STATE_${state} samples=${samples} timeSpan=${(samples - 1) * 100e6} stack=${stack}`
  );
}

const asprof = (...lines) => `chunk producer=asprof length=${SECONDS}000
${lines.join("\n")}
jdk.ExecutionSample thread=other state=STATE_DEFAULT stack=a/A.other
${setting("jdk.ExecutionSample", "wall", 100e6)}
${THREAD_FILTER}`;
const sampled = (...lines) => recording(asprof(...lines));
const activitiesOf = (input) => Object.keys(collapsed("--wall", "--by", "activity", input)).sort();
const isAllIdle = (input) =>
  activitiesOf(input).every((stack) => stack.startsWith("[activity=idle]"));

/** Each row is an expected activity, a stack, and perhaps options for wall(). All are one thread's. */
function assertActivities(...rows) {
  const input = sampled(...rows.map(([, stack, options]) => wall(stack, options)));
  assert.deepEqual(
    activitiesOf(input),
    rows.map(([activity, stack]) => `[activity=${activity}];${stack}`).sort(),
  );
}

function busyMillis(input, ...options) {
  const millis = {};
  for (const [stack, nanos] of Object.entries(
    collapsed("--busy", "--by", "activity", ...options, input),
  )) {
    const [, activity] = stack.match(/^\[activity=(\w+)\]/);
    millis[activity] = (millis[activity] ?? 0) + nanos / 1e6;
  }
  return millis;
}

const remarkOf = (input) => report("--busy", input).profiles[0].remark;
const RUNS = { state: "RUNNABLE" };
const RARELY = { share: 0.1 };

test("a pool's worker is idle between tasks, and in no task", () => {
  assertActivities(
    ["idle", GET_TASK, RARELY],
    ["wait", `${POOL};a/A.serve;${SLEEP}`],
    ["wait", `${POOL};a/A.serve;${GET}`],
    ["wait", `${POOL};a/A.serve;${TAKE}`],
    ["io", `${POOL};a/A.serve;${READ}`],
    ["lock", `${POOL};a/A.serve;${LOCK}`],
    ["lock", `${POOL};a/A.serve;ObjectMonitor::enter`],
    ["running", `${POOL};a/A.serve`, RUNS],
  );
  assertActivities(["idle", AWAIT_WORK], ["wait", `${CARRIER};a/A.compute;${SLEEP}`]);
  const timer = "java/util/TimerThread.mainLoop";
  assertActivities(["idle", `${timer};${WAIT}`], ["wait", `${timer};a/A.run;${SLEEP}`]);
});

test("a pool that is never out of tasks is busy", () => {
  assertActivities(
    ["wait", `${POOL};a/A.serve;a/A.pay;${SLEEP}`],
    ["wait", `${POOL};a/A.serve;${GET}`],
    ["io", `${POOL};a/A.serve;a/A.pay;${READ}`],
  );
});

test("a loop that keeps a pool's thread for itself rests like any other", () => {
  assertActivities(
    ["idle", `${POOL};a/A.drain;${TAKE}`],
    ["wait", `${POOL};a/A.drain;a/A.pay;${SLEEP}`],
  );
  assertActivities(
    ["idle", `${POOL};a/A.converse;${READ}`],
    ["io", `${POOL};a/A.converse;a/A.pay;${READ}`],
  );
});

test("selectors, acceptors and consumers are idle at any depth", () => {
  for (const call of [
    SELECT,
    "io/netty/channel/epoll/Native.epollWait0",
    "java/net/ServerSocket.accept;sun/nio/ch/Net.poll",
    `k/KafkaConsumer.poll;k/FetchBuffer.fetch;${PARK}`,
    `j/ReservedThread.waitForTask;java/util/concurrent/Semaphore.tryAcquire;${PARK}`,
    `k/Coordinator$HeartbeatThread.run;k/Client.poll;${LOCK}`,
  ])
    assertActivities(["idle", GET_TASK], ["idle", `${POOL};${calls(9)};${call}`, RARELY]);
});

test("a selector that waits for one peer is I/O", () => {
  assertActivities(["io", `${THREAD};a/A.run;k/KafkaConsumer.commitSync;${SELECT}`]);
});

test("waiting for a connection, for room in a queue or for a response is never idle", () => {
  assertActivities(["wait", `a/A.main;h/Pool.getConnection;${TAKE}`]);
  assertActivities([
    "wait",
    `${THREAD};a/A.run;java/util/concurrent/ArrayBlockingQueue.put;${PARK}`,
  ]);
  assertActivities(["io", `${THREAD};a/A.run;sun/net/www/Connection.getInputStream;${READ}`]);
});

test("a thread rests at its outermost wait, and deeper ones are work", () => {
  for (const rest of [TAKE, WAIT, SLEEP, `a/Util.sleepQuietly;${SLEEP}`, SELECT])
    assertActivities(
      ["idle", `${THREAD};a/A.lambda$start$0;a/A.run;a/A.mainLoop;${rest}`, RARELY],
      [
        "wait",
        `${THREAD};a/A.lambda$start$0;a/A.run;a/A.mainLoop;a/A.serve;${SLEEP}`,
        { share: 0.8 },
      ],
    );
  assertActivities(["idle", `${THREAD};a/A.run;${TAKE}`], ["wait", `${THREAD};a/A.run;${SLEEP}`]);
});

test("a wait that is over before a loop begins does not make the loop work", () => {
  assertActivities(
    ["idle", `${THREAD};a/A.run;${WAIT}`, { seconds: 3 }],
    ["idle", `${THREAD};a/A.run;a/A.generate;${SLEEP}`, { from: 4, seconds: 16 }],
  );
});

test("the platform's own waits on a thread do not make its loop work", () => {
  assertActivities(
    ["idle", `${THREAD};java/lang/ClassLoader.loadClass;${READ_FILE}`, RARELY],
    ["idle", `${THREAD};a/A.run;${SLEEP}`],
  );
});

test("a deep wait is idle only if it takes much of its thread's time, and is not too deep", () => {
  assertActivities(["idle", `${THREAD};${calls(4)};${SLEEP}`]);
  assertActivities(["wait", `${THREAD};${calls(4)};${SLEEP}`, RARELY]);
  assertActivities(["wait", `${THREAD};${calls(8)};${SLEEP}`]);
  assertActivities(["wait", `${THREAD};${calls(2)};${GET}`]);
  assertActivities(["wait", `[truncated];a/A.run;${SLEEP}`]);
});

test("a thread that lives briefly is one task", () => {
  assertActivities(["wait", `${THREAD};a/A.serve;${SLEEP}`, { seconds: 2 }]);
  assertActivities(["idle", `${THREAD};a/A.run;${TAKE}`, { seconds: 2 }]);
});

test("a batch without a span still tells how long its thread slept", () => {
  const input = sampled(
    `profiler.WallClockSample state=STATE_SLEEPING samples=200 stack=a/A.run;${SLEEP}`,
  );
  assert.ok(isAllIdle(input));
});

test("the main thread is idle while it sleeps or joins, unless it is a worker", () => {
  assertActivities(
    ["idle", `a/A.main;${calls(8)};${SLEEP}`, RARELY],
    ["idle", `a/A.main;${calls(9)};${GET}`],
    ["io", `a/A.main;${READ}`],
  );
  assertActivities(["idle", `a/A.main;${TAKE}`], ["wait", `a/A.main;a/A.serve;${GET}`]);
});

test("a stream is idle only if its reader does hardly anything else", () => {
  assertActivities(["idle", `${THREAD};a/Pump.run;${READ_FILE}`, { share: 1 }]);
  assertActivities(["io", `${THREAD};a/Pump.run;${READ_FILE}`]);
});

test("the JVM's threads are idle unless they run, and the collector's work is gc", () => {
  assertActivities(
    ["idle", "Thread::call_run;WorkerThread::run;sem_wait"],
    ["idle", `${THREAD};jdk/jfr/Recorder$$Lambda.run;jdk/jfr/Recorder.takeNap;${WAIT}`],
    ["gc", "Thread::call_run;WorkerThread::run;G1Task::work", RUNS],
    ["running", "Thread::call_run;C2Compiler::compile_method", RUNS],
  );
});

test("a thread that the collector or a safepoint holds is in gc, unless it waited anyway", () => {
  assertActivities(
    ["gc", `${POOL};a/A.serve;SafepointSynchronize::block`],
    ["gc", `${POOL};a/A.serve;MemAllocator::allocate;Monitor::wait`],
    ["running", `${POOL};a/A.serve;MemAllocator::allocate`, RUNS],
    ["wait", `${POOL};a/A.serve;${GET};SafepointSynchronize::block`],
    ["idle", `${POOL};a/A.run;${SELECT};SafepointSynchronize::block`, RUNS],
  );
});

test("a blocking call is no running, whatever state the sampler saw", () => {
  assertActivities(
    ["idle", `${GET_TASK};futex_wake`, RUNS],
    ["io", `${POOL};a/A.serve;${READ}`, RUNS],
    ["running", `${POOL};a/A.serve;${READ};copy_to_user`, RUNS],
  );
});

test("inside a request, only a carrier that is back in its pool is idle", () => {
  const span = "profiler.Span at=0 for=5000 tag=a";
  const loop = wall(`${THREAD};a/A.run;${SLEEP}`);
  assert.ok(isAllIdle(sampled(loop)));
  assert.deepEqual(busyMillis(sampled(loop, `${span} thread=t`)), { wait: 2000 });
  assert.deepEqual(busyMillis(sampled(wall(SELECT), `${span} thread=t`)), { io: 2000 });
  assert.ok(isAllIdle(sampled(wall(AWAIT_WORK), `${span} thread=t`)));
});

test("a virtual thread that a sampler finds waiting is pinned, and the rest is said to be missing", () => {
  const stack = `${CARRIER};${VIRTUAL};a/A.serve;a/A.pay`;
  assertActivities(["pinned", `${stack};ObjectMonitor::wait`], ["io", `${stack};${READ_FILE}`]);
  assert.match(remarkOf(sampled(wall(stack, RUNS))), /miss a virtual thread/);
  assert.doesNotMatch(remarkOf(sampled(wall("a/A.run", RUNS))) ?? "", /virtual/);
});

test("an event's type tells the wait where the JDK leaves its frames out", () => {
  const input = recording(`${JDK}
jdk.ThreadSleep for=500 times=20 every=1000 thread=pacer stack=${THREAD};a/A.run
jdk.SocketRead for=500 times=20 every=1000 thread=reader stack=${THREAD};a/A.run bytesRead=1
jdk.JavaMonitorEnter for=500 times=20 every=1000 thread=stuck stack=${THREAD};a/A.run monitorClass=a/B`);
  assert.deepEqual(busyMillis(input), { lock: 10_000 });
  assert.match(remarkOf(input), /Running time is missing/);
});

const ON_VIRTUAL = `thread=v::70 stack=${VIRTUAL};a/A.serve`;
const VIRTUAL_WAITS = `${JDK}
jdk.ThreadSleep at=0 for=300 ${ON_VIRTUAL}
jdk.ThreadSleep at=1000 for=100 ${ON_VIRTUAL}
jdk.VirtualThreadPinned at=1000 for=100 ${ON_VIRTUAL}
jdk.ThreadSleep at=2000 for=50 thread=p:5:71 stack=${POOL};a/A.serve;a/A.pay`;

test("a pinned wait counts once", () => {
  assert.deepEqual(busyMillis(recording(VIRTUAL_WAITS)), { wait: 350, pinned: 100 });
});

test("beside wall-clock samples, only the events of unmounted virtual threads count", () => {
  const samples = asprof(wall("a/A.run", { ...RUNS, seconds: 1, thread: "p:5:71" }));
  assert.deepEqual(busyMillis(recording(`${VIRTUAL_WAITS}\n${samples}`)), {
    running: 400,
    wait: 300,
  });
});

const LOCKS = "java/util/concurrent/locks";
const UNMOUNT = `${LOCKS}/LockSupport.park;java/lang/System$1.parkVirtualThread`;
const ACQUIRE = `${LOCKS}/ReentrantLock$Sync.lock;${LOCKS}/AbstractQueuedSynchronizer.acquire`;
const BORROW = "a/Pool.getConnection;java/util/concurrent/SynchronousQueue.poll";
const SLEEP_NANOS = `${SLEEP};java/lang/VirtualThread.sleepNanos`;
const ON_CARRIER = `java/lang/VirtualThread.park;java/lang/VirtualThread.parkOnCarrierThread;${PARK}`;
const TRACES_PARKS = setting(
  "jdk.MethodTrace",
  "filter",
  "a.A::serve;java.lang.VirtualThread::park;java.lang.VirtualThread::parkNanos",
);
const tracedPark = (at, millis, frames) =>
  `jdk.MethodTrace at=${at} for=${millis} method=java/lang/VirtualThread.park ${ON_VIRTUAL};${frames}`;
const TRACED_PARKS = `${JDK}
jdk.MethodTrace at=0 for=1000 method=a/A.serve thread=v::70 stack=${VIRTUAL}
${tracedPark(0, 100, `${ACQUIRE};${UNMOUNT}`)}
${tracedPark(100, 200, `${BORROW};${UNMOUNT}`)}
${tracedPark(300, 40, SLEEP_NANOS)}
jdk.ThreadSleep at=300 for=40 ${ON_VIRTUAL}
${tracedPark(400, 30, `sun/nio/ch/NioSocketImpl.read;sun/nio/ch/Poller.poll;${UNMOUNT}`)}
jdk.SocketRead at=400 for=30 bytesRead=1 ${ON_VIRTUAL}
${tracedPark(2000, 15_000, `java/util/concurrent/LinkedBlockingQueue.take;${UNMOUNT}`)}
${TRACES_PARKS}`;
const millisIn = (flag, input) => sum(collapsed(flag, "--total", input)) / 1e6;

test("the traced parks of a virtual thread are its waits, each once, and no requests", () => {
  const input = recording(TRACED_PARKS);
  assert.deepEqual(busyMillis(input), { lock: 100, wait: 240, io: 30 });
  assert.equal(millisIn("--wait", input), 15_240);
  assert.match(Object.keys(collapsed("--lock", input)).join(), /;[\w./]+ReentrantLock\$Sync[^;]*$/);
  const { requests, blind_spots } = report(input);
  assert.deepEqual(
    requests.map(({ count }) => count),
    [1],
  );
  assert.match(remarkOf(input), /waits for a monitor/);
  assert.doesNotMatch(JSON.stringify(blind_spots), /VirtualThread::park/);
  assert.match(JSON.stringify(report(recording(VIRTUAL_WAITS)).blind_spots), /VirtualThread::park/);
});

test("traced parks count beside wall-clock samples, which miss them", () => {
  const samples = asprof(wall("a/A.run", { ...RUNS, seconds: 1, thread: "p:5:71" }));
  assert.deepEqual(busyMillis(recording(`${TRACED_PARKS}\n${samples}`)), {
    running: 400,
    lock: 100,
    wait: 240,
    io: 30,
  });
});

test("a pinned thread's wait is in its profile once, though it has two events", () => {
  const parked = (at, frames) => `jdk.ThreadPark at=${at} for=100 ${ON_VIRTUAL};${frames}`;
  const waits = `${JDK}
jdk.ThreadSleep at=0 for=100 ${ON_VIRTUAL}
${parked(0, `${SLEEP_NANOS};${ON_CARRIER}`)}
${parked(200, `${BORROW};${UNMOUNT};${ON_CARRIER}`)}`;
  assert.equal(millisIn("--wait", recording(waits)), 200);
  const traced = `${waits}\n${tracedPark(200, 100, `${BORROW};${UNMOUNT}`)}\n${TRACES_PARKS}`;
  assert.equal(millisIn("--wait", recording(traced)), 200);
  const longFilter = traced.replace("a.A::serve;", "a.A::serve;".repeat(30));
  assert.equal(millisIn("--wait", recording(longFilter)), 200);
});

test("one recorder's requests hold the other's samples", () => {
  const requests = `${JDK}\napp.Request at=0 for=1000 thread=p:5:71 name=a`;
  const samples = asprof(wall("a/A.run", { ...RUNS, thread: "p:5:71" }));
  assert.deepEqual(busyMillis(recording(`${requests}\n${samples}`), "--tag", "a"), {
    running: 400,
  });
});

test("without wall-clock samples, pauses and stalls go to the threads that they held", () => {
  const input = recording(`${JDK}
jdk.ExecutionSample at=95 thread=one stack=a/A.compute
jdk.GCPhasePause at=100 for=30 thread=vm
jdk.SystemGC at=1000 for=200 thread=two stack=a/A.release
jdk.GCPhasePause at=1010 for=180 thread=vm
jdk.ZAllocationStall at=2000 for=70 thread=one stack=a/A.allocate size=1
jdk.GCPhasePause at=3000 for=5 thread=vm
${setting("jdk.ExecutionSample", "period", "10%20ms")}`);
  assert.deepEqual(collapsed("--busy", "--where", "activity=gc", input), {
    "a/A.compute;[GC pause]": 30e6,
    "a/A.release": 200e6,
    "a/A.allocate": 70e6,
    "[GC pause]": 5e6,
  });
  assert.match(remarkOf(input), /five running threads/);
});

for (const name of ["pool-profile-jdk", "pool-profile-asprof", "pool-default-jdk"])
  test(`the outage is nearly all the busy time of ${name}`, NEEDS_SHARED, () => {
    const stacks = collapsed("--busy", "--by", "activity", shared(`incidents/${name}.jfr.zst`));
    const shareOf = (pattern) =>
      sum(Object.entries(stacks).map(([stack, nanos]) => (pattern.test(stack) ? nanos : 0))) /
      sum(stacks);
    assert.ok(shareOf(/getConnection|chargeCard/) > 0.9);
    assert.ok(shareOf(/getTask|Svc\.load/) < 0.01);
  });

test("the JDK's sampler is no work, though async-profiler finds it running", () => {
  const sample = "profiler.WallClockSample state=STATE_RUNNABLE samples=1 timeSpan=0";
  const input = recording(`chunk length=1000 producer=asprof
${sample} at=10 thread=a stack=app/A.work
${sample} at=10 thread=b stack=__restore_rt;SR_handler
${sample} at=10 thread=c stack=JfrSamplerThread::run;__nanosleep
${setting("jdk.ExecutionSample", "wall", 50000000)}`);
  assert.deepEqual(collapsed("--busy", input), { "app/A.work": 50e6 });
});
