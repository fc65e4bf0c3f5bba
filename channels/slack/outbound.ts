import type { types } from "@slack/bolt";
import { z } from "zod";
import type { Button, Delivery, Edits, Outgoing, Place, Typing } from "../port.ts";
import type { Api } from "./api.ts";
import { hasCode, undelivered, undeliveredButRepeatable } from "./failures.ts";

/** Marks the metadata that carries a message's key. Slack allows no period in it. */
export const KEY_EVENT_TYPE = "foyer_message";

const MAX_LABEL_LENGTH = 75;
const MAX_BUTTONS_IN_BLOCK = 25;
const WORKING_REACTION = "eyes";

const posted = z.object({ ts: z.string() });

/** `replyTo` has no counterpart in Slack, where an answer is placed by its thread. */
export async function send(api: Api, to: Place, message: Outgoing): Promise<Delivery> {
  try {
    const { ts } = await api.call(posted, (client) =>
      client.chat.postMessage({
        ...contentOf(message),
        channel: to.chat,
        thread_ts: to.thread,
        mrkdwn: !message.plain,
        unfurl_links: false,
        unfurl_media: false,
      }),
    );
    return { kind: "sent", id: ts };
  } catch (error) {
    const delivery = undelivered(error);
    const blamesMarkup = !message.plain && hasCode(error, "invalid_blocks", "invalid_attachments");
    return delivery.kind === "refused" && blamesMarkup ? { ...delivery, markup: true } : delivery;
  }
}

export function edits(api: Api): Edits {
  return {
    // A workspace gets about fifty edits a minute.
    gapMs: { direct: 1500, group: 3000 },

    async apply(place, ts, message): Promise<Delivery> {
      // chat.update has neither of the switches that chat.postMessage has for these.
      if (message.part.hasLinks) return refuseEdit("Slack would fetch a preview of a link in an edit.");
      if (message.plain) return refuseEdit("Slack would read plain text in an edit as markup.");
      try {
        const update = { ...contentOf(message), channel: place.chat, ts, parse: "none" } as const;
        await api.call(z.unknown(), (client) => client.chat.update(update));
        return { kind: "sent", id: ts };
      } catch (error) {
        return undeliveredButRepeatable(error);
      }
    },

    async remove(place, ts): Promise<Delivery> {
      try {
        await api.call(z.unknown(), (client) => client.chat.delete({ channel: place.chat, ts }));
      } catch (error) {
        if (!hasCode(error, "message_not_found")) return undeliveredButRepeatable(error);
      }
      return { kind: "sent", id: ts };
    },
  };
}

export function typing(api: Api): Typing {
  async function react(action: "add" | "remove", place: Place, timestamp: string): Promise<void> {
    const reaction = { channel: place.chat, timestamp, name: WORKING_REACTION };
    await api.call(z.unknown(), (client) => client.reactions[action](reaction));
  }
  return {
    show: (place, messageId) => react("add", place, messageId),
    hide: (place, messageId) => react("remove", place, messageId),
  };
}

function refuseEdit(why: string): Delivery {
  return { kind: "refused", remedy: `${why} Send it as a new message.` };
}

/**
 * Buttons go in an attachment, since blocks of the message's own would hide `text` and hold only
 * 3,000 characters each. On an edit, the empty list takes the old buttons away.
 */
function contentOf({ key, part, plain, buttons = [] }: Outgoing): {
  text: string;
  attachments: types.MessageAttachment[];
  metadata: types.MessageMetadata;
} {
  return {
    text: plain ? part.plain : part.markup,
    attachments: buttons.length > 0 ? [{ fallback: "[buttons]", blocks: blocksOf(buttons) }] : [],
    metadata: { event_type: KEY_EVENT_TYPE, event_payload: { key } },
  };
}

function blocksOf(buttons: readonly Button[]): types.ActionsBlock[] {
  const elements = buttons.map(
    ({ label, value }, index): types.Button => ({
      type: "button",
      action_id: `button_${index}`,
      text: { type: "plain_text", text: label.slice(0, MAX_LABEL_LENGTH).replace(/\p{Surrogate}$/u, "") },
      value,
    }),
  );
  const blocks: types.ActionsBlock[] = [];
  while (elements.length > 0)
    blocks.push({ type: "actions", elements: elements.splice(0, MAX_BUTTONS_IN_BLOCK) });
  return blocks;
}
