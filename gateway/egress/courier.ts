import {
  type Button,
  ChannelError,
  type Delivery,
  type Outgoing,
  type Part,
  type Place,
} from "../../channels/port.ts";
import { moveChat } from "../../runtime/core/chats/move.ts";
import { backoffMs, HOUR_MS, MINUTE_MS, SECOND_MS, sleep } from "../../runtime/core/clock.ts";
import { messageOf } from "../../runtime/core/errors.ts";
import type { OutboxFile, OutboxItem } from "../../runtime/core/outbox/outbox.ts";
import { addressOf } from "../address.ts";
import type { Basics } from "../basics.ts";
import type { Connections } from "../connections/connections.ts";
import { channelOf, type Link, placeOf } from "../connections/link.ts";
import type { Pacer } from "./pacer.ts";

const MAX_BACKOFF_MS = 15 * SECOND_MS;
/** How long one message may keep failing on a channel that is otherwise well, before it makes way for the next. */
const PATIENCE_MS = HOUR_MS;
/** After this many look-ups that could not tell, a rare duplicate is better than silence. */
const MAX_FAILED_LOOKUPS = 3;
/** Allows for a platform's clock being behind ours. */
const LOOKUP_MARGIN_MS = 5 * MINUTE_MS;

/** The platform will not take it. The message has the remedy. */
export class Undeliverable extends Error {}

/** One attempt, on the link and at the place that hold at that moment. */
type Attempt = (link: Link, place: Place) => Promise<Delivery>;

/** Sees one outbox item through, part by part, however long that takes. */
export class Courier {
  /** Why the last attempt failed. */
  holdUp: string | undefined;
  private failedLookups = 0;

  constructor(
    private item: OutboxItem,
    /** The part that is due may have arrived already. */
    private doubtful: boolean,
    private readonly basics: Basics,
    private readonly connections: Connections,
    private readonly pacer: Pacer,
    private readonly signal: AbortSignal,
  ) {}

  /** Rejects with `Undeliverable`, or with the signal's reason. */
  async deliver(): Promise<void> {
    const { store, outbox, previews } = this.basics.records;
    const { id, turnId } = this.item;
    const file = outbox.fileOf(id);
    const messageId = await (file
      ? this.insist((link, place) => this.sendFile(link, place, file))
      : this.deliverText());

    await store.persist(() => {
      outbox.markSent(id, messageId);
      if (turnId !== null) previews.forget(turnId);
    }, this.signal);
  }

  /** Gives the id of the last part's message. */
  private async deliverText(): Promise<string | undefined> {
    const { store, outbox } = this.basics.records;
    const { id, text, sentParts } = this.item;
    const parts: Part[] = this.item.parts
      ? JSON.parse(this.item.parts)
      : (await this.link()).channel.format(text);
    await this.findLostPreview();
    if (parts.length === 0) await this.removeStandIn();

    let messageId: string | undefined;
    for (const [index, part] of [...parts.entries()].slice(sentParts)) {
      const isLast = index === parts.length - 1;
      messageId =
        (index === 0 && (await this.editStandIn(part, isLast))) || (await this.sendPart(part, index, isLast));
      // A look-up can find the stand-in itself, if it became this part just before a crash.
      if (index === 0 && messageId !== this.standIn()) await this.removeStandIn();
      this.doubtful = false;
      if (!isLast)
        await store.persist(() => outbox.markProgress(id, JSON.stringify(parts), index + 1), this.signal);
    }
    return messageId;
  }

  /** The message whose place this one takes: a live preview, or a card that has been decided. */
  private standIn(): string | undefined {
    const { turnId, replacedMessage } = this.item;
    return (
      (turnId === null ? replacedMessage : this.basics.records.previews.of(turnId)?.messageId) ?? undefined
    );
  }

  /** A preview whose post was never confirmed gets one look. The answer does not wait for more. */
  private async findLostPreview(): Promise<void> {
    const { store, previews, chats } = this.basics.records;
    const { turnId, chatId, thread } = this.item;
    const post = turnId === null ? undefined : previews.of(turnId);
    if (turnId === null || post?.messageId !== null) return;

    const link = await this.link();
    const found = await placeOf(link, chats.get(chatId), thread)
      .then((place) => link.channel.lookUp?.(place, post.key, post.postedAt - LOOKUP_MARGIN_MS))
      .catch(() => undefined);
    if (found) await store.persist(() => previews.confirm(turnId, found), this.signal);
  }

  /** Undefined when there is no stand-in, or it cannot be edited into this part. */
  private async editStandIn(part: Part, isLast: boolean): Promise<string | undefined> {
    if (!this.standIn()) return undefined;
    const delivery = await this.retry(async (link, place) => {
      const id = this.standIn();
      const { edits } = link.channel;
      if (!id || !edits) return { kind: "refused", remedy: "There is nothing to edit." };
      return this.paced(link, () => edits.apply(place, id, this.outgoing(link, part, 0, isLast)));
    });
    return delivery.kind === "sent" ? delivery.id : undefined;
  }

  /** A refusal is of no account here: the message itself has arrived. */
  private async removeStandIn(): Promise<void> {
    const id = this.standIn();
    if (id)
      await this.retry(
        async ({ channel }, place) => channel.edits?.remove(place, id) ?? { kind: "sent", id },
      );
  }

  private sendPart(part: Part, index: number, isLast: boolean): Promise<string> {
    return this.insist(async (link, place) => {
      const message = this.outgoing(link, part, index, isLast);
      const earlier = await this.lookUp(link, place, message.key);
      if (earlier) return earlier;

      let delivery = await this.paced(link, () => link.channel.send(place, message));
      if (delivery.kind === "refused" && delivery.markup) {
        delivery = await this.paced(link, () => link.channel.send(place, { ...message, plain: true }));
      }
      if (delivery.kind === "unconfirmed") this.doubtful = true;
      return delivery;
    });
  }

  /** Settles a doubt where the platform can. Nothing means that the part is to be sent. */
  private async lookUp({ channel }: Link, place: Place, key: string): Promise<Delivery | undefined> {
    if (!this.doubtful || !channel.lookUp) return undefined;
    try {
      const id = await channel.lookUp(place, key, this.item.createdAt - LOOKUP_MARGIN_MS);
      return id === undefined ? undefined : { kind: "sent", id };
    } catch (error) {
      const delivery = deliveryOf(error);
      const isHopeless =
        delivery.kind === "refused" || (!delivery.afterMs && ++this.failedLookups > MAX_FAILED_LOOKUPS);
      return isHopeless ? undefined : delivery;
    }
  }

  private async sendFile(link: Link, place: Place, file: OutboxFile): Promise<Delivery> {
    const { files } = link.channel;
    if (!files) return { kind: "refused", remedy: `${link.title} takes no files.` };
    if (file.content.length > files.maxUploadBytes) {
      return {
        kind: "refused",
        remedy: `${link.title} takes files of up to ${Math.floor(files.maxUploadBytes / 2 ** 20)} MB.`,
      };
    }
    return this.paced(link, () => files.send(place, { ...file, key: this.item.key }));
  }

  private outgoing({ channel }: Link, part: Part, index: number, isLast: boolean): Outgoing {
    const { key, replyTo, choices } = this.item;
    // A card always says what to type as well, so it works without its buttons.
    const buttons: Button[] = choices
      .map(({ label, command }) => ({ label, value: command }))
      .filter(({ value }) => isLast && Buffer.byteLength(value) <= (channel.buttons?.maxValueBytes ?? 0));
    return {
      key: `${key}-${index}`,
      part,
      buttons,
      replyTo: index === 0 ? (replyTo ?? undefined) : undefined,
    };
  }

  /** Gives the id of the message that was sent. */
  private async insist(attempt: Attempt): Promise<string> {
    const delivery = await this.retry(attempt);
    if (delivery.kind === "refused") throw new Undeliverable(delivery.remedy);
    return delivery.id;
  }

  /** Tries until the platform takes it or refuses it. */
  private async retry(attempt: Attempt): Promise<Extract<Delivery, { kind: "sent" | "refused" }>> {
    const { clock, records } = this.basics;
    let failingMs = 0;

    for (let failures = 1; ; failures++) {
      const link = await this.link();
      const delivery = await placeOf(link, records.chats.get(this.item.chatId), this.item.thread).then(
        (place) => attempt(link, place),
        deliveryOf,
      );
      this.holdUp = undefined;
      if (delivery.kind === "sent" || delivery.kind === "refused") return delivery;
      if (failingMs >= PATIENCE_MS)
        return { kind: "refused", remedy: `It failed for an hour: ${delivery.reason}` };

      const { movedTo, afterMs } = delivery.kind === "retry" ? delivery : {};
      if (movedTo) await this.follow(addressOf(link.id, movedTo));
      if (movedTo && failures === 1) continue;

      this.holdUp = delivery.reason;
      const waitMs = afterMs ?? backoffMs(failures, MAX_BACKOFF_MS);
      if (link.status.state === "connected" && afterMs === undefined) failingMs += waitMs;
      await sleep(clock, waitMs, this.signal);
    }
  }

  private async follow(address: string): Promise<void> {
    const { records } = this.basics;
    await records.store.persist(() => moveChat(records, this.item.chatId, address), this.signal);
  }

  private async link(): Promise<Link> {
    const { chats, outbox } = this.basics.records;
    const link = await this.connections.waitForLink(channelOf(chats.get(this.item.chatId)), this.signal);
    if (!link) throw this.signal.reason;
    // The item changes when its chat moves.
    this.item = outbox.get(this.item.id);
    return link;
  }

  private async paced(link: Link, send: () => Promise<Delivery>): Promise<Delivery> {
    const delivery = await this.pacer.send(
      link,
      this.basics.records.chats.get(this.item.chatId),
      send,
      this.signal,
    );
    if (!delivery) throw this.signal.reason;
    return delivery;
  }
}

function deliveryOf(error: unknown): Extract<Delivery, { kind: "retry" | "refused" }> {
  const known = error instanceof ChannelError ? error : undefined;
  return known?.permanent
    ? { kind: "refused", remedy: known.message }
    : { kind: "retry", reason: messageOf(error), afterMs: known?.retryAfterMs };
}
