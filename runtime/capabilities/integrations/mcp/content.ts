/** What a server answers, as a tool's result. */
import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { Refusal } from "../../../core/errors.ts";
import { isObject } from "../../../core/tools/arguments.ts";
import { parseArguments } from "../../../core/tools/registry.ts";
import type { Result, ResultFile } from "../../../core/tools/tool.ts";

type Piece = string | ResultFile;

const mimeType = z.string().catch("application/octet-stream");
const fileOf = (data: string, mediaType: string): Piece => ({
  content: Buffer.from(data, "base64"),
  mediaType,
});

const resource = z.union([
  z.object({ uri: z.string(), text: z.string() }).transform(({ uri, text }) => `[${uri}]\n${text}`),
  z.object({ blob: z.string(), mimeType }).transform(({ blob, mimeType }) => fileOf(blob, mimeType)),
]);

/** A link to a resource, or a kind that is not known yet, is shown as it came. */
const piece: z.ZodType<Piece> = z.union([
  z.object({ type: z.literal("text"), text: z.string() }).transform(({ text }) => text),
  z.object({ data: z.string(), mimeType }).transform(({ data, mimeType }) => fileOf(data, mimeType)),
  z.object({ resource }).transform(({ resource }) => resource),
  resource,
  z.unknown().transform((other) => JSON.stringify(other)),
]);

const answerSchema = z.object({
  content: z.array(piece).catch([]),
  contents: z.array(piece).catch([]),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().catch(false),
});

/**
 * For the answer to a call or to the reading of a resource. Throws the tool's own error as a `Refusal`.
 * A tool that has a surface writes its text for the model, and its structured content for the surface.
 */
export function resultOf(answer: Record<string, unknown>, hasSurface: boolean): Result {
  const { content, contents, structuredContent, isError } = answerSchema.parse(answer);
  const pieces = [...content, ...contents];
  const texts = pieces.filter((piece) => typeof piece === "string");
  const isWanted = !hasSurface || texts.length === 0;
  if (isWanted && !isRepeated(structuredContent, texts, answer.content))
    texts.push(JSON.stringify(structuredContent));

  const text = texts.join("\n").replace(/\p{Surrogate}/gu, "\ufffd");
  if (isError) throw new Refusal(text || "The tool failed, and did not say why.");
  return { text, files: pieces.filter((piece) => typeof piece !== "string") };
}

/**
 * Servers are meant to repeat structured content as text, and not all do. It has to be an object, so some SDKs
 * put a plain result under one key: the text, the list of its pieces, or the content as it is.
 */
function isRepeated(structured: unknown, texts: readonly string[], content: unknown): boolean {
  if (structured === undefined || structured === null) return true;
  if (!Array.isArray(content) || content.length === 0) return false;
  const parsed = texts.map((text) => parseArguments(text) ?? text);
  const values = isObject(structured) ? Object.values(structured) : [];
  const meanings = values.length === 1 ? [structured, ...values] : [structured];
  const shown = [...texts, ...parsed, texts, parsed, content];
  return meanings.some((meaning) => shown.some((form) => isDeepStrictEqual(meaning, form)));
}
