/** Anyone can take any name, so a name stands without its address only where nobody could be misled by it. */

import { LRUCache } from "lru-cache";
import type { Chat } from "./chats/chats.ts";
import { type Account, isNamed } from "./people/people.ts";
import type { Store } from "./store/store.ts";
import { shorten } from "./text.ts";

const MAX_NAME_LENGTH = 50;

/** By a Latin letter, what passes for it: mostly Cyrillic and Greek. */
const LOOK_ALIKES = {
  a: "АаΑαɑ",
  b: "ВвЬьΒ",
  c: "Сс",
  d: "ԁ",
  e: "ЕеΕ",
  g: "ɡ",
  h: "НнҺһΗ",
  j: "Јј",
  k: "КкΚκ",
  l: "1|IiıІіӀӏΙι",
  m: "МмΜ",
  n: "Νηп",
  o: "0ОоΟο",
  p: "РрΡρ",
  s: "Ѕѕ",
  t: "ТтΤ",
  u: "υ",
  v: "ν",
  x: "ХхΧχ",
  y: "УуΥγ",
  z: "Ζ",
};
const LATIN = new Map(
  Object.entries(LOOK_ALIKES).flatMap(([latin, alikes]) =>
    [...alikes].map((alike) => [alike, latin] as const),
  ),
);
/** A letter of another alphabet beside a Latin one. Chinese, Japanese and Korean often stand there, and mislead nobody. */
const FOREIGN = String.raw`[^\P{L}\p{sc=Latn}\p{scx=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Hang}]`;
const MIXED = new RegExp(String.raw`\p{sc=Latn}${FOREIGN}|${FOREIGN}\p{sc=Latn}`, "u");

/** The names of everyone else, and of every other group. */
const OTHER_NAMES = `SELECT name FROM accounts WHERE person_id IS NOT @personId
  UNION SELECT title FROM chats
        WHERE person_id IS NULL AND unattended IS NULL AND @address NOT IN (address, coalesce(former_address, ''))`;

/** Each label looks at every name, and one text can have fifty labels. */
const looks = new LRUCache<string, string>({ maxSize: 10_000, sizeCalculation: () => 1, memoMethod: lookOf });

export function shownName(name: string): string {
  return shorten(name, MAX_NAME_LENGTH);
}

/** A person's name as Markdown, in a notice that has no address. Erasing the person finds the notice by it. */
export function markedName(name: string, literal: (text: string) => string): string {
  return `**${literal(shownName(name).trim())}**`;
}

/** A person's account, or a group. */
export type Named = Omit<Account, "personId"> & Pick<Chat, "personId">;

export function namedBy({ account, address, title, personId }: Chat): Named {
  return { address: account ?? address, name: title, personId };
}

/** Whether the name could be taken for that of no other person or group. */
export function hasClearName(named: Named, store: Store): boolean {
  const { name, address, personId } = named;
  const look = lookOf(name);
  if (!isNamed(named) || look === "" || MIXED.test(name.normalize("NFKC"))) return false;
  const others = store.all<{ name: string }>(OTHER_NAMES, { personId, address });
  return others.every((other) => looks.memo(other.name) !== look);
}

/** As plain text: a chat's name, with its address unless that name is clear. */
export function plainName(chat: Chat, store: Store): string {
  const named = namedBy(chat);
  if (!isNamed(named)) return named.address;
  return hasClearName(named, store) ? shownName(named.name) : `${shownName(named.name)} (${named.address})`;
}

/** The same for names that differ only in case, accents, spacing, invisible characters or look-alike letters. */
function lookOf(name: string): string {
  return shownName(name)
    .normalize("NFKD")
    .replace(/[^a-hj-z]/gu, (character) => LATIN.get(character) ?? character)
    .replace(/[^\p{L}\p{N}]|\p{Default_Ignorable_Code_Point}/gu, "")
    .toLowerCase()
    .replaceAll("rn", "m")
    .replaceAll("vv", "w");
}
