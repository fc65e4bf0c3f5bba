import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import {
  answerIn,
  LOOPBACK_PORT,
  loopbackReturn,
} from "../../../runtime/capabilities/integrations/oauth/address.ts";
import { codeOf, messageOf, Refusal } from "../../../runtime/core/errors.ts";
import { PAGE_HEADERS } from "./page.ts";

export interface Listener {
  /** The redirect address that leads here. */
  readonly address: string;
  /** The address at which the browser comes back from the sign-in with this `state`. Any other visit is turned away. */
  returned(state: string): Promise<string>;
  /** Shows the waiting browser how the sign-in ended, and passes that on. */
  report<T>(finishing: Promise<T>): Promise<T>;
  close(): void;
}

/** Listens on this computer alone. It sees the code, which is of no use without the verifier that Foyer keeps. */
export async function listenForReturn(typedPort: string = String(LOOPBACK_PORT)): Promise<Listener> {
  if (!/^\d{1,5}$/.test(typedPort) || Number(typedPort) > 65_535)
    throw new Refusal("--port takes a number up to 65535.");
  let awaited: { state: string; resolve(address: string): void } | undefined;
  const waiting: ServerResponse[] = [];

  const server = createServer(({ url = "" }, response) => {
    response.setHeaders(new Map(Object.entries({ ...PAGE_HEADERS, connection: "close" })));
    if (!awaited || answerIn(url)?.state !== awaited.state) {
      response.writeHead(400).end("This is not the end of the sign-in that the terminal is waiting for.");
      return;
    }
    waiting.push(response);
    awaited.resolve(url);
  });
  await once(server.listen(Number(typedPort), "127.0.0.1"), "listening").catch((error: unknown) => {
    throw new Refusal(
      `Port ${typedPort} cannot be used (${codeOf(error)}). End the other sign-in, or give another --port.`,
    );
  });

  function show(status: number, text: string): Promise<unknown> {
    return Promise.all(
      waiting
        .filter(({ closed }) => !closed)
        .map((response) => once(response.writeHead(status).end(text), "close")),
    );
  }

  return {
    address: loopbackReturn((server.address() as AddressInfo).port),
    returned: (state) =>
      new Promise((resolve) => {
        awaited = { state, resolve };
      }),
    async report(finishing) {
      await finishing.then(
        () => show(200, "Connected. You can close this page."),
        (error: unknown) => show(400, messageOf(error)),
      );
      return finishing;
    },
    close: () => server.close().closeAllConnections(),
  };
}
