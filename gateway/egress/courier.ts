import { randomBytes } from "node:crypto";
import type { Button, Delivery, Outgoing, Part, Place } from "../../channels/port.ts";
import { MINUTE_MS } from "../../runtime/core/clock.ts";
import { type Words, wordsIn } from "../../runtime/core/language/phrase.ts";
import { keptNotice, type OutboxFile, type OutboxItem } from "../../runtime/core/outbox/outbox.ts";
import type { Basics } from "../basics.ts";
import { type Link, placeOf } from "../connections/link.ts";
import { problemText } from "../labels.ts";
import { say } from "./phrases.ts";
import { type Attempt, closedWindow, deliveryOf, type Road, Undeliverable } from "./road.ts";

/** After this many look-ups that could not tell, a rare duplicate is better than silence. */
const MAX_FAILED_LOOKUPS = 3;
/** Allows for a platform's clock being behind ours. */
const LOOKUP_MARGIN_MS = 5 * MINUTE_MS;

/** Sees one outbox item through, part by part, however long that takes. */
export class Courier {
  private failedLookups = 0;

  constructor(
    private readonly road: Road,
    /** The part that is due may have arrived already. */
    private doubtful: boolean,
    private readonly basics: Basics,
    private readonly signal: AbortSignal,
  ) {}

  private get item(): OutboxItem {
    return this.road.item;
  }

  /** Rejects with `Undeliverable`, or with the signal's reason. */
  async deliver(): Promise<void> {
    const { store, outbox, previews } = this.basics.records;
    const { id, turnId } = this.item;
    const file = outbox.fileOf(id);
    const messageId = await (file ? this.deliverFile(file) : this.deliverText(this.item.text));

    await store.persist(() => {
      outbox.markSent(id, messageId);
      if (turnId !== null) previews.forget(turnId);
    }, this.signal);
  }

  /** The chat is told where a file stays that does not reach it. One that is merely too large troubles no owner. */
  private async deliverFile(file: OutboxFile): Promise<string | undefined> {
    const { store, outbox } = this.basics.records;
    const { keptAt } = file;
    const link = await this.road.link();
    const unfit = whyUnfit(file, link);
    if (keptAt && unfit) {
      const language = this.basics.config.current.languageAt(link.id);
      return this.deliverText(wordsIn(keptNotice(keptAt, unfit), language));
    }

    const delivery = await this.road.retry((link, place) => this.sendFile(link, place, file));
    if (delivery.kind === "sent") return delivery.id;
    if (keptAt) {
      const text = keptNotice(keptAt, problemText(delivery.remedy));
      await store.persist(() => outbox.add(this.item, { kind: "report", text }), this.signal);
    }
    throw new Undeliverable(delivery.remedy);
  }

  /** Gives the id of the last part's message. */
  private async deliverText(text: string): Promise<string | undefined> {
    const { store, outbox } = this.basics.records;
    const { id, sentParts } = this.item;
    const { channel } = await this.road.link();
    // Where sends are scarce, none goes to saying that a card has been decided.
    if (channel.window && this.item.replaces !== null) return undefined;

    const parts: Part[] = this.item.parts ? JSON.parse(this.item.parts) : channel.format(text);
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

    const link = await this.road.link();
    const found = await placeOf(link, chats.get(chatId), thread)
      .then((place) => link.channel.lookUp?.(place, post.key, post.postedAt - LOOKUP_MARGIN_MS))
      .catch(() => undefined);
    if (found) await store.persist(() => previews.confirm(turnId, found), this.signal);
  }

  /** Undefined when there is no stand-in, or it cannot be edited into this part. */
  private async editStandIn(part: Part, isLast: boolean): Promise<string | undefined> {
    if (!this.standIn()) return undefined;
    const delivery = await this.road.retry(async (link, place) => {
      const id = this.standIn();
      const { edits } = link.channel;
      if (!id || !edits) return { kind: "refused", remedy: "There is nothing to edit." };
      return this.road.paced(link, () => edits.apply(place, id, this.outgoing(link, part, 0, isLast)));
    });
    return delivery.kind === "sent" ? delivery.id : undefined;
  }

  /** A refusal is of no account here: the message itself has arrived. */
  private async removeStandIn(): Promise<void> {
    const id = this.standIn();
    if (id)
      await this.road.retry(
        async ({ channel }, place) => channel.edits?.remove(place, id) ?? { kind: "sent", id },
      );
  }

  private sendPart(part: Part, index: number, isLast: boolean): Promise<string> {
    return this.insist(async (link, place) => {
      const message = this.outgoing(link, part, index, isLast);
      const earlier = await this.lookUp(link, place, message.key);
      if (earlier) return earlier;
      if (this.wouldCloseWindow(link, place, isLast)) return this.announceRest(link, place);

      let delivery = await this.road.post(link, place, () => link.channel.send(place, message));
      if (delivery.kind === "refused" && delivery.markup) {
        delivery = await this.road.post(link, place, () =>
          link.channel.send(place, { ...message, plain: true }),
        );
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
    const unfit = whyUnfit(file, link);
    if (unfit || !files) return { kind: "refused", remedy: String(unfit) };
    if (this.wouldCloseWindow(link, place, true)) return this.announceRest(link, place);
    return this.road.post(link, place, () => files.send(place, { ...file, key: this.item.key }));
  }

  /** Whether this send would be the window's last, and leave something behind that the reader knows nothing of. */
  private wouldCloseWindow(link: Link, place: Place, isLast: boolean): boolean {
    if (this.road.sendsLeft(link, place) !== 1 || link.channel.window?.sends === 1) return false;
    return !isLast || this.basics.records.outbox.hasMoreAfter(this.item);
  }

  private async announceRest(link: Link, place: Place): Promise<Delivery> {
    const text = say`There is more, but ${link.title} lets me go on only once you write. Send \`!more\`.`;
    const [part] = link.channel.format(wordsIn(text, this.basics.config.current.languageAt(link.id)));
    const key = randomBytes(9).toString("hex");
    const delivery =
      part && (await this.road.post(link, place, () => link.channel.send(place, { key, part })));
    return !delivery || delivery.kind === "sent" ? closedWindow(link) : delivery;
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
    const delivery = await this.road.retry(attempt);
    if (delivery.kind === "refused") throw new Undeliverable(delivery.remedy);
    return delivery.id;
  }
}

function whyUnfit({ content }: OutboxFile, { title, channel: { files } }: Link): Words | undefined {
  if (!files) return say`${title} takes no files.`;
  if (content.length <= files.maxUploadBytes) return undefined;
  return say`${title} takes files of up to ${Math.floor(files.maxUploadBytes / 2 ** 20)} MB.`;
}
