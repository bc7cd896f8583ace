/** Work that several may wait for, and that is cancelled once none does. */
export class SharedWork<T> {
  private readonly controller = new AbortController();
  private readonly result: Promise<T>;
  private waiting = 0;
  private isDone = false;

  constructor(start: (signal: AbortSignal) => Promise<T>) {
    this.result = start(this.controller.signal).finally(() => {
      this.isDone = true;
    });
  }

  get isCancelled(): boolean {
    return this.controller.signal.aborted;
  }

  wait(signal?: AbortSignal): Promise<T> {
    this.waiting++;
    return new Promise((resolve, reject) => {
      const leave = () => {
        this.waiting--;
        reject(signal?.reason);
        // The next state often needs the same, and asks for it before this task ends.
        setTimeout(() => this.waiting || this.isDone || this.controller.abort());
      };
      signal?.addEventListener("abort", leave);
      this.result.then(resolve, reject).finally(() => signal?.removeEventListener("abort", leave));
    });
  }
}

/** For a series of requests of which only the last one matters. */
export class Latest {
  private controller?: AbortController;

  next(): AbortSignal {
    this.cancel();
    this.controller = new AbortController();
    return this.controller.signal;
  }

  cancel(): void {
    this.controller?.abort();
  }
}
