import { HOUR_MS, SECOND_MS } from "../../core/clock.ts";
import { Refusal, type ReportFault } from "../../core/errors.ts";
import { type LocalizedText, mapText, sentences } from "../../core/language/phrase.ts";
import { isWelcome } from "../../core/permissions/gate.ts";
import { sessionOf, type Turn } from "../../core/turns/turns.ts";
import type { BackgroundJobs } from "./background-jobs.ts";
import { videoFormatOf } from "./formats.ts";
import { type MediaDeps, providerFor, traitsOf } from "./meter.ts";
import { say } from "./phrases.ts";
import type { VideoJob, VideoJobs } from "./video-jobs.ts";

export const POLL_MS = 20 * SECOND_MS;
const MAX_WAIT_HOURS = 2;

type Job = Pick<VideoJob, "id" | "turn">;

/**
 * One timer for all videos, which runs only while one is being made. A job ends in the same write that queues its
 * video or its notice, so the chat gets exactly one of them whenever Foyer is killed.
 */
export class VideoWatch {
  private readonly asking = new Set<number>();
  private cancelTimer: (() => void) | undefined;
  private running: { readonly since: number; readonly reportFault: ReportFault } | undefined;

  constructor(
    private readonly deps: MediaDeps,
    private readonly jobs: VideoJobs,
    private readonly background: BackgroundJobs,
  ) {}

  /** Takes up what the last process left. Call it before any turn runs. */
  start(reportFault: ReportFault): void {
    this.running = { since: this.deps.clock.now(), reportFault };
    for (const job of this.jobs.open().filter(({ url }) => url === null)) {
      this.background
        .run((signal) => this.deps.repos.store.persist(() => this.giveUpUnconfirmed(job), signal))
        .catch((error: unknown) => reportFault(error, "giving up a video"));
    }
    this.wake();
  }

  stop(): void {
    this.running = undefined;
    this.cancelTimer?.();
  }

  wake(): void {
    if (!this.running || this.cancelTimer || !this.jobs.open().some(({ url }) => url)) return;
    const { since, reportFault } = this.running;
    this.cancelTimer = this.deps.clock.after(POLL_MS, () => {
      this.cancelTimer = undefined;
      for (const job of this.jobs.open()) {
        const { id, url } = job;
        if (!url || this.asking.has(id)) continue;
        this.asking.add(id);
        this.background
          .run((signal) => this.follow(job, url, since, signal))
          .catch((error: unknown) => reportFault(error, "fetching a video"))
          .finally(() => this.asking.delete(id));
      }
      this.wake();
    });
  }

  /** Call it inside a write. */
  giveUpUnconfirmed(job: Job): void {
    this.giveUp(
      job,
      say`The provider did not confirm the order. It may bill it, so I have not ordered it again.`,
    );
  }

  /** The time for which Foyer was down does not count against a job. */
  private async follow(job: VideoJob, url: string, since: number, signal: AbortSignal): Promise<void> {
    const { repos, clock, gate } = this.deps;
    if (!isWelcome(gate.askerOf(job.turn)))
      return void (await repos.store.persist(() => this.jobs.end(job.id), signal));

    const isOverdue = clock.now() - Math.max(job.chargedAt, since) > MAX_WAIT_HOURS * HOUR_MS;
    try {
      const isMaking = await this.ask(job, url, signal);
      if (isMaking && isOverdue) throw new Refusal(say`It was not ready after ${MAX_WAIT_HOURS} hours.`);
    } catch (error) {
      if (signal.aborted || !this.jobs.isOpen(job.id) || (traitsOf(error).isPassing && !isOverdue)) return;
      const problem =
        error instanceof Refusal
          ? error.words
          : say`It could not be saved. Tell an owner if that keeps happening.`;
      await repos.store.persist(() => this.giveUp(job, problem), signal);
      if (!(error instanceof Refusal)) throw error;
    }
  }

  /** Whether it is still being made. Otherwise it has been delivered, or this throws why not. */
  private async ask(job: VideoJob, url: string, signal: AbortSignal): Promise<boolean> {
    const { repos, meter } = this.deps;
    const { Client, progressAt } = await import("./provider/requests.ts");
    const provider = providerFor("video", this.deps);
    const client = new Client(provider, this.deps, signal);
    if (!client.isOwn(new URL(url)))
      throw new Refusal(say`It was ordered from a provider that is no longer set up.`);

    const progress = await progressAt(client, url);
    if (progress.state === "making") return true;
    const order = { turn: job.turn, provider, units: job.seconds };
    if (progress.state === "failed") {
      await repos.store.persist(() => meter.waive(order, job.chargedAt), signal);
      throw client.failure(say`could not make it (${progress.reason})`);
    }

    await repos.store.persist(() => meter.correct(order, job.chargedAt, progress.used), signal);
    const content = await client.get(progress.url);
    const format = videoFormatOf(content);
    if (!format) throw client.unreadable();
    if (!this.jobs.isOpen(job.id)) return false;

    const asking = { turn: job.turn, chat: repos.chats.get(job.turn.chatId) };
    const video = this.deps.deliverables.plan(`media/video.${format.extension}`, asking);
    await video.deliver(content, format.mediaType, (path) => {
      if (!this.jobs.end(job.id)) throw new Refusal("It was cancelled.");
      const text = say`The video is ready. It is saved as \`${path}\`.`;
      repos.turns.notify(job.turn, { kind: "notice", text });
      this.noteForAgent(job.turn, text);
    });
    return false;
  }

  private giveUp({ id, turn }: Job, problem: LocalizedText): void {
    if (!this.jobs.end(id)) return;
    const { repos, messenger, gate } = this.deps;
    const news = say`The video that was asked for will not come.`;
    const text = sentences(news, mapText(problem, messenger.literal));
    this.noteForAgent(turn, news);
    const { chat, accounts } = gate.askerOf(turn);
    if (!chat.unattended) return void repos.turns.notify(turn, { kind: "notice", text });

    // A schedule's run has ended by now, and nobody reads its chat.
    const [direct] = accounts.flatMap((account) => messenger.directChat(account) ?? []);
    if (direct) repos.outbox.add({ chatId: direct.id, thread: "" }, { kind: "notice", text });
    else messenger.warnOwners(text);
  }

  /** Kept as overheard, so that the agent knows of it at the next question. */
  private noteForAgent(turn: Turn, news: LocalizedText): void {
    this.deps.repos.messages.add(sessionOf(turn), { text: String(news), sentAt: this.deps.clock.now() });
  }
}
