import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { type Json, newId, type StoredMessage, type Workspace } from "./workspace.ts";

/** Socket Mode. Each frame goes to the newest live socket, or nowhere: nothing is kept for later. */
export class Sockets {
  opened = 0;
  pingsAnswered = 0;
  withholdHello = false;
  /** The ids of the messages, commands and presses whose envelopes were acknowledged. */
  readonly acknowledged = new Set<string>();
  readonly ephemeral: string[] = [];

  readonly #workspace: Workspace;
  readonly #server = new WebSocketServer({ noServer: true, autoPong: false });
  readonly #tickets = new Set<string>();
  readonly #live = new Set<WebSocket>();
  readonly #subjects = new Map<string, string>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  get current(): WebSocket | undefined {
    return [...this.#live].findLast((socket) => socket.readyState === socket.OPEN);
  }

  get open(): number {
    return this.#server.clients.size;
  }

  /** The path of a socket address, good for one connection. */
  issuePath(): string {
    const path = `/link/?ticket=${randomUUID()}`;
    this.#tickets.add(path);
    return path;
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    if (this.#tickets.delete(request.url ?? "")) {
      this.#server.handleUpgrade(request, stream, head, (socket) => this.#welcome(socket));
    } else {
      stream.end("HTTP/1.1 401 Unauthorized\r\n\r\n");
    }
  }

  #welcome(socket: WebSocket): void {
    this.opened += 1;
    socket.on("error", () => {});
    socket.on("close", () => this.#live.delete(socket));
    socket.on("message", (data) => this.#takeAck(JSON.parse(String(data))));
    socket.on("ping", (data) => {
      socket.pong(data);
      this.pingsAnswered += 1;
    });
    if (this.withholdHello) return;
    this.#live.add(socket);
    socket.send(JSON.stringify({ type: "hello", num_connections: this.#live.size }));
  }

  #takeAck(ack: { envelope_id: string; payload?: { text?: string } }): void {
    this.acknowledged.add(this.#subjects.get(ack.envelope_id) ?? ack.envelope_id);
    if (ack.payload?.text) this.ephemeral.push(ack.payload.text);
  }

  push(frame: string | Buffer): void {
    this.current?.send(frame);
  }

  sendEnvelope(type: string, subject: string, payload: Json, retry = 0): void {
    const id = randomUUID();
    this.#subjects.set(id, subject);
    const retries = { retry_attempt: retry, retry_reason: retry > 0 ? "timeout" : "" };
    this.push(JSON.stringify({ type, envelope_id: id, payload, ...(type === "events_api" && retries) }));
  }

  sendEvent(event: Json, retry = 0): string {
    const { team, conversations } = this.#workspace;
    const eventTs = String(event.ts ?? this.#workspace.nextTs());
    const payload = {
      type: "event_callback",
      team_id: team,
      event_id: newId("Ev"),
      is_ext_shared_channel: conversations.get(String(event.channel))?.shared ?? false,
      event: { event_ts: eventTs, ...event },
    };
    this.sendEnvelope("events_api", eventTs, payload, retry);
    return eventTs;
  }

  /** Tells the bot of a message in one of its chats. Outside direct chats, a mention is told twice. */
  announce(message: StoredMessage, retry = 0): void {
    const { bot } = this.#workspace;
    const { id, type, members } = this.#workspace.conversation(message.chat);
    if (!members.has(bot.id)) return;

    const event = { ...this.#workspace.describe(message), channel: id };
    this.sendEvent({ ...event, channel_type: type }, retry);
    if (type !== "im" && message.content.text.includes(`<@${bot.id}>`)) {
      this.sendEvent({ ...event, type: "app_mention", subtype: undefined }, retry);
    }
  }

  announceChange(message: StoredMessage, previous: Json): void {
    const change = { subtype: "message_changed", message: this.#workspace.describe(message) };
    this.#announceHidden(message.chat, { ...change, previous_message: previous });
  }

  announceDeletion(message: StoredMessage): void {
    const deletion = { subtype: "message_deleted", deleted_ts: message.id };
    this.#announceHidden(message.chat, { ...deletion, previous_message: this.#workspace.describe(message) });
  }

  #announceHidden(chat: string, fields: Json): void {
    const { id, type, members } = this.#workspace.conversation(chat);
    if (!members.has(this.#workspace.bot.id)) return;
    const ts = this.#workspace.nextTs();
    this.sendEvent({ type: "message", hidden: true, channel: id, channel_type: type, ts, ...fields });
  }

  /** The current socket stays open but carries nothing any more, not even the answer to a close. */
  stall(): void {
    const socket = this.current;
    if (!socket) return;
    this.#live.delete(socket);
    socket.removeAllListeners("ping").removeAllListeners("message");
    socket.close = () => {};
  }

  dropAll(): void {
    for (const socket of this.#server.clients) socket.terminate();
  }
}
