import { basename, join } from "node:path";
import { z } from "zod";
import type { Chat } from "../../core/chats/chats.ts";
import { Refusal } from "../../core/errors.ts";
import { readInside } from "../../core/files/confined.ts";
import type { Records } from "../../core/records.ts";
import type { Tool } from "../../core/tools/tool.ts";
import { imageTypeOf } from "../../core/turns/file-view.ts";
import type { Workspaces } from "../../core/workspaces.ts";
import { locate, needOf, pathInput } from "./locate.ts";

const MAX_BYTES = 50 * 1024 * 1024;
const input = z.object({ path: pathInput });

export function fileSend(
  workspaces: Workspaces,
  { store, outbox }: Records,
  takesFiles: (chat: Chat) => boolean,
): Tool<z.infer<typeof input>> {
  return {
    name: "file_send",
    description: "Send a file or an image to this chat, as an attachment.",
    input,
    scope: "files.send",
    readOnly: false,
    sendsMessage: true,
    plan({ path }, { turn, chat }) {
      const file = locate(path, workspaces.foldersOf(chat));
      if (turn.tokenId !== null || !takesFiles(chat))
        throw new Refusal(
          `This chat takes no files. Tell the asker that it is at ${join(file.folder.root, file.relative)}.`,
        );
      const reading = needOf("files.read", file, chat);
      return {
        need: {
          resource: reading.resource,
          aliases: reading.aliases,
          reads: true,
          free: file.folder.kind === "own",
        },
        also: [reading],
        async run() {
          const found = readInside(file.folder.root, file.relative, MAX_BYTES);
          if (!found?.whole)
            throw new Refusal(`${file.path} ${found ? "is larger than 50 MB" : "does not exist"}.`);
          const mediaType = imageTypeOf(found.bytes) ?? "application/octet-stream";
          await store.write(() =>
            outbox.addFile(turn, { name: basename(file.relative), mediaType, content: found.bytes }),
          );
          return `${file.path} is on its way to this chat.`;
        },
      };
    },
  };
}
