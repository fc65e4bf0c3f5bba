import { LRUCache } from "lru-cache";
import { z } from "zod";
import type { Api } from "./api.ts";
import { isRefusal, Unanswered } from "./failures.ts";
import { request, secretsIn } from "./http.ts";
import type { RawMessage } from "./payloads.ts";

const MAX_CHATS = 1000;
const EXPIRY_MARGIN_MS = 60_000;

const answerSchema = z.object({ errcode: z.coerce.number() });

/**
 * Each message brings an address for answering in its chat for a while, which spares the quota of API calls.
 * Whoever has the address can post there, so it is held in memory only.
 */
export class Webhooks {
  readonly #byChat = new LRUCache<string, { readonly url: URL; readonly expiresAt: number }>({
    max: MAX_CHATS,
  });

  constructor(private readonly api: Api) {}

  remember(chatId: string, { sessionWebhook = "", sessionWebhookExpiredTime = 0 }: RawMessage): void {
    const url = this.api.hosts.webhook(sessionWebhook);
    if (url) this.#byChat.set(chatId, { url, expiresAt: sessionWebhookExpiredTime - EXPIRY_MARGIN_MS });
  }

  /** False when the message surely did not arrive and the other route should take it. Rejects with a `Failure`. */
  async post(chatId: string, body: object): Promise<boolean> {
    const webhook = this.#byChat.get(chatId);
    if (!webhook || webhook.expiresAt <= Date.now()) return false;

    const { url } = webhook;
    try {
      await request(this.api.network, { url, body, answer: answerSchema, secrets: secretsIn(url) });
      return true;
    } catch (error) {
      // Whatever went wrong, the next attempt must not depend on this address.
      if (this.#byChat.get(chatId) === webhook) this.#byChat.delete(chatId);
      if (isRefusal(error) || (error instanceof Unanswered && error.neverSent)) return false;
      throw error;
    }
  }
}
