import { shorten } from "../../core/text.ts";
import type { RecallDeps } from "./deps.ts";
import type { Lines, Position, Range } from "./lines.ts";
import { inWords } from "./wording.ts";

export const PAGE_LINES = 150;
/** Below the length at which a tool's result is cut. */
const PAGE_LENGTH = 20_000;
const MAX_LINE_LENGTH = 4000;

export interface Page {
  /** Who said what, oldest first. Empty when nothing was said. */
  readonly text: string;
  /** The `after` of the next page, if there is one. */
  readonly next?: Position;
}

export async function readPage(range: Range, lines: Lines, deps: RecallDeps): Promise<Page> {
  const found = lines.read(range, PAGE_LINES + 1);
  const shown = await inWords(found.slice(0, PAGE_LINES), (text) => shorten(text, MAX_LINE_LENGTH), deps);
  while (shown.length > 1 && shown.join("\n").length > PAGE_LENGTH) shown.pop();

  const last = shown.length < found.length ? found[shown.length - 1] : undefined;
  return { text: shown.join("\n"), next: last && { sentAt: last.sentAt, id: last.id } };
}
