/** The page's end of an Engine in a worker. */
import type { Manifest } from "../data/manifest";
import type { PartSource } from "../data/payload";
import type { Answer, Kind, Request } from "../query/protocol";
import { launch } from "./launch";
import { errorOf, type FromEngine, failureOf, type ToEngine } from "./messages";

/** engine_worker.ts, bundled by tools/embed_page.py. */
declare const ENGINE_WORKER: string;

interface Pending {
  resolve(answer: Answer<Kind>): void;
  reject(error: unknown): void;
  done: number;
}

export class EngineClient {
  private readonly worker = launch(ENGINE_WORKER, (error) => this.fail(error));
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private fault?: Error;

  constructor(private readonly source: PartSource) {
    this.worker?.addEventListener("message", ({ data }) => this.receive(data));
  }

  /** Before any request. The worker starts while the manifest is read. */
  open(manifest: Manifest): void {
    this.send({ type: "open", manifest });
  }

  /** The share that is done, of each request that has no answer yet. */
  get progress(): number[] {
    return [...this.pending.values()].map(({ done }) => done);
  }

  async ask<K extends Kind>(
    kind: K,
    request: Request<K>,
    signal?: AbortSignal,
  ): Promise<Answer<K>> {
    if (this.fault) throw this.fault;
    signal?.throwIfAborted();
    const id = ++this.lastId;
    const cancel = () => {
      this.send({ type: "cancel", id });
      this.pending.get(id)?.reject(signal?.reason);
    };
    signal?.addEventListener("abort", cancel);
    try {
      return await new Promise((resolve, reject) => {
        this.pending.set(id, { resolve, reject, done: 0 });
        this.send({ type: "request", id, kind, request });
      });
    } finally {
      this.pending.delete(id);
      signal?.removeEventListener("abort", cancel);
    }
  }

  private send(message: ToEngine): void {
    this.worker?.postMessage(message);
  }

  private async receive(message: FromEngine): Promise<void> {
    if (message.type === "part") {
      const { index } = message;
      return this.send({ type: "part", index, content: await this.source(index).catch(failureOf) });
    }
    const pending = this.pending.get(message.id);
    if (!pending) return;
    if (message.type === "progress") pending.done = message.done;
    else if (message.type === "answer") pending.resolve(message.answer);
    else pending.reject(errorOf(message.failure));
  }

  private fail(error: Error): void {
    this.fault = error;
    for (const { reject } of this.pending.values()) reject(error);
  }
}
