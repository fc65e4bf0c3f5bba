import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { demand, Refusal } from "./refusal.ts";
import type { World } from "./world.ts";

const MESSAGE_TOPIC = "/v1.0/im/bot/messages/get";

/** The Stream gateway. It pushes each message once, to a socket that is open at that moment. */
export class Stream {
  /** While true, upgrades are answered with a 503. */
  refusesUpgrades = false;
  /** While set, upgrades wait for it. */
  upgradeGate: Promise<void> | undefined;
  /** While false, sockets stay open but answer no ping. */
  answersPings = true;
  onUpgrade = (): void => {};
  pingsHeard = 0;
  /** The sockets that get messages, and those that were told to disconnect. */
  readonly live = new Set<WebSocket>();
  readonly retired = new Set<WebSocket>();
  /** The data of each answer, by the id of its frame. */
  readonly answers = new Map<string, unknown>();

  readonly #server = new WebSocketServer({ noServer: true, autoPong: false });
  readonly #tickets = new Set<string>();
  readonly #pushed = new Set<string>();

  constructor(private readonly world: World) {}

  register({ clientId, clientSecret, subscriptions }, origin: string): object {
    if (clientId !== this.world.clientId || clientSecret !== this.world.clientSecret)
      throw new Refusal(401, "authFailed", "鉴权失败");
    const subscribes = subscriptions?.some(
      ({ type, topic }) => type === "CALLBACK" && topic === MESSAGE_TOPIC,
    );
    demand(subscribes, "subscriptions.invalid");
    const ticket = randomUUID();
    this.#tickets.add(ticket);
    return { endpoint: `${origin.replace("http", "ws")}/connect`, ticket };
  }

  async upgrade(request: IncomingMessage, connection: Duplex, head: Buffer): Promise<void> {
    connection.on("error", () => {});
    this.onUpgrade();
    const url = new URL(request.url, "http://fake");
    const isValid = url.pathname === "/connect" && this.#tickets.delete(url.searchParams.get("ticket"));
    if (!isValid) this.world.violations.push("A socket came without a fresh ticket.");
    if (!isValid || this.refusesUpgrades)
      return void connection.end(`HTTP/1.1 ${isValid ? 503 : 401} Refused\r\nContent-Length: 0\r\n\r\n`);

    await this.upgradeGate;
    this.#server.handleUpgrade(request, connection, head, (socket) => this.#admit(socket));
  }

  /** Gives the frame's id. Without a socket, the message is lost. */
  deliver(message: object, sockets = this.live): string {
    return this.push("CALLBACK", MESSAGE_TOPIC, message, sockets);
  }

  push(type: string, topic: string, data: unknown, sockets = this.live): string {
    const messageId = randomUUID();
    const headers = { topic, messageId, contentType: "application/json", time: String(Date.now()) };
    this.#pushed.add(messageId);
    this.sendRaw(JSON.stringify({ specVersion: "1.0", type, headers, data: JSON.stringify(data) }), sockets);
    return messageId;
  }

  sendRaw(frame: string | Buffer, sockets = this.live): void {
    [...sockets].at(-1)?.send(frame);
  }

  /** Sends the routine `disconnect` frame. The sockets stay open until `drop(retired)`. */
  retire(): void {
    const headers = { topic: "disconnect", contentType: "application/json" };
    for (const socket of this.live) {
      socket.send(JSON.stringify({ type: "SYSTEM", headers, data: '{"reason":"connection is expired"}' }));
      this.retired.add(socket);
    }
    this.live.clear();
  }

  drop(sockets: Iterable<WebSocket> = [...this.live, ...this.retired]): void {
    for (const socket of sockets) {
      this.live.delete(socket);
      socket.terminate();
    }
  }

  #admit(socket: WebSocket): void {
    this.live.add(socket);
    socket.on("error", () => {});
    socket.on("close", () => this.live.delete(socket) || this.retired.delete(socket));
    socket.on("message", (frame) => this.#read(String(frame)));
    socket.on("ping", () => {
      this.pingsHeard++;
      if (!this.answersPings) return;
      socket.pong();
    });
  }

  #read(frame: string): void {
    try {
      const { code, headers, data } = JSON.parse(frame);
      demand(code === 200 && headers.contentType === "application/json", "malformed");
      demand(this.#pushed.has(headers.messageId) && typeof data === "string", "unasked");
      this.answers.set(headers.messageId, JSON.parse(data));
    } catch {
      this.world.violations.push(`Not an answer to a push: ${frame}`);
    }
  }
}
