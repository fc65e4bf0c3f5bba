import { Refusal } from "../../core/errors.ts";
import type { LocalizedText } from "../../core/language/phrase.ts";
import { say } from "./phrases.ts";
import type { Provider } from "./settings.ts";

export interface FailureTraits {
  /** The provider never took the request on, so it cost nothing. */
  readonly wasRefused?: boolean;
  /** The same request may work later. */
  readonly isPassing?: boolean;
}

/** Its message is one plain sentence for the chat. */
export class ProviderFailure extends Refusal {
  constructor(
    provider: Provider,
    what: LocalizedText,
    readonly nature: FailureTraits = {},
  ) {
    super(say`The provider of media.${provider.kind} ${what}.`);
  }
}

export function traitsOf(error: unknown): FailureTraits {
  return error instanceof ProviderFailure ? error.nature : {};
}
