import { Refusal } from "../../core/errors.ts";
import { shorten, sliceWhole } from "../../core/text.ts";
import { decodeBody } from "./charset.ts";
import type { Body } from "./exchange.ts";
import { htmlToMarkdown } from "./html/markdown.ts";

export const MAX_PAGE_BYTES = 3_000_000;

const HTML_TYPE = /^(?:text\/html|application\/xhtml\+xml)$/;
const TEXT_TYPE = /^text\/|[/+](?:x-)?(?:json|ndjson|xml|yaml|toml|markdown|javascript)$/;
const HTML_START = /^\s*<(?:!doctype html|html|head|body)/i;

export interface Download extends Body {
  /** Empty when the server named none. */
  readonly contentType: string;
}

/** Refuses what is not text, before any of it is downloaded. */
export function checkReadable(contentType: string): void {
  const type = mediaTypeOf(contentType);
  if (type !== "" && !TEXT_TYPE.test(type)) throw unreadable(shorten(type, 100));
}

/** A download as the agent reads it. The note of a cut comes first, where a long result still shows it. */
export function pageText({ bytes, whole, contentType }: Download, url: URL): string {
  const type = mediaTypeOf(contentType);
  const isHtml = type === "" ? HTML_START.test(bytes.toString("utf8", 0, 1024)) : HTML_TYPE.test(type);
  const source = decodeBody(bytes, contentType, isHtml || type.endsWith("xml"));
  if (type === "" && source.includes("\0")) throw unreadable("binary data");

  const page = isHtml ? htmlToMarkdown(source, url) : { text: source, whole: true };
  const isCut = !whole || !page.whole || page.text.length > MAX_PAGE_BYTES;
  const text = /\S/.test(page.text)
    ? sliceWhole(page.text, 0, MAX_PAGE_BYTES)
    : "The page has no text. It may need JavaScript, which web_fetch does not run.";
  return isCut ? `[The page is too large, so this is only its beginning.]\n\n${text}` : text;
}

function mediaTypeOf(contentType: string): string {
  return contentType
    .replace(/[;,].*/s, "")
    .trim()
    .toLowerCase();
}

function unreadable(what: string): Refusal {
  return new Refusal(`That is ${what}, and web_fetch reads only HTML, text, Markdown, JSON and XML.`);
}
