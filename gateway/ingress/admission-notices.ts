/** What people and groups are told as they are let in. Commands are shown with `!`, which every platform passes on. */

import { type Chat, isGroup } from "../../runtime/core/chats/chats.ts";
import { type LocalizedText, sentences } from "../../runtime/core/language/phrase.ts";
import type { Choice } from "../../runtime/core/outbox/outbox.ts";
import type { GroupMode, Role } from "../../runtime/core/people/roster.ts";
import { chatName } from "../labels.ts";
import { say } from "./phrases.ts";

export const IMPORTED_DAYS = 30;

export const WELCOMES: Readonly<Record<Role, LocalizedText>> = {
  member: say`You have been let in. Ask me anything, or send \`!help\`.`,
  owner: say`You are now an owner of this Foyer. Ask me anything, or send \`!help\`.`,
};

const APPROVED = say`An owner has approved this group.`;

const MODE_NOTICES: Readonly<Record<GroupMode, LocalizedText>> = {
  mention: sentences(APPROVED, say`Mention me to ask something; I keep only what is addressed to me.`),
  listen: sentences(
    APPROVED,
    say`Mention me to ask something. From now on I keep everything said here, for context and search.`,
  ),
};

export function groupWelcome(mode: GroupMode, external: boolean): LocalizedText {
  return sentences(
    MODE_NOTICES[mode],
    external && say`It is external, so I use none of the team's shared files, memory or instructions here.`,
  );
}

/** For a group that has turned external by itself. */
export function outsiderNotices(
  chat: Chat,
  cause: "organisation" | "public" | "guest",
): { toGroup: LocalizedText; toOwners: LocalizedText } {
  const [here, there] = {
    organisation: [
      say`People from outside your organisation are in this group.`,
      say`Outsiders have joined ${chatName(chat)}.`,
    ],
    public: [
      say`This group is public, so anyone can read it.`,
      say`Anyone can read ${chatName(chat)}, because it is public.`,
    ],
    guest: [say`A guest account is in this group.`, say`A guest account is in ${chatName(chat)}.`],
  }[cause];
  return {
    toGroup: sentences(
      here,
      say`I now treat it as external, and use none of the team's shared files, memory or instructions here.`,
    ),
    toOwners: sentences(
      there,
      say`It is now marked as external, and what approvals had allowed there is revoked.`,
      say`Folders and skills that were given to it by name stay closed until you send \`!approve external\` there.`,
      cause !== "organisation" &&
        say`If everyone there may see what the team shares, send \`!approve internal\` in that group.`,
    ),
  };
}

export function ownerlessNotice(code: string): LocalizedText {
  return sentences(
    say`This Foyer has no owner yet.`,
    say`If it is yours, send me \`!claim CODE\` in a direct chat, with the code that \`foyer status\` shows.`,
    say`Otherwise give its owner this pairing code: \`${code}\``,
  );
}

export function waitingNotice(chat: Chat, code: string): LocalizedText {
  if (isGroup(chat)) {
    return sentences(
      say`I do not read this group until an owner approves it.`,
      say`I have asked them; an owner can also send \`!approve\` here.`,
    );
  }
  return sentences(
    say`I do not know you yet, so I have asked the owners to let you in.`,
    say`Your pairing code is \`${code}\`. I will tell you when you can ask again.`,
  );
}

export function requestCard(
  chat: Chat,
  label: LocalizedText,
  code: string,
  canListen: boolean,
  hasHistory: boolean,
): [text: LocalizedText, choices: Choice[]] {
  const decline = { label: say`Decline`, command: `/deny ${code}` };
  if (!isGroup(chat)) {
    return [
      say`${label} would like to talk to me. Send \`!approve ${code}\` or \`!deny ${code}\`.`,
      [{ label: say`Let in`, command: `/approve ${code}` }, decline],
    ];
  }
  const whole = hasHistory
    ? { label: say`Listen, import, let people in`, command: `/approve ${code} listen history people` }
    : canListen
      ? { label: say`Listen, let people in`, command: `/approve ${code} listen people` }
      : { label: say`Let its people in too`, command: `/approve ${code} people` };
  return [
    sentences(
      say`I am in ${label}, and read nothing there yet.`,
      say`Send \`!approve ${code}\` to have me answer mentions.`,
      canListen && say`Add \`listen\` to have me keep everything.`,
      hasHistory && say`With that, add \`history\` to import the last ${IMPORTED_DAYS} days.`,
      !chat.external && say`Add \`people\` to make its people members, and whoever joins it later.`,
      chat.external
        ? say`Outsiders can read it, so it will be external unless you add \`internal\`.`
        : say`Add \`external\` if outsiders are in it.`,
    ),
    [
      { label: say`Mentions only`, command: `/approve ${code} mention` },
      ...(canListen ? [{ label: say`Listen to all`, command: `/approve ${code} listen` }] : []),
      ...(chat.external ? [] : [whole]),
      decline,
    ],
  ];
}
