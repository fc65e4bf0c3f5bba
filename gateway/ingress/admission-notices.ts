/** What is said at the door. Commands are shown with `!`, which every platform passes on. */
import { type Chat, isGroup } from "../../runtime/core/chats/chats.ts";
import type { Choice } from "../../runtime/core/outbox/outbox.ts";
import type { GroupMode, Role } from "../../runtime/core/settings.ts";
import { chatLabel } from "../labels.ts";

export const WELCOMES: Readonly<Record<Role, string>> = {
  member: "You have been let in. Ask me anything, or send `!help`.",
  owner: "You are now an owner of this Foyer. Ask me anything, or send `!help`.",
};

export const MODE_NOTICES: Readonly<Record<GroupMode, string>> = {
  mention:
    "An owner has approved this group. Mention me to ask something; I keep only what is addressed to me.",
  listen:
    "An owner has approved this group. Mention me to ask something. From now on I keep everything said here, for context and search.",
};

export function ownerlessNotice(code: string): string {
  return (
    "This Foyer has no owner yet. If it is yours, send me `!claim CODE` in a direct chat, with the code that " +
    `\`foyer status\` shows. Otherwise give its owner this pairing code: \`${code}\``
  );
}

export function waitingNotice(chat: Chat, code: string): string {
  if (isGroup(chat)) {
    return "I do not read this group until an owner approves it. I have asked them; an owner can also send `!approve` here.";
  }
  return (
    `I do not know you yet, so I have asked the owners to let you in. Your pairing code is \`${code}\`. ` +
    "I will tell you when you can ask again."
  );
}

export function requestCard(chat: Chat, code: string, canListen: boolean): [text: string, choices: Choice[]] {
  const decline = { label: "Decline", command: `/deny ${code}` };
  if (!isGroup(chat)) {
    return [
      `${chatLabel(chat)} would like to talk to me. Send \`!approve ${code}\` or \`!deny ${code}\`.`,
      [{ label: "Let in", command: `/approve ${code}` }, decline],
    ];
  }
  return [
    `I am in ${chatLabel(chat)}, and read nothing there yet. Send \`!approve ${code}\` to have me answer mentions, ` +
      `${canListen ? "with `listen` added to have me keep everything, and " : ""}with \`external\` added if outsiders are in it.`,
    [
      { label: "Mentions only", command: `/approve ${code} mention` },
      ...(canListen ? [{ label: "Listen to all", command: `/approve ${code} listen` }] : []),
      decline,
    ],
  ];
}
