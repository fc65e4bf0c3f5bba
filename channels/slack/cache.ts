import { Recent } from "../shared/recent.ts";

const MAX_ENTRIES = 2000;
const MAX_AGE_MS = 10 * 60_000;

/** Remembers answers for a while. Callers share a request that is under way, and failures are forgotten. */
export class Cache<Value> {
  readonly #entries = new Recent<Promise<Value>>(MAX_ENTRIES, MAX_AGE_MS);
  readonly #load: (key: string) => Promise<Value>;

  constructor(load: (key: string) => Promise<Value>) {
    this.#load = load;
  }

  get(key: string): Promise<Value> {
    const known = this.#entries.get(key);
    if (known) return known;

    const loading = this.#load(key);
    this.#entries.set(key, loading);
    loading.catch(() => this.#entries.deleteValue(loading));
    return loading;
  }

  forget(key: string): void {
    this.#entries.delete(key);
  }

  clear(): void {
    this.#entries.clear();
  }
}
