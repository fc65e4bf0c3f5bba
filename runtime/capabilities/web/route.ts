import { lookup } from "node:dns/promises";
import { isIP } from "node:net";
import ipaddr from "ipaddr.js";
import { Refusal } from "../../core/errors.ts";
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

const GLOBAL_UNICAST = ipaddr.IPv6.parseCIDR("2000::/3");

/** The IPv6 ranges that stand for an IPv4 address, and the byte at which they hold it. */
const EMBEDDINGS = [
  { range: ipaddr.IPv6.parseCIDR("::ffff:0:0/96"), offset: 12 }, // mapped
  { range: ipaddr.IPv6.parseCIDR("64:ff9b::/96"), offset: 12 }, // NAT64
  { range: ipaddr.IPv6.parseCIDR("2002::/16"), offset: 2 }, // 6to4
];

/** Azure's platform services answer here, from inside each machine, although the range is an ordinary one. */
const AZURE_HOST_ADDRESS = "168.63.129.16";

/** Whether an IP address belongs to the open internet. What is not a plainly written address does not. */
export function isPublicAddress(text: string): boolean {
  if (isIP(text) === 4) return ipaddr.IPv4.parse(text).range() === "unicast" && text !== AZURE_HOST_ADDRESS;
  if (isIP(text) !== 6 || text.includes("%")) return false;

  // ipaddr.js would read the obsolete form `::a.b.c.d` as a mapped address. A URL spells it in hex.
  const address = ipaddr.IPv6.parse(new URL(`http://[${text}]`).hostname.slice(1, -1));
  const offset = EMBEDDINGS.find(({ range }) => address.match(range))?.offset;
  if (offset === undefined) return address.match(GLOBAL_UNICAST) && address.range() === "unicast";

  const embedded = address.toByteArray().slice(offset, offset + 4);
  return isPublicAddress(embedded.join("."));
}
