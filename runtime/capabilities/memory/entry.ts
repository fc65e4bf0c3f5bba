/** What a memory file holds. */
import { isUtf8 } from "node:buffer";
import { Refusal } from "../../core/errors.ts";
import { readInside } from "../../core/files/confined.ts";
import { splitFrontMatter } from "../../core/files/front-matter.ts";
import { decodeText, looksBinary } from "../../core/text.ts";

export const MAX_FILE_BYTES = 2 * 1024 * 1024;

export interface Entry {
  /** The file as it is on disk. */
  readonly bytes: Buffer;
  /** The front matter with its dashes, or nothing. */
  readonly head: string;
  readonly fields: Readonly<Record<string, string>>;
  readonly body: string;
  /** The author's name. */
  readonly author: string | undefined;
  /** The author's account, which a file that was written by hand seldom has. */
  readonly account: string | undefined;
}

/** Who saves something, where and on which day. */
export interface Origin {
  readonly name: string;
  readonly account: string;
  readonly chat: string;
  readonly date: string;
}

const AUTHOR = /^(?<name>.*?) ?\((?<account>[^\s():]+:[^\s()]+)\)$/s;

/** Undefined when there is no such file. Throws a `Refusal` with the cause when it cannot be read. */
export function readEntry(root: string, relative: string): Entry | undefined {
  const file = readInside(root, relative, MAX_FILE_BYTES);
  if (!file) return undefined;
  if (!file.whole) throw new Refusal(`${relative} is larger than 2 MB. Split it into several files.`);
  const text = textOf(file.bytes);
  if (looksBinary(text)) throw new Refusal(`${relative} is not text in a known encoding. Save it as UTF-8.`);

  const { fields, body } = splitFrontMatter(text);
  const { name = fields.author, account } = AUTHOR.exec(fields.author ?? "")?.groups ?? {};
  return {
    bytes: file.bytes,
    head: text.slice(0, text.length - body.length),
    fields,
    body,
    author: name,
    account,
  };
}

/** Western Windows programs still save in their old encoding. It shows by accents that stand alone among letters. */
function textOf(bytes: Buffer): string {
  const isWestern = !isUtf8(bytes) && !bytes.includes(0) && !/[\x80-\xff]{4}/.test(bytes.toString("latin1"));
  return decodeText(isWestern ? Buffer.from(new TextDecoder("windows-1252").decode(bytes)) : bytes);
}

export function newEntry(text: string, origin: Origin): Buffer {
  return Buffer.from(`---\n${originLines(origin)}---\n${text.trim()}\n`);
}

/** Whoever corrects what was saved in a chat becomes its author. A head that was written by hand stays as it is. */
export function correctedEntry({ head, account }: Entry, body: string, origin: Origin): Buffer {
  const others = head.replace(/^(author|chat|date):.*\n/gm, "");
  const newHead = account ? others.replace(/^\s*---.*\n/, (dashes) => dashes + originLines(origin)) : head;
  return Buffer.from(`${newHead}${body.trim()}\n`);
}

function originLines({ name, account, chat, date }: Origin): string {
  return `author: ${JSON.stringify(`${name} (${account})`)}\nchat: ${JSON.stringify(chat)}\ndate: ${date}\n`;
}
