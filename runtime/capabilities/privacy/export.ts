import { closeSync, existsSync, readSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Chat, isGroup } from "../../core/chats/chats.ts";
import { PersonQuery } from "../../core/data/person-query.ts";
import { fileRootsOf } from "../../core/data/removal.ts";
import { messageOf } from "../../core/errors.ts";
import { openInside } from "../../core/files/confined.ts";
import { chatText, readme, tableLines } from "./export-text.ts";
import { entriesElsewhere, foldersOf, type PrivacyDeps, walk } from "./folders.ts";

const CHUNK_BYTES = 96 * 1024;

/** A file comes as one or more pieces in a row. */
export type ExportChunk =
  { readonly path: string; readonly bytes: Buffer } | { readonly path: string; readonly problem: string };

/** Everything of a person's, as the files of a folder. Each piece is read only when it is asked for. */
export async function exportOf(
  personId: number,
  timezone: string,
  deps: PrivacyDeps,
): Promise<Iterable<ExportChunk>> {
  const person = new PersonQuery(deps.repos.store, personId);
  return pieces(person, await entriesElsewhere(person, deps), timezone, deps);
}

function* pieces(
  person: PersonQuery,
  entries: readonly string[],
  timezone: string,
  deps: PrivacyDeps,
): Generator<ExportChunk> {
  const { repos, workspaces } = deps;
  const files = deps.rules.flatMap((rule) => rule.export?.(person) ?? []);
  yield* written("README.txt", [readme(person, files, repos, timezone)]);

  const chatIds = person.each(
    "SELECT id FROM their_chats UNION SELECT chat_id FROM messages WHERE person_id IN them",
  );
  for (const chat of chatIds.map((id) => repos.chats.get(id))) {
    const folder = `${isGroup(chat) ? "groups" : "direct-chats"}/${chat.id}`;
    yield* written(`${folder}.txt`, chatText(person, chat, repos, timezone));
    if (isGroup(chat)) yield* groupAttachments(person, chat, folder, deps);
  }

  for (const { workspace, kind, root } of foldersOf(person, workspaces)) {
    for (const { path, problem } of walk(root)) {
      const target = join("workspaces", workspace, kind, "people", basename(root), path);
      yield* problem ? [{ path: target, problem }] : copied(target, root, path);
    }
  }
  for (const path of entries)
    yield* copied(join("workspaces", path), join(workspaces.root, dirname(path)), basename(path));

  for (const { name, lines } of files) yield* written(name, lines);
  yield* written("audit.jsonl", tableLines(person, "audit"));
  yield* written("usage.jsonl", tableLines(person, "usage"));
}

/** Those of a direct chat are in the person's own folder. */
function* groupAttachments(
  person: PersonQuery,
  chat: Chat,
  folder: string,
  deps: PrivacyDeps,
): Generator<ExportChunk> {
  const roots = fileRootsOf(chat, deps.workspaces);
  const paths = person.each<string>(
    `SELECT path FROM attachments JOIN messages ON messages.id = message_id
     WHERE chat_id = ? AND person_id IN them AND path IS NOT NULL`,
    chat.id,
  );
  for (const path of paths) {
    const root = roots.find((root) => existsSync(join(root, path)));
    const target = join(folder, path);
    yield* root ? copied(target, root, path) : [{ path: target, problem: "It has been moved or deleted." }];
  }
}

function* written(path: string, texts: Iterable<string>): Generator<ExportChunk> {
  let unsent = "";
  for (const text of texts) {
    unsent += text;
    if (unsent.length < CHUNK_BYTES) continue;
    yield { path, bytes: Buffer.from(unsent) };
    unsent = "";
  }
  yield { path, bytes: Buffer.from(unsent) };
}

function* copied(path: string, root: string, relative: string): Generator<ExportChunk> {
  let file: number | undefined;
  try {
    file = openInside(root, relative);
    for (let length = CHUNK_BYTES; length === CHUNK_BYTES; ) {
      const bytes = Buffer.alloc(CHUNK_BYTES);
      length = readSync(file, bytes);
      yield { path, bytes: bytes.subarray(0, length) };
    }
  } catch (error) {
    yield { path, problem: messageOf(error) };
  } finally {
    if (file !== undefined) closeSync(file);
  }
}
