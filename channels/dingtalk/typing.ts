import { LRUCache } from "lru-cache";
import { z } from "zod";
import { ChannelError, type Notes, type Place, type Typing } from "../port.ts";
import { LastingSigns } from "../shared/lasting-signs.ts";
import { Missing } from "../shared/missing.ts";
import type { Api } from "./api.ts";
import { describe, isOverQuota, isRefusal, toChannelError } from "./failures.ts";
import { userOf } from "./payloads.ts";

const MAX_CHATS = 1000;

/** The one that DingTalk's own connector uses. It reads "thinking". */
const NAME = "🤔思考中";
const EMOTION = {
  emotionType: 2,
  emotionName: NAME,
  textEmotion: { emotionId: "2659900", emotionName: NAME, text: NAME, backgroundId: "im_bg_1" },
};

/** Robots have no typing sign, so an emotion on the asker's message stands in for one. */
export class Emotions implements Typing {
  readonly #missing = new Missing<"typing">();
  readonly warnings = this.#missing.warnings;
  /** By chat id. Only a message tells a direct chat's conversation id. */
  readonly #conversations = new LRUCache<string, string>({ max: MAX_CHATS });
  /** With the conversation id of each message that may bear the emotion. */
  readonly signs: LastingSigns;

  constructor(
    private readonly api: Api,
    notes: Notes,
  ) {
    this.signs = new LastingSigns(notes, `emotions ${api.robotCode}`, (id, within) =>
      this.#recall(id, within),
    );
  }

  remember(chatId: string, conversationId: string): void {
    this.#conversations.set(chatId, conversationId);
  }

  async show({ chat }: Place, messageId: string): Promise<void> {
    if (this.signs.resume(messageId)) return;
    const conversationId = userOf(chat) === undefined ? chat : this.#conversations.get(chat);
    if (!conversationId || this.#missing.why("typing")) return;

    await this.signs.add(messageId, conversationId);
    try {
      await this.#call("reply", messageId, conversationId);
      this.#missing.delete("typing");
    } catch (error) {
      // After any other failure the emotion may be there, so `hide` still recalls it.
      if (!isRefusal(error)) throw toChannelError(error);
      const warning = `Nothing shows that Foyer is working. ${describe(error)} Or set \`typing: false\`.`;
      this.#missing.add("typing", warning);
      await this.signs.forget(messageId);
      throw new ChannelError(warning, { permanent: true });
    }
  }

  hide(_place: Place, messageId: string): Promise<void> {
    return this.signs.hide(messageId);
  }

  async #recall(messageId: string, conversationId: string): Promise<void> {
    try {
      await this.#call("recall", messageId, conversationId);
    } catch (error) {
      // A refusal means that the message or the emotion is gone, but a spent quota comes back.
      if (!isRefusal(error) || isOverQuota(error)) throw toChannelError(error);
    }
  }

  async #call(action: "reply" | "recall", openMsgId: string, openConversationId: string): Promise<void> {
    const body = { robotCode: this.api.robotCode, openMsgId, openConversationId, ...EMOTION };
    await this.api.call(`POST /v1.0/robot/emotion/${action}`, body, z.object({}));
  }
}
