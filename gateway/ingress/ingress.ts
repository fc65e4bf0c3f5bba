import type { ChatInfo, Inbound, Message, Moved, Press } from "../../channels/port.ts";
import { type Chat, isGroup } from "../../runtime/core/chats/chats.ts";
import { moveChat } from "../../runtime/core/chats/move.ts";
import { lines, type Words } from "../../runtime/core/language/phrase.ts";
import { RateLimiter } from "../../runtime/core/rate-limiter.ts";
import { StorageError } from "../../runtime/core/store/store.ts";
import { addressOf } from "../address.ts";
import type { Basics } from "../basics.ts";
import type { Accept, Link, Source } from "../connections/link.ts";
import type { Windows } from "../egress/windows.ts";
import { isAddressed } from "./addressing.ts";
import type { Admission } from "./admission.ts";
import type { Call, Commands, Invocation } from "./commands.ts";
import type { Keeper } from "./keeper.ts";
import { floodNotice, floodStart, sizeRefusal } from "./limits.ts";
import type { Revisions } from "./revisions.ts";

/** What the sender is told at once, if anything. */
type Notice = Words | undefined;

/** Decides what becomes of everything that arrives. Each event is decided and stored in one write. */
export class Ingress {
  private readonly floods: RateLimiter;

  constructor(
    private readonly basics: Basics,
    private readonly admission: Admission,
    private readonly commands: Commands,
    private readonly keeper: Keeper,
    private readonly revisions: Revisions,
    private readonly windows: Windows,
  ) {
    this.floods = new RateLimiter(basics.clock);
  }

  /** Only a failing disk holds a batch back. An event that trips Foyer up would otherwise block its channel for ever. */
  readonly accept: Accept = async (source, events) => {
    const stored = events.map((event) =>
      this.acceptOne(source, event).catch((error: unknown) => {
        if (error instanceof StorageError) throw error;
        this.basics.owners.reportFault(error, `taking in a message from ${source.link.id}`);
      }),
    );
    await Promise.all(stored);
    for (const event of events) {
      if (event.kind === "message")
        this.basics.log.debug({ channel: source.link.id, id: event.id }, "Received");
    }
  };

  private acceptOne(source: Source, event: Inbound): Promise<void> {
    return this.basics.records.store.write(() => {
      if (event.kind === "joined") this.takeJoin(source.link, event.chat);
      else if (event.kind === "moved") this.takeMove(source.link, event);
      else if (event.kind === "revision") this.revisions.follow(source.link, event);
      else
        this.takeMessage(source, event.kind === "press" ? asCommand(event, this.basics.clock.now()) : event);
    });
  }

  private takeMessage({ link, botId }: Source, message: Message): void {
    const { sender } = message;
    if (sender.kind === "self" || (sender.kind === "bot" && message.chat.kind === "direct")) return;

    const { records } = this.basics;
    const account = addressOf(link.id, sender.id);
    const chat = this.meetChat(link, message);
    const spot = { chatId: chat.id, thread: message.thread ?? "" };
    const role = records.people.roleOf(account) ?? "guest";
    const invocation: Invocation = {
      link,
      chat,
      spot,
      account,
      role,
      actor: { kind: "person" },
      deliver: { to: "chat" },
      message: { senderName: sender.name, replyTo: traceOf(message) },
    };

    const call = message.forwardedFrom ? undefined : this.commands.parse(message.text);
    const isAsking = sender.kind === "person" && (call?.command || isAddressed(message, invocation, records));
    if (!isAsking && chat.mode !== "listen") return;

    const isNew = records.receipts.issue([link.id, botId, message.chat.id, message.id].join(" "));
    if (isNew && isAsking) {
      this.windows.open(link, message.chat.id, message.sentAt);
      const text = this.respond(message, call, invocation);
      if (text !== undefined) records.outbox.add(spot, { kind: "notice", text, replyTo: traceOf(message) });
    } else if (isNew) {
      this.keeper.keep(link, records.sessions.enter(spot), message);
    }
  }

  private respond(message: Message, call: Call | undefined, invocation: Invocation): Notice {
    const { account, chat, role } = invocation;
    const limit = this.basics.config.current.limits.messagesPerMinute;
    // Someone who has flooded must still be able to stop it.
    const isCounted = call?.name !== "stop";
    const sent = { id: `${message.chat.id} ${message.id}`, sentAt: message.sentAt };
    const minute = isCounted ? floodStart(this.floods, account, sent, limit) : undefined;
    if (minute !== undefined) {
      return this.basics.records.receipts.issue(`flood ${account} ${minute}`)
        ? floodNotice(limit)
        : undefined;
    }

    const isLetIn = isGroup(chat) ? chat.mode !== null : role !== "guest";
    if (!isLetIn && !call?.command?.worksOutside?.(role)) return this.admission.turnAway(chat);
    return call ? this.commands.run(call, invocation) : this.queueTurn(message, invocation);
  }

  private queueTurn(
    message: Message,
    { link, chat, spot, account, role, actor, deliver }: Invocation,
  ): Notice {
    const { people, sessions, turns } = this.basics.records;
    const tooLarge = sizeRefusal(message, this.basics.config.current.limits);
    if (tooLarge) return tooLarge;

    const refusals = message.attachments.flatMap((file) => this.keeper.refusalOf(link, file) ?? []);
    const notice = refusals.length > 0 ? lines(...refusals) : undefined;
    const hasMore = message.text !== "" || refusals.length < message.attachments.length;
    if (notice && !hasMore) return notice;

    const opensThread = isGroup(chat) && !message.thread && !message.traceless;
    const thread = opensThread ? link.channel.threads?.under(message.id) : undefined;
    const session = sessions.enter({ ...spot, thread: thread ?? spot.thread });
    const turnId = turns.submit({
      session,
      asker: { personId: people.meet(account, message.sender.name).personId, role },
      actor,
      work: { kind: "agent" },
      deliver,
      message: { replyTo: traceOf(message), album: message.album, opensThread: thread !== undefined },
    });
    this.keeper.keep(link, session, message, { turnId });
    return notice;
  }

  private takeJoin(link: Link, info: ChatInfo): void {
    const chat = info.kind === "group" ? this.meetGroup(link, info) : undefined;
    if (chat?.mode === null) this.admission.request(chat);
  }

  private takeMove(link: Link, { from, to }: Moved): void {
    const chat = this.basics.records.chats.find(addressOf(link.id, from));
    if (chat) moveChat(this.basics.records, chat.id, addressOf(link.id, to));
  }

  private meetChat(link: Link, { chat, sender }: Message): Chat {
    if (chat.kind === "group") return this.meetGroup(link, chat);
    const { people, chats } = this.basics.records;
    const person = people.meet(addressOf(link.id, sender.id), sender.name);
    return chats.meet(addressOf(link.id, chat.id), link.title, sender.name, person);
  }

  private meetGroup(link: Link, info: ChatInfo): Chat {
    const chat = this.basics.records.chats.meet(addressOf(link.id, info.id), link.title, info.title);
    return this.admission.followOutsiders(chat, info);
  }
}

/** The id to reply to, where there is a message in the chat. */
function traceOf(message: Message): string | undefined {
  return message.traceless ? undefined : message.id;
}

/** A press is its command, typed by whoever pressed. */
function asCommand({ id, value, ...where }: Press, sentAt: number): Message {
  return {
    ...where,
    kind: "message",
    id: `press ${id}`,
    sentAt,
    text: value,
    addressed: true,
    attachments: [],
    traceless: true,
  };
}
