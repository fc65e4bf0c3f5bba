import type { Store } from "../store/store.ts";

export interface SendWindow {
  /** When someone last wrote in the chat. */
  readonly openedAt: number;
  readonly sends: number;
}

/** How much has been sent to a chat since someone last wrote in it, for the platforms that limit that. */
export class SendWindows {
  constructor(private readonly store: Store) {}

  of(address: string): SendWindow | undefined {
    return this.store.get("SELECT opened_at AS openedAt, sends FROM send_windows WHERE address = ?", address);
  }

  open(address: string, at: number): void {
    this.store.run("INSERT OR REPLACE INTO send_windows VALUES (?, ?, 0)", address, at);
  }

  useUp(address: string, openedAt: number, sends: number): void {
    this.store.run(
      `INSERT INTO send_windows VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET sends = excluded.sends WHERE opened_at = excluded.opened_at`,
      address,
      openedAt,
      sends,
    );
  }

  spend(address: string): void {
    this.store.run("UPDATE send_windows SET sends = sends + 1 WHERE address = ?", address);
  }
}
