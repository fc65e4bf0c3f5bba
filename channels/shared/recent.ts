/** A map that forgets what is old, and what was set longest ago when it is full. */
export class Recent<Value> {
  readonly #entries = new Map<string, { value: Value; expiresAt: number }>();

  constructor(
    private readonly capacity: number,
    private readonly maxAgeMs = Infinity,
  ) {}

  get(key: string): Value | undefined {
    const entry = this.#entries.get(key);
    return entry && entry.expiresAt > performance.now() ? entry.value : undefined;
  }

  set(key: string, value: Value): void {
    this.delete(key);
    this.#entries.set(key, { value, expiresAt: performance.now() + this.maxAgeMs });
    const [oldest = key] = this.#entries.keys();
    if (this.#entries.size > this.capacity) this.delete(oldest);
  }

  delete(key: string): void {
    this.#entries.delete(key);
  }

  deleteValue(value: Value): void {
    for (const [key, entry] of this.#entries) if (entry.value === value) this.delete(key);
  }

  clear(): void {
    this.#entries.clear();
  }
}
