import { isDeepStrictEqual } from "node:util";
import { nextAfter } from "../../runtime/capabilities/schedules/time/timing.ts";
import { DAY_MS, HOUR_MS, sleep } from "../../runtime/core/clock.ts";
import { messageOf } from "../../runtime/core/errors.ts";
import { say } from "../../runtime/core/language/phrase.ts";
import type { Basics } from "../basics.ts";
import type { BackupSettings } from "../config/backups.ts";
import type { Config } from "../config/config.ts";
import type { LeftOut } from "./format.ts";

/** Timers do not count a machine's sleep, nor notice when its clock is set. A failure is tried again after this too. */
const LONGEST_WAIT_MS = HOUR_MS;

/** Without one of these, a backup is not what its owner takes it for. Other paths are left out every day. */
const VITAL = /^(foyer\.yaml|\.env|key|workspaces(\/[^/]+(\/(files|memory|skills))?)?)$/;

type Plan = BackupSettings & { readonly timezone: string };

/** Takes a backup whenever the newest one is from before the last appointed time, which also makes up for downtime. */
export class ScheduledBackups {
  /** Why the last attempt failed, or what its backup lacks. */
  problem: string | undefined;

  private plan: Plan | undefined;
  private life = new AbortController();
  private running: Promise<void> = Promise.resolve();
  private toldAt = Number.NEGATIVE_INFINITY;

  constructor(private readonly basics: Basics) {}

  follow({ backups, timezone }: Config): void {
    const plan = backups && { ...backups, timezone };
    if (isDeepStrictEqual(plan, this.plan)) return;
    this.plan = plan;
    this.life.abort();
    this.life = new AbortController();
    this.forgetFailure();
    const { signal } = this.life;
    if (plan) this.running = this.running.then(() => this.run(plan, signal));
  }

  /** A backup that is under way is given up, and taken after the next start. */
  stop(): Promise<void> {
    this.life.abort();
    return this.running;
  }

  private async run(plan: Plan, signal: AbortSignal): Promise<void> {
    const { clock } = this.basics;
    let lastAt: number | undefined;
    const waitMs = (): number =>
      lastAt === undefined || lastAt > clock.now() ? 0 : (nextAfter(plan, lastAt) ?? Infinity) - clock.now();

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
    const { clock, config, log } = this.basics;
    try {
      const { Rota } = await import("./rota.ts");
      const rota = new Rota(config.home, plan.folder);
      const times = await rota.times();
      const now = clock.now();
      // One from the future was taken under a wrong clock.
      const lastAt = times.find((at) => at <= now);
      if (lastAt !== undefined && (nextAfter(plan, lastAt) ?? Infinity) > now) return lastAt;

      const { file, leftOut } = await rota.turn(now, plan.keep, signal);
      log.info({ file }, "A backup was written.");
      this.noteSuccess(leftOut);
      return now;
    } catch (error) {
      if (!signal.aborted) this.report(messageOf(error));
      return undefined;
    }
  }

  /** A gap is told once, and not with every backup that has it. */
  private noteSuccess(leftOut: readonly LeftOut[]): void {
    const known = this.problem;
    this.forgetFailure();
    const gap = leftOut.find(({ path }) => VITAL.test(path));
    if (!gap) return;
    const words = say`The scheduled backup lacks ${gap.path}, so save that in another way. ${gap.reason}`;
    this.problem = String(words);
    if (this.problem !== known) this.basics.owners.warn(words);
  }

  private report(cause: string): void {
    const { clock, owners } = this.basics;
    const words = say`The scheduled backup failed, and is tried again every hour. ${cause}`;
    this.problem = String(words);
    if (clock.now() - this.toldAt < DAY_MS) return;
    this.toldAt = clock.now();
    owners.warn(words);
  }

  private forgetFailure(): void {
    this.problem = undefined;
    this.toldAt = Number.NEGATIVE_INFINITY;
  }
}
