/** The script of a worker that tries an expression on names. It may never finish. */
import { flagMatches } from "../tree/expression";
import type { FromMatcher, ToMatcher } from "./messages";

const send = (message: FromMatcher) => postMessage(message);

addEventListener("message", ({ data }: MessageEvent<ToMatcher>) => {
  send("started");
  try {
    send(flagMatches(data.expression, data.names));
  } catch {
    // An expression is compiled when it is first used, and may prove too large then.
    send(undefined);
  }
});
