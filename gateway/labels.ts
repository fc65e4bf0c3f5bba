/** How chats and people are named in Foyer's own messages. The results are Markdown. */

import { literal } from "../formatters/literal.ts";
import type { Chat } from "../runtime/core/chats/chats.ts";
import { type LocalizedText, mapText } from "../runtime/core/language/phrase.ts";
import { hasClearName, markedName, type Named, namedBy, shownName } from "../runtime/core/naming.ts";
import { isNamed } from "../runtime/core/people/people.ts";
import type { Store } from "../runtime/core/store/store.ts";
import { shorten } from "../runtime/core/text.ts";
import { say } from "./phrases.ts";

const MAX_TITLE_LENGTH = 100;

export const ROLE_LABELS = { owner: say`an owner`, member: say`a member`, guest: say`a guest` };

/** For whoever has to be sure of an account that may be anyone's. */
export function accountLabel(account: Omit<Named, "personId">): string {
  const address = `\`${account.address}\``;
  return isNamed(account) ? `${nameLabel(account.name)} (${address})` : address;
}

export function nameLabel(name = ""): string {
  return literal(shownName(name));
}

/** A name, or the account where the name could mislead. Erasing a person finds a notice by either. */
export function personLabel(account: Named | undefined, store: Store): string {
  if (!account) return "";
  return hasClearName(account, store) ? markedName(account.name, literal) : accountLabel(account);
}

/** For news of a chat. A group goes by its title. */
export function chatName(chat: Chat): LocalizedText {
  const { account, address, title, unattended } = chat;
  const name = literal(shorten(title, MAX_TITLE_LENGTH));
  if (unattended) return say`the unattended run of “${name}” (\`${address}\`)`;
  if (account !== null) return isNamed(namedBy(chat)) ? markedName(title, literal) : `\`${account}\``;
  return title ? say`the group “${name}”` : say`the group \`${address}\``;
}

/** For whoever has to decide about a chat. They also get a group's platform, or its address where its title could mislead. */
export function chatLabel(chat: Chat, store: Store): LocalizedText {
  if (chat.unattended || chat.title === "") return chatName(chat);
  if (chat.account !== null) return personLabel(namedBy(chat), store);
  const where = hasClearName(namedBy(chat), store) ? chat.platform : `\`${chat.address}\``;
  return say`${chatName(chat)} (${where})`;
}

/** Nobody knows a stranger by name yet, so their address goes with it. */
export function requesterLabel(chat: Chat, store: Store): LocalizedText {
  return chat.account === null ? chatLabel(chat, store) : accountLabel(namedBy(chat));
}

/** A problem in plain words, as Markdown. Its `commands` stay code, and nothing else in it is markup. */
export function problemText(problem: LocalizedText): LocalizedText {
  return mapText(problem, (plain) =>
    plain.replace(/(`[^`\n]+`)|[^`\s][^`\n]*(?<!\s)|`/g, (piece, code?: string) => code ?? literal(piece)),
  );
}
