import { createWriteStream } from "node:fs";
import { pipeline } from "node:stream/promises";
import PQueue from "p-queue";
import { ChannelError } from "../../channels/port.ts";
import { literal } from "../../formatters/literal.ts";
import { backoffMs, Deadline, lifetime, retry } from "../../runtime/core/async.ts";
import type { StoredAttachment } from "../../runtime/core/chats/attachments.ts";
import { SECOND_MS } from "../../runtime/core/clock.ts";
import { codeOf, messageOf, Refusal } from "../../runtime/core/errors.ts";
import { createInside, removeInside } from "../../runtime/core/files/confined.ts";
import { NO_ROOM, roomBeyondReserve } from "../../runtime/core/files/disk.ts";
import { safeName } from "../../runtime/core/files/paths.ts";
import { type LocalizedText, mapText } from "../../runtime/core/language/phrase.ts";
import { shorten } from "../../runtime/core/text.ts";
import type { Turn } from "../../runtime/core/turns/turns.ts";
import type { Workspaces } from "../../runtime/core/workspaces.ts";
import { LOCAL } from "../address.ts";
import type { Connections } from "../connections/connections.ts";
import { channelOf, type OpenChannel } from "../connections/open-channel.ts";
import type { GatewayContext } from "../context.ts";
import { say } from "./phrases.ts";

const MEGABYTE = 1024 * 1024;
const AT_ONCE = 8;
const MAX_ATTEMPTS = 4;
const STALL_MS = 30 * SECOND_MS;

export function sizeProblem(maxBytes: number): LocalizedText {
  return say`it is larger than the ${Math.floor(maxBytes / MEGABYTE)} MB that I can take here`;
}

export function fileNotice(name: string, problem: LocalizedText): LocalizedText {
  const cause = mapText(problem, (text) => literal(text.replace(/\.$/, "")));
  return say`I could not take the file “${literal(shorten(name, 100))}”: ${cause}.`;
}

function isForRoom(error: unknown): boolean {
  return codeOf(error) === "ENOSPC" || (error instanceof Refusal && error.words === NO_ROOM);
}

/** Fetches attachments as soon as their message is stored, since their links expire. The table is the queue. */
export class Downloads {
  private readonly slots = new PQueue({ concurrency: AT_ONCE });
  private readonly running = new Map<number, Promise<void>>();
  private readonly life = lifetime();

  constructor(
    private readonly context: GatewayContext,
    private readonly connections: Connections,
    private readonly workspaces: Workspaces,
  ) {}

  maxBytes({ channel }: OpenChannel): number {
    return Math.min(
      channel.files?.maxDownloadBytes ?? 0,
      this.context.config.current.limits.fileMegabytes * MEGABYTE,
    );
  }

  fetchPending(): void {
    for (const attachment of this.context.repos.attachments.pending()) {
      this.settle(attachment).catch((error: unknown) =>
        this.context.owners.reportFault(error, "saving an attachment"),
      );
    }
  }

  /** Resolves once each file that the turn needs is saved, or given up. */
  async settledFor(turn: Turn): Promise<void> {
    await Promise.all(
      this.context.repos.attachments.pendingFor(turn).map((attachment) => this.settle(attachment)),
    );
  }

  async close(): Promise<void> {
    this.life.abort();
    await Promise.allSettled(this.running.values());
  }

  private settle(attachment: StoredAttachment): Promise<void> {
    const running =
      this.running.get(attachment.id) ??
      this.download(attachment).finally(() => this.running.delete(attachment.id));
    this.running.set(attachment.id, running);
    return running;
  }

  private async download(attachment: StoredAttachment): Promise<void> {
    const { store, chats, attachments, turns } = this.context.repos;
    const { signal } = this.life;
    const chat = chats.get(attachment.chatId);
    const path = `inbox/${attachment.id}-${safeName(attachment.name)}`;
    const channel =
      attachment.turnId !== null && turns.get(attachment.turnId).deliver.to === "caller"
        ? LOCAL
        : channelOf(chat);

    const attempt = async (): Promise<boolean> => {
      const openChannel = await this.connections.waitForChannel(channel, signal);
      if (openChannel)
        await this.slots.add(() =>
          this.save(openChannel, attachment.ref, this.workspaces.ownFolder(chat).root, path),
        );
      return openChannel !== undefined;
    };
    try {
      if (!(await retry(this.context.clock, signal, attempt, waitAfter))) return;
    } catch (error) {
      return signal.aborted ? undefined : this.giveUp(attachment, error);
    }
    const isWanted = await store.persist(() => attachments.markSaved(attachment.id, path), signal);
    if (!isWanted) removeInside(this.workspaces.ownFolder(chat).root, path);
  }

  /** The size is counted as it arrives, since the one that was announced may be missing or wrong. */
  private async save(openChannel: OpenChannel, ref: string, root: string, path: string): Promise<void> {
    const maxBytes = this.maxBytes(openChannel);
    const file = createWriteStream("", { fd: createInside(root, path), flush: true });
    const deadline = new Deadline(this.context.clock, STALL_MS, this.life.signal);

    async function* chunks(): AsyncGenerator<Uint8Array> {
      let bytes = 0;
      for await (const chunk of (await openChannel.channel.files?.download(ref, deadline.signal)) ?? []) {
        deadline.extend();
        bytes += chunk.length;
        if (bytes > maxBytes) throw new ChannelError(String(sizeProblem(maxBytes)), { permanent: true });
        if (chunk.length > roomBeyondReserve(root)) throw new Refusal(NO_ROOM);
        yield chunk;
      }
    }

    try {
      await pipeline(chunks, file);
    } catch (error) {
      removeInside(root, path);
      throw deadline.isOver ? new ChannelError("the download stalled") : error;
    } finally {
      deadline.clear();
    }
  }

  /** The agent learns of it from the attachment, and the asker from a notice. */
  private giveUp({ id, name, turnId }: StoredAttachment, error: unknown): Promise<void> {
    const { store, attachments, turns } = this.context.repos;
    const code = codeOf(error);
    const cause = code ? `it could not be saved on the server (${code})` : messageOf(error);
    const problem = isForRoom(error) ? NO_ROOM : cause;
    return store.persist(() => {
      if (!attachments.markFailed(id, String(problem))) return;
      if (turnId !== null)
        turns.notify(turns.get(turnId), { kind: "notice", text: fileNotice(name, problem) });
    }, this.life.signal);
  }
}

function waitAfter(error: unknown, failures: number): number | undefined {
  const known = error instanceof ChannelError ? error : undefined;
  if (known?.permanent || isForRoom(error) || failures === MAX_ATTEMPTS) return undefined;
  return known?.retryAfterMs ?? backoffMs(failures);
}
