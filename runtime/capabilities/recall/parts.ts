import type { Chat } from "../../core/chats/chats.ts";
import type { Clock } from "../../core/clock.ts";
import type { Records } from "../../core/records.ts";
import type { Settings } from "../../core/settings.ts";

/** What only the gateway can find out. */
export interface Platforms {
  /** An address in its one spelling, or undefined for a text that is none. It says nothing of whether the chat exists. */
  addressOf(typed: string): string | undefined;
  /** Whether the platform confirms that one of the accounts is in a group. It never rejects. */
  confirms(group: Chat, accounts: readonly string[]): Promise<boolean>;
  /** An address that opens a message in the platform's app. It never rejects. */
  linkTo(chat: Chat, thread: string, platformId: string): Promise<string | undefined>;
}

export interface RecallParts {
  readonly records: Records;
  readonly platforms: Platforms;
  readonly clock: Clock;
  settings(): Pick<Settings, "timezone">;
}
