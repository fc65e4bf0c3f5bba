import type { Attachment } from "../port.ts";
import { mediaTypeOf } from "../shared/media-types.ts";
import type { Source } from "./refs.ts";
import { ITEM, type RawContent, type RawMedia } from "./updates.ts";

export const UNREADABLE = "[content that cannot be read]";

const HEX_KEY = /^[\da-f]{32}$/i;

type Description = Omit<Attachment, "ref">;

export interface Content {
  readonly text?: string;
  readonly file?: Description & { readonly source: Source };
}

/** Nothing for an item of an unknown type. */
export function contentOf(item: RawContent | undefined): Content | undefined {
  switch (item?.type) {
    case ITEM.text:
      return item.text_item && { text: item.text_item.text };
    case ITEM.image:
      return image(item.image_item);
    case ITEM.voice:
      return voice(item.voice_item);
    case ITEM.file:
      return document(item.file_item);
    case ITEM.video:
      return encrypted(item.video_item?.media, {
        name: "video.mp4",
        mediaType: "video/mp4",
        bytes: item.video_item?.video_size,
      });
    default:
      return undefined;
  }
}

function image(item: RawContent["image_item"]): Content {
  const key = item?.aeskey && HEX_KEY.test(item.aeskey) ? item.aeskey : keyOf(item?.media);
  const isKeyBroken = !key && (item?.aeskey ?? item?.media?.aes_key) !== undefined;
  return fileAt(isKeyBroken ? undefined : item?.media, key, { name: "photo.jpg", mediaType: "image/jpeg" });
}

function voice(item: RawContent["voice_item"]): Content {
  if (item?.text) return { text: `[voice message] ${item.text}` };
  const recording = encrypted(item?.media, { name: "voice.silk", mediaType: "audio/silk", voice: {} });
  return recording.file ? recording : { text: "[voice message without a transcript]" };
}

function document(item: RawContent["file_item"]): Content {
  const name = item?.file_name ?? "file";
  return encrypted(item?.media, { name, mediaType: mediaTypeOf(name), bytes: item?.len });
}

function encrypted(media: RawMedia, description: Description): Content {
  const key = keyOf(media);
  return fileAt(key ? media : undefined, key, description);
}

function fileAt(media: RawMedia, key: string | undefined, description: Description): Content {
  const source = { url: media?.full_url, param: media?.encrypt_query_param, key };
  if (!source.url && !source.param) return { text: `[${description.name}, which cannot be fetched]` };
  return { file: { ...description, source } };
}

/** `aes_key` is base64 of the key's 16 bytes, or of their 32 hex digits. */
function keyOf(media: RawMedia): string | undefined {
  const decoded = Buffer.from(media?.aes_key ?? "", "base64");
  const hex = decoded.toString(decoded.length === 16 ? "hex" : "latin1");
  return HEX_KEY.test(hex) ? hex : undefined;
}
