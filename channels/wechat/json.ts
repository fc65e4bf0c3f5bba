import { z } from "zod";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^\d{16,}$/;

/** Ids come as bare uint64 numbers, which `JSON.parse` would round, so long integers become strings. */
export function parseExactly(json: string): unknown {
  try {
    return JSON.parse(
      json.replace(STRING_OR_NUMBER, (token) => (LONG_INTEGER.test(token) ? `"${token}"` : token)),
    );
  } catch {
    return undefined;
  }
}

/** A field that is left out when it is malformed, so that the rest of its message survives. */
export function lenient<Schema extends z.ZodType>(schema: Schema): z.ZodCatch<z.ZodOptional<Schema>> {
  return schema.optional().catch(undefined);
}

/** The server writes an unset field as an empty string or a zero. */
export const someText = lenient(z.string().min(1));
export const someId = lenient(z.union([z.string().regex(/^(?!0$)./), z.int().positive().transform(String)]));
export const someCount = lenient(z.coerce.number().positive());
