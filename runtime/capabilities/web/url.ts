import { Refusal } from "../../core/errors.ts";
import { grouped, shorten } from "../../core/text.ts";

export const MAX_URL_LENGTH = 2048;
const MAX_HOST_LENGTH = 254;

/** URLs allow more in a host, such as `*`, which a lasting approval would turn into a pattern. */
const HOST = /^(?:[\w-]+(?:\.[\w-]+)*|\[[\da-f:]+\])$/;

/** A URL that may be asked for. Its `hostname` is the one spelling that rules, DNS and the server all see. */
export function fetchableUrl(text: string, base?: URL): URL {
  if (isTooLong(text)) {
    throw new Refusal(`A URL of more than ${grouped(MAX_URL_LENGTH)} characters cannot be fetched.`);
  }
  const url = parseUrl(text, base);
  if (!url)
    throw new Refusal(`"${shorten(text, 100)}" is not a URL. Give a whole one, starting with https://.`);

  url.hash = "";
  if (url.protocol !== "http:" && url.protocol !== "https:") {
    throw new Refusal("Only http and https URLs can be fetched.");
  }
  if (url.username || url.password) {
    throw new Refusal("A URL with a user name or password in it cannot be fetched.");
  }
  url.hostname = url.hostname.replace(/\.$/, "");
  if (!HOST.test(url.hostname)) throw new Refusal(`"${shorten(url.hostname, 100)}" is not a host name.`);
  return url;
}

/** Undefined for what is malformed or too long. */
export function parseUrl(text: string, base?: URL): URL | undefined {
  if (isTooLong(text) || !URL.canParse(text, base?.href)) return undefined;
  const url = new URL(text, base);
  return url.href.length <= MAX_URL_LENGTH && url.hostname.length <= MAX_HOST_LENGTH ? url : undefined;
}

export function differsByWww(one: string, other: string): boolean {
  return one === `www.${other}` || other === `www.${one}`;
}

/** Counts as if percent-encoded, and before parsing: punycode takes time by the square of a host's length. */
function isTooLong(text: string): boolean {
  const nonAsciiBytes = Buffer.byteLength(text.replace(/\p{ASCII}+/gu, ""));
  return Buffer.byteLength(text) + 2 * nonAsciiBytes > MAX_URL_LENGTH;
}
