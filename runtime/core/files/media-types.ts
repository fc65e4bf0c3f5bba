import { extname } from "node:path";

const IMAGE_SIGNATURES: readonly (readonly [RegExp, string])[] = [
  [/^\x89PNG\r\n/, "image/png"],
  [/^\xff\xd8\xff/, "image/jpeg"],
  [/^GIF8[79]a/, "image/gif"],
  [/^RIFF.{4}WEBP/s, "image/webp"],
];

const OFFICE = "application/vnd.openxmlformats-officedocument";
const BY_EXTENSION: Readonly<Record<string, string>> = {
  ".csv": "text/csv",
  ".docx": `${OFFICE}.wordprocessingml.document`,
  ".pdf": "application/pdf",
  ".pptx": `${OFFICE}.presentationml.presentation`,
  ".xlsx": `${OFFICE}.spreadsheetml.sheet`,
};

/** Goes by the content: platforms mislabel files, and providers refuse an image of the wrong type. */
export function imageTypeOf(bytes: Buffer): string | undefined {
  const start = bytes.toString("latin1", 0, 12);
  return IMAGE_SIGNATURES.find(([signature]) => signature.test(start))?.[1];
}

export function mediaTypeOf(name: string, start: Buffer): string {
  return imageTypeOf(start) ?? BY_EXTENSION[extname(name).toLowerCase()] ?? "application/octet-stream";
}
