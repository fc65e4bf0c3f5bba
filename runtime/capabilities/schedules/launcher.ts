import PQueue from "p-queue";
import { isGroup } from "../../core/chats/chats.ts";
import { messageOf, Refusal, type ReportFault } from "../../core/errors.ts";
import { say, type Words } from "../../core/language/phrase.ts";
import { isWelcome } from "../../core/permissions/gate.ts";
import type { Need } from "../../core/permissions/need.ts";
import { lifetime, unlessAborted } from "../../core/signals.ts";
import type { ToolCall } from "../../core/tools/tool.ts";
import { actionInput } from "../actions/actions.ts";
import { AUTHOR_GONE, halt } from "./controls.ts";
import { targetsOf } from "./definition.ts";
import { withLinks } from "./digest/links.ts";
import { nextStage } from "./digest/stages.ts";
import type { Outcomes } from "./outcomes.ts";
import type { ScheduleParts } from "./parts.ts";
import { promptFor } from "./prompts.ts";
import { actionNamed, authorIn, needsOf } from "./rights.ts";
import { type Run, threadOf } from "./runs.ts";
import type { Schedule } from "./schedules.ts";

const AT_ONCE = 32;

/** The schedule may not go on as it is. */
class Withdrawn extends Refusal {}

/** Takes each run that is starting through its checks, to a post or a turn. What a crash left is taken up again. */
export class Launcher {
  private readonly life = lifetime();
  private readonly queue = new PQueue({ concurrency: AT_ONCE });

  constructor(
    private readonly parts: ScheduleParts,
    private readonly outcomes: Outcomes,
    private readonly reportFault: ReportFault,
  ) {
    parts.runs.on("starting", (id) => this.enqueue(id));
    for (const { id } of parts.runs.open()) this.enqueue(id);
  }

  async stop(): Promise<void> {
    this.life.abort();
    this.queue.clear();
    await this.queue.onIdle();
  }

  private enqueue(id: number): void {
    if (this.life.signal.aborted) return;
    this.queue
      .add(() => this.launch(id))
      .catch(
        (error: unknown) => this.life.signal.aborted || this.reportFault(error, "starting a schedule's run"),
      );
  }

  private async launch(id: number): Promise<void> {
    const { runs, schedules } = this.parts;
    const run = runs.find(id);
    if (run?.state !== "starting") return;
    const schedule = schedules.get(run.scheduleId);
    try {
      const needs = await unlessAborted(this.check(schedule), this.life.signal);
      if (!needs) return;
      const digest = await this.finishedDigest(run, schedule);
      await this.commit(run, () =>
        digest ? this.outcomes.deliver(run, digest) : this.begin(run, schedule, needs),
      );
    } catch (error) {
      if (this.life.signal.aborted) return;
      if (!(error instanceof Refusal)) this.reportFault(error, `starting schedule ${schedule.id}`);
      await this.commit(run, () => this.giveUp(run, schedule, error));
    }
  }

  /** A trigger's destinations are in the configuration, which is all the permission that they need. */
  private async check(schedule: Schedule): Promise<Need[]> {
    const { records, gate } = this.parts;
    if (schedule.originId === null) return [];
    const origin = records.chats.get(schedule.originId);
    const asker = authorIn(records.chats.get(schedule.chatId), schedule.authorId, origin, this.parts);
    if (!isWelcome({ ...asker, chat: origin })) throw new Withdrawn(AUTHOR_GONE);
    this.checkChats(schedule);

    const needs = await needsOf(schedule, asker, origin, this.parts);
    for (const need of needs) {
      const { verdict } = gate.judge(need, asker);
      if (verdict === "allow") continue;
      // A platform that is down confirms nobody, which is no reason for a pause.
      if (verdict === "ask" && need.scope === "chat.read" && !isGroup(asker.chat))
        throw new Refusal(say`The platform did not confirm that you are in \`${need.resource}\`.`);
      throw new Withdrawn(say`No rule allows it \`${need.scope}\` on \`${need.resource}\` any more.`);
    }
    return needs;
  }

  private checkChats(schedule: Schedule): void {
    const { chats, people } = this.parts.records;
    for (const { chatId, external } of targetsOf(schedule)) {
      const chat = chats.get(chatId);
      if (!(chat.account === null ? chat.mode : people.roleOf(chat.account)))
        throw new Withdrawn(say`Foyer no longer posts to \`${chat.address}\`.`);
      if (chat.external && !external) throw new Withdrawn(say`Outsiders have joined \`${chat.address}\`.`);
    }
    for (const chat of schedule.job.kind === "digest"
      ? schedule.job.chatIds.map((id) => chats.get(id))
      : []) {
      if (chat.mode !== "listen") throw new Withdrawn(say`Foyer no longer listens in \`${chat.address}\`.`);
    }
  }

  private async finishedDigest({ progress, input }: Run, { job }: Schedule): Promise<string | undefined> {
    return job.kind === "digest" && progress?.isLast && input
      ? withLinks(input, job.chatIds, this.parts)
      : undefined;
  }

  private begin(run: Run, schedule: Schedule, needs: readonly Need[]): void {
    const { runs, records } = this.parts;
    const { job } = schedule;
    if (job.kind === "text") return this.outcomes.deliver(run, run.input ?? job.text);
    if (job.kind === "action") {
      const input = JSON.stringify(actionInput(actionNamed(job.action, this.parts), job.words));
      return void this.ask(run, schedule, { id: "scheduled", name: `action_${job.action}`, input });
    }
    if (job.kind !== "digest")
      return void this.ask(run, schedule, promptFor(run, schedule, job.text, this.parts));

    const stage = nextStage(run, schedule, job, this.parts);
    if (!stage && !(run.progress && run.input)) return this.outcomes.keepSilent(run);
    // What was left to read may have been deleted since the last stage.
    if (!stage) return this.finishDigest(run);
    runs.setProgress(run.id, stage.progress);
    const turn = records.turns.get(this.ask(run, schedule, stage.prompt));
    if (run.progress) return;
    const subject = { tool: "digest", arguments: "{}", needs };
    records.audit.finish(records.audit.add(turn, subject, "allowed", `schedule ${schedule.id}`), {
      text: "",
      isError: false,
    });
  }

  private finishDigest({ id, progress, input }: Run): void {
    if (progress) this.parts.runs.setProgress(id, { ...progress, isLast: true });
    this.parts.runs.moveTo(id, "starting", input);
  }

  /** Gives the id of the turn. */
  private ask(run: Run, { chatId, authorId, model }: Schedule, what: string | ToolCall): number {
    const { records, runs, gate, clock } = this.parts;
    const session = records.sessions.enter({ chatId, thread: threadOf(run) });
    const turnId = records.turns.enqueue(session, {
      askerId: authorId,
      askerRole: gate.personIn(authorId, chatId, "").role,
      model,
      directCall: typeof what === "string" ? undefined : what,
    });
    const author = records.people.accountsOf(authorId)[0]?.name;
    if (typeof what === "string")
      records.messages.add(session, { text: what, author, turnId, sentAt: clock.now() });
    runs.moveTo(run.id, "running");
    return turnId;
  }

  private giveUp(run: Run, schedule: Schedule, error: unknown): void {
    const reason: Words = error instanceof Refusal ? error.words : messageOf(error);
    if (!(error instanceof Withdrawn) || schedule.isErrand) return this.outcomes.fail(run, reason);
    this.outcomes.close(run, "failed", String(reason));
    halt(schedule, reason, this.parts);
  }

  /** Nothing is done for a run whose schedule was deleted meanwhile. */
  private commit({ id }: Run, work: () => void): Promise<void> {
    const { records, runs } = this.parts;
    return records.store.persist(() => {
      if (runs.find(id)?.state === "starting") work();
    }, this.life.signal);
  }
}
