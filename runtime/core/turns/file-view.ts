import type { ImageContent } from "../agents/agent.ts";
import { messageOf } from "../errors.ts";
import { type FileHead, readInside } from "../files/confined.ts";
import { imageTypeOf, isDocument } from "../files/media-types.ts";
import { decodeText, looksBinary } from "../text.ts";

/** What a model can be shown of a file. */
export type FileView =
  | { readonly kind: "image"; readonly mediaType: string }
  | { readonly kind: "text"; readonly text: string }
  /** It has to be parsed first, which is done off this thread. */
  | { readonly kind: "document" }
  | { readonly kind: "unread"; readonly reason: string };

const MAX_TEXT_BYTES = 200_000;
const MAX_IMAGE_BYTES = 10 * 1024 * 1024;

export function viewFile(root: string, path: string): FileView {
  let file: FileHead | undefined;
  try {
    file = readInside(root, path, MAX_TEXT_BYTES);
  } catch (error) {
    return { kind: "unread", reason: messageOf(error) };
  }
  if (!file) return { kind: "unread", reason: "it has been deleted" };

  const mediaType = imageTypeOf(file.bytes);
  if (mediaType) {
    return file.size <= MAX_IMAGE_BYTES
      ? { kind: "image", mediaType }
      : { kind: "unread", reason: "images are read up to 10 MB" };
  }
  if (isDocument(path, file)) return { kind: "document" };
  const text = decodeText(file.bytes);
  if (looksBinary(text)) {
    return {
      kind: "unread",
      reason: "only images (PNG, JPEG, GIF, WebP), text, PDF, .docx, .xlsx and .pptx are read",
    };
  }
  return {
    kind: "text",
    text: file.whole
      ? text
      : `${text}\n[Only the first 200 kB of the file are shown. file_read goes on with offset ${text.length - 1}.]`,
  };
}

/** Undefined once a tool has removed the image, or made something else of it. */
export function readImage(root: string, path: string): ImageContent | undefined {
  try {
    const file = readInside(root, path, MAX_IMAGE_BYTES);
    const mediaType = file?.whole && imageTypeOf(file.bytes);
    return mediaType ? { mediaType, bytes: file.bytes } : undefined;
  } catch {
    return undefined;
  }
}
