import { messageOf } from "../errors.ts";
import { writeInside } from "../files/confined.ts";
import { viewFile } from "../turns/file-view.ts";
import type { Image, ResultFile } from "./tool.ts";

const MAX_FILES = 20;

/** Saves the files of a call's result in the turn's folder. Gives a line for each, and those that a model can be shown. */
export function saveAttached(
  files: readonly ResultFile[],
  root: string,
  auditId: number,
): { notes: string[]; images: Image[] } {
  const images: Image[] = [];
  const notes = files.slice(0, MAX_FILES).map(({ content, mediaType }, index) => {
    const extension = /^\w+\/([a-z\d]{1,5})\b/.exec(mediaType)?.[1] ?? "bin";
    const path = `results/${auditId}-${index + 1}.${extension}`;
    try {
      writeInside(root, path, content);
    } catch (error) {
      return `[A file came with this result, and could not be stored: ${messageOf(error)}]`;
    }
    const view = viewFile(root, path);
    if (view.kind === "image") images.push({ path, mediaType: view.mediaType });
    return `[${view.kind === "image" ? "An image" : "A file"} came with this result. It is saved as ${path}.]`;
  });
  if (files.length > MAX_FILES) notes.push(`[${files.length - MAX_FILES} more files were dropped.]`);
  return { notes, images };
}
