/** WeCom's answer with an `errcode` other than 0. */
export class Refusal extends Error {
  constructor(
    readonly errcode: number,
    message: string,
  ) {
    super(message);
  }
}

/** A refusal that the bot brought on itself by breaking a rule. */
export class Violation extends Refusal {}

export function demand(condition: unknown, errcode: number, message: string): asserts condition {
  if (!condition) throw new Violation(errcode, message);
}
