import { createHash, randomBytes } from "node:crypto";
import { type Session, TOKEN_THREAD } from "../chats/sessions.ts";
import { type Clock, MINUTE_MS } from "../clock.ts";
import { Refusal } from "../errors.ts";
import { matches } from "../permissions/patterns.ts";
import type { Store } from "../store/store.ts";

export const TOKEN_STATES = ["active", "expired", "revoked"] as const;

/** One person with one audience, for a program to act as. */
export interface Token {
  readonly id: number;
  readonly name: string;
  readonly account: string;
  readonly personId: number;
  /** The person's direct chat, or a group. It gives the audience and the workspace. */
  readonly chatId: number;
  /** Patterns. They are a ceiling, and grant nothing. */
  readonly scopes: readonly string[];
  /** The companion's token has no secret. It holds the person's companion sessions, across all their devices. */
  readonly isCompanion: boolean;
  readonly state: (typeof TOKEN_STATES)[number];
  readonly createdAt: number;
  readonly expiresAt: number | null;
  readonly usedAt: number | null;
}

type NewToken = Pick<Token, "name" | "account" | "chatId" | "scopes" | "expiresAt">;
type Row = Omit<Token, "scopes" | "state" | "isCompanion"> & {
  scopes: string;
  isCompanion: 0 | 1;
  revokedAt: number | null;
};

/** The scope for `/metrics`. No tool uses it. */
export const METRICS_SCOPE = "metrics.read";

const USE_PRECISION_MS = 10 * MINUTE_MS;
const SELECT = `SELECT id, tokens.name, account, person_id AS personId, chat_id AS chatId, scopes, is_companion AS isCompanion,
                       created_at AS createdAt, expires_at AS expiresAt, used_at AS usedAt, revoked_at AS revokedAt
                FROM tokens JOIN accounts ON address = account`;

/** Every token may use `tool_search`, since the search shows only tools within the token's scopes. */
export function reaches({ scopes }: Pick<Token, "scopes">, scope: string): boolean {
  return scope === "tools.search" || scopes.some((pattern) => matches(pattern, scope));
}

export function threadOfSession({ id }: Token, name: string): string {
  return `${TOKEN_THREAD}${id}/${name}`;
}

/** The name that the caller gave a session. */
export function sessionOfThread(thread: string): string {
  return thread.replace(new RegExp(`^${TOKEN_THREAD}\\d+/`), "");
}

/** Whether a program is asking, rather than a person at a keyboard. */
export function isProgram(token: Token | undefined): token is Token & { isCompanion: false } {
  return token !== undefined && !token.isCompanion;
}

/** No named token can have a colon in its name. */
function companionName(account: string): string {
  return `companion:${account}`;
}

export function newSecret(): string {
  return `foyer_${randomBytes(32).toString("hex")}`;
}

export function hashOfSecret(secret: string): Buffer {
  return createHash("sha256").update(secret).digest();
}

/**
 * A token's sessions lie in its audience's chat, so that its turns see what any turn there sees, under the same rules.
 * But they are its holder's alone: nothing in them is sent to the platform, or found by a search of the chat.
 */
export class Tokens {
  private readonly lastUses = new Map<number, number>();

  constructor(
    private readonly store: Store,
    private readonly clock: Clock,
  ) {}

  get(id: number): Token {
    return this.toToken(this.store.one(`${SELECT} WHERE id = ?`, id));
  }

  withSecret(secret: string): Token | undefined {
    return this.select("hash = ?", hashOfSecret(secret))[0];
  }

  /** Those that are not revoked, oldest first. */
  all(): Token[] {
    return this.select("revoked_at IS NULL ORDER BY id");
  }

  /** Those that were made for programs. */
  named(): Token[] {
    return this.all().filter(({ isCompanion }) => !isCompanion);
  }

  companionOf(account: string): Token | undefined {
    return this.select("tokens.name = ? AND revoked_at IS NULL", companionName(account))[0];
  }

  addCompanion(account: string, chatId: number): Token {
    const { id } = this.store.run(
      `INSERT INTO tokens (name, account, chat_id, scopes, created_at, is_companion) VALUES (?, ?, ?, '["*"]', ?, 1)`,
      companionName(account),
      account,
      chatId,
      this.clock.now(),
    );
    return this.get(id);
  }

  /** The named token that a turn was asked with. */
  ofTurn(turnId: number): Token | undefined {
    const ofSession =
      "SELECT token_id FROM turns JOIN sessions ON sessions.id = session_id WHERE turns.id = ?";
    return this.select(`id = (${ofSession}) AND NOT is_companion`, turnId)[0];
  }

  /** Only the secret's hash is kept. */
  create({ name, account, chatId, scopes, expiresAt }: NewToken): { token: Token; secret: string } {
    const secret = newSecret();
    const { id } = this.store.run(
      "INSERT INTO tokens (name, hash, account, chat_id, scopes, created_at, expires_at) VALUES (?, ?, ?, ?, ?, ?, ?)",
      name,
      hashOfSecret(secret),
      account,
      chatId,
      JSON.stringify(scopes),
      this.clock.now(),
      expiresAt,
    );
    return { token: this.get(id), secret };
  }

  revoke(id: number): void {
    this.store.run("UPDATE tokens SET hash = NULL, revoked_at = ? WHERE id = ?", this.clock.now(), id);
  }

  /** Call it outside a write. The time reaches the disk once in ten minutes, and is otherwise held in memory. */
  async markUsed({ id, usedAt }: Token): Promise<void> {
    const now = this.clock.now();
    this.lastUses.set(id, now);
    if (usedAt !== null && Math.floor(usedAt / USE_PRECISION_MS) === Math.floor(now / USE_PRECISION_MS))
      return;
    await this.store.write(() => this.store.run("UPDATE tokens SET used_at = ? WHERE id = ?", now, id));
  }

  /** Finds or makes one of a token's sessions. The token is looked at again, since a request can be slow to arrive. */
  enter(token: Token, name: string, chatId: number = token.chatId): Session {
    const { state } = this.get(token.id);
    if (state !== "active") throw new Refusal(`That token is ${state}.`);
    return this.store.one(
      `INSERT INTO sessions (chat_id, thread, token_id, active_at) VALUES (?, ?, ?, ?)
       ON CONFLICT DO UPDATE SET token_id = excluded.token_id, active_at = excluded.active_at
       RETURNING id, chat_id AS chatId, thread`,
      chatId,
      threadOfSession(token, name),
      token.id,
      this.clock.now(),
    );
  }

  private select(condition: string, ...parameters: (number | string | Buffer)[]): Token[] {
    return this.store.all<Row>(`${SELECT} WHERE ${condition}`, ...parameters).map((row) => this.toToken(row));
  }

  private toToken({ revokedAt, ...row }: Row): Token {
    const hasExpired = row.expiresAt !== null && row.expiresAt <= this.clock.now();
    return {
      ...row,
      scopes: JSON.parse(row.scopes),
      isCompanion: row.isCompanion === 1,
      state: revokedAt !== null ? "revoked" : hasExpired ? "expired" : "active",
      usedAt: this.lastUses.get(row.id) ?? row.usedAt,
    };
  }
}
