import { closeSync, existsSync, readSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { type Chat, isGroup } from "../../core/chats/chats.ts";
import { fileRootsOf } from "../../core/data/removal.ts";
import { Theirs } from "../../core/data/theirs.ts";
import { messageOf } from "../../core/errors.ts";
import { openInside } from "../../core/files/confined.ts";
import { chatText, readme, tableLines } from "./export-text.ts";
import { entriesElsewhere, foldersOf, type PrivacyParts, walk } from "./folders.ts";

const CHUNK_BYTES = 96 * 1024;

/** A file comes as one or more pieces in a row. */
export type Piece =
  { readonly path: string; readonly bytes: Buffer } | { readonly path: string; readonly problem: string };

/** Everything of a person's, as the files of a folder. Each piece is read only when it is asked for. */
export async function exportOf(
  personId: number,
  timezone: string,
  parts: PrivacyParts,
): Promise<Iterable<Piece>> {
  const theirs = new Theirs(parts.records.store, personId);
  return pieces(theirs, await entriesElsewhere(theirs, parts), timezone, parts);
}

function* pieces(
  theirs: Theirs,
  entries: readonly string[],
  timezone: string,
  parts: PrivacyParts,
): Generator<Piece> {
  const { records, workspaces } = parts;
  const files = parts.rules.flatMap((rule) => rule.export?.(theirs) ?? []);
  yield* written("README.txt", [readme(theirs, files, records, timezone)]);

  const chatIds = theirs.each(
    "SELECT id FROM their_chats UNION SELECT chat_id FROM messages WHERE person_id IN them",
  );
  for (const chat of chatIds.map((id) => records.chats.get(id))) {
    const folder = `${isGroup(chat) ? "groups" : "direct-chats"}/${chat.id}`;
    yield* written(`${folder}.txt`, chatText(theirs, chat, records, timezone));
    if (isGroup(chat)) yield* groupAttachments(theirs, chat, folder, parts);
  }

  for (const { workspace, kind, root } of foldersOf(theirs, workspaces)) {
    for (const { path, problem } of walk(root)) {
      const target = join("workspaces", workspace, kind, "people", basename(root), path);
      yield* problem ? [{ path: target, problem }] : copied(target, root, path);
    }
  }
  for (const path of entries)
    yield* copied(join("workspaces", path), join(workspaces.root, dirname(path)), basename(path));

  for (const { name, lines } of files) yield* written(name, lines);
  yield* written("audit.jsonl", tableLines(theirs, "audit"));
  yield* written("usage.jsonl", tableLines(theirs, "usage"));
}

/** Those of a direct chat are in the person's own folder. */
function* groupAttachments(
  theirs: Theirs,
  chat: Chat,
  folder: string,
  parts: PrivacyParts,
): Generator<Piece> {
  const roots = fileRootsOf(chat, parts.workspaces);
  const paths = theirs.each<string>(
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

function* written(path: string, texts: Iterable<string>): Generator<Piece> {
  let unsent = "";
  for (const text of texts) {
    unsent += text;
    if (unsent.length < CHUNK_BYTES) continue;
    yield { path, bytes: Buffer.from(unsent) };
    unsent = "";
  }
  yield { path, bytes: Buffer.from(unsent) };
}

function* copied(path: string, root: string, relative: string): Generator<Piece> {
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
