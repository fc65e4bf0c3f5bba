import type { OpenFetch } from "../../core/agents/models/transport.ts";
import type { Chat } from "../../core/chats/chats.ts";
import type { Clock } from "../../core/clock.ts";
import { Refusal } from "../../core/errors.ts";
import { say } from "../../core/language/phrase.ts";
import type { Gate } from "../../core/permissions/gate.ts";
import type { Records } from "../../core/records.ts";
import type { Settings } from "../../core/settings.ts";
import type { Workspaces } from "../../core/workspaces.ts";
import type { Deliverables } from "../files/deliverable.ts";
import type { Messenger } from "../schedules/parts.ts";
import type { CapabilitySettings } from "../settings.ts";
import type { Meter } from "./meter.ts";
import type { MediaKind, ProviderOf } from "./settings.ts";

export interface MediaOptions {
  readonly records: Records;
  readonly workspaces: Workspaces;
  readonly gate: Gate;
  readonly clock: Clock;
  readonly openFetch: OpenFetch;
  readonly messenger: Messenger;
  takesFiles(chat: Chat): boolean;
  /** Whether Opus in Ogg arrives there as a voice message. */
  showsVoice(chat: Chat): boolean;
  settings(): Settings & CapabilitySettings;
  redact(text: string): string;
}

export interface MediaParts extends MediaOptions {
  readonly meter: Meter;
  readonly deliverables: Deliverables;
}

/** Throws the remedy when the configuration names none. */
export function providerFor<Kind extends MediaKind>(
  kind: Kind,
  { settings }: MediaOptions,
): ProviderOf<Kind> {
  const provider = settings().media[kind];
  if (provider) return provider;
  throw new Refusal(
    say`No provider is set up for this. An owner can name one as media.${kind} in foyer.yaml.`,
  );
}

/** What talks to providers is loaded when one is first used. */
export function loadRequests(): Promise<typeof import("./provider/requests.ts")> {
  return import("./provider/requests.ts");
}
