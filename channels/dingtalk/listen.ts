import { once } from "node:events";
import WebSocket from "ws";
import { z } from "zod";
import { ChannelError, type Inbox } from "../port.ts";
import { parseJson } from "../shared/json.ts";
import type { Api } from "./api.ts";
import { toChannelError } from "./failures.ts";
import { request, secretsIn, unanswered } from "./http.ts";
import { toMessage } from "./inbound.ts";
import { type Frame, frameSchema, messageSchema } from "./payloads.ts";
import type { Emotions } from "./typing.ts";
import type { Webhooks } from "./webhooks.ts";

/** If DingTalk retires a socket sooner than this, the stream ends, so that the gateway's backoff applies. */
const MIN_HAND_OVER_GAP_MS = 30_000;

/**
 * One unbroken stream of messages. DingTalk retires its sockets routinely and never repeats a message,
 * so the next socket is opened at once, and the retired one is read until DingTalk closes it.
 */
export class Stream {
  readonly #life = new AbortController();
  readonly #sockets = new Set<Socket>();
  readonly #pending = new Set<Promise<void>>();
  #current: Socket | undefined;
  #handedOverAt = Number.NEGATIVE_INFINITY;
  #failure: unknown;

  constructor(
    private readonly api: Api,
    private readonly webhooks: Webhooks,
    private readonly emotions: Emotions,
    private readonly inbox: Inbox,
  ) {}

  async listen(signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const ended = once(this.#life.signal, "abort");
    const stop = (): void => this.#end();
    signal.addEventListener("abort", stop);
    this.#track(this.#connect());
    await ended;

    signal.removeEventListener("abort", stop);
    await Promise.all([...this.#sockets].map((socket) => socket.close()));
    await Promise.all(this.#pending);
    if (this.#failure) throw this.#failure;
  }

  async #connect(): Promise<void> {
    const identity = await this.api.check(this.#life.signal);
    await this.#dial(() => this.inbox.connected(identity));
    void this.emotions.signs.removeStale();
  }

  async #dial(opened: () => void): Promise<void> {
    const { signal } = this.#life;
    const url = await fetchSocketUrl(this.api, signal);
    if (signal.aborted) return;

    const socket: Socket = new Socket(url, this.api, {
      opened: () => this.#track(attempt(opened)),
      message: (data, acknowledge) => this.#track(this.#take(data).then(acknowledge)),
      retired: () => {
        if (socket === this.#current) this.#handOver(socket);
      },
      closed: (error) => {
        this.#sockets.delete(socket);
        if (socket === this.#current) this.#end(error);
      },
    });
    this.#sockets.add(socket);
    this.#current = socket;
  }

  #handOver(retired: Socket): void {
    if (performance.now() - this.#handedOverAt < MIN_HAND_OVER_GAP_MS) {
      this.#end();
      return;
    }
    this.#handedOverAt = performance.now();
    this.#current = undefined;
    for (const socket of this.#sockets) if (socket !== retired) this.#track(socket.close());
    this.#track(this.#dial(() => {}));
  }

  /** A message without a chat or a sender cannot be answered, and is dropped. */
  async #take(data: unknown): Promise<void> {
    const raw = messageSchema.safeParse(data).data;
    if (!raw) return;
    const message = toMessage(raw);
    this.webhooks.remember(message.chat.id, raw);
    this.emotions.remember(message.chat.id, raw.conversationId);
    await this.inbox.accept([message]);
  }

  /** The stream ends only after all its work, or at the first failure. */
  #track(work: Promise<void>): void {
    const tracked = work
      .catch((error: unknown) => this.#end(error))
      .finally(() => this.#pending.delete(tracked));
    this.#pending.add(tracked);
  }

  #end(failure?: unknown): void {
    if (this.#life.signal.aborted) return;
    this.#failure = failure;
    this.#life.abort();
  }
}

/** Runs at once, and turns a throw into a rejection. */
async function attempt(action: () => void): Promise<void> {
  action();
}

const MESSAGE_TOPIC = "/v1.0/im/bot/messages/get";
/** How long the handshake may take, and then the answer to each ping. */
const PING_INTERVAL_MS = 15_000;
const CLOSING_MS = 1000;
const MAX_FRAME_BYTES = 4 * 1024 * 1024;

const ticketSchema = z.object({ endpoint: z.string(), ticket: z.string().min(1) });

interface SocketListener {
  opened(): void;
  message(data: unknown, acknowledge: () => void): void;
  /** DingTalk sends nothing new on this socket, and will close it in ten seconds. */
  retired(): void;
  closed(error: ChannelError): void;
}

/** The address for one socket, good for 90 seconds. Rejects with a `ChannelError`. */
async function fetchSocketUrl(api: Api, signal: AbortSignal): Promise<URL> {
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
class Socket {
  readonly #socket: WebSocket;
  readonly #closed: Promise<void>;
  #failure: ChannelError | undefined;
  #wasHeard = false;

  constructor(
    url: URL,
    api: Api,
    private readonly listener: SocketListener,
  ) {
    const socket = new WebSocket(url, { agent: api.network.agent, maxPayload: MAX_FRAME_BYTES });
    const watch = setInterval(() => this.#checkPulse(), PING_INTERVAL_MS);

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
    this.#socket = socket;
    this.#closed = new Promise((resolve) => {
      socket.on("close", () => {
        clearInterval(watch);
        listener.closed(this.#failure ?? new ChannelError("The connection to DingTalk was lost."));
        resolve();
      });
    });
  }

  /** Closes gracefully, so that messages already on their way still arrive. */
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
    if (frame.type === "SYSTEM" && topic === "disconnect") this.listener.retired();
    if (frame.type === "CALLBACK" && topic === MESSAGE_TOPIC) {
      this.listener.message(parseJson(frame.data ?? ""), () => this.#answer(frame, '{"response":null}'));
    }
  }

  /** DingTalk uses acknowledgements only for statistics, so a failure to send one is ignored. */
  #answer({ headers: { messageId } }: Frame, data: string | undefined): void {
    const headers = { contentType: "application/json", messageId };
    this.#socket.send(JSON.stringify({ code: 200, headers, message: "OK", data }), () => {});
  }
}
