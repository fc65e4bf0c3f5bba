import WebSocket from "ws";
import { z } from "zod";
import { ChannelError } from "../port.ts";
import { parseJson } from "../shared/json.ts";
import type { Api } from "./api.ts";
import { toChannelError } from "./failures.ts";
import { request, secretsIn, unanswered } from "./http.ts";
import { type Frame, frameSchema } from "./payloads.ts";

const MESSAGE_TOPIC = "/v1.0/im/bot/messages/get";
/** How long the handshake may take, and then the answer to each ping. */
const PING_INTERVAL_MS = 15_000;
const CLOSING_MS = 1000;
const MAX_FRAME_BYTES = 4 * 1024 * 1024;

const ticketSchema = z.object({ endpoint: z.string(), ticket: z.string().min(1) });

export interface SocketListener {
  opened(): void;
  message(data: unknown, acknowledge: () => void): void;
  /** DingTalk sends nothing new on this socket, and will close it in ten seconds. */
  retired(): void;
  closed(error: ChannelError): void;
}

/** The address for one socket, good for 90 seconds. Rejects with a `ChannelError`. */
export async function fetchSocketUrl(api: Api, signal: AbortSignal): Promise<URL> {
  const { clientId, clientSecret } = api.settings;
  const { endpoint, ticket } = await request(api.network, {
    url: `${api.hosts.api}/v1.0/gateway/connections/open`,
    body: { clientId, clientSecret, subscriptions: [{ type: "CALLBACK", topic: MESSAGE_TOPIC }] },
    answer: ticketSchema,
    secrets: [clientSecret],
    signal,
  }).catch((error: unknown) => {
    throw toChannelError(error);
  });

  const url = api.hosts.socket(endpoint);
  if (!url) throw new ChannelError("DingTalk named a socket on a host that is not its own. Check `apiUrl`.");
  url.searchParams.set("ticket", ticket);
  return url;
}

/** One Stream connection. It answers DingTalk's pings, and gives up when its own go unanswered. */
export class Socket {
  readonly #socket: WebSocket;
  readonly #listener: SocketListener;
  readonly #closed: Promise<void>;
  #failure: ChannelError | undefined;
  #wasHeard = false;

  constructor(url: URL, api: Api, listener: SocketListener) {
    const socket = new WebSocket(url, { agent: api.network.agent, maxPayload: MAX_FRAME_BYTES });
    const watch = setInterval(() => this.#checkPulse(), PING_INTERVAL_MS);
    this.#socket = socket;
    this.#listener = listener;

    for (const sign of ["open", "message", "ping", "pong"]) {
      socket.on(sign, () => {
        this.#wasHeard = true;
      });
    }
    socket.on("open", () => listener.opened());
    socket.on("message", (data) => this.#read(String(data)));
    socket.on("error", (error) => {
      const { reason } = unanswered(error, secretsIn(url));
      this.#failure ??= new ChannelError(`The connection to DingTalk failed (${reason}).`);
    });
    this.#closed = new Promise((resolve) => {
      socket.on("close", () => {
        clearInterval(watch);
        listener.closed(this.#failure ?? new ChannelError("The connection to DingTalk was lost."));
        resolve();
      });
    });
  }

  /** Says goodbye, so that messages already on their way still arrive. */
  async close(): Promise<void> {
    const timer = setTimeout(() => this.#socket.terminate(), CLOSING_MS);
    this.#socket.close(1000);
    await this.#closed;
    clearTimeout(timer);
  }

  #checkPulse(): void {
    if (this.#wasHeard) {
      this.#wasHeard = false;
      this.#socket.ping(undefined, undefined, () => {});
    } else {
      this.#failure ??= new ChannelError("DingTalk does not answer on the connection.");
      this.#socket.terminate();
    }
  }

  #read(text: string): void {
    const frame = frameSchema.safeParse(parseJson(text)).data;
    if (!frame) return;

    const { topic } = frame.headers;
    if (frame.type === "SYSTEM" && topic === "ping") this.#answer(frame, frame.data);
    if (frame.type === "SYSTEM" && topic === "disconnect") this.#listener.retired();
    if (frame.type === "CALLBACK" && topic === MESSAGE_TOPIC) {
      this.#listener.message(parseJson(frame.data ?? ""), () => this.#answer(frame, '{"response":null}'));
    }
  }

  /** DingTalk only keeps statistics on answers, so one that cannot be sent is of no account. */
  #answer({ headers: { messageId } }: Frame, data: string | undefined): void {
    const headers = { contentType: "application/json", messageId };
    this.#socket.send(JSON.stringify({ code: 200, headers, message: "OK", data }), () => {});
  }
}
