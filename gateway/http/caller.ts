import { timingSafeEqual } from "node:crypto";
import type { Device } from "../../runtime/core/people/devices.ts";
import { hashOfSecret, METRICS_SCOPE, type Token } from "../../runtime/core/people/tokens.ts";
import { type Gate, isWelcome } from "../../runtime/core/permissions/gate.ts";
import { LOCAL_OWNER } from "../address.ts";
import type { GatewayContext } from "../context.ts";
import { Forbidden, Unauthorised } from "./failures.ts";

/** Whom a request acts as. */
export interface Caller {
  readonly account: string;
  /** They may run the installation: the holder of the home's token, or an owner who has signed in. */
  readonly isOwner: boolean;
  /** It holds them to one audience, and to its scopes. Only `local:owner` can be without one. */
  readonly token?: Token;
  /** Set for someone who has signed in to the companion. */
  readonly device?: Device;
}

/** Reads an `Authorization` header. Nothing is remembered between requests, so a revocation holds at once. */
export type Identify = (authorization: string | undefined) => Promise<Caller>;

const UNKNOWN =
  "Send a token as `Authorization: Bearer …`: a named one that has not been revoked (`foyer tokens create`), " +
  "or the owner's, from the file `token` in Foyer's home.";
const FOR_OWNERS =
  "A named token cannot do that. It takes the owner's token, from the file `token` in Foyer's home.";

export function identifier(homeToken: string, { repos, owners, log }: GatewayContext, gate: Gate): Identify {
  const { store, tokens, devices, people } = repos;
  // A failing disk is reported by the store, and is no reason to refuse a read.
  const unrecorded = (err: unknown): void => log.warn({ err }, "A token's use was not recorded.");

  function holderOf(token: Token): Caller {
    if (!isWelcome(gate.holderOf(token))) {
      const cause =
        token.state === "expired" ? "has expired" : "is for someone or a group that is no longer let in";
      throw new Unauthorised(`That token ${cause}. An owner can make another with \`foyer tokens create\`.`);
    }
    tokens.markUsed(token).catch(unrecorded);
    return { account: token.account, isOwner: false, token };
  }

  async function userOf(device: Device): Promise<Caller> {
    const { account } = device;
    devices.markUsed(device).catch(unrecorded);
    if (account === LOCAL_OWNER) return { account, isOwner: true, device };

    const role = people.roleOf(account);
    const token = role && (tokens.companionOf(account) ?? (await store.write(() => addCompanion(account))));
    if (!token) throw new Unauthorised("That sign-in is for someone who is no longer let in.");
    return { account, isOwner: role === "owner", token, device };
  }

  function addCompanion(account: string): Token | undefined {
    const chat = owners.directChat(account);
    return tokens.companionOf(account) ?? (chat && tokens.addCompanion(account, chat.id));
  }

  return async (authorization = "") => {
    const sent = /^Bearer +(\S+)$/i.exec(authorization)?.[1] ?? "";
    if (timingSafeEqual(hashOfSecret(sent), hashOfSecret(homeToken)))
      return { account: LOCAL_OWNER, isOwner: true };

    const token = tokens.withSecret(sent);
    if (token) return holderOf(token);
    const device = devices.withSecret(sent);
    if (device) return userOf(device);
    throw new Unauthorised(UNKNOWN);
  };
}

export function checkAccess(
  { isOwner, device, token }: Caller,
  { access }: { readonly access?: "person" | "audience" },
): void {
  if (token?.scopes.every((scope) => scope === METRICS_SCOPE))
    throw new Forbidden("That token is for /metrics alone. Make another with `foyer tokens create`.");
  if (isOwner || access === "audience" || (device && access === "person")) return;
  throw new Forbidden(device ? "Only an owner can do that." : FOR_OWNERS);
}

/** Whether someone who had signed in has since been signed out, or been given another role or workspace. */
export function hasLostAccess(
  { account, isOwner, token, device }: Caller,
  { repos }: GatewayContext,
): boolean {
  if (device && !repos.devices.find(device.id)) return true;
  if (!token) return false;
  return (
    repos.tokens.get(token.id).state !== "active" || isOwner !== (repos.people.roleOf(account) === "owner")
  );
}
