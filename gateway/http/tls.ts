import { readFileSync } from "node:fs";
import type { RequestListener } from "node:http";
import { createServer, type Server } from "node:https";
import { resolve } from "node:path";
import { createSecureContext, type SecureContextOptions } from "node:tls";
import { HOUR_MS } from "../../runtime/core/clock.ts";
import { messageOf, Refusal } from "../../runtime/core/errors.ts";
import type { ServerConfig } from "../config/server.ts";
import type { GatewayContext } from "../context.ts";

type TlsConfig = NonNullable<ServerConfig["tls"]>;

/**
 * A second listener, with the owner's certificate. The plain one stays for the command line, which reaches Foyer
 * by an address that the certificate does not name. The files are read again every hour, so a renewal needs no restart.
 */
export function tlsServer(
  tls: TlsConfig,
  home: string,
  serve: RequestListener,
  { clock, owners }: GatewayContext,
): Server {
  const server = createServer(readCertificate(tls, home), serve);
  let lastProblem = "";
  let cancel = (): void => {};
  function renew(): void {
    cancel = clock.after(HOUR_MS, renew);
    try {
      server.setSecureContext(readCertificate(tls, home));
      lastProblem = "";
    } catch (error) {
      if (messageOf(error) !== lastProblem) owners.warn(messageOf(error));
      lastProblem = messageOf(error);
    }
  }
  return server.on("listening", renew).on("close", () => cancel());
}

function readCertificate({ cert, key }: TlsConfig, home: string): SecureContextOptions {
  try {
    const files = { cert: readFileSync(resolve(home, cert)), key: readFileSync(resolve(home, key)) };
    createSecureContext(files);
    return files;
  } catch (error) {
    throw new Refusal(
      `The certificate cannot be used (${messageOf(error)}). server.tls.cert and server.tls.key must be PEM files that belong together.`,
    );
  }
}
