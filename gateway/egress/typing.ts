import { ChannelError, type Place, type Typing } from "../../channels/port.ts";
import { backoffMs, lifetime, retry } from "../../runtime/core/async.ts";
import type { Chat } from "../../runtime/core/chats/chats.ts";
import { localize } from "../../runtime/core/language/phrase.ts";
import { afterTurnsOpen } from "../../runtime/core/pacing.ts";
import type { Answered, Turn } from "../../runtime/core/turns/turns.ts";
import type { Connections } from "../connections/connections.ts";
import { channelOf, type OpenChannel, placeOf } from "../connections/open-channel.ts";
import type { GatewayContext } from "../context.ts";
import { say } from "./phrases.ts";

const MAX_ATTEMPTS = 6;

interface Sign {
  turn: Turn;
  on: Answered;
  shown: Promise<unknown>;
  cancelRefresh(): void;
}

/** The message that a sign goes on, where its channel has signs. */
interface Target {
  readonly openChannel: OpenChannel;
  readonly typing: Typing;
  readonly chat: Chat;
  readonly thread: string;
  readonly messageId: string;
}

/** Shows that a message is being worked on, from the moment it is stored until its turn ends. Best effort. */
export class TypingSigns {
  private readonly signs = new Map<number, Sign>();
  /** The channels on which a rate limit holds up the removal of a sign, by that sign. No more are put up there meanwhile. */
  private readonly lingering = new Map<Answered, string>();
  private readonly life = lifetime();

  constructor(
    private readonly context: GatewayContext,
    private readonly connections: Connections,
  ) {
    const { turns } = context.repos;
    turns.on("queued", (turn) => this.show(turn, afterTurnsOpen()));
    // A turn that the last process left was not queued in this one.
    turns.on("started", (turn) => this.signs.has(turn.id) || this.show(turn));
    turns.on("ended", (turn) => void this.hide(turn));
  }

  close(): void {
    this.life.abort();
    for (const sign of this.signs.values()) sign.cancelRefresh();
  }

  private show(turn: Turn, due?: Promise<void>): void {
    if (this.life.signal.aborted) return;
    const { repos, clock } = this.context;
    const on = repos.turns.handlerOf(turn)?.answers?.(turn) ?? turn;
    const target = this.targetOf(on);
    const refreshMs = target?.typing.refreshMs;
    const cancelRefresh = refreshMs ? clock.after(refreshMs, () => this.show(turn)) : () => {};
    const shown = this.attempt(target, async ({ typing, openChannel, messageId }, place) => {
      await due;
      if (![...this.lingering.values()].includes(openChannel.id))
        await typing.show(place, messageId, localize(say`Working…`, repos.outbox.languageOf(on.chatId)));
    });
    this.signs.get(turn.id)?.cancelRefresh();
    this.signs.set(turn.id, { turn, on, shown, cancelRefresh });
  }

  private async hide(turn: Turn): Promise<void> {
    if (this.life.signal.aborted) return;
    const sign = this.signs.get(turn.id);
    const on = sign?.on ?? turn;
    const target = this.targetOf(on);
    this.signs.delete(turn.id);
    sign?.cancelRefresh();
    if (!target?.typing.hide) return;
    await sign?.shown;
    await this.attempt(target, async ({ typing, openChannel, messageId }, place) => {
      const waitMs = (error: unknown, failures: number): number | undefined => {
        if (!(error instanceof ChannelError) || error.permanent) return undefined;
        if (error.retryAfterMs !== undefined) this.lingering.set(on, openChannel.id);
        return error.retryAfterMs ?? (failures < MAX_ATTEMPTS ? backoffMs(failures) : undefined);
      };
      await retry(
        this.context.clock,
        this.life.signal,
        async () => typing.hide?.(place, messageId),
        waitMs,
      ).finally(() => this.lingering.delete(on));
      // A sign that fades belongs to its place, where another turn may still be at work.
      const next = [...this.signs.values()].find(
        ({ on: other }) => other.chatId === on.chatId && other.thread === on.thread,
      );
      if (next && typing.refreshMs) this.show(next.turn);
    });
  }

  private targetOf({ chatId, thread, replyTo: messageId }: Answered): Target | undefined {
    if (!messageId) return undefined;
    const chat = this.context.repos.chats.get(chatId);
    const openChannel = this.connections.openChannel(channelOf(chat));
    const typing = openChannel?.channel.typing;
    return typing && { openChannel, typing, chat, thread, messageId };
  }

  private async attempt(
    target: Target | undefined,
    action: (target: Target, place: Place) => Promise<void>,
  ): Promise<void> {
    try {
      if (target) await action(target, await placeOf(target.openChannel, target.chat, target.thread));
    } catch (err) {
      this.context.log.debug({ err }, "A typing sign was skipped.");
    }
  }
}
