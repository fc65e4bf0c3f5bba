import { randomBytes } from "node:crypto";
import type { BotMessage, FakeFile, Posted, Said, User } from "../platform.ts";
import type { Cdn } from "./cdn.ts";
import { Feed } from "./feed.ts";

export interface Chat {
  /** Every context token that was given out, oldest first. */
  readonly contexts: string[];
  readonly waiters: ((message: BotMessage) => void)[];
  lastWrittenAt: number;
  /** The bot's sends since then. */
  sends: number;
}

/** The phones' side of WeChat. */
export class People {
  readonly botId = `${randomBytes(6).toString("hex")}@im.bot`;
  readonly feed = new Feed();
  readonly chats = new Map<string, Chat>();
  /** Newer apps quote by id alone. */
  quotes: "id" | "content" = "id";
  /** Added to the fake's clock. */
  laterMs = 0;

  /** Above 2^53, where neighbours round to the same number. */
  #lastId = 7_445_123_456_789_012_344n;
  #lastTime = 0;

  constructor(readonly cdn: Cdn) {}

  /** WeChat gives no names. Real ids are opaque; these hold the name, so that tests can tell people apart. */
  user(name: string): User {
    const id = `${name}@im.wechat`;
    this.chats.set(id, { contexts: [], waiters: [], lastWrittenAt: 0, sends: 0 });
    return { id, name };
  }

  direct(user: User): string {
    return user.id;
  }

  /** No bot can join it, so nothing of it ever arrives. */
  group(title: string): string {
    return `${title}@chatroom`;
  }

  invite(title: string): string {
    return this.group(title);
  }

  press(): void {
    throw new Error("WeChat has no buttons.");
  }

  say({ from, chat = from.id, text, quote, files = [] }: Said): Posted {
    if (chat !== from.id) return { id: String(this.nextId()), chat };
    const words = text ? [{ type: 1, text_item: { text }, ref_msg: quote && this.#refTo(quote) }] : [];
    return this.sayItems(from, [...words, ...files.map((file) => this.itemFor(file))]);
  }

  sayUnknown(from: User): Posted {
    return this.sayItems(from, [{ type: 99, hologram_item: {} }]);
  }

  /** Any items, with `fields` replacing those of the message. */
  sayItems(from: User, items: unknown[], fields = {}): Posted {
    const chat = this.chats.get(from.id);
    this.#lastTime = Math.max(this.now(), this.#lastTime + 1);
    chat.contexts.push(randomBytes(48).toString("base64"));
    chat.lastWrittenAt = this.#lastTime;
    chat.sends = 0;

    const id = this.nextId();
    this.feed.add({
      seq: this.feed.entries.length + 1,
      message_id: id,
      from_user_id: from.id,
      to_user_id: this.botId,
      create_time_ms: this.#lastTime,
      group_id: "",
      message_type: 1,
      message_state: 2,
      item_list: items,
      context_token: chat.contexts.at(-1),
      ...fields,
    });
    return { id: String(id), chat: from.id };
  }

  itemFor({ name, mediaType, content, form }: FakeFile) {
    const { media, aeskey } = this.cdn.put(content);
    if (form === "voice") return { type: 3, voice_item: { media, encode_type: 6 } };
    if (mediaType.startsWith("image/")) return { type: 2, image_item: { media, aeskey } };
    if (mediaType.startsWith("video/")) return { type: 5, video_item: { media, video_size: content.length } };
    return { type: 4, file_item: { media, file_name: name, len: String(content.length) } };
  }

  redeliver(message: Posted): void {
    this.feed.add(this.feed.entries[this.#placeOf(message)]);
  }

  acknowledged(message: Posted): boolean {
    return this.#placeOf(message) < this.feed.passed;
  }

  garble(): void {
    this.feed.garble();
    this.feed.add(null, "text", { message_type: 77 }, { message_id: this.nextId(), item_list: 5 });
  }

  now(): number {
    return Date.now() + this.laterMs;
  }

  nextId(): bigint {
    return ++this.#lastId;
  }

  #placeOf({ id }: Posted): number {
    return this.feed.entries.findLastIndex((entry) => String(entry?.message_id) === id);
  }

  #refTo(quoted: Posted | BotMessage) {
    if (this.quotes === "id") return { svr_id: BigInt(quoted.id) };
    if ("text" in quoted) return { message_item: { type: 1, text_item: { text: quoted.text } } };
    return { message_item: this.feed.entries[this.#placeOf(quoted)].item_list[0] };
  }
}
