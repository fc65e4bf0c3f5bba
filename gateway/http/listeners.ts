import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { SECOND_MS } from "../../runtime/core/clock.ts";
import { codeOf, Refusal } from "../../runtime/core/errors.ts";
import type { GatewayContext } from "../context.ts";
import type { App } from "./server.ts";

/** Longer than the minute for which proxies keep a connection, so that they never reuse one as it closes. */
const KEEP_ALIVE_MS = 72 * SECOND_MS;

export interface Listeners {
  readonly url: string;
  /** Of the listener with the owner's certificate, if there is one. */
  readonly tlsPort: number | undefined;
  close(): Promise<void>;
}

/** Takes the ports at once. Fastify and the routes are loaded for the first request, since chats need neither. */
export async function listen(
  home: string,
  context: GatewayContext,
  openApp: () => Promise<App>,
): Promise<Listeners> {
  const { host, port, tls } = context.config.current.server;
  let app: Promise<App> | undefined;

  const serve: RequestListener = (request, response) => {
    app ??= openApp();
    app.then(
      ({ serve }) => serve(request, response),
      (error: unknown) => {
        context.owners.reportFault(error, "loading the API");
        response.writeHead(500, { "content-type": "application/json" });
        response.end(JSON.stringify({ error: "The API could not be loaded. Restart Foyer." }));
      },
    );
  };

  const plain = await opened(createServer(serve), { host, port }, "server");
  const secure = await (tls &&
    import("./tls.ts")
      .then(({ tlsServer }) => opened(tlsServer(tls, home, serve, context), tls, "server.tls"))
      .catch((error: unknown) => {
        plain.close();
        throw error;
      }));

  return {
    url: urlOf(addressOf(plain)),
    tlsPort: secure && addressOf(secure).port,
    async close() {
      await app?.then(({ finish }) => finish()).catch(() => {});
      const servers = secure ? [plain, secure] : [plain];
      for (const server of servers) server.close().closeAllConnections();
      await Promise.all(servers.map((server) => once(server, "close")));
    },
  };
}

async function opened(
  server: Server,
  { host, port }: { host: string; port: number },
  key: string,
): Promise<Server> {
  server.keepAliveTimeout = KEEP_ALIVE_MS;
  // An upload of 100 MB can take long.
  server.requestTimeout = 0;
  await once(server.listen(port, host), "listening").catch((error: unknown) => {
    throw new Refusal(
      `Foyer cannot listen on ${host}:${port} (${codeOf(error)}). Set another ${key}.host or ${key}.port in foyer.yaml.`,
    );
  });
  return server;
}

function addressOf(server: Server): AddressInfo {
  return server.address() as AddressInfo;
}

/** An address that reaches the server from this machine. */
function urlOf({ address, port }: AddressInfo): string {
  const host = address === "0.0.0.0" ? "127.0.0.1" : address === "::" ? "::1" : address;
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}
