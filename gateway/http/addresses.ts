import { z } from "zod";
import { type Chat, isGroup } from "../../runtime/core/chats/chats.ts";
import { Refusal } from "../../runtime/core/errors.ts";
import { LOCAL_OWNER } from "../address.ts";
import { type Address, readAddress } from "../config/channels.ts";
import type { ApiDeps } from "../feature.ts";

export const addressSchema = z.string().trim().min(1).max(100);

/** The account that an address or a pairing code names. */
export function accountNamed(typed: string, { context: { repos, config }, admission }: ApiDeps): string {
  if (typed === LOCAL_OWNER || repos.people.find(typed)) return typed;
  const account = typed.includes(":")
    ? readAddress(typed, config.current.channels).address
    : admission.requester(typed).account;
  if (account === null) throw new Refusal("That is a group's code. Use `foyer chats approve` for it.");
  return account;
}

/** The group that an address or a request's code names, recorded now if it is new. Call it inside a write. */
export function groupNamed(typed: string, deps: ApiDeps): Chat {
  const chat = typed.includes(":")
    ? upsertGroup(readAddress(typed, deps.context.config.current.channels), deps)
    : deps.admission.requester(typed);
  if (!isGroup(chat)) throw new Refusal("That is a person, not a group. Use `foyer people` for them.");
  return chat;
}

function upsertGroup({ address, platform }: Address, { context: { repos, config } }: ApiDeps): Chat {
  // On some platforms a person and their direct chat share an id.
  if (repos.people.find(address) || config.current.roster.accounts.has(address)) {
    throw new Refusal("That is a person, not a group. Use `foyer people` for them.");
  }
  return repos.chats.upsert(address, platform.title, undefined);
}
