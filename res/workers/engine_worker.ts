/** The script of a worker that runs an Engine. Its requests take turns between blocks. */
import { Engine } from "../query/engine";
import type { Pace } from "../query/walk";
import { errorOf, type Failure, type FromEngine, failureOf, type ToEngine } from "./messages";

/** How long a request works before it lets messages in. */
const TURN_MS = 10;
/** After so long without a request, the user is looking around. */
const IDLE_MS = 300;

let engine: Engine;
let idleTimer = 0;
const running = new Set<number>();
const awaitedParts = new Map<number, ((content: string | Failure) => void)[]>();

function send(message: FromEngine, transfer: Transferable[] = []): void {
  postMessage(message, { transfer });
}

async function readPart(index: number): Promise<string> {
  const content = await new Promise<string | Failure>((resolve) => {
    if (awaitedParts.get(index)?.push(resolve)) return;
    awaitedParts.set(index, [resolve]);
    send({ type: "part", index });
  });
  if (typeof content !== "string") throw errorOf(content);
  return content;
}

/** Repeated timers are held back for 4 ms each; a message is not. */
function nextTask(): Promise<void> {
  const { port1, port2 } = new MessageChannel();
  return new Promise((resume) => {
    port1.onmessage = () => {
      port1.close();
      resume();
    };
    port2.postMessage(undefined);
  });
}

function buffersIn(value: unknown): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  const hasNone =
    typeof value !== "object" || (Array.isArray(value) && typeof value[0] !== "object");
  return hasNone ? [] : Object.values(value ?? {}).flatMap(buffersIn);
}

/** Lets messages in now and then, and throws once the work `isWanted` no more. */
function paceOf(isWanted: () => boolean, report?: (done: number) => void): Pace {
  let turnEnd = performance.now() + TURN_MS;
  return async (done) => {
    if (performance.now() > turnEnd) {
      report?.(done);
      await nextTask();
      turnEnd = performance.now() + TURN_MS;
    }
    if (!isWanted()) throw new Error("cancelled");
  };
}

function prepare(): void {
  const timer = idleTimer;
  // A damaged part is reported to the request that needs it.
  engine.prepare(paceOf(() => timer === idleTimer && !running.size)).catch(() => {});
}

async function serve({ id, kind, request }: ToEngine & { type: "request" }): Promise<void> {
  const pace = paceOf(
    () => running.has(id),
    (done) => send({ type: "progress", id, done }),
  );
  running.add(id);
  try {
    const answer = await engine.answer(kind, request, pace);
    if (running.has(id)) send({ type: "answer", id, answer }, buffersIn(answer));
  } catch (error) {
    if (running.has(id)) send({ type: "failure", id, failure: failureOf(error) });
  }
  running.delete(id);
  clearTimeout(idleTimer);
  idleTimer = setTimeout(prepare, IDLE_MS);
}

addEventListener("message", ({ data }: MessageEvent<ToEngine>) => {
  if (data.type === "open") engine = new Engine(data.manifest, readPart);
  else if (data.type === "request") serve(data);
  else if (data.type === "cancel") running.delete(data.id);
  else {
    for (const resolve of awaitedParts.get(data.index) ?? []) resolve(data.content);
    awaitedParts.delete(data.index);
  }
});
