import type { ModelDiscovery } from "../../core/agents/models/discovery.ts";
import type { Chat } from "../../core/chats/chats.ts";
import type { Words } from "../../core/language/phrase.ts";
import type { Settings } from "../../core/settings.ts";
import type { CallParts } from "../../core/tools/call.ts";
import type { WaitService } from "../../core/turns/wait-service.ts";
import type { FindDestination } from "../posting/chat-post.ts";
import type { Platforms } from "../recall/parts.ts";
import type { CapabilitySettings } from "../settings.ts";
import type { Runs } from "./runs.ts";
import type { Schedules } from "./schedules.ts";

/** How the gateway reaches people. Call its methods inside a write. */
export interface Messenger {
  /** Someone's direct chat on a platform, even if they have never written. */
  directChat(account: string): Chat | undefined;
  /** For what has no author in any chat: the owners' chats, the log and `foyer status`. */
  warnOwners(words: Words): void;
  /** Markdown that reads as this text, whatever it holds. */
  literal(text: string): string;
}

export interface ScheduleParts extends CallParts {
  readonly discovery: ModelDiscovery;
  readonly schedules: Schedules;
  readonly runs: Runs;
  readonly waits: WaitService;
  readonly platforms: Platforms;
  readonly messenger: Messenger;
  readonly findDestination: FindDestination;
  settings(): Settings & CapabilitySettings;
}
