import { extname } from "node:path";
import type { Attachment } from "../port.ts";
import { messagePath } from "./api.ts";

/** Feishu states no media type, so a file's ending has to do. */
const MEDIA_TYPES = new Map([
  [".txt", "text/plain"],
  [".md", "text/markdown"],
  [".csv", "text/csv"],
  [".json", "application/json"],
  [".pdf", "application/pdf"],
  [".png", "image/png"],
  [".jpg", "image/jpeg"],
  [".jpeg", "image/jpeg"],
  [".opus", "audio/ogg"],
  [".mp3", "audio/mpeg"],
  [".mp4", "video/mp4"],
]);

export function attachment(messageId: string, type: "image" | "file", key: string, name: string): Attachment {
  const mediaType = type === "image" ? "image/*" : MEDIA_TYPES.get(extname(name).toLowerCase());
  return { ref: `${type}/${messageId}/${key}`, name, mediaType: mediaType ?? "application/octet-stream" };
}

/** Where the API keeps the file behind an attachment's `ref`. */
export function locate(ref: string): { path: string; type: string } {
  const [type = "", messageId = "", key = ""] = ref.split("/");
  return { path: `${messagePath(messageId)}/resources/${encodeURIComponent(key)}`, type };
}
