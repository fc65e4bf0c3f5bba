import { sentences, type Words } from "../../core/language/phrase.ts";
import { keptNotice, type OutboxFile } from "../../core/outbox/outbox.ts";
import { spentBudget } from "../../core/permissions/budgets.ts";
import type { Turn, TurnHandler } from "../../core/turns/turns.ts";
import { changeInChats } from "./checks.ts";
import { callsModel } from "./definition.ts";
import { tellAuthor, titleOf } from "./notices.ts";
import type { Outcomes } from "./outcomes.ts";
import type { ScheduleParts } from "./parts.ts";
import { say } from "./phrases.ts";
import type { Run } from "./runs.ts";

export const RUN_HANDLER = "schedule";

const STOPPED = say`It was stopped before it had an answer.`;

/** Turns what a run's turn says into the run's outcome, in the write that ends the turn. */
export class RunHandler implements TurnHandler {
  constructor(
    private readonly parts: ScheduleParts,
    private readonly outcomes: Outcomes,
  ) {}

  ended(turn: Turn, text: Words): void {
    const { runs, records } = this.parts;
    const run = runs.at(turn);
    if (run?.endedAt === null) this.conclude(run, turn, text);
    // The run's posts hold what it said, and nothing reads this copy.
    records.turns.clearResults([turn.id]);
    // A digest's turn is a copy of other chats' lines, which must not outlive them.
    if (records.chats.get(turn.chatId).unattended?.isBare) {
      records.conversations.discard(turn.conversationId);
      records.messages.removeOfTurn(turn.id);
    }
  }

  notify(turn: Turn, text: Words): void {
    const run = this.parts.runs.at(turn);
    if (run?.endedAt === null) tellAuthor(this.parts.schedules.get(run.scheduleId), text, this.parts);
  }

  /** A video can arrive long after its run, when the schedule has other readers and so another chat. */
  sendFile(from: Turn, file: OutboxFile): void {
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

  private conclude(run: Run, turn: Turn, text: Words): void {
    const { runs, schedules, records } = this.parts;
    const schedule = schedules.get(run.scheduleId);
    const decided = turn.waitId ? records.waits.get(turn.waitId) : undefined;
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
