import type { Channel, Delivery, Part, Place } from "../../channels/port.ts";
import { isGroup } from "../../runtime/core/chats/chats.ts";
import { SECOND_MS } from "../../runtime/core/clock.ts";
import type { Turn } from "../../runtime/core/turns/turns.ts";
import type { Connections } from "../connections/connections.ts";
import { channelOf, placeOf } from "../connections/open-channel.ts";
import type { GatewayContext } from "../context.ts";
import type { Pacer } from "./pacer.ts";

/** Counted from the first word, or a short answer from a slow model would flash up as a preview too. */
const FIRST_AFTER_MS = SECOND_MS;
/** A preview shows the newest part, so of a very long answer only the end is formatted. */
const MAX_DRAFT_LENGTH = 50_000;

/** Shows a slow answer as it grows. Best effort: the outbox delivers the real one, in its place. */
export class Previews {
  private readonly live = new Map<number, Preview>();

  constructor(context: GatewayContext, connections: Connections, pacer: Pacer) {
    const { turns } = context.repos;
    turns.on("draft", (turn, text) => {
      if (!text || turn.deliver.to !== "chat") return;
      const preview = this.live.get(turn.id) ?? new Preview(turn.id, context, connections, pacer);
      this.live.set(turn.id, preview);
      preview.update(text);
    });
    turns.on("ended", (turn) => void this.settled(turn.id));
  }

  /** Ends a turn's preview. Once this resolves, no update is under way and the preview's id is stored. */
  async settled(turnId: number): Promise<void> {
    await this.live.get(turnId)?.end();
    this.live.delete(turnId);
  }

  async close(): Promise<void> {
    await Promise.all([...this.live.keys()].map((turnId) => this.settled(turnId)));
  }
}

class Preview {
  private draft = "";
  private shown = "";
  private over = false;
  /** Neither a pause nor an update is under way. */
  private idle = false;
  private updating: Promise<void> = Promise.resolve();
  private cancelPause = (): void => {};

  constructor(
    private readonly turnId: number,
    private readonly context: GatewayContext,
    private readonly connections: Connections,
    private readonly pacer: Pacer,
  ) {
    this.pause(FIRST_AFTER_MS);
  }

  update(draft: string): void {
    this.draft = draft;
    this.proceed();
  }

  end(): Promise<void> {
    this.over = true;
    this.cancelPause();
    return this.updating;
  }

  private pause(ms: number): void {
    if (this.over) return;
    this.cancelPause = this.context.clock.after(ms, () => {
      this.idle = true;
      this.proceed();
    });
  }

  private proceed(): void {
    if (this.over || !this.idle || this.draft === this.shown) return;
    this.idle = false;
    this.updating = this.show(this.draft).catch((err: unknown) =>
      this.context.log.debug({ err }, "A preview was given up."),
    );
  }

  /** The loop continues only if this ends in a pause. */
  private async show(draft: string): Promise<void> {
    const { turns, chats, outbox, previews } = this.context.repos;
    const turn = turns.get(this.turnId);
    const chat = chats.get(turn.chatId);
    const openChannel = this.connections.openChannel(channelOf(chat));
    const edits = openChannel?.channel.edits;
    const post = previews.of(turn.id);
    // Another post after an unconfirmed one could leave two previews.
    if (!openChannel?.streaming || !edits || post?.messageId === null) return;

    const gapMs = isGroup(chat) ? edits.gapMs.group : edits.gapMs.direct;
    const part = openChannel.channel
      .format(`${draft.slice(-MAX_DRAFT_LENGTH).trimEnd()} …`, { draft: true })
      .at(-1);
    // A new preview must not overtake what is waiting for this chat.
    if (!part || (!post && outbox.next(chat.id))) return this.pause(gapMs);

    const place = await placeOf(openChannel, chat, turn.thread);
    const delivery = await this.pacer.sendIfSpare(openChannel, chat, () =>
      post?.messageId
        ? edits.apply(place, post.messageId, { key: post.key, part, draft: true })
        : this.post(openChannel.channel, place, turn, part),
    );
    if (delivery?.kind === "sent") this.shown = draft;
    if (delivery?.kind === "refused" || delivery?.kind === "held") return;
    this.pause(Math.max(gapMs, (delivery?.kind === "retry" && delivery.afterMs) || 0));
  }

  private async post(channel: Channel, place: Place, turn: Turn, part: Part): Promise<Delivery> {
    const { store, previews } = this.context.repos;
    const key = await store.write(() => previews.announce(turn.id, turn.chatId));
    const delivery = await channel.send(place, {
      key,
      part,
      draft: true,
      replyTo: turn.replyTo ?? undefined,
    });
    await store.write(() => {
      if (delivery.kind === "sent") previews.confirm(turn.id, delivery.id);
      else if (delivery.kind !== "unconfirmed") previews.forget(turn.id);
    });
    return delivery;
  }
}
