import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import { Refusal } from "../../core/errors.ts";
import { isPublicAddress } from "./address.ts";
import type { NetworkRoute } from "./exchange.ts";
import type { WebSettings } from "./settings.ts";

/** Gives every address of a host name. */
export type Resolver = (host: string) => Promise<readonly string[]>;

async function systemResolver(host: string): Promise<string[]> {
  const found = await lookup(host, { all: true });
  return found.map(({ address }) => address);
}

export async function addressesOf(
  host: string,
  resolver: Resolver = systemResolver,
): Promise<readonly string[]> {
  const literal = host.replace(/^\[|\]$/g, "");
  if (isIP(literal)) return [literal];
  return resolver(host).catch(() => []);
}

/** The way to a host that has these addresses. One that is not public is enough to refuse it. */
export function routeTo(host: string, addresses: readonly string[], settings: WebSettings): NetworkRoute {
  if (addresses.length === 0) throw new Refusal(`No address was found for ${host}. Check its spelling.`);
  if (settings.privateHosts.includes(host)) return { kind: "pinned", addresses };
  if (!addresses.every(isPublicAddress)) {
    throw new Refusal(
      `${host} is not on the public internet. An owner can admit it under web.privateHosts in foyer.yaml.`,
    );
  }
  return settings.proxy ? { kind: "proxy", url: settings.proxy } : { kind: "pinned", addresses };
}
