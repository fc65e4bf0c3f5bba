import { randomBytes } from "node:crypto";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { MINUTE_MS } from "../../../runtime/core/clock.ts";
import type { GatewayContext } from "../../context.ts";
import { NotFound } from "../../http/failures.ts";
import { checkHost } from "../../http/origin.ts";
import type { HttpEndpoint } from "../../http/server.ts";
import type { FramedDocument } from "./documents.ts";
import { say } from "./phrases.ts";

/** For each person. Beyond it the oldest lapse. */
const MAX_WAITING = 8;

const ALWAYS = ["base-uri 'none'", "form-action 'none'", "frame-ancestors 'self'"];
const HEADERS = {
  "cache-control": "no-store",
  "referrer-policy": "no-referrer",
  "x-content-type-options": "nosniff",
  "x-dns-prefetch-control": "off",
};

interface Waiting extends FramedDocument {
  readonly account: string;
  cancelExpiry(): void;
}

/** A frame's request can carry no token. So each document gets an address of its own, which works once, within a minute. */
export class Frames {
  private readonly waiting = new Map<string, Waiting>();

  constructor(private readonly context: GatewayContext) {}

  /** Gives the address, relative to the companion's. */
  offer(document: FramedDocument, account: string): string {
    const theirs = [...this.waiting].filter(([, other]) => other.account === account);
    for (const [unused] of theirs.slice(0, 1 - MAX_WAITING)) this.take(unused);
    const ticket = randomBytes(24).toString("hex");
    const cancelExpiry = this.context.clock.after(MINUTE_MS, () => this.waiting.delete(ticket));
    this.waiting.set(ticket, { ...document, account, cancelExpiry });
    return `surfaces/${ticket}`;
  }

  readonly endpoint: HttpEndpoint = (scope) => {
    scope.addHook("onRequest", async (request) => checkHost(request, this.context.config.current.server));
    scope.addHook("onClose", async () => {
      for (const ticket of this.waiting.keys()) this.take(ticket);
    });
    scope.get<{ Params: { ticket: string } }>("/surfaces/:ticket", async (request, reply) => {
      const document = this.take(request.params.ticket);
      if (!document) throw new NotFound(say`That address worked only once. Open the app again.`);

      const policy = [...document.policy, ...ALWAYS].map((directive) => directive.trim()).join("; ");
      reply.headers({ ...HEADERS, "content-security-policy": policy }).type("text/html; charset=utf-8");
      if (!request.headers["accept-encoding"]?.includes("gzip")) return document.html;
      reply.header("content-encoding", "gzip");
      return promisify(gzip)(document.html);
    });
  };

  private take(ticket: string): FramedDocument | undefined {
    const document = this.waiting.get(ticket);
    document?.cancelExpiry();
    this.waiting.delete(ticket);
    return document;
  }
}
