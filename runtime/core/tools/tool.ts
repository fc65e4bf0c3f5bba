import type { z } from "zod";
import type { Chat } from "../chats/chats.ts";
import type { LocalizedText } from "../language/phrase.ts";
import type { Allowance, PermissionRequest, Verdict } from "../permissions/request.ts";
import type { ContextSource, Image, SentFile } from "../turns/transcript.ts";
import type { Turn } from "../turns/turns.ts";
import type { WaitRequest } from "../turns/waits.ts";

export interface Tool<Input = unknown> {
  readonly name: string;
  readonly description: string;
  readonly input: z.ZodType<Input>;
  /** What a model is shown in place of `input`, for a tool whose schema was written elsewhere. */
  readonly inputSchema?: Record<string, unknown>;
  /** Every call needs this scope, so denying it switches the tool off. */
  readonly scope: string;
  /** It changes nothing, so it is safe to run beside others, and again after a crash. */
  readonly readOnly: boolean;
  /** Listed in every request. The others are found with `tool_search`. */
  readonly everyday?: boolean;
  /**
   * What it is about, in English and Chinese, for `tool_search` alone. A query with one of these words waits for
   * no MCP server, so they leave out verbs such as "create" and "send".
   */
  readonly keywords?: string;
  /** Its topic in the description of `tool_search`. One tool of a family gives it for them all. */
  readonly topic?: string;
  /** Shown once after a search's results, however many of the tools that share it were found. */
  readonly guide?: string;
  /** While this is false, no model is offered it. Its plan still has to refuse a call, with the remedy. */
  isSetUp?(): boolean;
  /** Only a person can call it, with a button or a command. No list or search shows it. */
  readonly typedOnly?: boolean;
  /** It only makes its task wait. That leaves nothing to undo, and doing so again is no loop. */
  readonly waits?: boolean;
  /** It counts against the task's cap on messages. */
  readonly sendsMessage?: boolean;
  /** What it changes is recorded for `/undo`. */
  readonly undoable?: boolean;
  /**
   * Describes what a call would do, without doing it: the gate has not decided yet. Throw a `Refusal` for a call that
   * cannot work. An approved call is planned again before it runs.
   */
  plan(input: Input, context: ToolContext): Plan | Promise<Plan>;
}

export interface Plan {
  /** What the tool's own scope is needed for. */
  readonly need: Omit<PermissionRequest, "scope">;
  /** For a tool whose scope is a family, such as `api.*`: the one of them that this call needs. */
  readonly scope?: string;
  /** Further scopes that this call needs. */
  readonly also?: readonly PermissionRequest[];
  /** Shown on the card in place of the arguments, so it leaves none of them out: a diff, or a command line. */
  readonly detail?: string;
  /** What the plan depends on beside its arguments, such as a file's hash. An approval is void once this has changed. */
  readonly basis?: string;
  /** Stands in for `basis` after another call on the same card has changed the same resource: the lines of a diff. */
  readonly effect?: string;
  /** Its `detail` and warnings hold nothing that the chat may not already see, so its card can be drawn there. */
  readonly isPublic?: boolean;
  /** Once it has run, no answer is wanted of the turn. */
  readonly endsTurn?: boolean;
  /** One minute unless set. At its end `signal` aborts, as it does at `/stop`. */
  readonly timeoutMs?: number;
  /** All its effect is in one write, inside which it calls `markStarted`. After a crash before that, it runs again. */
  readonly isOneWrite?: boolean;
  /** Called only once every need is met. What it throws reaches the agent as an error. */
  run(signal: AbortSignal, markStarted: () => void): Promise<string | Result>;
}

/** A result that is more than a text. */
export interface Result {
  readonly text: string;
  /** For the person who typed the command, where a chat command can make the call too. Markdown. */
  readonly told?: LocalizedText;
  /** For the route that made the call. It has to survive JSON. */
  readonly data?: unknown;
  /** They are saved in the turn's folder, and the model is shown those that are images. */
  readonly files?: readonly ResultFile[];
  /** An image that the model is shown from its existing path. */
  readonly image?: Image;
  readonly sent?: readonly SentFile[];
  readonly sources?: readonly ContextSource[];
  /** Called inside the write that keeps the result. If it gives a wait, the task is parked until that ends. */
  waitFor?(): WaitRequest | undefined;
}

export interface ResultFile {
  readonly content: Uint8Array;
  readonly mediaType: string;
}

export interface ToolContext {
  readonly turn: Turn;
  readonly chat: Chat;
  /** The gate's verdict on something that a tool finds while it runs, such as a redirect or a file in a folder. */
  verdict(need: PermissionRequest): Verdict;
}

/** A tool as a model sees it. */
export interface ToolSpec {
  readonly name: string;
  readonly description: string;
  readonly inputSchema: Record<string, unknown>;
}

/**
 * Scopes, each with what a call does in plain words that can follow "allow", such as "writing notes.md". Without a
 * request, the words name nothing. A key such as `action.*` stands for a family that the configuration makes.
 */
export type Scopes = Readonly<Record<string, (request?: Allowance) => LocalizedText>>;
