import type { BotMessage } from "../platform.ts";
import { readMarkdown } from "./markdown.ts";
import type { People } from "./people.ts";
import { demand, Refusal } from "./rules.ts";

const MAX_SENDS = 10;
const WINDOW_MS = 24 * 3_600_000;

export interface Post extends BotMessage {
  readonly clientId: string;
  readonly context: string;
}

/** What the bot sends. A repeated `client_id` is posted again, since nothing says that WeChat minds it. */
export class Posts {
  readonly all: Post[] = [];
  /** How many sends met a closed window or a spent count. */
  overLimit = 0;

  constructor(private readonly people: People) {}

  add(msg): { message_id: bigint } {
    demand(msg?.message_type === 2 && msg.message_state === 2, "the message is not a bot's finished one");
    demand(msg.from_user_id === "" && msg.client_id, "from_user_id or client_id is wrong");
    demand(msg.item_list?.length === 1, "a message has one item");
    const chat = this.people.chats.get(msg.to_user_id);
    demand(chat?.contexts.includes(msg.context_token), "the context token is not this person's");
    const content = this.#read(msg.item_list[0], msg.to_user_id);

    if (chat.sends >= MAX_SENDS || this.people.now() - chat.lastWrittenAt > WINDOW_MS) {
      this.overLimit++;
      throw new Refusal({ ret: -2, errmsg: "prepare failed" });
    }
    chat.sends++;

    const id = this.people.nextId();
    const post = {
      ...{ id: String(id), chat: msg.to_user_id, clientId: msg.client_id, context: msg.context_token },
      ...{ ...content, versions: [content.markup], buttons: [] },
    };
    this.all.push(post);
    for (const resolve of chat.waiters.splice(0)) resolve(post);
    return { message_id: id };
  }

  #read(item, userId: string) {
    if (item.type === 1) {
      const markup = item.text_item?.text ?? "";
      return { markup, text: readMarkdown(markup).text };
    }

    demand([2, 4, 5].includes(item.type), "no such type of item");
    const { content, slot } = this.people.cdn.open(
      (item.image_item ?? item.file_item ?? item.video_item)?.media,
    );
    demand(slot.to_user_id === userId, "the upload was for someone else");
    if (item.type === 2) {
      demand(slot.media_type === 1 && item.image_item?.mid_size === slot.filesize, "not the uploaded image");
      return { markup: "", text: "", file: { name: "", mediaType: "image/*", content } };
    }
    if (item.type === 5) {
      demand(
        slot.media_type === 2 && item.video_item?.video_size === slot.filesize,
        "not the uploaded video",
      );
      return {
        markup: "",
        text: "",
        file: { name: "", mediaType: "video/mp4", content, form: "video" as const },
      };
    }
    demand(slot.media_type === 3 && item.file_item?.len === String(slot.rawsize), "not the uploaded file");
    const file = { name: item.file_item.file_name, mediaType: "application/octet-stream", content };
    return { markup: "", text: "", file };
  }
}
