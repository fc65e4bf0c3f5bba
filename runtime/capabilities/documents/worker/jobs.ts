/** What passes between Foyer and the process that reads and makes documents, scales images and converts web pages. */
import type { Page } from "../../web/html.ts";
import type { Chart, Sheet } from "../inputs.ts";
import type { Block } from "../make/blocks.ts";
import type { Part, PartWanted } from "../read/part.ts";

/** A document to read is handed over open, so the worker never follows a path. */
export const FILE_DESCRIPTOR = 4;

export interface ReadRequest extends PartWanted {
  readonly name: string;
  /** A CSV is read as the text that it is. */
  readonly raw?: boolean;
}

export interface DocumentSource {
  readonly markdown: string;
  /** The content of each picture, by its path in the text. */
  readonly pictures: ReadonlyMap<string, Uint8Array>;
}

/** A Markdown document that has been parsed. */
export interface ParsedDocument extends Pick<DocumentSource, "pictures"> {
  readonly blocks: readonly Block[];
}

export interface MadeFile {
  readonly content: Uint8Array;
  /** What the agent should know of the result. */
  readonly notes?: readonly string[];
}

export interface Jobs {
  read(request: ReadRequest): Promise<Part>;
  /** The image itself comes on standard input. */
  scale(image: { readonly size: number }): Promise<Uint8Array>;
  page(page: Page): Promise<string>;
  workbook(sheets: readonly Sheet[]): Promise<MadeFile>;
  word(writing: DocumentSource): Promise<MadeFile>;
  slides(writing: DocumentSource): Promise<MadeFile>;
  chart(chart: Chart): Promise<MadeFile>;
}

export type JobName = keyof Jobs;
export type InputOf<Name extends JobName> = Parameters<Jobs[Name]>[0];
export type OutputOf<Name extends JobName> = Awaited<ReturnType<Jobs[Name]>>;

export interface JobRequest<Name extends JobName = JobName> {
  readonly job: Name;
  readonly input: InputOf<Name>;
}

export type Answer<Name extends JobName = JobName> =
  { readonly output: OutputOf<Name> } | { readonly problem: string };
