import type { Spot } from "../../core/chats/sessions.ts";
import { MINUTE_MS } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import { writeInside } from "../../core/files/confined.ts";
import { joined, lines, mapWords, sentences, type Words, wordsIn } from "../../core/language/phrase.ts";
import { localTime } from "../../core/local-time.ts";
import type { Standing } from "../../core/permissions/budgets.ts";
import { shorten } from "../../core/text.ts";
import { post } from "../posting/index.ts";
import { changeInChats } from "./checks.ts";
import { halt } from "./controls.ts";
import { tellAuthor, titleOf } from "./notices.ts";
import type { ScheduleParts } from "./parts.ts";
import { say } from "./phrases.ts";
import { fileFor } from "./rights.ts";
import { hasFailed, type Progress, type Run, type RunEnd } from "./runs.ts";
import type { Schedule } from "./schedules.ts";
import { momentInWords } from "./time/in-words.ts";

/** A result that is later than this says so. */
const LATE_MS = 5 * MINUTE_MS;
const FAILURES_BEFORE_PAUSE = 5;
const MAX_PROBLEM_LENGTH = 2000;

/** How runs end, and who hears of it. Call its methods inside a write. */
export class Outcomes {
  constructor(private readonly parts: ScheduleParts) {}

  /** Fails the run instead where its readers are no longer those that the result was written for. */
  deliver(run: Run, result: string): void {
    const { records, runs, schedules, clock, settings } = this.parts;
    const schedule = schedules.get(run.scheduleId);
    const change = changeInChats(schedule, this.parts);
    if (change) return void this.fail(run, change);
    // An earlier digest was sent again while this one was being written, so this one would repeat it.
    if (run.progress && schedule.toldThrough > run.progress.after) {
      runs.setProgress(run.id, null);
      return void runs.moveTo(run.id, "starting");
    }
    if (run.progress) this.dismissCovered(schedule, run.progress);

    const text = joined([this.headingOf(run, schedule), result], "\n\n");
    const textFor = ({ chatId }: Spot): string =>
      wordsIn(text, settings().languageAt(records.chats.get(chatId).address));

    for (const spot of schedule.to) {
      const outboxId = post(records, spot, textFor(spot), clock.now(), schedule.fallback);
      runs.addPost(run.id, outboxId);
      if (!schedule.isErrand) records.outbox.letYield(outboxId);
    }
    if (run.progress) schedules.setToldThrough(schedule.id, run.progress.through);
    this.close(run, "done");
    this.file(run, schedule, String(text));
  }

  keepSilent(run: Run): void {
    const schedule = this.parts.schedules.get(run.scheduleId);
    if (schedule.isErrand) tellAuthor(schedule, say`Nothing was said there in that time.`, this.parts);
    this.close(run, "silent");
  }

  fail(run: Run, reason: Words): void {
    const schedule = this.parts.schedules.get(run.scheduleId);
    const brief = this.briefly(reason);
    this.close(run, "failed", String(brief));
    tellAuthor(schedule, lines(say`${titleOf(schedule, this.parts)} failed.`, brief), this.parts);
    this.haltIfFailing(schedule);
  }

  /** A budget starts afresh by itself, so this pauses nothing, and of runs that recur only the day's first is told. */
  failForBudget(run: Run, { key }: Standing, reason: Words): void {
    const { schedules, records } = this.parts;
    const schedule = schedules.get(run.scheduleId);
    if (schedule.timing && "at" in schedule.timing) return void this.fail(run, reason);

    const brief = this.briefly(reason);
    this.close(run, "failed", String(brief));
    schedules.forgiveFailures(schedule.id);
    if (!records.receipts.issue(`${key} stopped ${schedule.authorId}`)) return;
    const rest = say`You will not be told of further runs that this budget stops today.`;
    tellAuthor(
      schedule,
      lines(say`${titleOf(schedule, this.parts)} failed.`, sentences(brief, rest)),
      this.parts,
    );
  }

  /** A digest that is sent again has covered its period after all. */
  requeued({ scheduleId, progress }: Run): void {
    const { schedules } = this.parts;
    if (progress && schedules.get(scheduleId).toldThrough === progress.after)
      schedules.setToldThrough(scheduleId, progress.through);
  }

  /** The run itself stays a success. */
  undelivered(run: Run, chatId: number, problem: string): void {
    const { records, runs, schedules, messenger } = this.parts;
    const schedule = schedules.get(run.scheduleId);
    const isLost = runs.postsOf(run.id).every(hasFailed);
    if (run.progress && isLost && schedule.toldThrough === run.progress.through)
      schedules.setToldThrough(schedule.id, run.progress.after);
    // The outbox tells the owners itself, and an errand's notice would go where its result could not.
    if (schedule.trigger || schedule.isErrand) return;

    const { address } = records.chats.get(chatId);
    const text = sentences(
      say`${titleOf(schedule, this.parts)} ran, but its result could not be delivered to \`${address}\`.`,
      messenger.literal(problem),
      say`It is kept: \`!schedules show ${schedule.id}\` has it.`,
    );
    tellAuthor(schedule, text, this.parts);
    this.haltIfFailing(schedule);
  }

  close(run: Run, state: RunEnd, problem?: string): void {
    const { runs, schedules, records } = this.parts;
    runs.end(run.id, state, problem);
    schedules.setBusy(run.scheduleId, false);
    // One that did not get to do its work keeps its rules, for a run by hand.
    const schedule = schedules.get(run.scheduleId);
    const isSpent = schedule.isErrand || state === "done" || state === "silent";
    if (schedule.state === "finished" && isSpent) records.grants.revokeInChat(schedule.chatId);
  }

  /** A refused digest whose period the next one covers is no longer there to be sent again. */
  private dismissCovered({ id }: Schedule, { after }: Progress): void {
    const { runs, records } = this.parts;
    const last = runs.lastSpoken(id);
    if (last?.progress?.after !== after) return;
    for (const post of runs.postsOf(last.id)) records.outbox.resolve(post.id, "dismissed");
  }

  private briefly(reason: Words): Words {
    return mapWords(reason, (text) => shorten(this.parts.redact(text), MAX_PROBLEM_LENGTH));
  }

  private headingOf({ dueAt }: Run, { job, name, timing }: Schedule): Words | false {
    const title = this.parts.messenger.literal(name);
    const parts = [
      job.kind === "digest" && say`**Digest: ${title}**`,
      job.kind === "action" && `**${title}**`,
      timing &&
        this.parts.clock.now() - dueAt > LATE_MS &&
        say`_(Late: this was due on ${momentInWords(dueAt, timing.timezone)}.)_`,
    ].filter((part) => part !== false && part !== undefined);
    return parts.length > 0 && lines(...parts);
  }

  private file(run: Run, schedule: Schedule, text: string): void {
    const { fileIn, originId, timing } = schedule;
    if (!fileIn || originId === null || !timing) return;
    const [, day, time] = localTime(run.dueAt, timing.timezone).split(" ");
    const name = `${day}-${time?.replace(":", "")}-${run.id}`;
    try {
      const { folder, relative } = fileFor(fileIn, name, this.parts.records.chats.get(originId), this.parts);
      writeInside(folder.root, relative, Buffer.from(`${text}\n`));
    } catch (error) {
      const cause = this.parts.messenger.literal(messageOf(error));
      tellAuthor(
        schedule,
        say`${titleOf(schedule, this.parts)} was posted, but could not be filed. ${cause}`,
        this.parts,
      );
    }
  }

  private haltIfFailing(schedule: Schedule): void {
    const { runs } = this.parts;
    if (schedule.state !== "active" || !schedule.timing) return;
    const recent = runs
      .latest(schedule.id, 2 * FAILURES_BEFORE_PAUSE + 1)
      .filter(({ id, state, endedAt }) => id > schedule.judgedAfter && state !== "missed" && endedAt !== null)
      .slice(0, FAILURES_BEFORE_PAUSE);
    const isFailure = ({ id, state }: Run): boolean =>
      state === "failed" || (state === "done" && runs.postsOf(id).every(hasFailed));
    if (recent.filter(isFailure).length === FAILURES_BEFORE_PAUSE)
      halt(schedule, say`Its last ${FAILURES_BEFORE_PAUSE} runs failed or were not delivered.`, this.parts);
  }
}
