import { closeSync, fstatSync, readSync } from "node:fs";
import { Refusal } from "../../../core/errors.ts";
import { containerOf } from "../../../core/files/media-types.ts";
import { grouped } from "../../../core/text.ts";
import { FILE_DESCRIPTOR, type ReadRequest } from "../worker/jobs.ts";
import { DAMAGED, ENCRYPTED, type Part, partOf, type Reading } from "./part.ts";
import { MAX_TEXT_BYTES, plainText, textIn } from "./text.ts";

const MAX_MEGABYTES = 100;

/** Goes by the content, since files are often named wrongly. Only a CSV is known by its name. */
export async function readPart(request: ReadRequest, file = FILE_DESCRIPTOR): Promise<Part> {
  return partOf(await readingOf(request, file), request);
}

async function readingOf({ name, raw }: ReadRequest, file: number): Promise<Reading> {
  const { size } = fstatSync(file);
  const head = (length: number): Buffer => {
    const bytes = Buffer.alloc(Math.min(length, size));
    return bytes.subarray(0, readSync(file, bytes, { position: 0 }));
  };
  const container = containerOf(name, head(1024));
  if (!container && /\.(pdf|docx|xlsx|pptx)$/i.test(name) && !textIn(head(4096)))
    throw new Refusal(size === 0 ? "it is empty. Ask for it again" : DAMAGED);
  if (!container && (raw || !/\.[ct]sv$/i.test(name))) return plainText(head(MAX_TEXT_BYTES), size);

  if (size > MAX_MEGABYTES * 2 ** 20) {
    const megabytes = grouped(Math.ceil(size / 2 ** 20));
    throw new Refusal(
      `it has ${megabytes} MB, and documents are read up to ${MAX_MEGABYTES} MB. Ask for a part of it`,
    );
  }
  const bytes = head(size);
  // Through /proc, a parser that was taken over could open it again for writing.
  if (file === FILE_DESCRIPTOR) closeSync(file);
  switch (container) {
    case "pdf":
      return (await import("./pdf.ts")).readPdf(bytes);
    case "zip":
      return (await import("./office.ts")).readOffice(bytes);
    case "compound":
      // Office wraps a file that has a password in the container of its old formats.
      throw new Refusal(
        bytes.includes("EncryptedPackage", 0, "utf16le")
          ? ENCRYPTED
          : "it is in an old Office format. Ask for it as .docx, .xlsx, .pptx or PDF",
      );
    default:
      return (await import("./csv.ts")).readCsv(bytes);
  }
}
