import { type Clock, DAY_MS, MINUTE_MS } from "../clock.ts";
import type { Store } from "../store/store.ts";
import { newCode, tidyCode } from "./codes.ts";
import { hashOfSecret, newSecret } from "./tokens.ts";

/** A browser or a desktop app in which someone has signed in to the companion. */
export interface Device {
  readonly id: number;
  readonly account: string;
  readonly label: string;
  readonly createdAt: number;
  readonly usedAt: number;
}

const INVITATION_MS = 10 * MINUTE_MS;
/** Counted from its last use. */
const LIFETIME_MS = 30 * DAY_MS;
const USE_PRECISION_MS = 10 * MINUTE_MS;
const CODE_LENGTH = 12;
const MAX_OPEN_INVITATIONS = 5;
const SELECT = `SELECT id, account, label, created_at AS createdAt, expires_at - ${LIFETIME_MS} AS usedAt
                FROM devices WHERE label IS NOT NULL AND expires_at > ?`;

/** Only hashes are kept, of codes and of secrets alike. */
export class Devices {
  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  find(id: number): Device | undefined {
    return this.store.get(`${SELECT} AND id = ?`, this.clock.now(), id);
  }

  withSecret(secret: string): Device | undefined {
    return this.store.get(`${SELECT} AND hash = ?`, this.clock.now(), hashOfSecret(secret));
  }

  /** The one used last comes first. */
  all(): Device[] {
    return this.store.all(`${SELECT} ORDER BY expires_at DESC, id DESC`, this.clock.now());
  }

  /** Gives a code with which one device can sign in as `account`. Only its newest few stay open. */
  invite(account: string): { code: string; expiresAt: number } {
    const now = this.clock.now();
    const code = newCode(CODE_LENGTH);
    const expiresAt = now + INVITATION_MS;
    this.store.run("DELETE FROM devices WHERE expires_at <= ?", now);
    this.store.run(
      "INSERT INTO devices (account, hash, created_at, expires_at) VALUES (?, ?, ?, ?)",
      account,
      hashOfSecret(code),
      now,
      expiresAt,
    );
    this.store.run(
      `DELETE FROM devices WHERE id IN (SELECT id FROM devices WHERE account = ? AND label IS NULL
                                        ORDER BY id DESC LIMIT -1 OFFSET ${MAX_OPEN_INVITATIONS})`,
      account,
    );
    return { code: code.replace(/.{4}(?!$)/g, "$&-"), expiresAt };
  }

  /** Uses a code up, and gives the device's secret. Undefined for a code that is wrong, used or expired. */
  signIn(typedCode: string, label: string): string | undefined {
    const now = this.clock.now();
    const secret = newSecret();
    const { changes } = this.store.run(
      `UPDATE devices SET label = ?, hash = ?, created_at = ?, expires_at = ?
       WHERE label IS NULL AND hash = ? AND expires_at > ?`,
      label,
      hashOfSecret(secret),
      now,
      now + LIFETIME_MS,
      hashOfSecret(tidyCode(typedCode)),
      now,
    );
    return changes > 0 ? secret : undefined;
  }

  /** Call it outside a write. It writes once in ten minutes. */
  async markUsed({ id, usedAt }: Device): Promise<void> {
    const now = this.clock.now();
    if (now - usedAt < USE_PRECISION_MS) return;
    await this.store.write(() =>
      this.store.run("UPDATE devices SET expires_at = ? WHERE id = ?", now + LIFETIME_MS, id),
    );
  }

  revoke(id: number): void {
    this.store.run("DELETE FROM devices WHERE id = ?", id);
  }

  /** Their open invitations too. */
  revokeOfPerson(personId: number): void {
    this.store.run(
      "DELETE FROM devices WHERE account IN (SELECT address FROM accounts WHERE person_id = ?)",
      personId,
    );
  }
}
