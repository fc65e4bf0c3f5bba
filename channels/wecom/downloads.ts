import { networkFault } from "../network.ts";
import { type Attachment, ChannelError } from "../port.ts";
import type { Bot } from "./bot.ts";
import { decrypted } from "./decrypt.ts";
import { mediaTypeOf, nameIn } from "./file-names.ts";
import { mediaSchema, type RawMedia } from "./frames.ts";
import { fetchWithin } from "./http.ts";

export const MAX_DOWNLOAD_BYTES = 100 * 1024 * 1024;
const ANSWER_TIMEOUT_MS = 30_000;
/** The message waits this long at most, unstored, to learn its file's name. */
const NAME_TIMEOUT_MS = 2000;

const USUAL = {
  image: { name: "image.jpg", mediaType: "image/jpeg" },
  video: { name: "video.mp4", mediaType: "video/mp4" },
  file: { name: "file", mediaType: "application/octet-stream" },
};

/** The `ref` has the link and its key, which open this one file for five minutes and nothing else. */
export async function attachmentOf(
  bot: Bot,
  kind: keyof typeof USUAL,
  media: RawMedia,
  signal: AbortSignal,
): Promise<Attachment> {
  const name = kind === "file" ? await fetchName(bot, media, signal).catch(() => undefined) : undefined;
  const ref = JSON.stringify(media);
  return name ? { ref, name, mediaType: mediaTypeOf(name) } : { ref, ...USUAL[kind] };
}

export async function download(
  bot: Bot,
  ref: string,
  signal: AbortSignal,
): Promise<AsyncIterable<Uint8Array>> {
  const { url, aeskey } = mediaOf(ref);
  const link = linkOf(bot, url);
  const response = await fetchWithin(ANSWER_TIMEOUT_MS, bot.network, link, { signal }, (it) => it).catch(
    broken,
  );
  if (response.ok && response.body) {
    const chunks = chunksOf(response.body);
    return aeskey ? decrypted(chunks, aeskey) : chunks;
  }

  response.body?.cancel().catch(() => {});
  if (response.status >= 500 || response.status === 429)
    throw new ChannelError(`WeCom answered ${response.status} when asked for the file.`);
  throw new ChannelError(
    `WeCom no longer gives out the file (${response.status}), since its links last five minutes. Send it again.`,
    { permanent: true },
  );
}

/** A message does not name its file. Only the download's headers do, and the link is signed for GET alone. */
async function fetchName(bot: Bot, { url }: RawMedia, signal: AbortSignal): Promise<string | undefined> {
  const request = { signal, headers: { range: "bytes=0-0" } };
  return fetchWithin(NAME_TIMEOUT_MS, bot.network, linkOf(bot, url), request, (response) => {
    response.body?.cancel().catch(() => {});
    return nameIn(response.headers.get("content-disposition") ?? "");
  });
}

function mediaOf(ref: string): RawMedia {
  try {
    return mediaSchema.parse(JSON.parse(ref));
  } catch {
    throw new ChannelError("This is not a file from WeCom.", { permanent: true });
  }
}

/** WeCom keeps files on hosts that it does not list. With `apiUrl` set, only that host is asked. */
function linkOf({ settings: { apiUrl } }: Bot, url: string): URL {
  const link = URL.canParse(url) ? new URL(url) : undefined;
  const isAllowed = apiUrl ? link?.hostname === new URL(apiUrl).hostname : link?.protocol === "https:";
  if (link && isAllowed) return link;
  throw new ChannelError("WeCom gave the file an address that Foyer does not fetch.", { permanent: true });
}

async function* chunksOf(body: AsyncIterable<Uint8Array>): AsyncIterable<Uint8Array> {
  try {
    yield* body;
  } catch (error) {
    broken(error);
  }
}

function broken(error: unknown): never {
  throw new ChannelError(`The download from WeCom failed (${networkFault(error).reason}).`);
}
