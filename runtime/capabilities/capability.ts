import type { Agents } from "../core/agents/agents.ts";
import type { OpenFetch, OpenSend } from "../core/agents/models/transport.ts";
import type { NewAttachment, StoredAttachment } from "../core/chats/attachments.ts";
import type { Chat } from "../core/chats/chats.ts";
import type { StoredMessage } from "../core/chats/messages.ts";
import type { Session, ThreadRef } from "../core/chats/sessions.ts";
import type { DataRules } from "../core/data/rules.ts";
import type { ReportFault } from "../core/errors.ts";
import type { Folder } from "../core/files/folders.ts";
import type { LocalizedText } from "../core/language/phrase.ts";
import type { Profile } from "../core/people/people.ts";
import type { Settings } from "../core/settings.ts";
import type { CallDeps } from "../core/tools/call.ts";
import type { ToolProvider } from "../core/tools/registry.ts";
import type { Tool } from "../core/tools/tool.ts";
import type { ContextProvider } from "../core/turns/instructions.ts";
import type { Turn } from "../core/turns/turns.ts";
import type { WaitService } from "../core/turns/wait-service.ts";

/**
 * Something that the agent can do, built on the core. Its `index.ts` exports `open`, which gives this, and the
 * `scopes` that its tools need. Every member is optional.
 */
export interface Capability {
  readonly tools?: readonly Tool[];
  /** Tools that come and go with the configuration. They are never listed, so the prompt's prefix stays the same. */
  configuredTools?(): readonly Tool[];
  readonly toolProvider?: ToolProvider;
  readonly context?: ContextProvider;
  readonly observer?: ChatObserver;
  /** Folders that it adds to those of a chat. */
  foldersOf?(chat: Chat): readonly Folder[];
  /** Gives the text to store for an incoming or edited message. */
  messageText?(text: string, files: readonly StoredAttachment[]): string;
  /** Called inside the write that stores an attachment. `file` is as the channel described it. */
  attachmentAdded?(stored: { id: number; messageId: number }, file: NewAttachment): void;

  /** Called before any turn runs. Nothing may happen by itself before this. */
  start?(): void;
  /** Called after `start`, and after every change of the configuration. */
  reconfigure?(): void;
  /** The first step of a stop, while the channels are still open: it begins nothing more. */
  drain?(): Promise<void>;
  /** The last step, once the turns have stopped. */
  stop?(graceMs: number): Promise<void> | void;

  /** A person or a group has lost access, or outsiders have joined the group. Called inside the write. */
  revoke?(who: Revoked): void;
  /** Ends the background work of the matching turns, and gives how much that was. Called inside the write. */
  cancel?(matches: (turn: Turn) => boolean): number;
  /** After a restore, gives up the work that may have been done since the backup, and gives how much. Called inside the write. */
  restored?(reason: LocalizedText): number;
  data?(): Promise<DataRules> | DataRules;
  /** What is wrong now, for the status, and the command that lists it all. */
  problems?(): { readonly all: readonly string[]; readonly listedBy: string };
}

/** Acts on what happens in groups without a mention. Its methods are called inside the write that receives the event. */
export interface ChatObserver {
  /** A message that asks Foyer nothing has been stored. */
  heard(line: Overheard): void;
  wantsReaction(chatId: number, emoji: string): boolean;
  /** A person has reacted to a stored message. */
  reacted(messageId: number, emoji: string, personId: number): void;
  /** Whether a person's message replies to one of its posts, and so needs no mention. */
  isRepliedTo(reply: Reply): boolean;
  /** A person's message is about to begin a turn in `session`. */
  continued(reply: Reply, session: Session): void;
  /** Ends what it was going to say in a thread. False when it has nothing to do with that thread. */
  stop(threadRef: ThreadRef, isInThread: boolean): boolean;
}

/** Where a message stands. */
export interface Reply extends ThreadRef {
  /** It is in a thread under a message, as opposed to the top level or a forum's topic. */
  readonly isInThread: boolean;
  /** The platform's id of the message that it quotes. */
  readonly quotedId?: string;
}

export interface Overheard
  extends Reply,
    Pick<StoredMessage, "id" | "platformId" | "author" | "text" | "sentAt"> {
  /** Null for a bot's. */
  readonly personId: number | null;
  /** It quotes a message of Foyer's. */
  readonly answersFoyer?: boolean;
}

export type Revoked = { readonly personId: number } | { readonly groupId: number };

/** With what the gateway and other capabilities use of it. */
export type CapabilityWith<Service> = Capability & { readonly service: Service };

/** Each capability that has settings adds them here with `declare module`. Its feature reads them from foyer.yaml. */
// biome-ignore lint/suspicious/noEmptyInterface: it is filled by declaration merging
export interface CapabilitySettings {}

/** What the gateway gives the runtime. */
export interface Host {
  readonly home: string;
  /** The PATH on which programs are looked for. */
  readonly path: string;
  readonly version: string;
  readonly openFetch: OpenFetch;
  readonly openSend: OpenSend;
  readonly findDestination: FindDestination;
  readonly platforms: Platforms;
  readonly messenger: Messenger;
  readonly reportFault: ReportFault;
  takesFiles(chat: Chat): boolean;
  /** Whether Opus in Ogg arrives there as a voice message. */
  showsVoice(chat: Chat): boolean;
  /** The commands as they are typed in a chat, each with its arguments. */
  commandUsages(chat: Chat): readonly string[];
  settings(): Settings & CapabilitySettings;
  redact(text: string): string;
  /** Adds a holder's current tokens to what `redact` hides. */
  hide(holder: string, secrets: readonly string[]): void;
}

/** What every capability is opened with. Another capability that it needs is a further argument. */
export interface CapabilityDeps extends Host, Omit<CallDeps, "settings"> {
  readonly agents: Agents;
  readonly waits: WaitService;
  /** Every scope, except those of actions and MCP tools. */
  readonly scopes: readonly string[];
}

export interface Destination {
  readonly chat: Chat;
  readonly thread: string;
}

/** Reads an address or a group's title. Throws a `Refusal` unless Foyer may post there. Call it inside a write. */
export type FindDestination = (typed: string) => Destination;

/** What only the gateway can find out. */
export interface Platforms {
  /** An address in its one spelling, or undefined for a text that is none. It says nothing of whether the chat exists. */
  addressOf(typed: string): string | undefined;
  /** Whether the platform confirms that one of the accounts is in a group. It never rejects. */
  confirms(group: Chat, accounts: readonly string[]): Promise<boolean>;
  /** For asking about many groups. It keeps the lists that it gets, so use it for one call. It never rejects. */
  standingOf(accounts: readonly string[]): {
    /** From a list of all their groups. Undefined where the platform gives none. */
    listed(group: Chat): Promise<Standing | undefined>;
    /** From that list, or else by asking about this one group. Undefined where the platform gives no answer. */
    ask(group: Chat): Promise<Standing | undefined>;
  };
  /** The people in a group, or undefined where the platform gives no list now. It never rejects. */
  membersOf(group: Chat): Promise<Profile[] | undefined>;
  /** The id of the thread under a message, where the platform has such threads. */
  threadUnder(group: Chat, platformId: string): string | undefined;
  /** Why no group of that one's platform can be listened to, if so. */
  whyNotListening(group: Chat): LocalizedText | undefined;
  /** What keeps these from reaching Foyer, with the remedy. It never rejects: a platform that is down gives nothing. */
  whyUnheard(group: Chat, wanted: "people" | "bots" | Emoji): Promise<LocalizedText | undefined>;
  /** An address that opens a message in the platform's app. It never rejects. */
  linkTo(chat: Chat, thread: string, platformId: string): Promise<string | undefined>;
}

/** A `reader` is not in a group, but can read it as they can any public channel of their workspace. */
export type Standing = "member" | "reader" | "outside";

export interface Emoji {
  readonly typed: string;
  /** For a standard one. */
  readonly character?: string;
}

/** How the gateway reaches people. Call its methods inside a write. */
interface Messenger {
  /** Someone's direct chat on a platform, even if they have never written. */
  directChat(account: string): Chat | undefined;
  /** For what has no author in any chat: the owners' chats, the log and `foyer status`. */
  warnOwners(words: LocalizedText): void;
  /** Markdown that reads as this text, whatever it holds. */
  literal(text: string): string;
  /** A group's title or a direct chat's address, as Markdown. It names no person, so it can be stored. */
  chatName(chat: Chat): LocalizedText;
}
