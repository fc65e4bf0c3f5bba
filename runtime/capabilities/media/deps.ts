import { Refusal } from "../../core/errors.ts";
import type { CapabilityDeps } from "../capability.ts";
import type { Deliverables } from "../files/deliverable.ts";
import type { Meter } from "./meter.ts";
import { say } from "./phrases.ts";
import type { MediaKind, ProviderOf } from "./settings.ts";

export interface MediaDeps extends CapabilityDeps {
  readonly meter: Meter;
  readonly deliverables: Deliverables;
}

/** Throws the remedy when the configuration names none. */
export function providerFor<Kind extends MediaKind>(
  kind: Kind,
  { settings }: CapabilityDeps,
): ProviderOf<Kind> {
  const provider = settings().media[kind];
  if (provider) return provider;
  throw new Refusal(
    say`No provider is set up for this. An owner can name one as media.${kind} in foyer.yaml.`,
  );
}
