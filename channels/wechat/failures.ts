import { networkFault } from "../network.ts";
import { ChannelError, type Delivery } from "../port.ts";
import { Overdue } from "../shared/requests.ts";

const BUSY = -1;
/** A closed window, a spent count and throttling all look like this, and trying again prolongs them. */
const NOT_NOW = -2;
const SESSION_EXPIRED = -14;

const SCAN_AGAIN =
  "WeChat does not accept the bot's token: its session has expired, or another program was bound in its place. " +
  "Run `foyer setup --scan wechat` and scan the new code.";

/** A request that failed. Its message holds no secret, and `delivery` is what it means for a send. */
export class Failure extends ChannelError {
  constructor(
    readonly kind: "expired" | "answered" | "unanswered" | "overdue",
    readonly delivery: Exclude<Delivery, { kind: "sent" }>,
  ) {
    super(delivery.kind === "refused" ? delivery.remedy : delivery.reason, {
      permanent: kind === "expired",
      retryAfterMs: delivery.kind === "retry" ? delivery.afterMs : undefined,
    });
  }

  /** For a step before the send itself, where a lost answer leaves no doubt. */
  get beforeSending(): Delivery {
    return this.delivery.kind === "unconfirmed" ? { kind: "retry", reason: this.message } : this.delivery;
  }
}

export function expired(): Failure {
  return new Failure("expired", { kind: "retry", reason: SCAN_AGAIN });
}

export function unreadable(): Failure {
  const reason = "The answer did not come from WeChat's bot API. Check `apiUrl` and `proxy`.";
  return new Failure("unanswered", { kind: "unconfirmed", reason });
}

interface Outcome {
  readonly ret?: number | null;
  readonly errcode?: number | null;
  readonly errmsg?: string;
}

/** Errors come inside an HTTP 200, in either field. A success may have neither. */
export function fromOutcome({ ret, errcode, errmsg }: Outcome, token: string): Failure | undefined {
  const code = ret || errcode;
  if (!code) return undefined;
  if ([ret, errcode].includes(SESSION_EXPIRED)) return expired();

  const reason = `WeChat answered ${code}${errmsg ? ` (${withoutSecrets(errmsg, token)})` : ""}.`;
  if ([ret, errcode].includes(NOT_NOW)) return new Failure("answered", { kind: "held", reason });
  if (code === BUSY) return new Failure("answered", { kind: "retry", reason });
  return new Failure("answered", { kind: "refused", remedy: reason });
}

export function fromStatus({ status, headers }: Response): Failure {
  const reason = `WeChat answered HTTP ${status}.`;
  if ([400, 403, 413].includes(status)) return new Failure("answered", { kind: "refused", remedy: reason });
  if (status === 504) return new Failure("unanswered", { kind: "unconfirmed", reason });
  const seconds = Number(headers.get("retry-after"));
  const afterMs = Number.isFinite(seconds) && seconds > 0 ? seconds * 1000 : undefined;
  return new Failure("answered", { kind: "retry", reason, afterMs });
}

export function toFailure(error: unknown, token: string): Failure {
  if (error instanceof Failure) return error;
  if (error instanceof Overdue) {
    return new Failure("overdue", { kind: "unconfirmed", reason: "No answer from WeChat in time." });
  }
  const fault = networkFault(error);
  const reason = `No answer from WeChat (${withoutSecrets(fault.reason, token)}).`;
  return new Failure("unanswered", { kind: fault.neverSent ? "retry" : "unconfirmed", reason });
}

/** Context tokens and file keys are long and opaque. Of the bot's token, the part after the colon is secret. */
function withoutSecrets(text: string, token: string): string {
  const secret = token.slice(token.indexOf(":") + 1);
  const hidden = secret ? text.replaceAll(secret, "[hidden]") : text;
  return hidden.replace(/[\w+/=%-]{24,}/g, "[hidden]").slice(0, 200);
}
