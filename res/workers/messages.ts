/** What the page and its workers tell each other. */
import type { Manifest } from "../data/manifest";
import { DamageError } from "../data/payload";
import type { Answer, Kind, Request } from "../query/protocol";

/** An error loses its class on the way. */
export interface Failure {
  text: string;
  isDamage: boolean;
}

export type ToEngine =
  | { type: "open"; manifest: Manifest }
  | { type: "request"; id: number; kind: Kind; request: Request<Kind> }
  | { type: "cancel"; id: number }
  | { type: "part"; index: number; content: string | Failure };

export type FromEngine =
  | { type: "part"; index: number }
  | { type: "progress"; id: number; done: number }
  | { type: "answer"; id: number; answer: Answer<Kind> }
  | { type: "failure"; id: number; failure: Failure };

export interface ToMatcher {
  expression: RegExp;
  names: readonly string[];
}

export type FromMatcher = "started" | Uint8Array | undefined;

export function failureOf(error: unknown): Failure {
  const text = error instanceof Error ? error.message : String(error);
  return { text, isDamage: error instanceof DamageError };
}

export function errorOf({ text, isDamage }: Failure): Error {
  return isDamage ? new DamageError(text) : new Error(text);
}
