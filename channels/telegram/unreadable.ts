import { MESSAGE_FIELDS, type RawMessage } from "./updates.ts";

/** Telegram marks its own notices only by the field that each one sets. Some of these name a family. */
const NOTICE_PREFIXES = [
  ["new_chat_", "left_chat_", "delete_chat_", "chat_owner_", "chat_background_", "community_"],
  ["group_chat_", "supergroup_chat_", "channel_chat_", "managed_bot_", "boost_added"],
  ["forum_topic_", "general_forum_topic_", "video_chat_", "pinned_message", "message_auto_delete_"],
  ["checklist_tasks_", "poll_option_", "giveaway_", "suggested_post_", "proximity_alert_"],
  ["write_access_", "connected_website", "successful_payment", "refunded_payment"],
  ["direct_message_price_", "paid_message_price_"],
].flat();

/** The objects that say where a message came from or how it is shown, and not what it holds. */
const TRAPPINGS = /^(reply_|sender_|via_|guest_|receiver_|link_preview_|direct_messages_)/;

export function isNotice(message: RawMessage): boolean {
  return Object.keys(message).some((field) => NOTICE_PREFIXES.some((prefix) => field.startsWith(prefix)));
}

/** Content of a new kind comes in a new field. What the Bot API itself does not know comes in none. */
export function unreadableLabel(message: RawMessage): string {
  const kind = Object.keys(message).find(
    (field) => typeof message[field] === "object" && !MESSAGE_FIELDS.has(field) && !TRAPPINGS.test(field),
  );
  return kind ? `[unreadable content: ${kind}]` : "[unreadable content]";
}
