import { createHash } from "node:crypto";
import type { FastifyReply, FastifyRequest } from "fastify";
import type { ScheduleDeps } from "../../../runtime/capabilities/schedules/deps.ts";
import { receive, type WebhookDelivery } from "../../../runtime/capabilities/schedules/triggers.ts";
import { HOUR_MS } from "../../../runtime/core/clock.ts";
import { codeOf, Refusal } from "../../../runtime/core/errors.ts";
import type { LocalizedText } from "../../../runtime/core/language/phrase.ts";
import type { GatewayContext } from "../../context.ts";
import type { HttpEndpoint } from "../../http/server.ts";
import type { TriggerConfig } from "./config.ts";
import { say } from "./phrases.ts";
import { actionOf, filled, forModel, readPayload } from "./webhook-payload.ts";
import { isGenuine, mayBeGenuine } from "./webhook-signature.ts";

const BODY_LIMIT = 1024 * 1024;

type Hook = FastifyRequest<{ Params: { name: string }; Body: Buffer | undefined }>;

/** `POST /hooks/NAME`. Nothing is parsed before it is proved, and nothing is answered before it is on disk. */
export function webhookEndpoint(
  { repos, config, owners, clock }: GatewayContext,
  deps: ScheduleDeps,
): HttpEndpoint {
  const warnedAt = new Map<string, number>();

  function triggerOf({ params }: Hook): TriggerConfig | undefined {
    return config.current.triggers.find(({ name }) => name === params.name.toLowerCase());
  }

  /** The same answer for a name that does not exist, so that names cannot be found by trying. */
  function refuseEntry(reply: FastifyReply): FastifyReply {
    return reply.code(401).send({ error: "No trigger of this name takes that signature or bearer secret." });
  }

  /** Its sender may never look at the answer. */
  function warn({ name }: TriggerConfig, cause: LocalizedText): void {
    if (clock.now() - (warnedAt.get(name) ?? 0) < HOUR_MS) return;
    warnedAt.set(name, clock.now());
    owners.warn(say`The trigger \`${name}\` is turning webhooks away. ${cause}`);
  }

  async function take(request: Hook, reply: FastifyReply): Promise<FastifyReply> {
    const trigger = triggerOf(request);
    if (!trigger || !isGenuine(trigger, request.headers, request.body ?? Buffer.alloc(0)))
      return refuseEntry(reply);
    try {
      const arrival = arrivalOf(request, trigger);
      if (!arrival) return reply.send({ status: "ignored" });
      const status = await repos.store.write(() => receive(trigger, arrival, deps));
      if (status !== "busy") return reply.code(status === "accepted" ? 202 : 200).send({ status });
    } catch (error) {
      if (error instanceof Refusal) warn(trigger, error.words);
      throw error;
    }
    const cause = say`It takes ${trigger.perMinute} a minute (\`perMinute\`), and a hundred that have not ended.`;
    warn(trigger, cause);
    return reply
      .code(429)
      .header("retry-after", "60")
      .send({ error: String(cause) });
  }

  return (scope) => {
    scope.removeAllContentTypeParsers();
    scope.addContentTypeParser("*", { parseAs: "buffer" }, (_request, body, done) => done(null, body));
    scope.route({
      method: "POST",
      url: "/hooks/:name",
      bodyLimit: BODY_LIMIT,
      async onRequest(request: Hook, reply) {
        const trigger = triggerOf(request);
        if (!trigger || !mayBeGenuine(trigger, request.headers)) return refuseEntry(reply);
      },
      errorHandler(error, _request, reply) {
        if (codeOf(error) !== "FST_ERR_CTP_BODY_TOO_LARGE") throw error;
        reply.code(413).send({ error: "A webhook's body can have up to 1 MB." });
      },
      handler: take,
    });
  };
}

/** Undefined for an event that the trigger is not for. */
function arrivalOf(
  { headers, body = Buffer.alloc(0) }: Hook,
  trigger: TriggerConfig,
): WebhookDelivery | undefined {
  const payload = readPayload(body, headers["content-type"] ?? "");
  const event =
    trigger.proof === "github" ? String(headers["x-github-event"] ?? "").slice(0, 100) : undefined;
  const isWanted = trigger.events?.some(
    (wanted) => wanted === event || wanted === `${event}.${actionOf(payload)}`,
  );
  if (event === "ping" || isWanted === false) return undefined;

  const hashOf = (content: string | Buffer): string =>
    createHash("sha256").update(content).digest("base64url");
  const fingerprint = hashOf(body);
  const sentKey = headers["idempotency-key"];
  return {
    input: trigger.kind === "text" ? filled(trigger.text, payload) : forModel(payload, event),
    fingerprint,
    // GitHub signs only the body, so its delivery id would not stop a replay.
    key: event === undefined ? sentKey && hashOf(String(sentKey)) : fingerprint,
  };
}
