import { extname } from "node:path";

const OFFICE = "application/vnd.openxmlformats-officedocument";
const MEDIA_TYPES: ReadonlyMap<string, string> = new Map([
  [".amr", "audio/amr"],
  [".csv", "text/csv"],
  [".docx", `${OFFICE}.wordprocessingml.document`],
  [".gif", "image/gif"],
  [".jpeg", "image/jpeg"],
  [".jpg", "image/jpeg"],
  [".json", "application/json"],
  [".md", "text/markdown"],
  [".mp3", "audio/mpeg"],
  [".mp4", "video/mp4"],
  [".opus", "audio/ogg"],
  [".pdf", "application/pdf"],
  [".png", "image/png"],
  [".pptx", `${OFFICE}.presentationml.presentation`],
  [".txt", "text/plain"],
  [".webp", "image/webp"],
  [".xlsx", `${OFFICE}.spreadsheetml.sheet`],
  [".zip", "application/zip"],
]);

/** For the platforms that give a file's name and no type. */
export function mediaTypeOf(name: string): string {
  return MEDIA_TYPES.get(extname(name).toLowerCase()) ?? "application/octet-stream";
}
