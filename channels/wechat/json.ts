import { z } from "zod";
import { lenient, parseJson } from "../shared/json.ts";

const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;
const LONG_INTEGER = /^\d{16,}$/;

/** Ids come as bare uint64 numbers, which `JSON.parse` would round, so long integers become strings. */
export function parseExactly(json: string): unknown {
  return parseJson(
    json.replace(STRING_OR_NUMBER, (token) => (LONG_INTEGER.test(token) ? `"${token}"` : token)),
  );
}

/** The server writes an unset field as an empty string or a zero. */
export const someText = lenient(z.string().min(1));
export const someId = lenient(z.union([z.string().regex(/^(?!0$)./), z.int().positive().transform(String)]));
export const someCount = lenient(z.coerce.number().positive());
