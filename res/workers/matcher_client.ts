/** Runs each regular expression in a worker of its own, since only a whole worker can be stopped. */
import type { Matcher } from "../tree/expression";
import { launch } from "./launch";
import type { FromMatcher, ToMatcher } from "./messages";

/** matcher_worker.ts, bundled by tools/embed_page.py. */
declare const MATCHER_WORKER: string;

const TIME_LIMIT_MS = 2000;
const MS_FOR_EACH_NAME = 0.02;

/** Those that ran out of time. A search is repeated whenever a transform adds a name. */
const hopeless = new Set<string>();

export const matchInWorker: Matcher = async (expression, names, signal) => {
  signal.throwIfAborted();
  if (hopeless.has(expression.source)) return undefined;
  let worker: Worker | undefined;
  let timer = 0;
  try {
    return await new Promise<Uint8Array | undefined>((resolve, reject) => {
      const giveUp = () => {
        hopeless.add(expression.source);
        resolve(undefined);
      };
      signal.addEventListener("abort", () => reject(signal.reason));
      worker = launch(MATCHER_WORKER, reject);
      worker?.addEventListener("message", ({ data }: MessageEvent<FromMatcher>) => {
        if (data !== "started") resolve(data);
        else timer = setTimeout(giveUp, TIME_LIMIT_MS + names.length * MS_FOR_EACH_NAME);
      });
      worker?.postMessage({ expression, names } satisfies ToMatcher);
    });
  } finally {
    clearTimeout(timer);
    worker?.terminate();
  }
};
