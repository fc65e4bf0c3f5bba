import type { Store } from "../store/store.ts";

/** What a channel remembers across restarts. Keys and values are opaque here. */
export class ChannelNotes {
  constructor(private readonly store: Store) {}

  get(channel: string, key: string): string | undefined {
    const sql = "SELECT value FROM channel_notes WHERE channel = ? AND key = ?";
    return this.store.get<{ value: string }>(sql, channel, key)?.value;
  }

  set(channel: string, key: string, value: string | undefined): void {
    if (value === undefined)
      this.store.run("DELETE FROM channel_notes WHERE channel = ? AND key = ?", channel, key);
    else this.store.run("INSERT OR REPLACE INTO channel_notes VALUES (?, ?, ?)", channel, key, value);
  }
}
