/** How a result is brought to a size and a form that a model can take. What does not fit is saved in `results/`. */
import { messageOf } from "../errors.ts";
import { writeInside } from "../files/confined.ts";
import { grouped, sliceWhole } from "../text.ts";
import type { FileView } from "../turns/file-view.ts";
import type { Image } from "../turns/transcript.ts";
import type { ResultFile } from "./tool.ts";

export const MAX_RESULT_LENGTH = 24_000;
const SHOWN_OF_LARGE_RESULT = 12_000;
const MAX_FILES = 20;

/** Stores a large result as a file, and gives its two ends. */
export function saveLarge(text: string, root: string, auditId: number): string {
  const path = `results/${auditId}.txt`;
  let where = `All of it is in ${path}, for file_read.`;
  try {
    writeInside(root, path, Buffer.from(text));
  } catch (error) {
    where = `It could not be stored: ${messageOf(error)}`;
  }
  const head = sliceWhole(text, 0, SHOWN_OF_LARGE_RESULT * 0.75);
  const tail = sliceWhole(text, text.length - SHOWN_OF_LARGE_RESULT * 0.25);
  return `${head}\n[This result has ${grouped(text.length)} characters, and its middle is left out. ${where}]\n${tail}`;
}

/** Saves the files of a call's result in the turn's folder. Gives a line for each, and those that a model can be shown. */
export async function saveAttached(
  files: readonly ResultFile[],
  root: string,
  auditId: number,
  prepare: (path: string) => Promise<FileView>,
): Promise<{ notes: string[]; images: Image[] }> {
  const images: Image[] = [];
  const notes: string[] = [];
  for (const [index, { content, mediaType }] of files.slice(0, MAX_FILES).entries()) {
    const extension = /^\w+\/([a-z\d]{1,5})\b/.exec(mediaType)?.[1] ?? "bin";
    const path = `results/${auditId}-${index + 1}.${extension}`;
    try {
      writeInside(root, path, content);
    } catch (error) {
      notes.push(`[A file came with this result, and could not be stored: ${messageOf(error)}]`);
      continue;
    }
    const view = await prepare(path);
    if (view.kind === "image") images.push({ path, mediaType: view.mediaType });
    const problem =
      view.kind === "unread" && mediaType.startsWith("image/") ? ` You cannot see it: ${view.reason}.` : "";
    notes.push(
      `[${view.kind === "image" ? "An image" : "A file"} came with this result. It is saved as ${path}.${problem}]`,
    );
  }
  if (files.length > MAX_FILES) notes.push(`[${files.length - MAX_FILES} more files were dropped.]`);
  return { notes, images };
}
