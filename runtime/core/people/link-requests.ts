import { type Clock, MINUTE_MS } from "../clock.ts";
import type { Store } from "../store/store.ts";
import { newCode, tidyCode } from "./codes.ts";

const LIFETIME_MS = 10 * MINUTE_MS;

export interface LinkRequest {
  readonly code: string;
  /** The account that asked for the code. */
  readonly first: string;
  /** The account that presented it. */
  readonly second: string | null;
  /** The one of the two that has said yes so far. */
  readonly agreed: string | null;
}

/** Pending requests to link two accounts as one person. */
export class LinkRequests {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  /** Gives a code, in place of any that the account had. */
  open(account: string): string {
    const code = newCode(8);
    const now = this.clock.now();
    this.store.run("DELETE FROM link_requests WHERE first = ? OR expires_at <= ?", account, now);
    this.store.run(
      "INSERT INTO link_requests (code, first, expires_at) VALUES (?, ?, ?)",
      code,
      account,
      now + LIFETIME_MS,
    );
    return code;
  }

  find(typed: string): LinkRequest | undefined {
    return this.store.get(
      "SELECT code, first, second, agreed FROM link_requests WHERE code = ? AND expires_at > ?",
      tidyCode(typed),
      this.clock.now(),
    );
  }

  update({ code, second, agreed }: LinkRequest): void {
    this.store.run("UPDATE link_requests SET second = ?, agreed = ? WHERE code = ?", second, agreed, code);
  }

  close(code: string): void {
    this.store.run("DELETE FROM link_requests WHERE code = ?", code);
  }
}
