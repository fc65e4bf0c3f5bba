import type { Bot } from "./identity.ts";
import type { RawContent, RawEntity } from "./updates.ts";

export interface Words {
  readonly text: string;
  /** They mention the bot, or hold a command with its name. */
  readonly forThisBot: boolean;
  /** They open with a command that bears another bot's name. */
  readonly forAnotherBot: boolean;
}

interface Splice {
  readonly start: number;
  readonly end: number;
  readonly insert: string;
}

/** A sender's own text or caption, less the bot's name where that only says who is meant. */
export function ownWords(content: RawContent, bot: Bot): Words {
  const { text, entities } = source(content);
  const handle = `@${bot.username.toLowerCase()}`;
  const splices = linkAddresses(text, entities);
  let forThisBot = false;
  let forAnotherBot = false;

  for (const { type, offset, length, user } of entities) {
    const end = offset + length;
    const word = text.slice(offset, end).toLowerCase();
    if ((type === "mention" && word === handle) || (type === "text_mention" && user?.id === bot.id)) {
      forThisBot = true;
      if (offset === 0) splices.push({ start: 0, end: end + separatorLength(text.slice(end)), insert: "" });
    } else if (type === "bot_command" && word.endsWith(handle)) {
      forThisBot = true;
      splices.push({ start: end - handle.length, end, insert: "" });
    } else if (type === "bot_command" && offset === 0 && word.includes("@")) {
      forAnotherBot = true;
    }
  }
  return { text: applySplices(text, splices), forThisBot, forAnotherBot };
}

/** Quoted or forwarded words, which address nobody here and so stay whole. */
export function borrowedWords(content: RawContent): Words {
  const { text, entities } = source(content);
  return { text: applySplices(text, linkAddresses(text, entities)), forThisBot: false, forAnotherBot: false };
}

function source(content: RawContent): { text: string; entities: readonly RawEntity[] } {
  return {
    text: content.text ?? content.caption ?? "",
    entities: content.entities ?? content.caption_entities ?? [],
  };
}

/** Spells out each address that hides behind a label. */
function linkAddresses(text: string, entities: readonly RawEntity[]): Splice[] {
  return entities.flatMap(({ type, offset, length, url }) => {
    const end = offset + length;
    const hidden = type === "text_link" && url && text.slice(offset, end) !== url;
    return hidden ? [{ start: end, end, insert: ` (${url})` }] : [];
  });
}

function separatorLength(afterMention: string): number {
  return /^(?:[,:](?=\s|$)|[，：])?\s*/.exec(afterMention)?.[0].length ?? 0;
}

/** Entities count UTF-16 units, as JavaScript does. Going backwards keeps the earlier offsets true. */
function applySplices(text: string, splices: readonly Splice[]): string {
  return splices
    .toSorted((a, b) => b.start - a.start)
    .reduce((result, { start, end, insert }) => result.slice(0, start) + insert + result.slice(end), text);
}
