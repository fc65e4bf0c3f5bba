import type { FastifyError } from "fastify";
import { codeOf, messageOf, Refusal } from "../../runtime/core/errors.ts";
import { joined, type Language, type LocalizedText, localize } from "../../runtime/core/language/phrase.ts";
import { isDamage } from "../../runtime/core/store/damage.ts";
import { StorageError } from "../../runtime/core/store/store.ts";

/** What is wrong with the request, by the field that a form shows it beside. */
export class BadFields extends Refusal {
  constructor(readonly fields: Readonly<Record<string, LocalizedText>>) {
    const problems = Object.entries(fields).map(([name, why]) => joined([name !== "" && name, why], ": "));
    super(joined(problems, "; "));
  }
}

export class TooMany extends Refusal {}

export class NotFound extends Refusal {}

/** The request names no caller. */
export class Unauthorised extends Refusal {}

/** The caller is known, and may not do that. */
export class Forbidden extends Refusal {}

/** The request was valid, but the state that it assumed has changed. */
export class Conflict extends Refusal {}

/** Foyer carries the request out by itself once it is approved. */
export class AwaitsApproval extends Conflict {
  constructor(readonly approvalId: string) {
    super(
      `That waits for approval. Do not repeat it: GET /api/v1/approvals/${approvalId}?wait=60 gives what comes of it.`,
    );
  }
}

/** Nothing is wrong with the request, and it may succeed later. */
export class Unavailable extends Error {}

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
  const said = error instanceof Refusal ? localize(error.words, language) : messageOf(error);
  const fields = fieldsOf(error);
  return {
    error: redact(HINTS[codeOf(error) ?? ""] ?? said),
    approval_id: error instanceof AwaitsApproval ? error.approvalId : undefined,
    fields:
      fields && Object.fromEntries(fields.map(([name, why]) => [name, redact(localize(why, language))])),
  };
}

function fieldsOf(error: unknown): [string, LocalizedText][] | undefined {
  if (error instanceof BadFields) return Object.entries(error.fields);
  return error instanceof Refusal && error.field ? [[error.field, error.words]] : undefined;
}
