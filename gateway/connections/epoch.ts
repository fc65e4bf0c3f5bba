import type { Inbound } from "../../channels/port.ts";
import { lifetime, sleep } from "../../runtime/core/async.ts";
import type { Coverage } from "../../runtime/core/chats/receipts.ts";
import { MINUTE_MS, SECOND_MS } from "../../runtime/core/clock.ts";
import { sentences } from "../../runtime/core/language/phrase.ts";
import { localSecond } from "../../runtime/core/local-time.ts";
import { StorageError } from "../../runtime/core/store/store.ts";
import type { GatewayContext } from "../context.ts";
import { say } from "../phrases.ts";
import { CatchUp } from "./catch-up.ts";
import type { Accept, InboundSource } from "./open-channel.ts";

const HEARTBEAT_MS = MINUTE_MS;
/** Messages can arrive this much out of order. Receipts take care of the overlap. */
const OVERLAP_MS = 2 * MINUTE_MS;
/** The date of an HTTP answer is no more exact than this. */
const DATE_PRECISION_MS = 5 * SECOND_MS;

/**
 * One unbroken period of being connected. It catches up on the gap before it, and records how far everything has been
 * received, for the next epoch. It uses the platform's timestamps, since this machine's clock may be wrong.
 */
export class ConnectionEpoch {
  private readonly life = lifetime();
  private readonly key: string;
  private readonly running: Promise<void>;
  private catchUp: CatchUp | undefined;
  /** Where the catch-up before this epoch began. */
  private readonly since: number;
  /** The timestamp of the newest message, and how much earlier a message that is still on its way can be. */
  private newest: { readonly sentAt: number; overlapMs: number } | undefined;

  constructor(
    private readonly source: InboundSource,
    private readonly context: GatewayContext,
    private readonly store: Accept,
    /** What time the platform said that it was, while connecting. */
    platformTime: number | undefined,
  ) {
    this.key = `${source.openChannel.id} ${source.botId}`;
    const coverage = context.repos.receipts.coverage(this.key);
    const { history } = source.openChannel.channel;
    const now = context.clock.now();
    const isOff = platformTime !== undefined && Math.abs(now - platformTime) > DATE_PRECISION_MS;
    this.since = coverage?.since ?? (isOff ? platformTime : now);
    if (coverage && history) {
      const keep: Accept = (_, events) => this.keep(events);
      this.catchUp = new CatchUp(source, history, this.since, context, keep, this.life.signal);
    }
    this.running = this.run(coverage).catch((error: unknown) => {
      if (!(error instanceof StorageError))
        context.owners.reportFault(error, `catching up on ${source.openChannel.id}`);
    });
  }

  async accept(events: readonly Inbound[], closing: AbortSignal): Promise<void> {
    for (const sentAt of timestampsOf(events)) this.context.repos.clockGuard.witness(sentAt);
    if (this.catchUp) await this.catchUp.before(events, closing);
    await this.keep(events);
  }

  /** After a clean end, everything up to now has arrived. After a failure, the time of the disconnect is unknown. */
  async end(clean: boolean): Promise<void> {
    this.life.abort();
    await this.running;
    if (clean && !this.catchUp) await this.cover(this.context.clock.now()).catch(() => {});
  }

  private async run(coverage: Coverage | undefined): Promise<void> {
    const { clock } = this.context;
    const { signal } = this.life;
    let aliveAt = clock.now();

    if (coverage) await this.reportGap(coverage.until);
    await this.catchUp?.all();
    if (signal.aborted) return;
    this.catchUp = undefined;

    // Record coverage only up to the previous heartbeat, so that time spent suspended counts as a gap.
    await this.cover(aliveAt);
    for (;;) {
      await sleep(clock, HEARTBEAT_MS, signal);
      if (signal.aborted) return;
      await this.cover(aliveAt);
      aliveAt = clock.now();
      if (this.newest) this.newest.overlapMs = Math.max(0, this.newest.overlapMs - HEARTBEAT_MS);
    }
  }

  private async keep(events: readonly Inbound[]): Promise<void> {
    await this.store(this.source, events);
    for (const sentAt of timestampsOf(events)) {
      if (sentAt > (this.newest?.sentAt ?? 0)) this.newest = { sentAt, overlapMs: OVERLAP_MS };
    }
  }

  private cover(until: number): Promise<void> {
    const { store, receipts } = this.context.repos;
    const { sentAt = this.since, overlapMs = 0 } = this.newest ?? {};
    const since = this.source.openChannel.channel.history
      ? Math.min(sentAt, Math.max(this.since, sentAt - overlapMs))
      : until;
    return store.persist(() => receipts.cover(this.key, until, since), this.life.signal);
  }

  private async reportGap(from: number): Promise<void> {
    const { repos, owners, clock, config } = this.context;
    const { id, title, channel } = this.source.openChannel;
    if (!channel.offline || clock.now() - from <= channel.offline.afterMs) return;

    const isNews = await repos.store.persist(
      () => repos.receipts.issue(`gap ${this.key} ${from}`),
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

/** An event with no message in a chat, such as a slash command, has only this machine's time. */
function timestampsOf(events: readonly Inbound[]): number[] {
  return events.flatMap((event) => (event.kind === "message" && !event.traceless ? event.sentAt : []));
}
