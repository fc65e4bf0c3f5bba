/** An answer other than success. A numeric code is the older host's, which sends it inside a 200. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: string | number,
    message: string = String(code),
  ) {
    super(message);
  }

  get body(): object {
    const { code, message } = this;
    return typeof code === "number"
      ? { errcode: code, errmsg: message }
      : { code, message, requestid: "r-1" };
  }
}

/** A refusal that a correct client never gets. */
export class Violation extends Refusal {}

export function demand(condition: unknown, code: string, message?: string): void {
  if (!condition) throw new Violation(400, code, message);
}

/** What happens to the connection in place of an answer. */
export class Mishap extends Error {
  constructor(readonly kind: "hang" | "lostAnswer" | "badGateway") {
    super(kind);
  }
}
