import { z } from "zod";
import { Refusal } from "../../core/errors.ts";
import { readInside } from "../../core/files/confined.ts";
import { decodeText, grouped, looksBinary, sliceWhole } from "../../core/text.ts";
import type { Tool } from "../../core/tools/tool.ts";
import type { Workspaces } from "../../core/workspaces.ts";
import { type Located, locate, needOf, pathInput } from "./locate.ts";

const MAX_FILE_BYTES = 20 * 1024 * 1024;
/** Under the size at which a result is itself stored as a file. */
const PAGE_LENGTH = 20_000;

const input = z.object({
  path: pathInput,
  offset: z.int().min(0).max(MAX_FILE_BYTES).optional().describe("The character to start at"),
});

export function fileRead(workspaces: Workspaces): Tool<z.infer<typeof input>> {
  return {
    name: "file_read",
    description:
      "Read a text file. A relative path is in this chat's own folder, and shared/… in the team's.",
    input,
    scope: "files.read",
    readOnly: true,
    everyday: true,
    plan({ path, offset = 0 }, { chat }) {
      const file = locate(path, workspaces.foldersOf(chat));
      return { need: needOf("files.read", file, chat), run: async () => page(file, offset) };
    },
  };
}

function page({ folder, relative, path }: Located, offset: number): string {
  const file = readInside(folder.root, relative, MAX_FILE_BYTES);
  if (!file) throw new Refusal(`${path} does not exist.`);
  const text = decodeText(file.bytes);
  if (looksBinary(text)) throw new Refusal(`${path} is no text file (${grouped(file.size)} bytes).`);

  const shown = sliceWhole(text, offset, offset + PAGE_LENGTH);
  const end = offset + shown.length;
  if (end < text.length)
    return `${shown}\n[${grouped(text.length - end)} more characters: go on with offset ${end}]`;
  return file.whole ? shown || "(empty)" : `${shown}\n[Only the first 20 MB of a file can be read.]`;
}
