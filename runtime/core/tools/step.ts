import { isDeepStrictEqual } from "node:util";
import type { LocalizedText } from "../language/phrase.ts";
import { distinct } from "../permissions/request.ts";
import type { ToolCall, ToolOutcome } from "../turns/transcript.ts";
import type { Turn } from "../turns/turns.ts";
import {
  type AskedCall,
  askedCalls,
  DECISION,
  type PlannedCall,
  type Wait,
  type WaitingCall,
  type WaitTimes,
} from "../turns/waits.ts";
import { type CallDeps, type CallEnd, ToolInvocation } from "./call.ts";
import { unwrap } from "./registry.ts";
import type { Result } from "./tool.ts";

/** Stores a call's result, inside the write that settles the call. */
export type Keep = (call: ToolCall, outcome: ToolOutcome, extra?: Pick<Result, "told" | "data">) => void;

export const PENDING: ToolOutcome = {
  text: "Pending: this waits for approval. You will be told what comes of it.",
  isError: false,
};
const BEHIND: ToolOutcome = { text: "Pending: this waits behind the call before it.", isError: false };
const AFTER_WAIT: ToolOutcome = {
  text: "Not run: the task waits first. Call again afterwards.",
  isError: true,
};
const OVER_CAP: ToolOutcome = { text: "Not run: the task has reached its limit.", isError: true };

const READS_AT_ONCE = 8;
/** More than this is not read, but skimmed. */
const CALLS_ON_A_CARD = 10;

/** Calls that were made together. */
interface Batch {
  readonly first: number;
  readonly ends: readonly CallEnd[];
  /** What the task waits with, if one of them cannot be made yet. */
  readonly waiting: WaitingCall | undefined;
}

/** Why the rest of a step is not made. */
type Halt =
  | { readonly at: "cap"; readonly notice: LocalizedText }
  | { readonly at: "end" }
  | { readonly at: "wait"; readonly kind: string; readonly request: WaitingCall; readonly times?: WaitTimes };

/** The calls of one step of a model: those that change nothing run side by side, and those that are asked share a card. */
export class StepCalls {
  constructor(
    private readonly calls: readonly ToolCall[],
    private readonly turn: Turn,
    /** The approved wait that held these calls, if one did. */
    private readonly wait: Wait | undefined,
    private readonly deps: CallDeps,
    private readonly signal: AbortSignal,
  ) {}

  /**
   * Makes the call at `first`, and the reads that follow it if it is one too. Each passes the gate before the next, so
   * that the caps count them all.
   */
  async makeFrom(first: number): Promise<Batch> {
    const made: Promise<CallEnd>[] = [];
    for (const [index, call] of [...this.calls.entries()].slice(first, first + READS_AT_ONCE)) {
      const isRead = this.deps.tools.find(unwrap(call).name)?.readOnly === true;
      if (index > first && !isRead) break;
      const isRunning = await new Promise<boolean>((resolve) => {
        const end = this.invocation(call, index).make(() => resolve(true));
        made.push(end);
        end.catch(() => {}).finally(() => resolve(false));
      });
      if (!isRead || !isRunning) break;
    }
    const ends = await Promise.all(made);
    const held = ends.find((end) => end.kind === "wait");
    return {
      first,
      ends,
      waiting: held && (await this.waitingAt(first + ends.indexOf(held), held.for, held.request)),
    };
  }

  /** Keeps a batch's results. At a halt, every later call of the step gets a result too. Call it inside a write. */
  record({ first, ends, waiting }: Batch, keep: Keep): Halt | undefined {
    const { audit } = this.deps.repos;
    for (const end of ends) {
      if (end.kind === "result" && end.auditId) audit.finish(end.auditId, end.outcome);
      if (end.kind === "wait" && end.ran)
        audit.finish(end.ran.auditId, { text: end.ran.problem, isError: true });
    }

    const calls = this.calls.slice(first);
    for (const [index, call] of calls.entries()) {
      const end = ends[index];
      // An aborted call gets no result now. It is settled if the turn resumes.
      if (!end || end.kind === "aborted") break;
      const closeLater = (outcome: ToolOutcome): void => {
        for (const later of calls.slice(index + 1)) keep(later, outcome);
      };
      if (end.kind === "capped") {
        keep(call, OVER_CAP);
        closeLater(OVER_CAP);
        return { at: "cap", notice: end.notice };
      }
      if (end.kind === "wait") {
        keep(call, PENDING);
        closeLater(BEHIND);
        return waiting && { at: "wait", kind: end.for, request: waiting };
      }

      keep(call, end.outcome, end);
      if (end.endsTurn) return { at: "end" };
      const wait = end.waitFor?.();
      if (!wait) continue;
      closeLater(AFTER_WAIT);
      const { name, input } = unwrap(call);
      const request = { tool: name, arguments: input, needs: [], calls: [], subject: wait.subject };
      return { at: "wait", kind: wait.kind, request, times: wait };
    }
    return undefined;
  }

  private async waitingAt(first: number, kind: string, request: PlannedCall): Promise<WaitingCall> {
    const { gate, repos } = this.deps;
    const calls = this.calls.slice(first);
    if (kind !== DECISION) return { ...request, calls };

    const asker = gate.askerOf(this.turn);
    const deciders = gate.decidersOf(request.needs, asker);
    const parts: AskedCall[] = [{ ...request, index: 0 }];
    for (const [index, call] of calls.entries()) {
      if (index === 0 || parts.length === CALLS_ON_A_CARD) continue;
      const part = await new ToolInvocation(call, this.turn, undefined, this.deps, this.signal).preview();
      // A card must not show a call to anyone who would not have been asked for it.
      if (part && isDeepStrictEqual(gate.decidersOf(part.needs, asker), deciders))
        parts.push({ ...part, index });
    }
    const waiting = { ...request, calls, colleagues: repos.tasks.colleaguesOf(this.turn.originId) };
    if (parts.length === 1) return waiting;
    return {
      ...waiting,
      needs: distinct(parts.flatMap(({ needs }) => needs)),
      detail: parts.map((part, place) => `${place + 1}. ${part.tool}\n${exactArguments(part)}`).join("\n\n"),
      isPublic: parts.every(({ isPublic }) => isPublic),
      parts: parts.map((part) => ({ ...part, detail: undefined })),
    };
  }

  private invocation(call: ToolCall, index: number): ToolInvocation {
    const { wait } = this;
    const asked = wait && askedCalls(wait.request).find((part) => part.index === index);
    return new ToolInvocation(call, this.turn, asked && { wait, call: asked }, this.deps, this.signal);
  }
}

export function exactArguments({ detail, arguments: json }: PlannedCall): string {
  return detail ?? JSON.stringify(JSON.parse(json), null, 2);
}
