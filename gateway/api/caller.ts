import { timingSafeEqual } from "node:crypto";
import { hashOfSecret, type Token } from "../../runtime/core/people/tokens.ts";
import { type Gate, isWelcome } from "../../runtime/core/permissions/gate.ts";
import { LOCAL_OWNER } from "../address.ts";
import type { Basics } from "../basics.ts";
import { Unauthorised } from "./route.ts";

/** Whom a request acts as. */
export interface Caller {
  readonly account: string;
  /** It holds them to one audience, and to its scopes. Only the holder of the home's token has none. */
  readonly token?: Token;
}

/** Reads an `Authorization` header. Nothing is remembered between requests, so a revocation holds at once. */
export type Identify = (authorization: string | undefined) => Caller;

const UNKNOWN =
  "Send a token as `Authorization: Bearer …`: a named one that has not been revoked (`foyer tokens create`), " +
  "or the owner's, from the file `token` in Foyer's home.";

export function identifier(homeToken: string, { records, log }: Basics, gate: Gate): Identify {
  return (authorization = "") => {
    const sent = /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? "";
    if (timingSafeEqual(hashOfSecret(sent), hashOfSecret(homeToken))) return { account: LOCAL_OWNER };

    const token = records.tokens.withSecret(sent);
    if (!token) throw new Unauthorised(UNKNOWN);
    if (!isWelcome(gate.holderOf(token))) {
      const cause =
        token.state === "expired" ? "has expired" : "is for someone or a group that is no longer let in";
      throw new Unauthorised(`That token ${cause}. An owner can make another with \`foyer tokens create\`.`);
    }
    // A failing disk is reported by the store, and is no reason to refuse a read.
    records.tokens
      .markUsed(token)
      .catch((err: unknown) => log.warn({ err }, "A token's use was not recorded."));
    return { account: token.account, token };
  };
}
