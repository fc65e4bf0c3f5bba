import mime from "mime";

/** For the platforms that give a file's name and no type. */
export function mediaTypeOf(name: string): string {
  return mime.getType(name) ?? "application/octet-stream";
}
