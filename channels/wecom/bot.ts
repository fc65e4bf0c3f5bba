import type { ChatInfo, Network, Notes } from "../port.ts";
import { Recent } from "../shared/recent.ts";
import type { WecomSettings } from "./settings.ts";
import { type Answer, OFFLINE, type Socket } from "./socket.ts";

const GROUP_ID = /^wr[\w-]{22,}$/;

/** What the parts of the channel share. It outlasts each connection. */
export class Bot {
  /** WeCom has no other way in: whatever is sent goes over the connection that `listen` holds. */
  socket: Socket | undefined;
  /** By message id, the id of the frame that brought the message. A reply has to name it. */
  readonly requestIds = new Recent<string>(1000);
  /** By stream id, the request id under which the stream is open. */
  readonly openStreams = new Recent<string>(1000);
  /** When other connections took the bot over, newest last. */
  displacedAt: number[] = [];

  constructor(
    readonly settings: WecomSettings,
    readonly network: Network,
    private readonly notes: Notes,
  ) {}

  async request(command: string, body: object, requestId?: string): Promise<Answer> {
    return this.socket?.request(command, body, requestId) ?? OFFLINE;
  }

  /** Best effort, since the note only sharpens two guesses and the message matters more. */
  async heardFrom({ id, kind }: ChatInfo): Promise<void> {
    if (!this.hasHeardFrom(id)) await this.notes.set(this.noteKey(id), kind).catch(() => {});
  }

  hasHeardFrom(chatId: string): boolean {
    return this.notes.get(this.noteKey(chatId)) !== undefined;
  }

  /** Accounts and groups share one kind of id, so the shape decides only for a chat that has not written. */
  isGroup(chatId: string): boolean {
    const kind = this.notes.get(this.noteKey(chatId));
    return kind ? kind === "group" : GROUP_ID.test(chatId);
  }

  private noteKey(chatId: string): string {
    return `chat ${this.settings.botId} ${chatId}`;
  }
}
