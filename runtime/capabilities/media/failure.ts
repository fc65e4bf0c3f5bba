import { Refusal } from "../../core/errors.ts";
import type { Words } from "../../core/language/phrase.ts";
import { say } from "./phrases.ts";
import type { Provider } from "./settings.ts";

export interface Nature {
  /** The provider never took the request on, so it cost nothing. */
  readonly wasRefused?: boolean;
  /** The same request may work later. */
  readonly isPassing?: boolean;
}

/** Its message is one plain sentence for the chat. */
export class ProviderFailure extends Refusal {
  constructor(
    provider: Provider,
    what: Words,
    readonly nature: Nature = {},
  ) {
    super(say`The provider of media.${provider.kind} ${what}.`);
  }
}

export function natureOf(error: unknown): Nature {
  return error instanceof ProviderFailure ? error.nature : {};
}
