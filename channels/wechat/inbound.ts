import type { Attachment, Message } from "../port.ts";
import { asQuoted } from "../shared/voice.ts";
import { type Content, contentOf, UNREADABLE } from "./content.ts";
import { toRef } from "./refs.ts";
import { FROM_BOT, messageSchema, type RawQuote } from "./updates.ts";

export interface ReceivedMessage {
  readonly message: Message;
  readonly contextToken: string | undefined;
}

/** Never throws. Gives nothing for the bot's own messages, a group's, and one that has no sender or no id. */
export function translate(raw: unknown, token: string): ReceivedMessage | undefined {
  const update = messageSchema.safeParse(raw).data;
  const id = update?.message_id ?? update?.seq;
  if (!update || !id || update.message_type === FROM_BOT || update.group_id) return undefined;

  const { from_user_id: userId, item_list: items = [] } = update;
  const contents = items.map((item) => contentOf(item) ?? { text: UNREADABLE });
  const text = contents.flatMap((content) => content.text ?? []).join("\n");
  const quote = items.find((item) => item?.ref_msg)?.ref_msg;
  const quoted = contentOf(quote?.message_item);
  const attachments = [...attachmentsIn(contents, token), ...asQuoted(attachmentsIn([quoted], token))];

  const message: Message = {
    kind: "message",
    id,
    chat: { id: userId, kind: "direct" },
    // WeChat tells a bot nobody's name.
    sender: { id: userId, name: userId.replace(/@.*/, ""), kind: "person" },
    sentAt: update.create_time_ms ?? Date.now(),
    text: text || (attachments.length > 0 ? "" : UNREADABLE),
    addressed: false,
    attachments,
    quote: quote && quoteOf(quote, quoted),
  };
  return { message, contextToken: update.context_token };
}

function attachmentsIn(contents: readonly (Content | undefined)[], token: string): Attachment[] {
  return contents
    .flatMap((content) => content?.file ?? [])
    .map(({ source, ...description }) => ({ ...description, ref: toRef(source, token) }));
}

/** Older apps send what was quoted, newer ones only its id. The title is a summary. */
function quoteOf(quote: RawQuote, quoted: Content | undefined): Message["quote"] {
  if (quoted?.text) return { text: quoted.text };
  if (quoted?.file) return { text: `[${quoted.file.name}]` };
  const id = quote.svr_id ?? quote.message_item?.msg_id;
  if (id) return { id };
  return quote.title ? { text: quote.title } : undefined;
}
