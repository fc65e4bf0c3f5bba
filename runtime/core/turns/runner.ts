import type { AgentEvent } from "../agents/agent.ts";
import type { Agents } from "../agents/agents.ts";
import type { Chat } from "../chats/chats.ts";
import { mapText } from "../language/phrase.ts";
import { say } from "../language/phrases.ts";
import { localDay } from "../local-time.ts";
import { type BudgetNotifier, budgetStatuses, spentNotice } from "../permissions/budgets.ts";
import type { Repositories } from "../repositories.ts";
import { fenced } from "../text.ts";
import { type CallDeps, ToolInvocation } from "../tools/call.ts";
import { specsIn } from "../tools/registry.ts";
import type { Result } from "../tools/tool.ts";
import { begin, recall } from "./briefing.ts";
import { imageReader } from "./file-view.ts";
import { type ContextProvider, instructionsFor } from "./instructions.ts";
import { choiceAt, type RequestedModel } from "./model-choice.ts";
import {
  currentAnswers,
  currentTurn,
  type Entry,
  type ToolCall,
  type ToolOutcome,
  type Transcript,
  unansweredCalls,
} from "./transcript.ts";
import { sessionOf, type Turn } from "./turns.ts";
import type { Usage } from "./usage.ts";
import type { WaitService } from "./wait-service.ts";
import type { Wait } from "./waits.ts";

export interface RunDeps extends CallDeps {
  readonly agents: Agents;
  readonly contextProviders: readonly ContextProvider[];
  readonly waits: WaitService;
  readonly budgetNotifier: BudgetNotifier;
}

/** Stores a call's result, inside the write that settles the call. */
type Keep = (call: ToolCall, outcome: ToolOutcome, extra?: Pick<Result, "told" | "data">) => void;

const PENDING: ToolOutcome = {
  text: "Pending: this waits for approval. You will be told what comes of it.",
  isError: false,
};
const NO_TOOLS: ToolOutcome = { text: "There are no tools for this task. Just answer.", isError: true };
const BEHIND: ToolOutcome = { text: "Pending: this waits behind the call before it.", isError: false };

/**
 * Takes a turn from where it stands to its end. Returns without starting a turn that is not ready,
 * and leaves the turn open when `signal` aborts. The signal must also abort when the turn ends early.
 */
export async function runTurn(turnId: number, deps: RunDeps, signal: AbortSignal): Promise<void> {
  const recalled = await recall(deps.repos.turns.get(turnId), deps, signal);
  const turn = await deps.repos.store.persist(() => begin(turnId, recalled, deps), signal);
  if (turn) await new TurnRun(turn, deps, signal).toEnd();
}

class TurnRun {
  private readonly repos: Repositories;
  private readonly transcript: Transcript;
  /** The conversation's revision when `transcript` was read. */
  private revision: number;
  /** The wait that this turn continues from. */
  private readonly wait: Wait | undefined;

  constructor(
    private readonly turn: Turn,
    private readonly deps: RunDeps,
    private readonly signal: AbortSignal,
  ) {
    this.repos = deps.repos;
    // A typed call runs beside the conversation, and adds nothing to it.
    this.transcript =
      turn.work.kind === "call"
        ? { summary: "", steps: [] }
        : this.repos.conversations.transcript(turn.conversationId);
    this.revision = this.repos.conversations.revision(turn.conversationId);
    this.wait = turn.waitId ? this.repos.waits.get(turn.waitId) : undefined;
  }

  async toEnd(): Promise<void> {
    const { work } = this.turn;
    if (work.kind === "call") return this.runCall(work.call, work.verbatim === true);
    if (this.wait?.state === "approved") await this.runParkedCalls(this.wait);
    if (!this.signal.aborted) await this.runAgent(work);
  }

  private async runCall(call: ToolCall, verbatim: boolean): Promise<void> {
    const { turn, wait } = this;
    const { turns, messages } = this.repos;
    if (wait && wait.state !== "approved") {
      return this.commit(() =>
        turns.end(
          turn.id,
          "failed",
          wait.state === "expired"
            ? say`That was not run: its approval expired.`
            : say`That was not run: its approval was declined.`,
        ),
      );
    }
    await this.settle([call], wait, (_, outcome, { told, data } = {}) => {
      if (outcome === PENDING) return;
      const end = outcome.isError ? "failed" : "done";
      if (verbatim) return turns.end(turn.id, end, outcome.text, data);
      if (told !== undefined) return turns.end(turn.id, end, mapText(told, this.deps.redact));
      const text = fenced(outcome.text);
      // Kept as overheard, so that the agent can be asked about it.
      messages.add(sessionOf(turn), {
        text: `${call.name} ${call.input}\n${text}`,
        sentAt: this.deps.clock.now(),
      });
      turns.end(turn.id, end, text);
    });
  }

  /** Foyer runs the stored calls itself, so no model can change them after the approval. */
  private async runParkedCalls(wait: Wait): Promise<void> {
    const { calls } = wait.request;
    const settled = currentTurn(this.transcript.steps).filter(({ entry }) => entry.role === "outcome").length;
    for (let index = settled; index < calls.length && !this.signal.aborted; index++) {
      const keep: Keep = (call, outcome) => this.append({ role: "outcome", tool: call.name, ...outcome });
      await this.settle(calls.slice(index), index === 0 ? wait : undefined, keep);
    }
  }

  private async runAgent(wish: RequestedModel): Promise<void> {
    const { turn, transcript, signal } = this;
    const { agents, contextProviders, workspaces, tools, settings } = this.deps;
    const chat = this.repos.chats.get(turn.chatId);
    const keep: Keep = (call, outcome) => this.append({ role: "tool", callId: call.id, ...outcome });

    const { agent, model, problem } = choiceAt(turn, this.repos, settings(), wish);
    if (problem) return this.take({ type: "failed", reason: problem });

    await this.revise(chat);
    const events = (await agents.get(agent)).run({
      conversationId: turn.conversationId,
      instructions: instructionsFor(chat, workspaces, contextProviders),
      transcript,
      model: model?.id,
      language: settings().languageAt(chat.address),
      stepsBefore: turn.stepsBefore,
      tools: specsIn(chat, tools),
      callTool: async (call) => {
        await (chat.unattended?.isBare
          ? this.commit(() => keep(call, NO_TOOLS))
          : this.settle([call, ...unansweredCalls(transcript.steps).slice(1)], undefined, keep));
        await this.revise(chat);
      },
      checkBudget: () => this.checkBudget(),
      readImage: imageReader(chat, transcript, this.deps, signal),
      signal,
    });
    for await (const event of events) await this.take(event);
  }

  /** Before a model is asked, the transcript loses the messages and memory that have been changed or deleted. */
  private async revise(chat: Chat): Promise<void> {
    if (this.signal.aborted || unansweredCalls(this.transcript.steps).length > 0) return;
    for (const provider of this.deps.contextProviders) await provider.revise?.(this.turn, chat, this.signal);
    if (this.isCurrent()) return;
    const { conversations } = this.repos;
    this.revision = conversations.revision(this.turn.conversationId);
    Object.assign(this.transcript, conversations.transcript(this.turn.conversationId));
  }

  private isCurrent(): boolean {
    return this.revision === this.repos.conversations.revision(this.turn.conversationId);
  }

  private async take(event: AgentEvent): Promise<void> {
    const { turns, conversations, messages } = this.repos;
    const { turn, transcript } = this;

    switch (event.type) {
      case "draft":
        if (!this.signal.aborted) turns.emit("draft", turn, this.replyEndingIn(event.text));
        return;
      case "spent":
        return this.repos.store.persist(() => this.recordUsage(event.usage), this.signal);
      case "summary":
        await this.commit(() => {
          // A summary is discarded if its steps changed while it was being written.
          if (this.isCurrent()) conversations.summarise(turn.conversationId, event.text, event.through);
        }, event.usage);
        transcript.summary = event.text;
        transcript.steps = transcript.steps.filter((step) => step.id > event.through);
        return;
      case "step":
        return this.commit(() => this.append(event.entry), event.usage);
      case "done":
        return this.commit(() => {
          const text = this.replyEndingIn(event.entry.text);
          this.append(event.entry);
          messages.add(sessionOf(turn), { text, turnId: turn.id, sentAt: this.deps.clock.now() });
          turns.end(turn.id, "done", text);
        }, event.usage);
      case "failed":
        return this.commit(() => turns.end(turn.id, "failed", event.reason));
      case "cancelled":
        return;
    }
  }

  /** Makes the first of a step's remaining calls. If that has to be asked, the turn is parked with them all. */
  private async settle(calls: readonly ToolCall[], wait: Wait | undefined, keep: Keep): Promise<void> {
    const [call, ...later] = calls;
    if (!call) return;
    const { turn } = this;
    const { turns, audit } = this.repos;
    const end = await new ToolInvocation(call, turn, wait, this.deps, this.signal).make();

    switch (end.kind) {
      case "result":
        return this.commit(() => {
          if (end.auditId) audit.finish(end.auditId, end.outcome);
          keep(call, end.outcome, end);
          if (end.endsTurn) turns.end(turn.id, "cancelled", "");
        });
      case "wait":
        return this.commit(() => {
          if (end.ran) audit.finish(end.ran.auditId, { text: end.ran.problem, isError: true });
          const stepsTaken = turn.stepsBefore + currentAnswers(this.transcript.steps).length;
          const notice = this.deps.waits.open(turn, end.for, { ...end.request, calls, stepsTaken });
          keep(call, PENDING);
          for (const waiting of later) keep(waiting, BEHIND);
          turns.end(
            turn.id,
            "parked",
            mapText(notice, (text) => this.replyEndingIn(text)),
          );
        });
      case "capped":
        return this.commit(() => turns.end(turn.id, "failed", end.notice));
      case "aborted":
        // The call gets no result now. It is settled if the turn resumes.
        return;
    }
  }

  private async checkBudget(): Promise<void> {
    const { turn, deps } = this;
    const { chats, receipts, turns } = this.repos;
    const all = budgetStatuses(turn.askerId, chats.get(turn.chatId), deps);
    const spent = all.find(({ isSpent }) => isSpent);
    if (spent) {
      return this.commit(() => {
        if (receipts.issue(spent.key)) deps.budgetNotifier.budgetSpent(turn, spent.whose);
        turns.end(turn.id, "failed", spentNotice(spent, deps.settings().timezone));
      });
    }
    for (const low of all.filter(({ isLow, key }) => isLow && !receipts.has(`${key} low`)))
      await this.commit(() => receipts.issue(`${low.key} low`) && deps.budgetNotifier.budgetLow(turn, low));
  }

  /** Call it inside a write. The transcript follows once that is on disk. */
  private append(entry: Entry): void {
    const step = this.repos.conversations.append(this.turn.conversationId, this.turn.id, entry);
    this.repos.store.afterCommit(() => this.transcript.steps.push(step));
  }

  /** Nothing is added to a turn that was cancelled meanwhile, though what it used still counts. */
  private commit(work: () => void, usage?: Usage): Promise<void> {
    const { store, turns } = this.repos;
    return store.persist(() => {
      if (usage) this.recordUsage(usage);
      if (turns.get(this.turn.id).state !== "running") return;
      turns.markProgress(this.turn.id);
      work();
    }, this.signal);
  }

  private recordUsage(usage: Usage): void {
    this.repos.usage.record(this.turn, usage, localDay(this.deps.clock.now(), this.deps.settings().timezone));
  }

  /** What the model says beside its tool calls belongs to the reply too, where someone is waiting for it. */
  private replyEndingIn(text: string): string {
    if (this.turn.deliver.to === "handler") return text;
    const earlier = currentAnswers(this.transcript.steps).map((entry) => entry.text);
    return [...earlier, text].filter((part) => part.trim()).join("\n\n");
  }
}
