import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { Readable } from "node:stream";
import type { Attachment, Channel, Delivery, Files, Formatter, Inbox, Outgoing, Place } from "../port.ts";
import { permanentError } from "../shared/requests.ts";

/** The channel of the terminal and the API. It only holds uploads: callers read messages from their sessions. */
export class LocalChannel implements Channel {
  readonly format: Formatter = (markdown) => [{ markup: markdown, plain: markdown, hasLinks: false }];

  readonly files: Files = {
    maxDownloadBytes: Number.POSITIVE_INFINITY,
    maxUploadBytes: Number.POSITIVE_INFINITY,
    download: async (ref) => {
      const upload = this.uploads.get(ref);
      if (!upload) throw permanentError("its upload was interrupted");
      if (upload.state === "left") this.uploads.delete(ref);
      upload.state = "read";
      return Readable.from([upload.content]);
    },
    send: async () => ({ kind: "refused", remedy: "The terminal and the API take text only." }),
  };

  private readonly uploads = new Map<string, Upload>();

  /** There is nothing to connect to: callers hand their messages to the gateway themselves. */
  async listen(inbox: Inbox, signal: AbortSignal): Promise<void> {
    inbox.connected({ id: "foyer", name: "Foyer", warnings: [] });
    if (!signal.aborted) await once(signal, "abort");
  }

  async send(_to: Place, message: Outgoing): Promise<Delivery> {
    return { kind: "sent", id: message.key };
  }

  async directChat(userId: string): Promise<string> {
    return userId;
  }

  /** Makes ready for one message: its id, and its files as attachments. Close it afterwards. */
  open(files: readonly { name: string; mediaType: string; content: Uint8Array }[]): Exchange {
    const id = randomUUID();
    const attachments = files.map(({ name, mediaType, content }, index) => {
      const ref = `${id}/${index}`;
      this.uploads.set(ref, { content, state: "unread" });
      return { ref, name, mediaType, bytes: content.length };
    });
    return {
      id,
      attachments,
      close: (awaited = []) => {
        for (const { ref } of attachments) {
          const upload = this.uploads.get(ref);
          if (upload?.state === "unread" && awaited.some((file) => file.ref === ref)) upload.state = "left";
          else this.uploads.delete(ref);
        }
      },
    };
  }
}

export interface Exchange {
  readonly id: string;
  readonly attachments: readonly Attachment[];
  /** A caller may go as soon as the message is accepted, so files that are still `awaited` stay until they are read. */
  close(awaited?: readonly { ref: string }[]): void;
}

interface Upload {
  readonly content: Uint8Array;
  /** `left` is unread, and its caller has gone. */
  state: "unread" | "read" | "left";
}
