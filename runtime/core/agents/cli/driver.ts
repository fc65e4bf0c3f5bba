import type { ToolSpec } from "../../tools/tool.ts";
import type { ToolCall } from "../../turns/transcript.ts";
import type { CallTokens } from "../models/cost.ts";
import type { ModelSettings } from "../models/settings.ts";
import type { CliProgram, Installation } from "./installation.ts";
import type { Line, Result, UserLine } from "./lines.ts";

/** All that differs between the CLIs. A driver translates, and decides nothing. */
export interface Driver extends CliProgram {
  connect(installation: Installation): OpenThread;
}

export type OpenThread = (setup: ThreadSetup, host: ThreadHost) => CliThread;

/** Fixed for a thread's life. */
export interface ThreadSetup {
  readonly model: ModelSettings;
  readonly instructions: string;
  readonly tools: readonly ToolSpec[];
}

/** A conversation in a CLI's memory. Nothing of it is written to disk. */
export interface CliThread {
  /** Loads a conversation that ends in a question or in tool results, and has the model go on from there. */
  start(lines: readonly Line[]): Promise<void>;
  /** Begins the next turn, once the last has ended. */
  say(line: UserLine): Promise<void>;
  /** Safe to call at any moment, also during `start`. No model call follows it. */
  close(wasSilent: boolean): void;
}

export interface ThreadHost {
  report(report: Report): void;
  /** A CLI calls its model again only when it has every result, so holding one back holds the turn. */
  resultOf(callId: string): Promise<Result>;
}

export type Report =
  /** A sign of life, such as reasoning. */
  | { readonly type: "working" }
  /** The CLI asks its model afresh, so what it reported of this call no longer counts. */
  | { readonly type: "retrying" }
  | { readonly type: "text"; readonly block: string; readonly delta: string }
  | { readonly type: "call"; readonly call: ToolCall }
  /** One model call is complete. */
  | { readonly type: "answered"; readonly tokens: CallTokens; readonly cutOff: boolean }
  /** The CLI's turn is over, and it would take another. */
  | { readonly type: "ended" }
  /** The provider refused, or broke off. */
  | { readonly type: "refused"; readonly message: string; readonly statusCode: number | undefined }
  /** The CLI itself has failed and cannot be used again. */
  | { readonly type: "broken"; readonly error: unknown };
