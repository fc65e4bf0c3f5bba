/** How what a route throws reaches its caller. */
import type { FastifyError } from "fastify";
import { codeOf, messageOf, Refusal } from "../../../runtime/core/errors.ts";
import { type Language, type Words, wordsIn } from "../../../runtime/core/language/phrase.ts";
import { isDamage } from "../../../runtime/core/store/damage.ts";
import { StorageError } from "../../../runtime/core/store/store.ts";
import {
  AwaitsApproval,
  BadFields,
  Conflict,
  Forbidden,
  NotFound,
  TooMany,
  Unauthorised,
  Unavailable,
} from "./route.ts";

export interface Failure {
  readonly error: string;
  readonly approval_id?: string;
  readonly fields?: Readonly<Record<string, string>>;
}

const HINTS: Readonly<Record<string, string>> = {
  FST_ERR_CTP_BODY_TOO_LARGE:
    "The request is too large: the limit is 100 MB for one that carries files, and 4 MB otherwise.",
  FST_ERR_CTP_INVALID_MEDIA_TYPE: "Send JSON, with the header `Content-Type: application/json`.",
};

export function statusOf(error: unknown): number {
  if (error instanceof Unauthorised) return 401;
  if (error instanceof Forbidden) return 403;
  if (error instanceof NotFound) return 404;
  if (error instanceof Conflict) return 409;
  if (error instanceof TooMany) return 429;
  if (error instanceof Refusal) return 400;
  if (error instanceof StorageError || error instanceof Unavailable || isDamage(error)) return 503;
  return (error as FastifyError | undefined)?.statusCode ?? 500;
}

export function failureOf(error: unknown, language: Language, redact: (text: string) => string): Failure {
  const said = error instanceof Refusal ? wordsIn(error.words, language) : messageOf(error);
  const fields = fieldsOf(error);
  return {
    error: redact(HINTS[codeOf(error) ?? ""] ?? said),
    approval_id: error instanceof AwaitsApproval ? error.approvalId : undefined,
    fields: fields && Object.fromEntries(fields.map(([name, why]) => [name, redact(wordsIn(why, language))])),
  };
}

function fieldsOf(error: unknown): [string, Words][] | undefined {
  if (error instanceof BadFields) return Object.entries(error.fields);
  return error instanceof Refusal && error.field ? [[error.field, error.words]] : undefined;
}
