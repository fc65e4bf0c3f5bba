import { once } from "node:events";
import type { FastifyReply } from "fastify";
import { type Clock, SECOND_MS } from "../../runtime/core/clock.ts";

const KEEP_ALIVE_MS = 15 * SECOND_MS;
/** A caller who has stopped reading is cut off there, since all that is sent to them waits in memory. */
const MAX_UNREAD_BYTES = 8 * 1024 * 1024;

/** The last keeps nginx from holding events back. */
const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-store",
  "x-accel-buffering": "no",
};

interface StreamEvent {
  readonly type: string;
  readonly [field: string]: unknown;
}

/** Server-sent events. The stream opens at the first one, so an earlier failure can still have its own status. */
export class EventStream {
  isOpen = false;
  private cancelKeepAlive = (): void => {};

  constructor(
    private readonly reply: FastifyReply,
    private readonly clock: Clock,
  ) {}

  send(event: StreamEvent): void {
    this.write(`event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`);
  }

  end(last: StreamEvent): void {
    this.send(last);
    this.cancelKeepAlive();
    this.reply.raw.end();
  }

  async drained(signal: AbortSignal): Promise<void> {
    if (this.reply.raw.writableNeedDrain) await once(this.reply.raw, "drain", { signal }).catch(() => {});
  }

  private write(text: string): void {
    if (!this.isOpen) {
      this.isOpen = true;
      this.reply.hijack();
      this.reply.raw.writeHead(200, HEADERS);
    }
    if (this.reply.raw.writableLength > MAX_UNREAD_BYTES) this.reply.raw.destroy();
    else this.reply.raw.write(text);
    // Proxies and clients drop a connection that is silent for long.
    this.cancelKeepAlive();
    this.cancelKeepAlive = this.clock.after(KEEP_ALIVE_MS, () => this.write(": still working\n\n"));
  }
}
