import type { Formatter, Part } from "../../formatters/formatter.ts";
import { formatSlack } from "../../formatters/slack.ts";
import { formatTelegram } from "../../formatters/telegram.ts";

/** What a person gets from a message. The readers share no code with the formatters. */
interface Reading {
  readonly text: string;
  readonly links: readonly string[];
  readonly codeBlocks: readonly string[];
}

export interface Platform {
  readonly name: string;
  readonly format: Formatter;
  /** Both throw at anything that the platform would refuse, cut short or turn into a ping. */
  readMarkup(markup: string): Reading;
  readPlain(plain: string): string;
}

export const platforms: readonly Platform[] = [
  { name: "Telegram", format: formatTelegram, readMarkup: readTelegramHtml, readPlain: readTelegramText },
  { name: "Slack", format: formatSlack, readMarkup: readMrkdwn, readPlain: readSlackText },
];

/** Checks both forms of every part, and returns all that each form tells its reader. */
export function readAll(platform: Platform, parts: readonly Part[]): { markup: string; plain: string } {
  const readings = parts.map((part) => platform.readMarkup(part.markup));
  return {
    markup: [...readings.map(({ text }) => text), ...readings.flatMap(({ links }) => links)].join("\n"),
    plain: parts.map((part) => platform.readPlain(part.plain)).join("\n"),
  };
}

function demand(condition: boolean, fault: string, text: string): void {
  if (!condition) throw new Error(`${fault}: ${JSON.stringify(text.slice(0, 400))}`);
}

function decoded(escaped: string): string {
  demand(!/[<>]|&(?!amp;|lt;|gt;)/.test(escaped), "unescaped symbol", escaped);
  return escaped.replace(/&lt;/g, "<").replace(/&gt;/g, ">").replace(/&amp;/g, "&");
}

function sendable(text: string): string {
  demand(text.trim() !== "", "blank message", text);
  demand(!/[\0\p{Cs}]/u.test(text), "broken character", text);
  return text;
}

function address(escaped: string): string {
  demand(/^(https?:\/\/|mailto:)[^\s|"]+$/i.test(escaped), "forbidden target", escaped);
  return decoded(escaped);
}

function readTelegramText(text: string): string {
  demand(text.length <= 4096, "too long", text);
  return sendable(text);
}

const TELEGRAM_TAG =
  /^<(?:(b|i|s|code|pre|blockquote)|(a) href="([^"]*)"|(code) class="language-[\w+#-]+")>$/;

function readTelegramHtml(html: string): Reading {
  demand(Buffer.byteLength(html) <= 32_768, "too much markup", html);
  const open: string[] = [];
  const links: string[] = [];
  const codeBlocks: string[] = [];
  let entities = 0;
  let text = "";
  for (const piece of html.split(/(<[^<>]*>)/).filter(Boolean)) {
    if (piece.startsWith("</")) {
      demand(piece === `</${open.pop()}>`, "mismatched tag", html);
    } else if (piece.startsWith("<")) {
      const [, simple, anchor, href, code] = TELEGRAM_TAG.exec(piece) ?? [];
      const tag = simple ?? anchor ?? code ?? "";
      demand(mayOpen(tag, open), `misplaced ${piece}`, html);
      if (href !== undefined) links.push(address(href));
      open.push(tag);
      entities++;
    } else {
      text += decoded(piece);
      if (open.includes("pre")) codeBlocks.push(decoded(piece));
    }
  }
  demand(open.length === 0, "unclosed tag", html);
  demand(entities <= 100, "too many entities", html);
  return { text: readTelegramText(text), links, codeBlocks };
}

function mayOpen(tag: string, open: readonly string[]): boolean {
  if (tag === "" || open.includes(tag) || open.includes("code")) return false;
  if (tag === "pre" || tag === "blockquote") return open.length === 0;
  if (tag === "code") return open.every((outer) => outer === "pre" || outer === "blockquote");
  return !open.includes("pre");
}

function readSlackText(text: string): string {
  demand(Buffer.byteLength(text) <= 4000, "too long", text);
  return sendable(decoded(text));
}

function readMrkdwn(mrkdwn: string): Reading {
  demand(Buffer.byteLength(mrkdwn) <= 4000, "too long", mrkdwn);
  const pieces = mrkdwn.replace(/^>( |$)/gm, "").split("```");
  demand(pieces.length % 2 === 1, "unclosed fence", mrkdwn);

  const links: string[] = [];
  const codeBlocks: string[] = [];
  const texts = pieces.map((piece, index) => {
    if (index % 2 === 0) return readSlackProse(piece, links);
    codeBlocks.push(decoded(piece.slice(1, -1)));
    return codeBlocks.at(-1);
  });
  return { text: sendable(texts.join("")), links, codeBlocks };
}

/** Anything in angle brackets must be a link, so a mention fails here. */
function readSlackProse(prose: string, links: string[]): string {
  const unlinked = prose.replace(/<([^<>|]*)(?:\|([^<>\n]*))?>/g, (_, target: string, label?: string) => {
    links.push(address(target));
    return label ?? target;
  });
  const pieces = unlinked.split(/`([^`\n]+)`/);
  const code = pieces.filter((_, index) => index % 2 === 1);
  const outsideCode = pieces.filter((_, index) => index % 2 === 0).join("\0");
  return decoded(withoutSlackStyles(outsideCode).replace(/\0/g, () => code.shift() ?? ""));
}

function withoutSlackStyles(text: string): string {
  const styled = /(?<![\p{L}\p{N}])([*_~])(?!\s|\1)([^\n]*?\S)\1(?![\p{L}\p{N}])/gu;
  return text.replace(styled, (_, _marker: string, content: string) => withoutSlackStyles(content));
}
