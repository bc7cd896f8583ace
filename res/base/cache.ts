/** Remembers one result under each name for as long as its inputs stay the same. */
import { SharedWork } from "./shared_work";

export class Cache {
  private readonly entries = new Map<string, { inputs: readonly unknown[]; result: unknown }>();

  /** It takes its results from `shared`, and keeps them when others replace them there. */
  constructor(private readonly shared?: Cache) {}

  get<T>(name: string, inputs: readonly unknown[], compute: () => T): T {
    const entry = this.entries.get(name);
    if (entry?.inputs.length === inputs.length && inputs.every((x, i) => x === entry.inputs[i]))
      return entry.result as T;
    // The old result may be large; let it go first.
    this.entries.delete(name);
    const result = this.shared ? this.shared.get(name, inputs, compute) : compute();
    this.entries.set(name, { inputs, result });
    return result;
  }

  /** For a result that takes time. `signal` ends this wait; `start`'s says that nobody waits. */
  async load<T>(
    name: string,
    inputs: readonly unknown[],
    signal: AbortSignal | undefined,
    start: (signal: AbortSignal) => Promise<T>,
  ): Promise<T> {
    if (this.shared) return this.shared.load(name, inputs, signal, start);
    signal?.throwIfAborted();
    const find = () => this.get(name, inputs, () => new SharedWork(start));
    if (find().isCancelled) this.entries.delete(name);
    return find().wait(signal);
  }
}
