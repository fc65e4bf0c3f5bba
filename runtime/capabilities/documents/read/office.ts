import { Refusal } from "../../../core/errors.ts";
import { Archive, targetOf } from "./archive.ts";
import { DAMAGED } from "./causes.ts";
import type { Reading } from "./part.ts";
import { readSlides } from "./slides.ts";
import { readWord } from "./word.ts";
import { readWorkbook } from "./workbook.ts";

/** By the outermost element of the file's main part. */
const READERS = new Map([
  ["document", readWord],
  ["presentation", readSlides],
  ["workbook", readWorkbook],
]);

export async function readOffice(bytes: Buffer): Promise<Reading> {
  try {
    const archive = await Archive.open(bytes);
    const path = targetOf(await archive.relationsOf(""), "officeDocument");
    const main = path?.endsWith(".xml") ? await archive.xml(path) : undefined;
    const read = main && READERS.get(main.name);
    if (!path || !read)
      throw new Refusal(
        "it is a zip archive, or a format built on one. Ask for it as .docx, .xlsx, .pptx or PDF",
      );
    return { pieces: await read(main, await archive.relationsOf(path), archive) };
  } catch (error) {
    throw error instanceof Refusal ? error : new Refusal(DAMAGED);
  }
}
