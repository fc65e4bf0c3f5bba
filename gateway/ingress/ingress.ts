import type { ChatInfo, Feedback, Inbound, Message, Moved, Press } from "../../channels/port.ts";
import type { Reply } from "../../runtime/capabilities/capability.ts";
import { type Chat, isGroup } from "../../runtime/core/chats/chats.ts";
import { moveChat } from "../../runtime/core/chats/move.ts";
import type { Session } from "../../runtime/core/chats/sessions.ts";
import { type LocalizedText, lines } from "../../runtime/core/language/phrase.ts";
import { afterTurnsOpen } from "../../runtime/core/pacing.ts";
import { withMentions } from "../../runtime/core/people/mentions.ts";
import { RateLimiter } from "../../runtime/core/rate-limiter.ts";
import { StorageError } from "../../runtime/core/store/store.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { addressOf } from "../address.ts";
import { type Accept, channelOf, type InboundSource, type OpenChannel } from "../connections/open-channel.ts";
import type { GatewayContext } from "../context.ts";
import type { SendWindowTracker } from "../egress/send-windows.ts";
import type { Admission } from "./admission.ts";
import type { Answer, Commands, Invocation, ParsedCommand } from "./commands.ts";
import { isUnderMessage } from "./commands.ts";
import { floodNotice, floodStart, sizeRefusal } from "./limits.ts";
import { say } from "./phrases.ts";
import { Reactions } from "./reactions.ts";
import type { MessageRecorder } from "./recorder.ts";
import type { Revisions } from "./revisions.ts";
import { type Route, routeMessage } from "./routing.ts";
import { activeTasks, type Sender, showHeard, stoppable, stopTasks, stopWatching } from "./steering.ts";

/** What the sender is told at once, if anything. */
type Notice = LocalizedText | undefined;

/** Decides what becomes of everything that arrives. Each event is decided and stored in one write. */
export class Ingress {
  private readonly floods: RateLimiter;
  private readonly reactions: Reactions;

  constructor(
    private readonly context: GatewayContext,
    private readonly admission: Admission,
    private readonly commands: Commands,
    private readonly recorder: MessageRecorder,
    private readonly revisions: Revisions,
    private readonly windows: SendWindowTracker,
    private readonly runtime: Pick<Runtime, "waits" | "observers" | "ratings">,
  ) {
    this.reactions = new Reactions(context, recorder, runtime.observers, runtime.ratings);
    this.floods = new RateLimiter(context.clock);
  }

  /** Only a disk failure rejects a batch. An event that causes a bug would otherwise block its channel for ever. */
  readonly accept: Accept = async (source, events) => {
    const stored = events.map((event) =>
      this.acceptOne(source, event).catch((error: unknown) => {
        if (error instanceof StorageError) throw error;
        this.context.owners.reportFault(error, `taking in a message from ${source.openChannel.id}`);
      }),
    );
    await Promise.all(stored);
    await afterTurnsOpen();
    for (const event of events) {
      if (event.kind === "message")
        this.context.log.debug({ channel: source.openChannel.id, id: event.id }, "Received");
    }
  };

  private acceptOne(source: InboundSource, event: Inbound): Promise<void> {
    if (event.kind === "reaction") return this.reactions.accept(source.openChannel, event);
    return this.context.repos.store.write(() => {
      if (event.kind === "joined") this.handleJoin(source.openChannel, event.chat);
      else if (event.kind === "moved") this.handleChatMigration(source.openChannel, event);
      else if (event.kind === "revision") this.revisions.follow(source.openChannel, event);
      else if (event.kind === "feedback") this.handleFeedback(source.openChannel, event);
      else
        this.handleMessage(
          source,
          event.kind === "press" ? asCommand(event, this.context.clock.now()) : event,
        );
    });
  }

  private handleMessage({ openChannel, botId }: InboundSource, message: Message): void {
    const { sender } = message;
    if (sender.kind === "self" || (sender.kind === "bot" && message.chat.kind === "direct")) return;

    const { repos } = this.context;
    const account = addressOf(openChannel.id, sender.id);
    const chat = this.upsertChat(openChannel, message);
    const threadRef = { chatId: chat.id, thread: message.thread ?? "" };
    const known = repos.people.roleOf(account);
    const joins =
      !known && sender.kind === "person" && this.admission.admitThrough(chat, account, sender.name);
    const role = known ?? (joins ? "member" : "guest");
    const invocation: Invocation = {
      openChannel,
      chat,
      threadRef,
      account,
      role,
      actor: { kind: "person" },
      deliver: { to: "chat" },
      message: { senderName: sender.name, replyTo: traceOf(message), sentAt: message.sentAt },
    };

    const call = message.forwardedFrom
      ? undefined
      : (this.commands.parse(message.text) ?? this.commands.parseReply(message, invocation));
    const route = this.routeOf(message, call, invocation);
    if (route.to === "drop") return;

    const isNew = repos.receipts.issue([openChannel.id, botId, message.chat.id, message.id].join(" "));
    if (isNew && route.to !== "keep") {
      // A stranger in an unapproved group leaves no row.
      if (chat.mode !== null) repos.people.upsert(account, sender.name);
      repos.people.noteProfile(account, sender);
      this.windows.open(openChannel, message.chat.id, message.sentAt);
      const marked = this.withMentions(message, invocation);
      const asked = call?.command?.takesMentions ? this.commands.parse(marked.text) : call;
      const { text, isForChat } = this.respond(marked, asked, route, invocation);
      const privateRef = isGroup(chat) && !isForChat ? message.privateRef : undefined;
      if (text !== undefined)
        repos.outbox.add(threadRef, { kind: "notice", text, replyTo: traceOf(message), privateRef });
    } else if (isNew) {
      this.overhear(message, invocation);
    }
  }

  private overhear(message: Message, invocation: Invocation): void {
    const { id: platformId, sender, sentAt, addressed, quote } = message;
    const session = this.context.repos.sessions.enter(invocation.threadRef);
    const kept = this.recorder.keep(invocation.openChannel, session, message);
    if (!kept) return;
    const answersFoyer = addressed && quote !== undefined;
    const line = {
      ...replyOf(message, invocation),
      ...kept,
      platformId,
      author: sender.name,
      sentAt,
      answersFoyer,
    };
    for (const observer of this.runtime.observers) observer.heard(line);
  }

  /** Tells the agent who is meant. */
  private withMentions(message: Message, { openChannel, chat, role }: Invocation): Message {
    const { people } = this.context.repos;
    const isLetIn = isGroup(chat) ? chat.mode !== null : role !== "guest";
    if (!message.mentions || !isLetIn || message.forwardedFrom) return message;
    const meant = message.mentions
      .filter(({ kind }) => kind === "person")
      .map(({ id, name }) => people.upsert(addressOf(openChannel.id, id), name));
    return { ...message, text: withMentions(message.text, meant) };
  }

  private routeOf(message: Message, call: ParsedCommand | undefined, invocation: Invocation): Route {
    const { repos } = this.context;
    const { chat, threadRef, account, role } = invocation;
    const listens = chat.mode === "listen";
    if (message.sender.kind !== "person") return { to: listens ? "keep" : "drop" };
    if (call?.command) return { to: "start" };

    const session = repos.sessions.find(threadRef);
    const sender = { personId: repos.people.find(account)?.personId, role };
    const reply = replyOf(message, invocation);
    // Under a report, only what opens with someone else's name is not for Foyer.
    const answersReport = (): boolean =>
      !message.text.startsWith("@") && this.runtime.observers.some((observer) => observer.isRepliedTo(reply));
    return routeMessage({
      text: message.forwardedFrom ? "" : message.text,
      hasFiles: message.attachments.length > 0,
      isAddressed:
        message.addressed ||
        !isGroup(chat) ||
        this.followsUp(message, session, sender, reply) ||
        answersReport(),
      isInThread: reply.isInThread,
      listens,
      active: session ? activeTasks(repos, session, sender, message.quote?.id) : [],
      mayStop: () =>
        (reply.isInThread && answersReport()) ||
        (session !== undefined && stoppable(repos, session, sender).size > 0),
    });
  }

  /** Whether a message without a mention belongs to what its sender has asked. */
  private followsUp(
    message: Message,
    session: Session | undefined,
    { personId }: Sender,
    { isInThread }: Reply,
  ): boolean {
    const { repos, clock } = this.context;
    if (!session || personId === undefined) return false;
    // Only one part of an album or of a long paste carries the mention.
    const last = repos.turns.lastQueued(session.id);
    if (
      last?.album &&
      (last.album === message.album || (last.askerId === personId && last.readyAt > clock.now()))
    )
      return true;
    // By when it was sent, since catching up also brings what was said there before the first mention.
    return isInThread && repos.messages.hadAsked(session.id, personId, message.sentAt);
  }

  private respond(
    message: Message,
    call: ParsedCommand | undefined,
    route: Route,
    invocation: Invocation,
  ): Answer {
    const { account, chat, role } = invocation;
    const limit = this.context.config.current.limits.messagesPerMinute;
    // Someone over the rate limit must still be able to use `/stop`.
    const isCounted = call?.name !== "stop" && route.to !== "stop";
    const sent = { id: `${message.chat.id} ${message.id}`, sentAt: message.sentAt };
    const minute = isCounted ? floodStart(this.floods, account, sent, limit) : undefined;
    if (minute !== undefined) {
      const isNews = this.context.repos.receipts.issue(`flood ${account} ${minute}`);
      return { text: isNews ? floodNotice(limit) : undefined };
    }

    const isLetIn = isGroup(chat) ? chat.mode !== null : role !== "guest";
    if (!isLetIn && !call?.command?.worksOutside?.(role)) return { text: this.admission.refuseEntry(chat) };
    if (call) return this.commands.run(call, invocation);
    return { text: route.to === "stop" ? this.stop(invocation) : this.queueTurn(message, route, invocation) };
  }

  private stop(invocation: Invocation): Notice {
    const { repos, clock } = this.context;
    const { threadRef, account, role } = invocation;
    const sender = { personId: repos.people.find(account)?.personId, role };
    const tasks = stoppable(repos, repos.sessions.enter(threadRef), sender);
    stopTasks(
      repos,
      this.runtime.waits,
      threadRef.chatId,
      ({ originId }) => tasks.has(originId),
      clock.now(),
    );
    return stopWatching(this.runtime.observers, invocation, true) ?? say`Stopped.`;
  }

  private queueTurn(message: Message, route: Route, invocation: Invocation): Notice {
    const { openChannel, chat, threadRef, account, role, actor, deliver } = invocation;
    const { people, sessions, turns } = this.context.repos;
    const tooLarge = sizeRefusal(message, this.context.config.current.limits);
    if (tooLarge) return tooLarge;

    const refusals = message.attachments.flatMap((file) => this.recorder.refusalOf(openChannel, file) ?? []);
    const notice = refusals.length > 0 ? lines(...refusals) : undefined;
    const hasMore = message.text !== "" || refusals.length < message.attachments.length;
    if (notice && !hasMore) return notice;

    const opensThread = isGroup(chat) && !message.thread && !message.traceless;
    const thread = opensThread ? openChannel.channel.threads?.under(message.id) : undefined;
    const session = sessions.enter({ ...threadRef, thread: thread ?? threadRef.thread });
    const steers = route.to === "steer" && thread === undefined ? route.task : undefined;
    for (const observer of this.runtime.observers) observer.continued(replyOf(message, invocation), session);
    const turnId = turns.submit({
      session,
      asker: { personId: people.upsert(account, message.sender.name).personId, role },
      actor,
      work: { kind: "agent" },
      deliver,
      message: { replyTo: traceOf(message), album: message.album, opensThread: thread !== undefined },
      steers,
    });
    if (steers)
      showHeard(this.context.repos, steers, message.sender.name, this.recorder.textOf(message.text));
    this.recorder.keep(openChannel, session, message, { turnId });
    return notice;
  }

  /** Whoever can see an answer can rate it. */
  private handleFeedback(openChannel: OpenChannel, { key, sender, rating }: Feedback): void {
    const { outbox, chats, turns, people } = this.context.repos;
    const answer = outbox.withKey(key.replace(/-\d+$/, ""));
    if (!answer?.turnId || channelOf(chats.get(answer.chatId)) !== openChannel.id) return;
    const { personId } = people.upsert(addressOf(openChannel.id, sender.id), sender.name);
    this.runtime.ratings.set(turns.get(answer.turnId).originId, personId, rating);
  }

  private handleJoin(openChannel: OpenChannel, info: ChatInfo): void {
    const chat = info.kind === "group" ? this.upsertGroup(openChannel, info) : undefined;
    if (chat?.mode === null) this.admission.request(chat);
  }

  private handleChatMigration(openChannel: OpenChannel, { from, to }: Moved): void {
    const chat = this.context.repos.chats.find(addressOf(openChannel.id, from));
    if (chat) moveChat(this.context.repos, chat.id, addressOf(openChannel.id, to));
  }

  private upsertChat(openChannel: OpenChannel, { chat, sender }: Message): Chat {
    if (chat.kind === "group") return this.upsertGroup(openChannel, chat);
    const { people, chats } = this.context.repos;
    const person = people.upsert(addressOf(openChannel.id, sender.id), sender.name);
    return chats.upsert(addressOf(openChannel.id, chat.id), openChannel.title, sender.name, person);
  }

  private upsertGroup(openChannel: OpenChannel, info: ChatInfo): Chat {
    const chat = this.context.repos.chats.upsert(
      addressOf(openChannel.id, info.id),
      openChannel.title,
      info.title,
    );
    return this.admission.followOutsiders(chat, info);
  }
}

function replyOf({ quote }: Message, invocation: Invocation): Reply {
  return { ...invocation.threadRef, isInThread: isUnderMessage(invocation), quotedId: quote?.id };
}

/** The id to reply to, where there is a message in the chat. */
function traceOf(message: Message): string | undefined {
  return message.traceless ? undefined : message.id;
}

/** A button press is handled as its command, typed by whoever pressed. */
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
