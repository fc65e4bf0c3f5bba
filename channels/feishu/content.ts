import { z } from "zod";
import type { Attachment } from "../port.ts";
import { lenient, parseJson } from "../shared/json.ts";
import { attachment } from "./attachments.ts";
import type { RawMessage } from "./payloads.ts";
import { cardText, readPost } from "./rich-text.ts";

/** What a message holds. Mentions still stand in the text as keys, such as `@_user_1`. */
export interface Content {
  readonly text: string;
  readonly attachments: readonly Attachment[];
}

const word = lenient(z.string());
const fields = z.object({
  text: word,
  name: word,
  summary: word,
  image_key: word,
  file_key: word,
  file_name: word,
});

/** What Feishu gives a bot no way to read, or only a title of. */
const UNREADABLE = new Map([
  ["sticker", "Sticker"],
  ["location", "Location"],
  ["folder", "Folder"],
  ["merge_forward", "Forwarded messages"],
  ["share_chat", "Group card"],
  ["share_user", "Contact card"],
  ["share_calendar_event", "Calendar event"],
  ["calendar", "Calendar event"],
  ["video_chat", "Video meeting"],
  ["vote", "Poll"],
  ["todo", "Task"],
  ["interactive", "Card"],
]);

export function contentOf(raw: RawMessage): Content {
  const body = parseJson(raw.body.content);
  return readable(raw, body) ?? { text: named(raw.msg_type, body), attachments: [] };
}

function readable({ msg_type: type, message_id: id }: RawMessage, body: unknown): Content | undefined {
  const { text, image_key, file_key, file_name } = fields.safeParse(body).data ?? {};
  const file = (name: string, marks?: Pick<Attachment, "voice">): Content | undefined =>
    file_key
      ? { text: "", attachments: [{ ...attachment(id, "file", file_key, file_name || name), ...marks }] }
      : undefined;

  switch (type) {
    case "text":
      return text === undefined ? undefined : { text, attachments: [] };
    case "post":
      return readPost(id, body);
    case "interactive": {
      const words = cardText(body);
      return words ? { text: words, attachments: [] } : undefined;
    }
    case "image":
      return image_key ? { text: "", attachments: [attachment(id, "image", image_key, "image")] } : undefined;
    case "file":
      return file("file");
    case "audio":
      return file("voice.opus", { voice: {} });
    case "media":
      return file("video.mp4");
    default:
      return undefined;
  }
}

function named(type: string, body: unknown): string {
  const { name, summary, file_name } = fields.safeParse(body).data ?? {};
  const kind = UNREADABLE.get(type) ?? `Unreadable message of type ${type}`;
  const title = name || summary || file_name;
  return title ? `[${kind}: ${title}]` : `[${kind}]`;
}
