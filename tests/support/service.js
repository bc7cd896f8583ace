// A minute of a service whose requests take known times.
import { recording, setting } from "./program.js";

/** A request at each beat, with its steps one after another: [event type, milliseconds, stack]. */
function requests(endpoint, thread, { at, took, times, every }, ...steps) {
  const beat = `thread=${thread} times=${times} every=${every}`;
  let start = at + 1;
  const events = steps.map(([type, ms, stack]) => {
    start += ms;
    return `${type} at=${start - ms} for=${ms} stack=App.handle;${stack} ${beat}`;
  });
  return [`shop.Request at=${at} for=${took} endpoint=${endpoint} ${beat}`, ...events].join("\n");
}

const QUERY = ["jdk.SocketRead", 5, "App.search;Db.query"];
const RENDER = ["jdk.ThreadSleep", 15, "App.render;Util.pause"];
const PERMISSIONS = ["jdk.ThreadSleep", 120, "App.permissions;Util.pause;java/lang/Thread.sleep"];

/** Three in four slow requests are exports, and one in six fast ones. */
export const SERVICE_TEXT = `chunk length=60000
${requests("/search", "w-1", { at: 0, took: 8, times: 3000, every: 20 }, QUERY)}
${requests("/export", "w-2", { at: 0, took: 20, times: 600, every: 100 }, RENDER)}
${requests("/export", "w-3", { at: 1000, took: 150, times: 30, every: 2000 }, RENDER, PERMISSIONS)}
${requests("/search", "w-4", { at: 3000, took: 130, times: 10, every: 6000 }, QUERY, PERMISSIONS)}
${requests("/health", "w-5", { at: 0, took: 3, times: 60, every: 1000 }, ["jdk.SocketRead", 1, "App.ping"])}
jdk.ExecutionSample at=1002 thread=w-3 stack=App.handle;App.parse times=30 every=2000
jdk.ExecutionSample at=500 thread=timer stack=App.tick times=60 every=1000
${setting("jdk.ExecutionSample", "period", "1%20ms")}
jdk.GCPhasePause at=700 for=2 thread=vm times=10 every=6000`;

export const SERVICE = recording(SERVICE_TEXT);
