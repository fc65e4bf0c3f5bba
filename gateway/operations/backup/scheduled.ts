import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { nextAfter } from "../../../runtime/capabilities/schedules/time/timing.ts";
import { sleep } from "../../../runtime/core/async.ts";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "../../../runtime/core/clock.ts";
import { messageOf } from "../../../runtime/core/errors.ts";
import type { LocalizedText } from "../../../runtime/core/language/phrase.ts";
import { isDamage } from "../../../runtime/core/store/damage.ts";
import { DATABASE } from "../../../runtime/core/store/open.ts";
import type { Config } from "../../config/config.ts";
import type { GatewayContext } from "../../context.ts";
import { BACKUPS_FOLDER, type BackupSettings } from "./config.ts";
import type { LeftOut } from "./format.ts";
import { say } from "./phrases.ts";
import type { BackupRotation } from "./rotation.ts";

/** After a start, the messages that have been waiting come first. */
export const FIRST_WAIT_MS = 10 * MINUTE_MS;
/** Timers do not count a machine's sleep, nor notice when its clock is set. A failure is tried again after this too. */
const LONGEST_WAIT_MS = HOUR_MS;
/** If a backup is overdue by more than this, the clock may have jumped, so no older backup is removed. */
const JUMP_MS = 7 * DAY_MS;

type Plan = BackupSettings & { readonly timezone: string };

/** Takes a backup whenever the newest one is from before the last appointed time, which also makes up for downtime. */
export class ScheduledBackups {
  /** Why the last attempt failed, or what its backup lacks. */
  problem: string | undefined;

  private plan: Plan | undefined;
  private life = new AbortController();
  private running: Promise<unknown> = Promise.resolve();
  private toldAt = Number.NEGATIVE_INFINITY;
  private state: "new" | "started" | "stopped" = "new";

  constructor(
    private readonly context: GatewayContext,
    private readonly onDamage: () => void,
  ) {}

  follow({ backups, timezone }: Config): void {
    const plan = backups && {
      ...backups,
      folder: resolve(this.context.config.home.root, backups.folder),
      timezone,
    };
    const waitMs = this.state === "new" ? FIRST_WAIT_MS : 0;
    if (this.state === "new") this.state = "started";
    if (isDeepStrictEqual(plan, this.plan)) return;
    this.plan = plan;
    this.forgetFailure();
    this.restart(waitMs);
  }

  /** A backup that is under way is given up, and taken after the next start. */
  async stop(): Promise<void> {
    this.state = "stopped";
    this.life.abort();
    await this.running;
  }

  /** The scheduled backups in the home, which erasing a person deletes. A folder that an owner named is theirs. */
  async erasable(): Promise<string[]> {
    return (await (await this.rotationInHome())?.paths()) ?? [];
  }

  /** Runs `erase` while no backup is taken, deletes those that hold what it erased, and takes a new one. */
  erasing(erase: () => Promise<void>): Promise<void> {
    this.life.abort();
    const erased = this.running.then(async () => {
      await erase();
      const rotation = await this.rotationInHome();
      if (!rotation) return;
      await this.guardAgainstSetback(rotation);
      await rotation.removeUnfinished();
      for (const path of await rotation.paths()) await rm(path, { force: true });
    });
    // The caller hears of a failure.
    this.running = erased.catch(() => {});
    this.restart(0);
    return erased;
  }

  private restart(waitMs: number): void {
    this.life.abort();
    this.life = new AbortController();
    const { plan, life } = this;
    if (plan && this.state !== "stopped")
      this.running = this.running.then(() => this.run(plan, waitMs, life.signal));
  }

  private async rotationInHome(): Promise<BackupRotation | undefined> {
    const folder = join(this.context.config.home.root, BACKUPS_FOLDER);
    return existsSync(folder) ? this.rotaIn(folder) : undefined;
  }

  private async rotaIn(folder: string): Promise<BackupRotation> {
    const { BackupRotation } = await import("./rotation.ts");
    return new BackupRotation(this.context.config.home, folder);
  }

  private async run(plan: Plan, firstWaitMs: number, signal: AbortSignal): Promise<void> {
    const { clock } = this.context;
    let lastAt: number | undefined;
    const waitMs = (): number =>
      lastAt === undefined || lastAt > clock.now() ? 0 : (nextAfter(plan, lastAt) ?? Infinity) - clock.now();

    if (firstWaitMs > 0) await sleep(clock, firstWaitMs, signal);
    while (!signal.aborted) {
      if (waitMs() <= 0) lastAt = await this.takeIfDue(plan, signal);
      await sleep(
        clock,
        lastAt === undefined ? LONGEST_WAIT_MS : Math.min(waitMs(), LONGEST_WAIT_MS),
        signal,
      );
    }
  }

  /** Gives the time of the newest backup, or nothing after a failure. */
  private async takeIfDue(plan: Plan, signal: AbortSignal): Promise<number | undefined> {
    const { clock, log } = this.context;
    try {
      const rotation = await this.rotaIn(plan.folder);
      await this.guardAgainstSetback(rotation);
      const backups = await rotation.list();
      const now = clock.now();
      // One from the future was taken under a wrong clock.
      const lastAt = backups.find(({ at }) => at <= now)?.at;
      const dueAt = lastAt === undefined ? undefined : (nextAfter(plan, lastAt) ?? Infinity);
      if (dueAt !== undefined && dueAt > now) return lastAt;

      const outcome = await rotation.take(now, this.idsGiven() ?? 0, signal);
      if (!("file" in outcome)) {
        const [needed, free] = [outcome.needed_bytes, outcome.free_bytes].map((bytes) =>
          Math.round(bytes / 1e6),
        );
        this.report(
          say`The scheduled backup was skipped: it needs ${String(needed)} MB free in ${plan.folder}, and there are ${String(free)} MB. Free some space, or set \`backups.folder\` in foyer.yaml to another disk. \`backups: false\` switches backups off.`,
        );
        return undefined;
      }
      if (dueAt !== undefined && now - dueAt < JUMP_MS) await rotation.rotate(now, plan.keep);
      log.info({ file: outcome.file }, "A backup was written.");
      this.noteSuccess(outcome.gaps);
      return now;
    } catch (error) {
      if (!signal.aborted)
        this.report(say`The scheduled backup failed, and is tried again every hour. ${messageOf(error)}`);
      return undefined;
    }
  }

  /** Backups of a new, empty database must not push out the last backup of the lost one. */
  private async guardAgainstSetback(rotation: BackupRotation): Promise<void> {
    const { owners } = this.context;
    const ids = this.idsGiven();
    const kept = ids !== undefined && (await rotation.keepIfSetBack(ids));
    if (kept)
      owners.warn(
        say`Foyer's database holds less than it did at the last backup, so it was lost or replaced. That backup is kept as ${kept}. Restore it with \`foyer restore\`, or delete it if you do not need it.`,
      );
  }

  /** Unknown where damage hides it, which must not stop a backup. */
  private idsGiven(): number | undefined {
    try {
      return this.context.repos.store.one<{ ids: number }>("SELECT total(seq) AS ids FROM sqlite_sequence")
        .ids;
    } catch (error) {
      if (isDamage(error)) return undefined;
      throw error;
    }
  }

  /** A gap is told once, and not with every backup that has it. */
  private noteSuccess(gaps: readonly LeftOut[]): void {
    const known = this.problem;
    this.forgetFailure();
    if (gaps.some(({ path }) => path === DATABASE)) this.onDamage();
    const gap = gaps.find(({ path }) => path !== DATABASE);
    if (!gap) return;
    const words = say`The scheduled backup lacks ${gap.path}, so save that in another way. ${gap.reason}`;
    this.problem = String(words);
    if (this.problem !== known) this.context.owners.warn(words);
  }

  private report(words: LocalizedText): void {
    const { clock, owners } = this.context;
    this.problem = String(words);
    if (Math.abs(clock.now() - this.toldAt) < DAY_MS) return;
    this.toldAt = clock.now();
    owners.warn(words);
  }

  private forgetFailure(): void {
    this.problem = undefined;
    this.toldAt = Number.NEGATIVE_INFINITY;
  }
}
