import { extname } from "node:path";
import { unescape as percentDecoded } from "node:querystring";

const OFFICE = "application/vnd.openxmlformats-officedocument";

const MEDIA_TYPES: Readonly<Record<string, string>> = {
  ".csv": "text/csv",
  ".docx": `${OFFICE}.wordprocessingml.document`,
  ".jpeg": "image/jpeg",
  ".jpg": "image/jpeg",
  ".json": "application/json",
  ".md": "text/markdown",
  ".pdf": "application/pdf",
  ".png": "image/png",
  ".pptx": `${OFFICE}.presentationml.presentation`,
  ".txt": "text/plain",
  ".xlsx": `${OFFICE}.spreadsheetml.sheet`,
  ".zip": "application/zip",
};

/** The name in a `Content-Disposition` header, as its sender chose it. */
export function nameIn(header: string): string {
  // Headers are read as Latin-1.
  const disposition = Buffer.from(header, "latin1").toString();
  const [, encoded] = /filename\*=UTF-8''([^;\s]+)/i.exec(disposition) ?? [];
  const [, quoted, bare] = /filename=(?:"([^"]*)"|([^;]*))/i.exec(disposition) ?? [];
  return percentDecoded(encoded ?? quoted ?? bare ?? "").trim();
}

/** WeCom serves every file as ciphertext, so only its name tells its type. */
export function mediaTypeOf(name: string): string {
  return MEDIA_TYPES[extname(name).toLowerCase()] ?? "application/octet-stream";
}
