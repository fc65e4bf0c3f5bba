import { getEncoding } from "encoding-sniffer";
import { Refusal } from "../../core/errors.ts";
import { decodeText, shorten, sliceWhole } from "../../core/text.ts";
import type { Body } from "./exchange.ts";

export const MAX_PAGE_BYTES = 3_000_000;

const MAX_ELEMENTS = 150_000;
const DECLARATION_BYTES = 4096;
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
export async function pageText(
  { bytes, whole, contentType }: Download,
  toMarkdown: (html: string) => Promise<string>,
): Promise<string> {
  const type = mediaTypeOf(contentType);
  const isHtml = type === "" ? HTML_START.test(bytes.toString("utf8", 0, 1024)) : HTML_TYPE.test(type);
  const encoding = getEncoding(bytes, {
    transportLayerEncodingLabel: /charset\s*=\s*["']?([\w-]+)/i.exec(contentType)?.[1],
    // Of other text, only a byte order mark counts.
    maxBytes: isHtml || type.endsWith("xml") ? DECLARATION_BYTES : 3,
    defaultEncoding: "utf-8",
  });
  const source = decodeText(bytes, encoding);
  if (type === "" && source.includes("\0")) throw unreadable("binary data");

  const html = isHtml ? source.slice(0, nthTagIn(source, MAX_ELEMENTS)) : undefined;
  const page = html === undefined ? source : await toMarkdown(html);
  const isCut = !whole || (html ?? source).length < source.length || page.length > MAX_PAGE_BYTES;
  const text = /\S/.test(page)
    ? sliceWhole(page, 0, MAX_PAGE_BYTES)
    : "The page has no text. It may need JavaScript, which web_fetch does not run.";
  return isCut ? `[The page is too large, so this is only its beginning.]\n\n${text}` : text;
}

/** Where the start tag after the first `count` begins, if there is one. */
function nthTagIn(html: string, count: number): number | undefined {
  let seen = 0;
  for (const { index } of html.matchAll(/<[a-z]/gi)) if (++seen > count) return index;
  return undefined;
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
