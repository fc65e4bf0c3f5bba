const MAX_ENTRIES = 2000;
const MAX_AGE_MS = 10 * 60_000;

/** Remembers answers for a while. Callers share a request that is under way, and failures are forgotten. */
export class Cache<Value> {
  readonly #entries = new Map<string, { value: Promise<Value>; expiresAt: number }>();
  readonly #load: (key: string) => Promise<Value>;

  constructor(load: (key: string) => Promise<Value>) {
    this.#load = load;
  }

  get(key: string): Promise<Value> {
    const known = this.#entries.get(key);
    if (known && known.expiresAt > performance.now()) return known.value;

    const entry = { value: this.#load(key), expiresAt: performance.now() + MAX_AGE_MS };
    entry.value.catch(() => {
      if (this.#entries.get(key) === entry) this.forget(key);
    });
    this.forget(key);
    this.#entries.set(key, entry);

    const [oldest = key] = this.#entries.keys();
    if (this.#entries.size > MAX_ENTRIES) this.forget(oldest);
    return entry.value;
  }

  forget(key: string): void {
    this.#entries.delete(key);
  }

  clear(): void {
    this.#entries.clear();
  }
}
