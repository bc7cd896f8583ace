// A service whose pool of two connections runs dry from 4 s to 6 s, as the JDK would record it.
import { recording, setting } from "./program.js";

const WORKER = "java/lang/Thread.run;java/util/concurrent/ThreadPoolExecutor.runWorker";
export const HANDLE = `${WORKER};srv/Server.serve;srv/Filter.apply;app/App.handle`;
const PARK = "java/util/concurrent/locks/LockSupport.park;jdk/internal/misc/Unsafe.park";
const GET_TASK = `${WORKER};java/util/concurrent/ThreadPoolExecutor.getTask;java/util/concurrent/LinkedBlockingQueue.take;${PARK}`;
const BORROW = "db/Source.open:3;db/Bag.borrow:7";
const WAIT = `${BORROW};java/util/concurrent/SynchronousQueue.poll;${PARK}`;

const park = (thread, at, length, stack) =>
  `jdk.ThreadPark at=${at} for=${length} thread=${thread} stack=${stack} parkedClass=java/lang/Object`;
const read = (thread, at, length, stack) =>
  `jdk.SocketRead at=${at} for=${length} thread=${thread} stack=${HANDLE};${stack} bytesRead=1`;
export const samples = (thread, at, times, stack) =>
  `jdk.ExecutionSample at=${at} times=${times} every=10 thread=${thread} stack=${stack}`;

export function outageRecording() {
  const threads = Array.from({ length: 12 }, (_, i) => `web-${i + 1}`);
  return recording(
    [
      "chunk start=0 length=10000",
      ...threads.flatMap((own) => [park(own, 0, 2000, GET_TASK), park(own, 7000, 3000, GET_TASK)]),
      ...threads.slice(0, 2).map((own) => read(own, 3900, 2100, "app/App.pay:21;app/App.charge")),
      ...threads
        .slice(2, 10)
        .map((own) => park(own, 4000, 2000, `${HANDLE};app/App.list:10;${WAIT}`)),
      // It shows that pay takes a connection, and spins as a waiter does.
      samples("web-1", 3880, 1, `${HANDLE};app/App.pay:20;${BORROW}`),
      samples("web-3", 3000, 10, `${HANDLE};app/App.list:10;${BORROW}`),
      // Neither has a connection: one is yet to ask, and the other never does.
      samples("web-11", 4000, 200, `${HANDLE};app/App.pay:19;app/App.validate`),
      samples("web-12", 4000, 200, `${HANDLE};app/App.render`),
      // It has one, and nobody waits.
      read("web-3", 6500, 300, "app/App.list:11;app/App.query"),
      "app.Request at=2100 for=150 thread=web-1 endpoint=/export",
      samples("web-1", 2101, 1, `${HANDLE};app/App.parse`),
      samples("web-1", 2111, 1, `${HANDLE};app/App.check`),
      `jdk.ThreadSleep at=2133 for=107 thread=web-1 stack=${HANDLE};app/App.load;java/lang/Thread.sleep`,
      "jdk.GCPhasePause at=2160 for=12 thread=vm",
      setting("jdk.ExecutionSample", "period", "10%20ms"),
    ].join("\n"),
  );
}
