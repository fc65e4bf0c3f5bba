import { basename, extname, join, relative as relativeTo } from "node:path";
import { z } from "zod";
import type { Chat } from "../../core/chats/chats.ts";
import { Refusal } from "../../core/errors.ts";
import { existsInside, readInside, writeInside } from "../../core/files/confined.ts";
import { NO_ROOM, roomBeyondReserve } from "../../core/files/disk.ts";
import { imageTypeOf } from "../../core/files/media-types.ts";
import { isWithin } from "../../core/files/paths.ts";
import { keptNotice } from "../../core/outbox/outbox.ts";
import type { PermissionRequest } from "../../core/permissions/request.ts";
import type { Repositories } from "../../core/repositories.ts";
import { counted } from "../../core/text.ts";
import type { Result, Tool, ToolContext } from "../../core/tools/tool.ts";
import type { Workspaces } from "../../core/workspaces.ts";
import { type Located, locate, needOf, pathInput, refuseGit } from "./locate.ts";
import { say } from "./phrases.ts";
import { currentVersion, MAX_COPY_BYTES, type SentCopies } from "./sent-copies.ts";

/** A file waits for its chat in the database, so a larger one is not offered to any platform. */
const MAX_SENT_BYTES = 50 * 1024 * 1024;

type Requester = Pick<ToolContext, "turn" | "chat">;

/** A new file that a tool is about to make. */
export interface Deliverable {
  /** The permissions to save and send it, for a plan's `also`. They are free unless a rule denies them. */
  readonly needs: readonly [write: PermissionRequest, ...send: PermissionRequest[]];
  /** Saves and sends it. The media type goes by the content and the name, unless it is given. */
  deliver(content: Uint8Array, mediaType?: string, alongside?: OnQueued): Promise<Result>;
}

/** Runs inside the write that queues the file, so that a crash leaves both or neither. */
type OnQueued = (path: string) => void;

/** The one way in which a tool hands a file to its chat. */
export class Deliverables {
  constructor(
    private readonly workspaces: Workspaces,
    private readonly repos: Pick<Repositories, "store" | "turns">,
    private readonly takesFiles: (chat: Chat) => boolean,
    private readonly copies: SentCopies,
  ) {}

  /** Touches nothing yet. A name that is taken gets a number, so no file is ever replaced. */
  plan(path: string, asking: Requester): Deliverable {
    const planned = this.vacancy(path, asking.chat);
    const writing = { ...needOf("files.write", planned, asking.chat), free: true };
    return {
      needs: [writing, ...this.needsToSend(planned, asking)],
      deliver: async (content, mediaType, alongside) => {
        // Another turn may have taken the name while this file was being made.
        const file = this.vacancy(path, asking.chat);
        writeInside(file.folder.root, file.relative, content);
        const created = `Created ${file.path} (${counted(content.length, "byte")}).`;
        const sent = await this.send(file, asking, mediaType, alongside);
        return { ...sent, text: `${created} ${sent.text}` };
      },
    };
  }

  /** Nothing, in a chat that takes no files. */
  needsToSend(file: Located, asking: Requester): PermissionRequest[] {
    return this.isSentIn(asking) ? [sendingNeed(file, asking.chat)] : [];
  }

  /** Sends an existing file. The gate has already allowed it. */
  async send(file: Located, asking: Requester, knownType?: string, alongside?: OnQueued): Promise<Result> {
    const isSent = this.isSentIn(asking);
    const version = currentVersion(file);
    const found = readInside(file.folder.root, file.relative, isSent ? MAX_SENT_BYTES : MAX_COPY_BYTES);
    if (!found || !version) throw new Refusal(`${file.path} does not exist.`);
    const name = basename(file.relative);
    const mediaType = knownType ?? (await mediaTypeOf(name, found.bytes));
    const sent = [{ path: file.path, mediaType, version }];
    const onHost = join(file.folder.root, file.relative);
    const { store, turns } = this.repos;
    const queue = (add?: () => void): Promise<void> =>
      store.write(() => {
        alongside?.(file.path);
        add?.();
      });
    if (!isSent) {
      await queue(() => {
        if (asking.turn.deliver.to === "caller") this.copies.keep(asking.turn.id, file.path, version, found);
      });
      return {
        text: `This chat takes no files, but the companion offers it as a download. On the server it is at ${onHost}.`,
        sent,
      };
    }

    const { root } = this.workspaces;
    const keptAt = isWithin(onHost, root) ? join(basename(root), relativeTo(root, onHost)) : file.path;
    if (found.whole) {
      // It is written to the database's log, and from there to the database.
      if (2 * found.size > roomBeyondReserve(store.path))
        throw new Refusal(say`${file.path} is in this chat's files, but was not sent: ${NO_ROOM}.`);
      await queue(() => turns.sendFile(asking.turn, { name, mediaType, content: found.bytes, keptAt }));
      return { text: `${file.path} is on its way to this chat.`, sent };
    }
    const text = keptNotice(keptAt, say`I send files of up to ${MAX_SENT_BYTES / 2 ** 20} MB.`);
    await queue(() => turns.notify(asking.turn, { kind: "notice", text }));
    return { text: `${file.path} is too large to send. The chat has been told where it is.`, sent };
  }

  private isSentIn({ turn, chat }: Requester): boolean {
    return turn.deliver.to !== "caller" && this.takesFiles(chat);
  }

  private vacancy(path: string, chat: Chat): Located {
    const folders = this.workspaces.foldersOf(chat);
    const extension = extname(path);
    const stem = path.slice(0, path.length - extension.length);
    for (let number = 1; ; number++) {
      const file = locate(number === 1 ? path : `${stem}-${number}${extension}`, folders);
      if (file.folder.kind !== "own")
        throw new Refusal(`This file is made in the chat's own folder, not in ${file.folder.name}/.`);
      refuseGit(file);
      if (!existsInside(file.folder.root, file.relative)) return file;
    }
  }
}

function sendingNeed(file: Located, chat: Chat): PermissionRequest {
  const { resource, aliases } = needOf("files.read", file, chat);
  return { scope: "files.send", resource, aliases, reads: true, free: file.folder.kind === "own" };
}

async function mediaTypeOf(name: string, start: Buffer): Promise<string> {
  const { default: mime } = await import("mime");
  // A platform would refuse a picture or a recording that is not what its name says.
  const byName = mime.getType(name)?.match(/^(text|application)\/.*/)?.[0];
  return imageTypeOf(start) ?? byName ?? "application/octet-stream";
}

const input = z.object({ path: pathInput });

export function fileSend(workspaces: Workspaces, deliverables: Deliverables): Tool<z.infer<typeof input>> {
  return {
    name: "file_send",
    description: "Send a file or an image to this chat, as an attachment.",
    keywords: "attach attachment upload deliver PDF 发送文件 附件 上传 发给我 传给我",
    topic: "sending and searching files",
    input,
    scope: "files.send",
    readOnly: false,
    sendsMessage: true,
    plan({ path }, context) {
      const file = locate(path, workspaces.foldersOf(context.chat, context.turn.thread));
      return {
        need: sendingNeed(file, context.chat),
        also: [needOf("files.read", file, context.chat)],
        run: () => deliverables.send(file, context),
      };
    },
  };
}
