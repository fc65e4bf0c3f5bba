import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { type JSONRPCMessage, JSONRPCMessageSchema } from "@modelcontextprotocol/sdk/types.js";

const MAX_MESSAGES = 1000;
const WINDOW_MS = 5000;

/** In place of the standard's own, which logs every message, and neither checks an origin nor counts. */
export class FrameTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;

  private count = 0;
  private countedSince = 0;

  constructor(
    private readonly frame: HTMLIFrameElement,
    /** "null" for a sandbox. */
    private readonly origin: string,
    private readonly onFlood: () => void,
  ) {}

  async start(): Promise<void> {
    addEventListener("message", this.hear);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.frame.contentWindow?.postMessage(message, this.origin === "null" ? "*" : this.origin);
  }

  async close(): Promise<void> {
    removeEventListener("message", this.hear);
    this.onclose?.();
  }

  private readonly hear = (event: MessageEvent): void => {
    if (!event.source || event.source !== this.frame.contentWindow || event.origin !== this.origin) return;
    if (event.timeStamp - this.countedSince > WINDOW_MS)
      [this.count, this.countedSince] = [0, event.timeStamp];
    const message =
      ++this.count > MAX_MESSAGES ? this.onFlood() : JSONRPCMessageSchema.safeParse(event.data).data;
    if (message) this.onmessage?.(message);
  };
}
