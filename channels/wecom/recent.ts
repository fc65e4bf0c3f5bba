const MAX_ENTRIES = 1000;

/** A map that forgets its oldest entries. */
export class Recent<Value> extends Map<string, Value> {
  override set(key: string, value: Value): this {
    super.set(key, value);
    const [oldest = key] = this.keys();
    if (this.size > MAX_ENTRIES) this.delete(oldest);
    return this;
  }
}
