// What the fakes saw during a soak. It is plain data, and the checker has nothing else to go by.
// Each message carries a tag of its own, such as `m17`. Times are milliseconds on one clock.

export type Verb =
  /** The model answers, at once or after a tool: a search of the chat, a memory, or a side effect. */
  | "answer"
  | "search"
  | "remember"
  | "note"
  /** A side effect that needs approval, which an owner will give or refuse. */
  | "deploy"
  | "wipe"
  /** The task waits: for a time, for a job, or for helpers. */
  | "await"
  | "build"
  | "share"
  /** A schedule: a reminder, or a prompt whose run has a side effect. */
  | "remind"
  | "schedule";

export interface Where {
  platform: string;
  chat: string;
}

export interface Said extends Where {
  tag: string;
  verb: Verb;
  /** Messages with the same one are to be answered in order: it stands for a chat, or for a thread. */
  conversation: string;
  at: number;
  /** The bot held a connection at that moment. */
  wasConnected: boolean;
  /** The bot told the platform that it had the message. */
  wasAcknowledged: boolean;
}

interface Post extends Where {
  text: string;
}

/** One attempt to post, whether or not it is still to be seen. */
export interface Send extends Post {
  at: number;
  fate: "posted" | "postedUnconfirmed" | "refused";
}

export interface Request {
  /** The tags of the messages that the task is to answer: its first, and those that have steered it. */
  asked: string[];
  /** Every tag anywhere in the request: history, memory and tool results too. */
  shown: string[];
  /** It says that a tool was interrupted, and may or may not have had its effect. */
  tellsOfInterruption: boolean;
}

/** Connections were cut from outside: a platform's own, or with a kill all of them. */
export interface Cut {
  platform?: string;
  at: number;
  until: number;
}

export interface Evidence {
  platforms: Record<string, { keepsWhileAway: boolean; exactlyOnce: boolean }>;
  /** The direct chats of those who decide approvals. */
  ownerChats: Where[];
  said: Said[];
  /** What is to be seen at the end, oldest first within a chat. */
  posts: Post[];
  sends: Send[];
  requests: Request[];
  /** The witness's record: a tag for each time that a side effect happened. */
  effects: string[];
  cuts: Cut[];
}

export function tagsIn(text: string): string[] {
  return text.match(/(?<![\w-])m\d+(?![\w-])/g) ?? [];
}

/** The tags that a post is the answer to. Notices and cards name tags too, and answer none. */
export function answeredIn(text: string): string[] {
  // After the model has refused a request twice, Foyer says above the answer what it left out.
  const answer = text.replace(/^.*I went on without them.*\n/, "");
  return tagsIn(/^\W*(?:Answer to|Look at the ledger)((?: m\d+)+)/.exec(answer)?.[1] ?? "");
}

export function needsApproval({ verb }: { verb: Verb }): boolean {
  return verb === "deploy" || verb === "wipe";
}

export function waits({ verb }: { verb: Verb }): boolean {
  return needsApproval({ verb }) || verb === "await" || verb === "build" || verb === "share";
}

export function isScheduled({ verb }: { verb: Verb }): boolean {
  return verb === "remind" || verb === "schedule";
}

export function chatOf({ platform, chat }: Where): string {
  return `${platform}:${chat}`;
}

export function groupBy<Item>(items: Item[], keysOf: (item: Item) => string | string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    for (const key of [keysOf(item)].flat()) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(item);
    }
  }
  return groups;
}
