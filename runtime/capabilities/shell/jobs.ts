import { z } from "zod";
import { lifetime } from "../../core/async.ts";
import { HOUR_MS, SECOND_MS } from "../../core/clock.ts";
import { messageOf, Refusal } from "../../core/errors.ts";
import type { LocalizedText } from "../../core/language/phrase.ts";
import { sliceWhole } from "../../core/text.ts";
import type { Turn } from "../../core/turns/turns.ts";
import type { WaitKind } from "../../core/turns/wait-service.ts";
import { JOB, PAUSE, type Wait } from "../../core/turns/waits.ts";
import type { CapabilityDeps } from "../capability.ts";
import { say } from "./phrases.ts";

export const JOB_SECONDS = HOUR_MS / SECOND_MS;
const MAX_JOBS = 8;
const MAX_JOBS_FOR_ONE = 4;
const SHOWN_OUTPUT_LENGTH = 16_000;
const LOST = "It was ended by a restart of Foyer, and may have done part of its work.";

const waitsForJob = z.object({ job: z.string() });

/** Commands in the background. Each is a wait that parks no turn, so its end wakes its task whatever that is doing. */
export class Jobs implements WaitKind {
  readonly name = JOB;
  private readonly running = new Map<
    string,
    { readonly controller: AbortController; readonly done: Promise<void> }
  >();
  private readonly life = lifetime();

  constructor(private readonly deps: CapabilityDeps) {}

  label(): LocalizedText {
    return say`a command in the background`;
  }

  describeEnd({ outcome }: Wait): string {
    return outcome ? "A job has ended." : "A job was lost, and may have done part of its work.";
  }

  ended(job: Wait): void {
    const { repos, waits } = this.deps;
    repos.store.afterCommit(() => this.running.get(job.id)?.controller.abort());
    const pause = job.state === "cancelled" && this.pauseFor(job);
    if (pause) waits.end(pause, { state: "cancelled" });
  }

  /** Throws a `Refusal` if the turn can start no job. */
  check({ work, helperOf, askerId }: Turn): void {
    const { waits } = this.deps.repos;
    if (work.kind !== "agent" || helperOf !== null)
      throw new Refusal("Only an agent's own task can start a job. Leave `background` out.");
    if (waits.pendingOf(askerId).filter(({ kind }) => kind === JOB).length >= MAX_JOBS_FOR_ONE)
      throw new Refusal(`The asker has ${MAX_JOBS_FOR_ONE} jobs running. Wait for one to end.`);
    if (waits.countPending(JOB) >= MAX_JOBS)
      throw new Refusal(`${MAX_JOBS} jobs are running on this server. Try again later.`);
  }

  /** Gives the job's id once it is on disk. If it throws, `work` has not been called. */
  async start(turn: Turn, work: (signal: AbortSignal) => Promise<string>): Promise<string> {
    const { repos, clock } = this.deps;
    const { id } = await repos.store.write(() => {
      if (repos.turns.get(turn.id).state !== "running") throw new Refusal("The task has been stopped.");
      this.check(turn);
      const request = { tool: "shell_run", arguments: "{}", needs: [], calls: [] };
      return repos.waits.open(turn, JOB, request, { until: clock.now() + 2 * HOUR_MS });
    });
    const controller = new AbortController();
    if (this.life.signal.aborted || repos.waits.get(id).state !== "pending") controller.abort();
    const done = work(controller.signal)
      .catch((error: unknown) => `It could not run: ${messageOf(error)}`)
      .then((report) => (controller.signal.aborted ? undefined : this.record([id], report)))
      .finally(() => this.running.delete(id));
    this.running.set(id, { controller, done });
    return id;
  }

  /** Tells the tasks of the jobs that the last process took with it. */
  recover(): void {
    const lost = this.deps.repos.waits.pending(JOB).map(({ id }) => id);
    if (lost.length > 0) void this.record(lost, LOST);
  }

  /** Their waits stay open, for `recover`. */
  async stop(): Promise<void> {
    this.life.abort();
    for (const { controller } of this.running.values()) controller.abort();
    await Promise.all([...this.running.values()].map(({ done }) => done));
  }

  private async record(ids: readonly string[], report: string): Promise<void> {
    const { repos, redact, reportFault } = this.deps;
    const text = redact(report);
    const end =
      text.length > SHOWN_OUTPUT_LENGTH
        ? `[Only the end is shown.]\n${sliceWhole(text, -SHOWN_OUTPUT_LENGTH)}`
        : text;
    await repos.store
      .persist(() => {
        for (const id of ids) this.wake(repos.waits.get(id), `<job id="${id}">\n${end}\n</job>`);
      }, this.life.signal)
      .catch((error: unknown) => reportFault(error, "recording the end of a job"));
  }

  /** A task that has paused for the job is woken by that wait alone, so that it goes on once. */
  private wake(job: Wait, outcome: string): void {
    const { waits } = this.deps;
    if (job.state !== "pending") return;
    const pause = this.pauseFor(job);
    waits.end(job, { state: "approved", outcome, isHandled: pause !== undefined });
    if (pause) waits.end(pause, { state: "approved", outcome });
  }

  private pauseFor({ id, turnId }: Wait): Wait | undefined {
    const { turns, waits } = this.deps.repos;
    return waits
      .ofTask(turns.get(turnId).originId)
      .find(
        ({ kind, state, request }) =>
          kind === PAUSE && state === "pending" && waitsForJob.safeParse(request.subject).data?.job === id,
      );
  }
}
