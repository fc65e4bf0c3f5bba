import type { z } from "zod";

/** Nothing for a text that is not JSON, which then fails its schema like any other malformed input. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A field of an unexpected shape counts as missing, so that it cannot cost the whole message. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}
