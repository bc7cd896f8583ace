/** Remembers one result under each name for as long as its inputs stay the same. */
export class Cache {
  private readonly entries = new Map<string, { inputs: readonly unknown[]; result: unknown }>();

  get<T>(name: string, inputs: readonly unknown[], compute: () => T): T {
    const entry = this.entries.get(name);
    if (entry?.inputs.length === inputs.length && inputs.every((x, i) => x === entry.inputs[i]))
      return entry.result as T;
    // The old result may be large; let it go first.
    this.entries.delete(name);
    const result = compute();
    this.entries.set(name, { inputs, result });
    return result;
  }
}
