import type { Channel, Delivery, Outgoing, Place } from "../../channels/port.ts";
import { type Chat, isGroup } from "../../runtime/core/chats/chats.ts";
import { SECOND_MS } from "../../runtime/core/clock.ts";
import { localize } from "../../runtime/core/language/phrase.ts";
import type { Activity } from "../../runtime/core/turns/progress.ts";
import type { Turn } from "../../runtime/core/turns/turns.ts";
import type { Connections } from "../connections/connections.ts";
import { channelOf, type OpenChannel, placeOf } from "../connections/open-channel.ts";
import type { GatewayContext } from "../context.ts";
import type { Pacer } from "./pacer.ts";
import { say } from "./phrases.ts";
import { statusText } from "./status-message.ts";

/** Counted from the first word, or a short answer from a slow model would flash up as a preview too. */
const PREVIEW_AFTER_MS = SECOND_MS;
/** When a task counts as long: once it has been steered, once it has used a tool, and while it only thinks. */
const LONG_AFTER_MS = { steered: 2 * SECOND_MS, working: 5 * SECOND_MS, thinking: 20 * SECOND_MS };
/** Platforms count edits for a whole workspace, and a status matters less than an answer. */
const STATUS_GAP_MS = 3 * SECOND_MS;
/** A preview shows the newest part, so of a very long answer only the end is formatted. */
const MAX_DRAFT_LENGTH = 50_000;
/** A longer text is the answer, and takes the place of the checklist. */
const MAX_NARRATION_LENGTH = 200;

interface PreviewDeps {
  readonly context: GatewayContext;
  readonly connections: Connections;
  readonly pacer: Pacer;
  redact(text: string): string;
}

/**
 * Shows each task in one message that is edited in place: a slow answer as it grows, and a long task's status. Best
 * effort: the outbox delivers the real answer, and takes this message away.
 */
export class Previews {
  private readonly live = new Map<number, Preview>();
  private isClosed = false;

  constructor(private readonly deps: PreviewDeps) {
    const { turns, tasks, progress } = deps.context.repos;
    turns.on("started", (turn) => this.of(turn)?.started(turn));
    progress.on("draft", (turn, text) => turn.helperOf === null && this.of(turn)?.write(text));
    progress.on("changed", (task) => this.live.get(task)?.changed());
    turns.on("ended", ({ id, originId, state, helperOf }) => {
      // A parked task's notice ends its preview, and one that waits for helpers has none.
      const isOver =
        helperOf === null ? state !== "continued" && state !== "parked" : !tasks.isActive(originId);
      if (isOver) void this.settled(id);
    });
  }

  /** Ends the preview of a turn's task. Once this resolves, no update is under way and the preview's id is stored. */
  async settled(turnId: number): Promise<void> {
    if (this.live.size === 0) return;
    const task = this.deps.context.repos.turns.find(turnId)?.originId ?? turnId;
    const preview = this.live.get(task);
    await preview?.end();
    if (this.live.get(task) === preview) this.live.delete(task);
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all([...this.live.values()].map((preview) => preview.end()));
  }

  private of(turn: Turn): Preview | undefined {
    const known = this.live.get(turn.originId);
    if (known && !known.isOver) return known;
    const shown = turn.helperOf === null ? turn : this.deps.context.repos.turns.get(turn.originId);
    if (this.isClosed || shown.deliver.to !== "chat" || shown.work.kind !== "agent") return undefined;
    const preview = new Preview(shown, this.deps, known?.end());
    this.live.set(turn.originId, preview);
    return preview;
  }
}

class Preview {
  isOver = false;
  private readonly startedAt: number;
  private draft = "";
  private draftedAt = 0;
  private shown = "";
  private heard: Activity["heard"];
  /** Something has changed since the last update began. */
  private isStale = true;
  private isUpdating = false;
  private notBefore = 0;
  private wakeAt = Number.POSITIVE_INFINITY;
  private cancelTimer = (): void => {};

  constructor(
    private turn: Turn,
    private readonly deps: PreviewDeps,
    private updating: Promise<void> = Promise.resolve(),
  ) {
    this.startedAt = this.now();
  }

  started(turn: Turn): void {
    if (turn.helperOf === null) [this.turn, this.draft] = [turn, ""];
    this.changed();
  }

  write(draft: string): void {
    if (!this.draft) this.draftedAt = this.now();
    this.draft = draft;
    this.changed();
  }

  changed(): void {
    this.isStale = true;
    this.schedule();
  }

  end(): Promise<void> {
    this.isOver = true;
    this.cancelTimer();
    return this.updating;
  }

  private now(): number {
    const { clock } = this.deps.context;
    return clock.monotonic?.() ?? clock.now();
  }

  /** When it turns into a status message. A task that only writes a long answer never does. */
  private longAt(): number {
    const { heard, step } = this.deps.context.repos.progress.activityOf(this.turn.originId);
    if (heard) return this.startedAt + LONG_AFTER_MS.steered;
    if (step) return this.startedAt + LONG_AFTER_MS.working;
    return this.draft ? Number.POSITIVE_INFINITY : this.startedAt + LONG_AFTER_MS.thinking;
  }

  private schedule(): void {
    if (this.isOver || this.isUpdating) return;
    const now = this.now();
    const longAt = this.longAt();
    const dueAt = this.draft ? Math.min(longAt, this.draftedAt + PREVIEW_AFTER_MS) : longAt;
    const at = this.isStale
      ? Math.max(dueAt, this.notBefore)
      : longAt > now
        ? longAt
        : Number.POSITIVE_INFINITY;
    if (at >= this.wakeAt && this.wakeAt > now) return;
    this.cancelTimer();
    this.wakeAt = at;
    if (at === Number.POSITIVE_INFINITY) return;
    this.cancelTimer = this.deps.context.clock.after(Math.max(Math.round(at - now), 0), () =>
      this.update(at),
    );
  }

  private update(at: number): void {
    [this.wakeAt, this.isStale, this.isUpdating] = [Number.POSITIVE_INFINITY, false, true];
    const isLong = Math.max(at, this.now()) >= this.longAt();
    this.updating = this.updating
      .then(() => this.show(isLong))
      .then(
        (pauseMs) => {
          [this.notBefore, this.isUpdating] = [this.now() + pauseMs, false];
          this.schedule();
        },
        (err: unknown) => this.deps.context.log.debug({ err }, "A preview was given up."),
      );
  }

  /** Gives the pause before the next update. */
  private async show(isLong: boolean): Promise<number> {
    const { context, connections, pacer } = this.deps;
    const { store, chats, outbox, previews, tasks } = context.repos;
    const { turn } = this;
    const chat = chats.get(turn.chatId);
    const openChannel = connections.openChannel(channelOf(chat));
    if (this.isOver || !openChannel || !tasks.isActive(turn.originId)) return 0;
    const edits = openChannel.streaming ? openChannel.channel.edits : undefined;
    const post = previews.of(turn.id);
    const isStatus = (isLong || post?.isStatus === 1) && edits !== undefined && !edits.onlyAnswers;
    if (isLong && !isStatus) await this.tell();
    // Another post after an unconfirmed one could leave two previews.
    if (!edits || post?.messageId === null) return PREVIEW_AFTER_MS;

    const gapMs = Math.max(
      isGroup(chat) ? edits.gapMs.group : edits.gapMs.direct,
      isStatus ? STATUS_GAP_MS : 0,
    );
    const content = this.contentFor(openChannel, chat, isStatus);
    if (!content || content.part.markup === this.shown) return 0;
    // It must not overtake what is waiting for this chat, which may be about to replace it.
    if (outbox.next(chat.id)) return this.again(gapMs);

    const place = await placeOf(openChannel, chat, turn.thread);
    if (isStatus && post?.isStatus === 0) await store.write(() => previews.markAsStatus(turn.id));
    const delivery = await pacer.sendIfSpare(openChannel, chat, () =>
      post?.messageId
        ? edits.apply(place, post.messageId, { ...content, key: post.key })
        : this.post(openChannel.channel, place, content, isStatus),
    );
    if (delivery?.kind === "refused" || delivery?.kind === "held") return Number.POSITIVE_INFINITY;
    if (delivery?.kind !== "sent")
      return this.again(Math.max(gapMs, (delivery?.kind === "retry" && delivery.afterMs) || 0));
    this.shown = content.part.markup;
    return gapMs;
  }

  private again(pauseMs: number): number {
    this.isStale = true;
    return pauseMs;
  }

  private contentFor(
    { channel }: OpenChannel,
    chat: Chat,
    isStatus: boolean,
  ): Omit<Outgoing, "key"> | undefined {
    const { repos } = this.deps.context;
    const task = this.turn.originId;
    const language = repos.outbox.languageOf(chat.id);
    const hasButton = isStatus && channel.buttons !== undefined;
    const written = repos.progress.draftOf(this.turn.id)?.unsaved ?? "";
    const isAnswering = written.length > MAX_NARRATION_LENGTH && !repos.tasks.isSteered(this.turn);
    const text =
      isStatus && !isAnswering
        ? this.deps.redact(
            localize(
              statusText(repos.progress.planOf(task), repos.progress.activityOf(task), hasButton),
              language,
            ),
          )
        : this.draft && `${this.draft.slice(-MAX_DRAFT_LENGTH).trimEnd()} …`;
    const part = channel.format(text, { draft: true }).at(-1);
    const buttons = hasButton
      ? [{ label: localize(say`Stop`, language), value: `/stop ${task}` }]
      : undefined;
    return part && { part, buttons, draft: true };
  }

  /** Where no status can be edited, a task says once that it is working, and that each correction was heard. */
  private async tell(): Promise<void> {
    const { store, receipts, outbox, tasks, progress, previews } = this.deps.context.repos;
    const { turn } = this;
    const { heard } = progress.activityOf(turn.originId);
    const isNews = heard !== this.heard;
    const key = `working ${turn.originId}`;
    this.heard = heard;
    if (!isNews && (receipts.has(key) || previews.of(turn.id))) return;
    await store.write(() => {
      if (!tasks.isActive(turn.originId)) return;
      receipts.issue(key);
      const text = isNews
        ? say`Got it. I will take that into account.`
        : say`I am working on it. \`!stop\` stops it.`;
      outbox.add(turn, { kind: "notice", text });
    });
  }

  private async post(
    channel: Channel,
    place: Place,
    content: Omit<Outgoing, "key">,
    isStatus: boolean,
  ): Promise<Delivery> {
    const { store, previews, tasks } = this.deps.context.repos;
    const { id, originId, chatId, replyTo } = this.turn;
    const key = await store.write(() => {
      // Nothing would take down a message of a task that has just ended.
      const key = tasks.isActive(originId) ? previews.announce(id, chatId) : undefined;
      if (isStatus) previews.markAsStatus(id);
      return key;
    });
    if (!key) return { kind: "refused", remedy: "The task has ended." };
    const delivery = await channel.send(place, { ...content, key, replyTo: replyTo ?? undefined });
    await store.write(() => {
      if (delivery.kind === "sent") previews.confirm(id, delivery.id);
      else if (delivery.kind !== "unconfirmed") previews.forget(id);
    });
    return delivery;
  }
}
