import type { Inbound } from "../../channels/port.ts";
import type { Coverage } from "../../runtime/core/chats/receipts.ts";
import { MINUTE_MS, sleep } from "../../runtime/core/clock.ts";
import { say, sentences } from "../../runtime/core/language/phrase.ts";
import { localSecond } from "../../runtime/core/local-time.ts";
import { lifetime } from "../../runtime/core/signals.ts";
import { StorageError } from "../../runtime/core/store/store.ts";
import type { Basics } from "../basics.ts";
import { CatchUp } from "./catch-up.ts";
import type { Accept, Source } from "./link.ts";

const HEARTBEAT_MS = MINUTE_MS;
/** Catching up starts this much early, for clocks that differ. Receipts take care of the overlap. */
const OVERLAP_MS = 2 * MINUTE_MS;

/**
 * One unbroken stretch of being connected. It makes up for the gap before it,
 * and records how far everything has been received, for the stint after it.
 */
export class Stint {
  private readonly life = lifetime();
  private readonly key: string;
  private readonly running: Promise<void>;
  private catchUp: CatchUp | undefined;

  constructor(
    private readonly source: Source,
    private readonly basics: Basics,
    private readonly store: Accept,
  ) {
    this.key = `${source.link.id} ${source.botId}`;
    const coverage = basics.records.receipts.coverage(this.key);
    const { history } = source.link.channel;
    if (coverage && history) {
      const since = Math.max(coverage.since, coverage.until - OVERLAP_MS);
      this.catchUp = new CatchUp(source, history, since, basics, store, this.life.signal);
    }
    this.running = this.run(coverage).catch((error: unknown) => {
      if (!(error instanceof StorageError))
        basics.owners.reportFault(error, `catching up on ${source.link.id}`);
    });
  }

  async accept(events: readonly Inbound[], closing: AbortSignal): Promise<void> {
    if (this.catchUp) await this.catchUp.before(events, closing);
    await this.store(this.source, events);
  }

  /** After a clean end, everything up to now has arrived. After a failure nobody knows when the line went dead. */
  async end(clean: boolean): Promise<void> {
    this.life.abort();
    await this.running;
    if (clean && !this.catchUp) await this.cover(this.basics.clock.now()).catch(() => {});
  }

  private async run(coverage: Coverage | undefined): Promise<void> {
    const { clock } = this.basics;
    const { signal } = this.life;
    let aliveAt = clock.now();

    if (coverage) await this.reportGap(coverage.until);
    await this.catchUp?.all();
    if (signal.aborted) return;
    this.catchUp = undefined;

    // Each beat vouches for the one before, so a machine that wakes with a dead socket vouches for none of its sleep.
    await this.cover(aliveAt);
    for (;;) {
      await sleep(clock, HEARTBEAT_MS, signal);
      if (signal.aborted) return;
      await this.cover(aliveAt);
      aliveAt = clock.now();
    }
  }

  private cover(until: number): Promise<void> {
    const { store, receipts } = this.basics.records;
    return store.persist(() => receipts.cover(this.key, until), this.life.signal);
  }

  private async reportGap(from: number): Promise<void> {
    const { records, owners, clock, config } = this.basics;
    const { id, title, channel } = this.source.link;
    if (!channel.offline || clock.now() - from <= channel.offline.afterMs) return;

    const isNews = await records.store.persist(
      () => records.receipts.issue(`gap ${this.key} ${from}`),
      this.life.signal,
    );
    if (!isNews) return;
    const { timezone } = config.current;
    // A restart is over within the minute.
    const [start, end] = [localSecond(from, timezone), localSecond(clock.now(), timezone)];
    const loses = channel.offline.loses;
    owners.warn(
      sentences(
        say`Foyer was away from ${title} (\`${id}\`) from ${start} to ${end}.`,
        say`There, ${loses} are lost and need sending again.`,
      ),
    );
  }
}
