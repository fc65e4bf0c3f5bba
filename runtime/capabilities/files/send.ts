import { z } from "zod";
import type { Chat } from "../../core/chats/chats.ts";
import type { Records } from "../../core/records.ts";
import type { Tool } from "../../core/tools/tool.ts";
import type { Workspaces } from "../../core/workspaces.ts";
import { Deliverables, sendingNeed } from "./deliverable.ts";
import { locate, needOf, pathInput } from "./locate.ts";

const input = z.object({ path: pathInput });

export function fileSend(
  workspaces: Workspaces,
  records: Records,
  takesFiles: (chat: Chat) => boolean,
): Tool<z.infer<typeof input>> {
  const deliverables = new Deliverables(workspaces, records, takesFiles);
  return {
    name: "file_send",
    description: "Send a file or an image to this chat, as an attachment.",
    input,
    scope: "files.send",
    readOnly: false,
    sendsMessage: true,
    plan({ path }, context) {
      const file = locate(path, workspaces.foldersOf(context.chat));
      return {
        need: sendingNeed(file, context.chat),
        also: [needOf("files.read", file, context.chat)],
        run: () => deliverables.send(file, context),
      };
    },
  };
}
