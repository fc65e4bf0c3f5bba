const MAX_ENTRIES = 1000;

/** A map that forgets what is old, and the oldest when it is full. */
export class Recent<Value> {
  readonly #entries = new Map<string, { value: Value; expiresAt: number }>();
  readonly #maxAgeMs: number;

  constructor(maxAgeMs: number) {
    this.#maxAgeMs = maxAgeMs;
  }

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expiresAt > performance.now() ? entry.value : undefined;
  }

  set(key: string, value: Value): void {
    this.delete(key);
    this.#entries.set(key, { value, expiresAt: performance.now() + this.#maxAgeMs });
    const [oldest = key] = this.#entries.keys();
    if (this.#entries.size > MAX_ENTRIES) this.delete(oldest);
  }

  delete(key: string): void {
    this.#entries.delete(key);
  }

  clear(): void {
    this.#entries.clear();
  }
}
