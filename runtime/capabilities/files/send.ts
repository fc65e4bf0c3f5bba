import { z } from "zod";
import type { Tool } from "../../core/tools/tool.ts";
import type { Workspaces } from "../../core/workspaces.ts";
import { type Deliverables, sendingNeed } from "./deliverable.ts";
import { locate, needOf, pathInput } from "./locate.ts";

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
      const file = locate(path, workspaces.foldersOf(context.chat));
      return {
        need: sendingNeed(file, context.chat),
        also: [needOf("files.read", file, context.chat)],
        run: () => deliverables.send(file, context),
      };
    },
  };
}
