import { once } from "node:events";
import { connect } from "node:net";
import type { Duplex } from "node:stream";
import { Client } from "undici";
import { Refusal } from "../../core/errors.ts";
import { answerWith, type NetworkRoute } from "./exchange.ts";

/** A bare connection to a host, by the route that was found for it. `signal` ends the attempt. */
export async function tunnel(
  host: string,
  port: number,
  route: NetworkRoute,
  signal: AbortSignal,
): Promise<Duplex> {
  if (route.kind === "proxy") return throughProxy(`${host}:${port}`, new URL(route.url), signal);

  const lookup = route.kind === "pinned" ? answerWith(route.addresses) : undefined;
  const socket = connect({
    host: host.replace(/^\[|\]$/g, ""),
    port,
    lookup,
    autoSelectFamily: true,
    noDelay: true,
  });
  try {
    await once(socket, "connect", { signal });
    return socket;
  } catch (error) {
    socket.destroy();
    throw error;
  }
}

async function throughProxy(target: string, proxy: URL, signal: AbortSignal): Promise<Duplex> {
  const credentials = Buffer.from(decodeURIComponent(`${proxy.username}:${proxy.password}`)).toString(
    "base64",
  );
  const headers = { host: target, ...(proxy.username && { "proxy-authorization": `Basic ${credentials}` }) };
  const client = new Client(proxy.origin);
  try {
    const { statusCode, socket } = await client.connect({ path: target, headers, signal });
    if (statusCode === 200) return socket;
    socket.on("error", () => {}).destroy();
    throw new Refusal(`The proxy answered a request for ${target} with HTTP status ${statusCode}.`);
  } finally {
    await client.destroy();
  }
}
