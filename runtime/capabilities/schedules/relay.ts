import type { Spot } from "../../core/chats/sessions.ts";
import { say, sentences, type Words } from "../../core/language/phrase.ts";
import { keptNotice, type Letter, type OutboxFile, type Relay } from "../../core/outbox/outbox.ts";
import { spentBudget } from "../../core/permissions/budgets.ts";
import type { Turn } from "../../core/turns/turns.ts";
import { changeInChats } from "./checks.ts";
import { callsModel } from "./definition.ts";
import { tellAuthor, titleOf } from "./notices.ts";
import type { Outcomes } from "./outcomes.ts";
import type { ScheduleParts } from "./parts.ts";
import type { Run } from "./runs.ts";

const STOPPED = say`It was stopped before it had an answer.`;

/** Turns what a run's turn says into the run's outcome, in the write that ends the turn. */
export class RunRelay implements Relay {
  constructor(
    private readonly parts: ScheduleParts,
    private readonly outcomes: Outcomes,
  ) {}

  takes(chatId: number): boolean {
    return this.parts.records.chats.isUnattended(chatId);
  }

  passOn(from: Spot, { text, turnId }: Letter): void {
    const { runs, schedules, records } = this.parts;
    const run = runs.at(from);
    const turn = turnId === undefined ? undefined : records.turns.get(turnId);
    if (run?.endedAt === null) {
      if (turn) this.conclude(run, turn, text);
      else tellAuthor(schedules.get(run.scheduleId), text, this.parts);
    }
    // It is a copy of other chats' lines, which must not outlive them.
    if (turn && records.chats.get(turn.chatId).unattended?.isBare) {
      records.conversations.discard(turn.conversationId);
      records.messages.removeOfTurn(turn.id);
    }
  }

  /** A video can arrive long after its run, when the schedule has other readers and so another chat. */
  passOnFile(from: Spot, file: OutboxFile): void {
    const { runs, schedules, records } = this.parts;
    const run = runs.at(from);
    if (!run) return;
    const schedule = schedules.get(run.scheduleId);
    const change =
      schedule.chatId === from.chatId
        ? changeInChats(schedule, this.parts)
        : say`${titleOf(schedule, this.parts)} has other readers now, so the run that was under way is stopped.`;
    if (change) tellAuthor(schedule, keptNotice(file.keptAt ?? file.name, change), this.parts);
    else for (const spot of schedule.to) records.outbox.addFile(spot, file);
  }

  undelivered(outboxId: number, problem: string): void {
    const run = this.parts.runs.ofPost(outboxId);
    if (run) this.outcomes.undelivered(run, this.parts.records.outbox.get(outboxId).chatId, problem);
  }

  requeued(outboxId: number): void {
    const run = this.parts.runs.ofPost(outboxId);
    if (run) this.outcomes.requeued(run);
  }

  /** No turn follows an approval that was cancelled, so its run would wait for ever. Call it inside a write. */
  failAbandoned(): void {
    const { runs, schedules, records } = this.parts;
    for (const run of runs.open().filter(({ state }) => state === "parked")) {
      const { chatId } = schedules.get(run.scheduleId);
      const waiting = records.approvals.pendingIn(chatId).map(({ turnId }) => records.turns.get(turnId));
      const isAlive = [...waiting, ...records.turns.open()].some(
        (turn) => turn.chatId === chatId && runs.at(turn)?.id === run.id,
      );
      if (!isAlive) this.outcomes.fail(run, STOPPED);
    }
  }

  private conclude(run: Run, turn: Turn, text: Words): void {
    const { runs, schedules, records } = this.parts;
    const schedule = schedules.get(run.scheduleId);
    const decided = turn.approvalId ? records.approvals.get(turn.approvalId) : undefined;
    const spent =
      turn.state === "failed" &&
      callsModel(schedule.job) &&
      spentBudget(turn.askerId, records.chats.get(turn.chatId), this.parts);

    if (turn.state === "parked") {
      runs.moveTo(run.id, "parked");
      tellAuthor(schedule, sentences(say`${titleOf(schedule, this.parts)} is waiting.`, text), this.parts);
    } else if (decided && decided.state !== "approved") {
      this.outcomes.fail(run, say`What it asked for as \`${decided.id}\` was not approved.`);
    } else if (spent) {
      this.outcomes.failForBudget(run, spent, text);
    } else if (turn.state !== "done") {
      this.outcomes.fail(run, turn.state === "cancelled" ? STOPPED : text);
    } else if (run.progress) {
      runs.moveTo(run.id, "starting", String(text));
    } else {
      this.outcomes.deliver(run, String(text));
    }
  }
}
