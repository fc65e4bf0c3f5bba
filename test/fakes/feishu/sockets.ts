import { randomUUID } from "node:crypto";
import type { IncomingMessage } from "node:http";
import type { Duplex } from "node:stream";
import { type WebSocket, WebSocketServer } from "ws";
import { CONTROL, DATA, decode, encode, SERVICE } from "./frames.ts";
import { TENANT } from "./world.ts";

const FRAGMENT_BYTES = 2000;

/** The long connection. An event that was not acknowledged is delivered again on the next one. */
export class Sockets {
  opened = 0;
  pingsAnswered = 0;
  pingIntervalSeconds = 120;
  /** What becomes of a request to open a socket. */
  upgrades: "accept" | "refuse" | "hang" = "accept";
  /** Every acknowledgement, with the id of the message or event that it is about. */
  readonly acks: { subject: string; code: number }[] = [];
  /** Every connection that is still open, whether or not its handshake is over. */
  readonly streams = new Set<Duplex>();

  readonly #violations: string[];
  readonly #server = new WebSocketServer({ noServer: true });
  readonly #tickets = new Set<string>();
  readonly #live = new Set<WebSocket>();
  readonly #pending = new Map<string, { subject: string; payload: Buffer }>();

  constructor(violations: string[]) {
    this.#violations = violations;
  }

  get current(): WebSocket | undefined {
    return [...this.#live].findLast((socket) => socket.readyState === socket.OPEN);
  }

  get #config() {
    return {
      PingInterval: this.pingIntervalSeconds,
      ReconnectCount: -1,
      ReconnectInterval: 0.01,
      ReconnectNonce: 0,
    };
  }

  /** An address that is good for one connection. */
  endpoint(origin: string) {
    const path = `/ws/v2?ticket=${randomUUID()}&device_id=1&service_id=${SERVICE}`;
    this.#tickets.add(path);
    return { URL: origin.replace("http", "ws") + path, ClientConfig: this.#config };
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    this.streams.add(stream);
    stream.on("close", () => this.streams.delete(stream));
    if (this.upgrades === "hang") stream.on("end", () => stream.destroy()).resume();
    else if (this.upgrades === "refuse" || !this.#tickets.delete(request.url))
      stream.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    else this.#server.handleUpgrade(request, stream, head, (socket) => this.#welcome(socket));
  }

  #welcome(socket: WebSocket): void {
    this.opened += 1;
    this.#live.add(socket);
    socket.on("error", () => {});
    socket.on("close", () => this.#live.delete(socket));
    socket.on("message", (bytes: Buffer) => this.#take(socket, bytes));
    for (const id of this.#pending.keys()) this.#deliver(id);
  }

  #take(socket: WebSocket, bytes: Buffer): void {
    const { service, headers, payload } = decode(bytes);
    if (service !== SERVICE) this.#violations.push(`A frame for service ${service}`);
    if (headers.type === "ping") {
      socket.send(encode(CONTROL, { type: "pong" }, JSON.stringify(this.#config)));
      this.pingsAnswered += 1;
      return;
    }
    const { code } = JSON.parse(payload);
    this.acks.push({ subject: this.#pending.get(headers.message_id)?.subject, code });
    if (code === 200) this.#pending.delete(headers.message_id);
  }

  /** Gives the subject that its acknowledgement will have. */
  emit(type: string, event: unknown, subject: string = randomUUID()): string {
    const id = randomUUID();
    const header = { event_id: id, event_type: type, tenant_key: TENANT, create_time: String(Date.now()) };
    this.#pending.set(id, {
      subject,
      payload: Buffer.from(JSON.stringify({ schema: "2.0", header, event })),
    });
    this.#deliver(id);
    return subject;
  }

  /** A long event comes in fragments, the last one first. */
  #deliver(id: string): void {
    const { payload } = this.#pending.get(id);
    const sum = Math.ceil(payload.length / FRAGMENT_BYTES);
    for (let seq = sum - 1; seq >= 0; seq--) {
      const fragment = payload.subarray(seq * FRAGMENT_BYTES, (seq + 1) * FRAGMENT_BYTES);
      this.current?.send(encode(DATA, { type: "event", message_id: id, trace_id: id, sum, seq }, fragment));
    }
  }

  garble(): void {
    const event = { type: "event", message_id: "garbled", sum: 1, seq: 0 };
    const frames = [
      "not a frame",
      Buffer.from([0xff, 0xff, 0xff]),
      encode(CONTROL, { type: "pong" }, "{"),
      encode(9, { type: "novelty" }, "{}"),
      encode(DATA, { ...event, seq: 5 }, "{}"),
      ...["7", "[]", "{"].map((payload) => encode(DATA, event, payload)),
    ];
    for (const frame of frames) this.current?.send(frame);
    this.emit("im.novelty.created_v1", {});
    this.emit("im.message.receive_v1", { message: null });
  }

  /** Hours pass, and Feishu gives up on what was not acknowledged. */
  giveUp(): void {
    this.#pending.clear();
  }

  /** The current socket stays open but carries nothing any more. */
  stall(): void {
    const socket = this.current;
    this.#live.delete(socket);
    socket.removeAllListeners("message");
  }

  dropAll(): void {
    this.#live.clear();
    for (const stream of this.streams) stream.destroy();
  }
}
