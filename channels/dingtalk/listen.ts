import { once } from "node:events";
import type { Inbox } from "../port.ts";
import type { Api } from "./api.ts";
import { toMessage } from "./inbound.ts";
import { messageSchema } from "./payloads.ts";
import { fetchSocketUrl, Socket } from "./socket.ts";
import type { Webhooks } from "./webhooks.ts";

/** Asked to move on again sooner than this, the stream ends, so that the gateway's backoff applies. */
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

  /** What names no chat or no sender cannot be answered, and is let go. */
  async #take(data: unknown): Promise<void> {
    const raw = messageSchema.safeParse(data).data;
    if (!raw) return;
    const message = toMessage(raw);
    this.webhooks.remember(message.chat.id, raw);
    await this.inbox.accept([message]);
  }

  /** The stream outlasts all its work, and ends with the first that fails. */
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
