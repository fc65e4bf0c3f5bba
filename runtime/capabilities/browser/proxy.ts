/**
 * Every connection that a browser makes comes here, whether for a page, a picture, a worker or a WebSocket.
 * It speaks SOCKS5, in which the client hands over the host's name, so the addresses that are judged are the
 * ones that are connected to.
 */

import { once } from "node:events";
import { type AddressInfo, connect, createServer, isIPv6, type Socket } from "node:net";
import { type Duplex, pipeline } from "node:stream";
import { Client } from "undici";
import { Deadline, lifetime } from "../../core/async.ts";
import { SECOND_MS } from "../../core/clock.ts";
import { codeOf, messageOf, Refusal } from "../../core/errors.ts";
import { answerWith, type NetworkRoute } from "../web/exchange.ts";
import { addressesOf, routeTo } from "../web/route.ts";
import { fetchableUrl } from "../web/url.ts";
import type { BrowserDeps } from "./settings.ts";
import type { SiteCheck } from "./sites.ts";

/** Where Chromium's own services are pointed. It is never looked up. */
export const NOWHERE = "nowhere.invalid";

const CONNECT_MS = 20 * SECOND_MS;
const MAX_CONNECTIONS = 512;

const VERSION = 5;
const CONNECT = 1;
const BY_NAME = 3;
const NO_AUTHENTICATION = Uint8Array.of(VERSION, 0);
const CONNECTED = Uint8Array.of(VERSION, 0, 0, 1, 0, 0, 0, 0, 0, 0);
const REFUSED = Uint8Array.of(VERSION, 2, 0, 1, 0, 0, 0, 0, 0, 0);

export interface ProxyUser {
  readonly permit: SiteCheck;
  /** Hears why a site was not reached, which SOCKS has no way to tell the browser. */
  failed(reason: string): void;
}

export interface Proxy {
  readonly port: number;
  close(): void;
}

export async function startProxy(user: ProxyUser, deps: BrowserDeps): Promise<Proxy> {
  const life = lifetime();
  const clients = new Set<Socket>();

  async function serve(client: Socket): Promise<void> {
    const deadline = new Deadline(deps.clock, CONNECT_MS, life.signal);
    try {
      const { host, port } = await readRequest(client, deadline.signal);
      const target = await reach(host, port, deadline.signal);
      client.write(CONNECTED);
      pipeline(client, target, client, () => target.destroy());
    } catch (error) {
      if (error instanceof Refusal) user.failed(error.message);
      client.end(REFUSED, () => client.destroy());
    } finally {
      deadline.clear();
    }
  }

  async function reach(host: string, port: number, signal: AbortSignal): Promise<Duplex> {
    if (host === NOWHERE) throw new Error("Chromium is calling home.");
    const { web } = deps.settings();
    const verdict = user.permit(host);
    if (verdict === "deny") throw new Refusal(`A rule denies ${host}.`);
    // Or any page on the internet could send requests into the team's own network.
    if (verdict === "ask" && web.privateHosts.includes(host))
      throw new Refusal(
        `${host} is a private host, and takes requests only where browser.read is allowed on it.`,
      );

    const route = routeTo(host, await addressesOf(host, deps.resolver), web);
    return tunnel(host, port, route, signal).catch((error: unknown) => {
      if (error instanceof Refusal) throw error;
      const way = route.kind === "proxy" ? " through the proxy" : "";
      const reason = signal.aborted ? "no answer" : (codeOf(error) ?? messageOf(error));
      throw new Refusal(`The connection to ${host}:${port}${way} failed (${reason}).`);
    });
  }

  const server = createServer({ noDelay: true }, (client) => {
    clients.add(client);
    client.on("error", () => client.destroy()).on("close", () => clients.delete(client));
    void serve(client);
  });
  server.maxConnections = MAX_CONNECTIONS;
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    port: (server.address() as AddressInfo).port,
    close() {
      life.abort();
      server.close();
      for (const client of clients) client.destroy();
    },
  };
}

/** Chromium asks for every host by name, an IP address too. */
async function readRequest(client: Socket, signal: AbortSignal): Promise<{ host: string; port: number }> {
  async function take(length: number): Promise<Buffer> {
    for (;;) {
      const bytes: Buffer | null = client.read(length);
      if (bytes) return bytes;
      await once(client, "readable", { signal });
    }
  }

  const [version, methodCount = 0] = await take(2);
  if (version !== VERSION) throw new Error("That is not SOCKS5.");
  await take(methodCount);
  client.write(NO_AUTHENTICATION);

  const [, command, , addressType, nameLength = 0] = await take(5);
  if (command !== CONNECT || addressType !== BY_NAME) throw new Error("That is no connection to a name.");
  const name = (await take(nameLength)).toString();
  const port = (await take(2)).readUInt16BE();
  return { host: fetchableUrl(`http://${isIPv6(name) ? `[${name}]` : name}`).hostname, port };
}

/** A bare connection to a host, by the route that was found for it. `signal` ends the attempt. */
async function tunnel(host: string, port: number, route: NetworkRoute, signal: AbortSignal): Promise<Duplex> {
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
