import type { Attachment } from "../port.ts";
import { mediaTypeOf } from "../shared/media-types.ts";
import { messagePath } from "./api.ts";

export function attachment(messageId: string, type: "image" | "file", key: string, name: string): Attachment {
  const mediaType = type === "image" ? "image/*" : mediaTypeOf(name);
  return { ref: `${type}/${messageId}/${key}`, name, mediaType };
}

/** Where the API keeps the file behind an attachment's `ref`. */
export function locate(ref: string): { path: string; type: string } {
  const [type = "", messageId = "", key = ""] = ref.split("/");
  return { path: `${messagePath(messageId)}/resources/${encodeURIComponent(key)}`, type };
}
