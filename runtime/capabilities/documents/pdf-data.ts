import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** A folder of the fonts, character maps and decoders that come with PDF.js. It ends in a slash. */
export function pdfData(folder: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("pdfjs-dist/package.json")), folder, "/");
}
