import type { Agent } from "node:http";
import { WebSocket } from "ws";
import { z } from "zod";
import { networkFault } from "../network.ts";
import { ChannelError } from "../port.ts";
import { parseJson } from "../shared/json.ts";
import { GatewayOpcodes as Op } from "./sdk.ts";

const GREETING_TIMEOUT_MS = 30_000;
const CLOSE_TIMEOUT_MS = 1000;

const frameSchema = z.object({
  op: z.number(),
  d: z.unknown().optional(),
  s: z.number().nullish(),
  t: z.string().nullish(),
});
const helloSchema = z.object({ heartbeat_interval: z.number().min(1).max(3_600_000) });

export interface Dispatch {
  readonly name: string;
  readonly data: unknown;
  readonly sequence: number;
}

export type Ending =
  /** Discord asks for a fresh connection, or Foyer is stopping. */
  | { readonly kind: "asked" }
  | { readonly kind: "invalidSession" }
  | { readonly kind: "closed"; readonly code: number }
  | { readonly kind: "failed"; readonly error: unknown };

export interface SocketListener {
  dispatch(event: Dispatch): void;
  /** It may be called more than once. */
  ended(ending: Ending): void;
}

/** One connection to Discord's gateway. It answers the hello with `login`, and keeps up the heartbeat. */
export class Socket {
  readonly #socket: WebSocket;
  readonly #greetingTimer = setTimeout(
    () => this.#fail("Discord did not open the connection in time."),
    GREETING_TIMEOUT_MS,
  );
  #heartbeatTimer: NodeJS.Timeout | undefined;
  #isAnswered = true;
  #sequence: number | null = null;

  constructor(
    url: URL,
    agent: Agent | undefined,
    private readonly login: object,
    private readonly listener: SocketListener,
  ) {
    this.#socket = new WebSocket(new URL("?v=10&encoding=json", url), { agent, perMessageDeflate: false })
      .on("message", (data) => this.#read(String(data)))
      .on("error", (error) => this.#fail(`No connection to Discord (${networkFault(error).reason}).`))
      .on("close", (code) => listener.ended({ kind: "closed", code }));
  }

  /** A normal close ends the session. After any other, it can be resumed. */
  async close(manner: "goodbye" | "cut"): Promise<void> {
    const socket = this.#socket.removeAllListeners("message");
    clearTimeout(this.#greetingTimer);
    clearTimeout(this.#heartbeatTimer);
    if (manner === "cut" || socket.readyState !== WebSocket.OPEN) return socket.terminate();

    const timer = setTimeout(() => socket.terminate(), CLOSE_TIMEOUT_MS);
    await new Promise((resolve) => socket.once("close", resolve).close(1000));
    clearTimeout(timer);
  }

  #read(text: string): void {
    const frame = frameSchema.safeParse(parseJson(text)).data;
    if (frame?.op === Op.Hello) this.#greet(frame.d);
    else if (frame?.op === Op.Heartbeat) this.#send({ op: Op.Heartbeat, d: this.#sequence });
    else if (frame?.op === Op.HeartbeatAck) this.#isAnswered = true;
    else if (frame?.op === Op.Reconnect) this.listener.ended({ kind: "asked" });
    else if (frame?.op === Op.InvalidSession) {
      this.listener.ended({ kind: frame.d === true ? "asked" : "invalidSession" });
    } else if (frame?.op === Op.Dispatch && frame.t && frame.s) {
      if (frame.t === "READY" || frame.t === "RESUMED") clearTimeout(this.#greetingTimer);
      this.#sequence = frame.s;
      this.listener.dispatch({ name: frame.t, data: frame.d, sequence: frame.s });
    }
  }

  #greet(data: unknown): void {
    const intervalMs = helloSchema.safeParse(data).data?.heartbeat_interval;
    if (!intervalMs || this.#heartbeatTimer) return;
    // Discord asks for a random first beat, so that its bots do not all beat at once.
    this.#heartbeatTimer = setTimeout(() => this.#beat(intervalMs), intervalMs * Math.random());
    this.#send(this.login);
  }

  #beat(intervalMs: number): void {
    if (this.#isAnswered) {
      this.#isAnswered = false;
      this.#send({ op: Op.Heartbeat, d: this.#sequence });
      this.#heartbeatTimer = setTimeout(() => this.#beat(intervalMs), intervalMs);
    } else {
      this.#fail("Discord stopped answering heartbeats.");
    }
  }

  /** A frame that cannot be sent is followed by the socket's own error. */
  #send(frame: object): void {
    this.#socket.send(JSON.stringify(frame), () => {});
  }

  #fail(message: string): void {
    this.listener.ended({ kind: "failed", error: new ChannelError(message) });
  }
}
