import PQueue from "p-queue";
import { lifetime, unlessAborted } from "../../core/async.ts";
import { messageOf, Refusal, type ReportFault } from "../../core/errors.ts";
import type { Words } from "../../core/language/phrase.ts";
import type { Need } from "../../core/permissions/need.ts";
import type { ToolCall } from "../../core/turns/transcript.ts";
import { actionInput } from "../actions/actions.ts";
import { checked, Withdrawn } from "./checks.ts";
import { halt } from "./controls.ts";
import type { DigestJob } from "./definition.ts";
import { withLinks } from "./digest/links.ts";
import { nextStage, stageModels } from "./digest/stages.ts";
import { RUN_HANDLER } from "./handler.ts";
import { tellOfMissed, WAS_DOWN } from "./notices.ts";
import type { Outcomes } from "./outcomes.ts";
import type { ScheduleParts } from "./parts.ts";
import { promptFor } from "./prompts.ts";
import { actionNamed } from "./rights.ts";
import { type Run, threadOf } from "./runs.ts";
import type { Schedule } from "./schedules.ts";

const AT_ONCE = 32;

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
      const needs = await unlessAborted(checked(schedule, this.parts), this.life.signal);
      if (!needs) return;
      const digest = await this.finishedDigest(run, schedule);
      if (schedule.job.kind === "digest" && !digest) {
        const lookUps = stageModels(schedule, this.parts).map((model) =>
          this.parts.agents.discovery.describe(model),
        );
        await unlessAborted(Promise.all(lookUps), this.life.signal);
      }
      await this.commit(run, () =>
        digest ? this.outcomes.deliver(run, digest) : this.begin(run, schedule, needs),
      );
    } catch (error) {
      if (this.life.signal.aborted) return;
      if (!(error instanceof Refusal)) this.reportFault(error, `starting schedule ${schedule.id}`);
      await this.commit(run, () => this.giveUp(run, schedule, error));
    }
  }

  private async finishedDigest({ progress, input }: Run, { job }: Schedule): Promise<string | undefined> {
    return job.kind === "digest" && progress?.isLast && input
      ? withLinks(input, job.chatIds, this.parts)
      : undefined;
  }

  private begin(run: Run, schedule: Schedule, needs: readonly Need[]): void {
    const { job, graceMs = Number.POSITIVE_INFINITY } = schedule;
    // Foyer can be killed between taking an occurrence and starting on it.
    if (!run.progress && this.parts.clock.now() - run.dueAt > graceMs) {
      this.outcomes.close(run, "missed", String(WAS_DOWN));
      tellOfMissed(schedule, { first: run.dueAt, count: 1, cause: WAS_DOWN }, this.parts);
    } else if (job.kind === "text") {
      this.outcomes.deliver(run, run.input ?? job.text);
    } else if (job.kind === "action") {
      const input = JSON.stringify(actionInput(actionNamed(job.action, this.parts), job.words));
      this.ask(run, schedule, { id: "scheduled", name: `action_${job.action}`, input });
    } else if (job.kind === "digest") {
      this.beginStage(run, schedule, job, needs);
    } else {
      this.ask(run, schedule, promptFor(run, schedule, job.text, this.parts));
    }
  }

  private beginStage(run: Run, schedule: Schedule, job: DigestJob, needs: readonly Need[]): void {
    const { runs, records } = this.parts;
    const stage = nextStage(run, schedule, job, this.parts);
    if (stage) {
      runs.setProgress(run.id, stage.progress);
      const turn = records.turns.get(this.ask(run, schedule, stage.prompt));
      if (run.progress) return;
      const subject = { tool: "digest", arguments: "{}", needs };
      const auditId = records.audit.add(turn, subject, "allowed", `schedule ${schedule.id}`);
      records.audit.finish(auditId, { text: "", isError: false });
    } else if (run.progress && run.input) {
      // What was left to read has been deleted since the last stage.
      runs.setProgress(run.id, { ...run.progress, isLast: true });
      runs.moveTo(run.id, "starting", run.input);
    } else {
      this.outcomes.keepSilent(run);
    }
  }

  /** Gives the id of the turn. */
  private ask(run: Run, { chatId, authorId, agent, model, job }: Schedule, what: string | ToolCall): number {
    const { records, runs, gate, clock } = this.parts;
    const session = records.sessions.enter({ chatId, thread: threadOf(run) });
    const turnId = records.turns.submit({
      session,
      asker: { personId: authorId, role: gate.personIn(authorId, chatId, "").role },
      actor: { kind: "program", label: records.chats.get(chatId).address },
      work: typeof what === "string" ? { kind: "agent", agent, model } : { kind: "call", call: what },
      deliver: { to: "handler", name: RUN_HANDLER },
    });
    if (typeof what === "string") {
      const author = records.people.accountsOf(authorId)[0]?.name;
      // A digest's prompt is other people's words.
      const personId = job.kind === "digest" ? undefined : authorId;
      records.messages.add(session, { text: what, author, personId, turnId, sentAt: clock.now() });
    }
    runs.moveTo(run.id, "running");
    return turnId;
  }

  private giveUp(run: Run, schedule: Schedule, error: unknown): void {
    const reason: Words = error instanceof Refusal ? error.words : messageOf(error);
    if (error instanceof Withdrawn && !schedule.isErrand) {
      this.outcomes.close(run, "failed", String(reason));
      halt(schedule, reason, this.parts);
    } else {
      this.outcomes.fail(run, reason);
    }
  }

  /** Nothing is done for a run whose schedule was deleted meanwhile. */
  private commit({ id }: Run, work: () => void): Promise<void> {
    const { records, runs } = this.parts;
    return records.store.persist(() => {
      if (runs.find(id)?.state === "starting") work();
    }, this.life.signal);
  }
}
