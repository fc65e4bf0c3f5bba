import type { LocalizedText } from "../../language/phrase.ts";
import { say } from "../../language/phrases.ts";
import { explainFailure, type FailureKind, inSeconds, quotable, StepFailure } from "../models/failure.ts";
import type { ModelSettings } from "../models/settings.ts";
import { CLIS, type CliName } from "../settings.ts";

/** A fault of a CLI itself. */
export class CliFailure extends StepFailure {
  constructor(
    kind: FailureKind,
    name: CliName,
    what: LocalizedText,
    /** What the CLI printed. It is for an owner's terminal, and goes to no chat and no log. */
    readonly printed = "",
  ) {
    super(kind, say`${CLIS[name].title} ${what}.`);
  }
}

export function lookIntoIt(name: CliName): LocalizedText {
  return say`try again, or have an owner check it with \`foyer setup --agent ${name}\``;
}

export class SignedOut extends CliFailure {
  constructor(name: CliName) {
    super(
      "final",
      name,
      say`is not signed in; an owner can run \`foyer setup --agent ${name}\` on the server`,
    );
  }
}

export function silent(name: CliName, ms: number): CliFailure {
  return new CliFailure("final", name, say`went silent for ${inSeconds(ms)}; ${lookIntoIt(name)}`);
}

export function garbled(name: CliName, printed: string): CliFailure {
  const remedy = say`an owner should check that agents.${name}.command is that program and prints nothing else`;
  return new CliFailure("final", name, say`said something that Foyer cannot read; ${remedy}`, printed);
}

export function declined(name: CliName, reason: string): CliFailure {
  return new CliFailure(
    "final",
    name,
    say`refused Foyer's request (${quotable(reason)}); ${lookIntoIt(name)}`,
  );
}

/** Words a provider's error for a CLI. A sign-in has no entry under `models` for the remedy to name. */
export function refusalOf(
  name: CliName,
  model: ModelSettings,
  { message, statusCode }: { message: string; statusCode: number | undefined },
): StepFailure {
  const code = /^(connection (failed|refused|error)|unable to connect)/i.exec(message)?.[0].toLowerCase();
  const error = Object.assign(new Error(message), { statusCode, responseBody: message, code });
  const failure = explainFailure(error, model);
  if (!model.isSignIn) return failure;
  if (statusCode === 401) return new SignedOut(name);
  // A subscription's limit lasts for hours, so it is not waited out.
  return new CliFailure(
    failure.kind === "busy" ? "transient" : failure.kind,
    name,
    say`could not answer (${quotable(message)}); ${lookIntoIt(name)}`,
  );
}
