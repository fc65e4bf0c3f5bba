import type { Readable } from "node:stream";
import { z } from "zod";
import type { LocalChannel } from "../../../channels/local/index.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { joined, type Language, type Words } from "../../../runtime/core/language/phrase.ts";
import type { ApprovalService } from "../../../runtime/core/permissions/approvals.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import type { Frames } from "../../apps/frames.ts";
import type { ScheduledBackups } from "../../backup/scheduled.ts";
import type { Basics } from "../../basics.ts";
import type { Connections } from "../../connections/connections.ts";
import type { Importer } from "../../history/importer.ts";
import type { Admission } from "../../ingress/admission.ts";
import type { Ingress } from "../../ingress/ingress.ts";
import type { Linking } from "../../ingress/linking.ts";
import type { Revocations } from "../../ingress/revocations.ts";
import type { Connecting } from "../../integrations/connecting.ts";
import type { Recipes } from "../../recipes/recipes.ts";
import type { Status } from "../../status.ts";
import type { CallerTurns } from "../shared/caller-turns.ts";
import type { Caller } from "./caller.ts";

/** What the routes act on. */
export interface ApiParts {
  readonly basics: Basics;
  readonly connections: Connections;
  readonly local: LocalChannel;
  readonly ingress: Ingress;
  readonly callerTurns: CallerTurns;
  readonly importer: Importer;
  readonly admission: Admission;
  readonly revocations: Revocations;
  readonly linking: Linking;
  readonly connecting: Connecting;
  readonly recipes: Recipes;
  readonly frames: Frames;
  readonly backups: ScheduledBackups;
  readonly desk: ApprovalService;
  readonly runtime: Runtime;
  status(): Status;
}

/** One description serves validation, the OpenAPI document and the typed client. */
export interface Route<Input extends z.ZodObject = z.ZodObject, Output extends z.ZodType = z.ZodType> {
  /** The operation's name in the OpenAPI document and in the client. */
  readonly name: string;
  readonly summary: string;
  readonly method: "GET" | "POST" | "PUT" | "DELETE";
  /** With `{name}` for each parameter. */
  readonly path: string;
  /** The path's parameters together with the body's fields, or with the query's where there is no body. */
  readonly input: Input;
  readonly output: Output;
  /** What it sends as server-sent events when the caller asks for a stream. */
  readonly events?: z.ZodType;
  readonly carriesFiles?: boolean;
  /**
   * Without it, the route is for owners: the home's token, or an owner who has signed in. `person` adds members who
   * have signed in, and `audience` named tokens too. The route must then act as `call.caller`: inside their
   * audience, and under their token's scopes.
   */
  readonly access?: "person" | "audience";
  /** In place of one JSON value: JSON Lines that are each an `output`, or a file's bytes. */
  readonly answersWith?: "lines" | "bytes";
  handle(input: z.output<Input>, call: Call): Promise<z.input<Output>> | z.input<Output>;
}

export interface Call {
  readonly caller: Caller;
  /** By `Accept-Language`, for what Foyer says in its own words. */
  readonly language: Language;
  /** Aborts when the caller has gone, or Foyer is stopping. */
  readonly signal: AbortSignal;
  /** Sends an event, if the caller asked for a stream. */
  emit(event: { readonly type: string; readonly [field: string]: unknown }): void;
  /** Resolves once the caller has taken what was sent, or has gone. Only a stream has it. */
  drained?(): Promise<unknown>;
}

export function route<Input extends z.ZodObject, Output extends z.ZodType>(
  definition: Route<Input, Output>,
): Route {
  return definition as Route;
}

export function linesRoute<Input extends z.ZodObject, Output extends z.ZodType>(
  definition: Omit<Route<Input, Output>, "handle"> & {
    handle(
      input: z.output<Input>,
      call: Call,
    ): Iterable<z.input<Output>> | Promise<Iterable<z.input<Output>>>;
  },
): Route {
  return { ...definition, answersWith: "lines" } as Route;
}

/** A download. It is never given a type of its own, so no browser takes a stored file for a page of Foyer's. */
export function bytesRoute<Input extends z.ZodObject>(
  definition: Omit<Route<Input>, "handle" | "output"> & {
    handle(input: z.output<Input>, call: Call): Uint8Array | Readable | Promise<Uint8Array | Readable>;
  },
): Route {
  return { ...definition, output: z.unknown(), answersWith: "bytes" } as Route;
}

export function hasBody({ method }: Route): boolean {
  return method === "POST" || method === "PUT";
}

/** What is wrong with the request, by the field that a form shows it beside. */
export class BadFields extends Refusal {
  constructor(readonly fields: Readonly<Record<string, Words>>) {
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

/** The request was sound, but things no longer stand as it assumed. */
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
