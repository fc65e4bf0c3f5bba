/** What a server answers, as a tool's result. */
import { z } from "zod";
import { Refusal } from "../../../core/errors.ts";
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

/** For the answer to a call or to the reading of a resource. Throws the tool's own error as a `Refusal`. */
export function resultOf(answer: unknown): Result {
  const { content, contents, structuredContent, isError } = answerSchema.parse(answer);
  const pieces = [...content, ...contents];
  const texts = pieces.filter((piece) => typeof piece === "string");
  // Servers are meant to repeat structured content as text, and not all do.
  if (texts.length === 0 && structuredContent !== undefined) texts.push(JSON.stringify(structuredContent));

  const text = texts.join("\n").replace(/\p{Surrogate}/gu, "\ufffd");
  if (isError) throw new Refusal(text || "The tool failed, and did not say why.");
  return { text, files: pieces.filter((piece) => typeof piece !== "string") };
}
