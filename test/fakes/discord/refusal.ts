/** An answer other than success, as Discord words it. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly code: number,
    message: string,
    readonly extra: object = {},
  ) {
    super(message);
  }
}

/** A refusal that is the bot's own fault. */
export class Violation extends Refusal {}

export function invalidField(field: string, message: string, Kind = Violation): Refusal {
  const errors = { [field]: { _errors: [{ code: 50035, message }] } };
  return new Kind(400, 50035, "Invalid Form Body", { errors });
}

export function rateLimit(seconds: number): Refusal {
  return new Refusal(429, 0, "You are being rate limited.", { retry_after: seconds, global: false });
}
