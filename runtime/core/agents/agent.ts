import type { Clock } from "../clock.ts";
import type { Language, LocalizedText } from "../language/phrase.ts";
import type { Settings } from "../settings.ts";
import type { ToolSpec } from "../tools/tool.ts";
import type { AssistantEntry, Transcript } from "../turns/transcript.ts";
import type { Usage } from "../turns/usage.ts";
import type { OpenSend } from "./models/transport.ts";

export interface Agent {
  /**
   * Runs a turn from the end of its transcript, and always ends in `done`, `failed` or `cancelled`. Each event is
   * stored, and added to the transcript, before the agent is asked for the next.
   */
  run(context: AgentContext): AsyncIterable<AgentEvent>;
}

export interface AgentContext {
  /** Nothing that an agent keeps of one conversation may reach another. */
  readonly conversationId: number;
  readonly instructions: string;
  readonly transcript: Transcript;
  /** The id of the model that was chosen for this turn, if any. */
  readonly model: string | undefined;
  /** The language of the notes that the agent's own code adds to a reply. */
  readonly language: Language;
  readonly tools: readonly ToolSpec[];
  /**
   * Await it before each step. It takes the last step's calls through the gate, and adds their results to the
   * transcript. `signal` aborts if the turn ends there. At a cap, it gives the sentence that says so.
   */
  prepareStep(): Promise<LocalizedText | undefined>;
  /** Await it before each model call. `signal` aborts if a budget is spent. */
  checkBudget(): Promise<void>;
  /** Undefined for an image that is gone or cannot be shown. */
  readImage(path: string): Promise<ImageContent | undefined>;
  readonly signal: AbortSignal;
}

/** An image as a model is sent it. */
export interface ImageContent {
  readonly mediaType: string;
  readonly bytes: Buffer;
}

export type AgentEvent =
  /** The text of the step being written, so far. It starts over when the step does. */
  | { readonly type: "draft"; readonly text: string }
  /** The estimated usage of a model call that failed. */
  | { readonly type: "spent"; readonly usage: Usage }
  /** Replaces the earlier summary and the steps up to `through` in later requests. */
  | { readonly type: "summary"; readonly text: string; readonly through: number; readonly usage: Usage }
  | { readonly type: "step"; readonly entry: AssistantEntry; readonly usage: Usage }
  | { readonly type: "done"; readonly entry: AssistantEntry; readonly usage: Usage }
  | {
      readonly type: "failed";
      /** One plain sentence for the chat, with the remedy. */
      readonly reason: LocalizedText;
      /** At a cap: what the model says it has found, and what is left. */
      readonly account?: { readonly entry: AssistantEntry; readonly usage: Usage };
    }
  | { readonly type: "cancelled" };

export interface AgentDeps {
  /** Foyer's home. Each CLI gets a folder in it. */
  readonly home: string;
  /** The host's PATH, on which programs are looked for. */
  readonly path: string;
  readonly version: string;
  readonly clock: Clock;
  readonly openSend: OpenSend;
  settings(): Settings;
}
