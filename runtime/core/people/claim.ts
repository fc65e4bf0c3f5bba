import type { Store } from "../store/store.ts";
import { newCode, tidyCode } from "./codes.ts";

/** Nearly 50 bits, since anyone who finds the bot may guess. */
const CODE_LENGTH = 10;

/** The one-time code that makes the first owner. It lasts across restarts until it is used. */
export class Claim {
  constructor(private readonly store: Store) {}

  code(): string | undefined {
    return this.store.get<{ code: string }>("SELECT code FROM claim")?.code;
  }

  offer(): void {
    if (!this.code()) this.store.run("INSERT INTO claim (code) VALUES (?)", newCode(CODE_LENGTH));
  }

  withdraw(): void {
    this.store.run("DELETE FROM claim");
  }

  /** Whether the code was right. It is spent if so. */
  redeem(typed: string): boolean {
    return this.store.run("DELETE FROM claim WHERE code = ?", tidyCode(typed)).changes > 0;
  }
}
