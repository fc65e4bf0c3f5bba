import { setImmediate as breathe } from "node:timers/promises";
import { z } from "zod";
import { listInside, readInside } from "../../core/files/confined.ts";
import { type Folders, isSeen, pathIn, pathNeed } from "../../core/files/folders.ts";
import type { PermissionRequest } from "../../core/permissions/request.ts";
import { decodeText, looksBinary, shorten, sliceWhole } from "../../core/text.ts";
import type { Tool, ToolContext } from "../../core/tools/tool.ts";
import type { Workspaces } from "../../core/workspaces.ts";
import { type Located, locate, pathInput } from "./locate.ts";

const MAX_LISTED = 500;
const MAX_MATCHES = 100;
const MAX_SEARCHED_FILES = 20_000;
const MAX_SEARCHED_BYTES = 2 * 1024 * 1024;
const LINE_LENGTH = 200;
const NOT_SEARCHED = new Set([".git", "node_modules"]);

const listInput = z.object({ path: pathInput.optional() });
const searchInput = z.object({
  query: z.string().min(1).max(500).describe("Text to find, in any letter case"),
  path: pathInput.optional().describe("The folder to search. Default: this chat's own"),
});

interface Entry extends Located {
  readonly name: string;
  readonly kind: "folder" | "file" | "other";
}

export function fileList(workspaces: Workspaces): Tool<z.infer<typeof listInput>> {
  return {
    name: "file_list",
    description: "List a folder. Without a path: this chat's own, and the other folders that it has.",
    input: listInput,
    scope: "files.read",
    readOnly: true,
    everyday: true,
    plan({ path = "." }, context) {
      const folders = workspaces.foldersOf(context.chat);
      const place = locate(path, folders);
      async function run(): Promise<string> {
        const others = place.path === "" ? folders.others.map(({ name, kind }) => `${name}/ (${kind})`) : [];
        const names = entriesOf(place, folders, context).map(({ name, kind }) =>
          kind === "folder" ? `${name}/` : name,
        );
        const more = names.length > MAX_LISTED ? [`[and ${names.length - MAX_LISTED} more]`] : [];
        return [...others, ...names.slice(0, MAX_LISTED), ...more].join("\n") || "(empty)";
      }
      return { need: browsing(place), run };
    },
  };
}

export function fileSearch(workspaces: Workspaces): Tool<z.infer<typeof searchInput>> {
  return {
    name: "file_search",
    description: "Search the names and contents of the files in a folder and below it, like grep.",
    keywords: "grep locate filename mentions 搜索文件 查找文件 文件内容 文件夹 目录 关键词",
    input: searchInput,
    scope: "files.read",
    readOnly: true,
    plan({ query, path = "." }, context) {
      const folders = workspaces.foldersOf(context.chat);
      const place = locate(path, folders);
      const need = browsing(place);
      // A yes to this search covers the folder. A rule covers only the files that it names.
      const mayRead = ({ folder, relative }: Entry): boolean =>
        context.verdict(pathNeed("files.read", folder, relative)) === "allow" ||
        context.verdict(need) === "ask";
      return {
        need,
        run: (signal) => search(query.toLowerCase(), filesUnder(place, folders, context), mayRead, signal),
      };
    },
  };
}

function browsing({ folder, relative }: Located): PermissionRequest {
  return pathNeed("files.read", folder, relative && `${relative}/`);
}

/** What a rule denies is not even named. */
function entriesOf(place: Located, { reserved }: Folders, { verdict }: ToolContext): Entry[] {
  const { folder } = place;
  return listInside(folder.root, place.relative)
    .filter(({ name }) => place.path !== "" || !reserved.includes(name))
    .map((entry) => {
      const relative = place.relative ? `${place.relative}/${entry.name}` : entry.name;
      return { ...entry, folder, relative, path: pathIn(folder, relative) };
    })
    .filter(({ relative }) => isSeen(folder, relative))
    .filter(
      (entry) =>
        verdict(
          entry.kind === "folder" ? browsing(entry) : pathNeed("files.read", folder, entry.relative),
        ) !== "deny",
    );
}

function* filesUnder(place: Located, folders: Folders, context: ToolContext): Generator<Entry> {
  for (const entry of entriesOf(place, folders, context)) {
    if (entry.kind === "file") yield entry;
    if (entry.kind === "folder" && !NOT_SEARCHED.has(entry.name)) yield* filesUnder(entry, folders, context);
  }
}

async function search(
  query: string,
  files: Iterable<Entry>,
  mayRead: (file: Entry) => boolean,
  signal: AbortSignal,
): Promise<string> {
  const found: string[] = [];
  let searched = 0;
  for (const file of files) {
    if (file.name.toLowerCase().includes(query)) found.push(file.path);
    if (mayRead(file)) found.push(...matchingLines(query, file));
    if (found.length >= MAX_MATCHES || ++searched >= MAX_SEARCHED_FILES) {
      return [
        ...found.slice(0, MAX_MATCHES),
        "[Stopped here. Search a smaller folder, or for more text.]",
      ].join("\n");
    }
    // Other chats get their turn between two files.
    await breathe(undefined, { signal });
  }
  return found.join("\n") || "Nothing matches.";
}

function matchingLines(query: string, { folder, relative, path }: Entry): string[] {
  let text: string;
  try {
    text = decodeText(readInside(folder.root, relative, MAX_SEARCHED_BYTES)?.bytes ?? Buffer.alloc(0));
  } catch {
    return [`[${path} could not be read]`];
  }
  if (!text.toLowerCase().includes(query) || looksBinary(text)) return [];

  const lines = text.split("\n").flatMap((line, index) => {
    const at = line.toLowerCase().indexOf(query);
    return at === -1
      ? []
      : [
          `${path}:${index + 1}: ${shorten(sliceWhole(line, Math.max(0, at - LINE_LENGTH / 2)).trim(), LINE_LENGTH)}`,
        ];
  });
  return lines.slice(0, MAX_MATCHES);
}
