import { isIP } from "node:net";
import ipaddr from "ipaddr.js";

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
