import { once } from "node:events";
import { createServer, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { FoyerClient } from "../../client/client.ts";
import type { Words } from "./words.ts";

/** The one that `foyer connect` uses, so that a service that wants its redirect address registered needs only one. */
const USUAL_PORT = 47_321;
const PATH = "/auth/callback";
const TIMEOUT_MS = 10 * 60_000;
const HEADERS = {
  "content-type": "text/plain; charset=utf-8",
  "x-content-type-options": "nosniff",
  connection: "close",
};

/** Passes the end of a sign-in on to the gateway, which alone has the verifier that makes the code of any use. */
export class Redirects {
  private listening: Promise<Server> | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly client: FoyerClient,
    private readonly words: Words,
    private readonly port = USUAL_PORT,
  ) {}

  /** Gives the redirect address. It listens for ten minutes from the last call. */
  async listen(): Promise<string> {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.close(), TIMEOUT_MS);
    this.listening ??= this.open(this.port).catch(() => this.open(0));
    const { port } = (await this.listening).address() as AddressInfo;
    return `http://localhost:${port}${PATH}`;
  }

  close(): void {
    clearTimeout(this.timer);
    void this.listening?.then((server) => server.close());
    this.listening = undefined;
  }

  private async open(port: number): Promise<Server> {
    const server = createServer(({ method, url = "" }, response) => {
      if (method === "GET" && url.startsWith(`${PATH}?`)) void this.pass(url, response);
      else response.writeHead(404, HEADERS).end(this.words.notAwaited);
    });
    await once(server.listen(port, "127.0.0.1"), "listening");
    return server;
  }

  private async pass(address: string, response: ServerResponse): Promise<void> {
    try {
      await this.client.call("finishSignIn", { address });
      response.writeHead(200, HEADERS).end(this.words.connected);
    } catch (error) {
      response.writeHead(400, HEADERS).end(error instanceof Error ? error.message : String(error));
    }
  }
}
