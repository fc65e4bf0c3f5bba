import type { ResponseParameters } from "grammy/types";

/** An answer of `ok: false` that a correct bot can meet too. */
export class Refusal extends Error {
  readonly status: number;
  readonly parameters: ResponseParameters | undefined;

  constructor(status: number, description: string, parameters?: ResponseParameters) {
    super(description);
    this.status = status;
    this.parameters = parameters;
  }
}

/** A refusal that the bot could have avoided by keeping to Telegram's rules. */
export class Violation extends Refusal {}

export function badRequest(problem: string): Violation {
  return new Violation(400, `Bad Request: ${problem}`);
}
