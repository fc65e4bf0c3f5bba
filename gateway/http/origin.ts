/** Keeps other sites' pages out. A loopback address proves nothing, since any page can send a browser there. */
import { isIP } from "node:net";
import { hostname } from "node:os";
import type { FastifyRequest } from "fastify";
import type { ServerConfig } from "../config/server.ts";
import { Forbidden } from "./failures.ts";

/** Against DNS rebinding: a site can point its own name at Foyer's address, but cannot change the Host header. */
export function checkHost(request: FastifyRequest, server: ServerConfig): void {
  const name = request.hostname.toLowerCase().replace(/^\[|\]$|\.$/g, "");
  if (isIP(name) || ownNames(server).includes(name)) return;
  throw new Forbidden(
    "Foyer does not answer to that host name. If it is yours, add it to `server.allowedHosts` in foyer.yaml.",
  );
}

/** Only browsers send an origin, and only the companion's own page may. */
export function checkOrigin(
  { headers: { origin }, host }: FastifyRequest,
  { publicUrl }: ServerConfig,
): void {
  if (origin === undefined) return;
  const own = [`http://${host}`, `https://${host}`, publicUrl].filter((url) => url !== undefined);
  if (own.some((url) => URL.canParse(url) && new URL(url).origin === origin)) return;
  throw new Forbidden(
    "Another site's page cannot use Foyer. Behind a reverse proxy, set `server.publicUrl` in foyer.yaml.",
  );
}

function ownNames({ host, publicUrl, allowedHosts }: ServerConfig): string[] {
  const machine = hostname().toLowerCase();
  const published = publicUrl ? [new URL(publicUrl).hostname] : [];
  return ["localhost", machine, `${machine}.local`, host, ...published, ...allowedHosts];
}
