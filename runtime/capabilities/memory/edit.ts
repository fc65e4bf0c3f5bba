/** A save or a removal from an editor. It names the version that it began from, and applies to no other. */

import { z } from "zod";
import type { Chat } from "../../core/chats/chats.ts";
import { Refusal } from "../../core/errors.ts";
import { hashOf } from "../../core/files/changes.ts";
import type { PermissionRequest } from "../../core/permissions/request.ts";
import { looksBinary } from "../../core/text.ts";
import type { Tool } from "../../core/tools/tool.ts";
import { diffOf } from "../files/diff.ts";
import { encodeLike, survivesEditing } from "./encoding.ts";
import { type Entry, editableText, editedText, MAX_FILE_BYTES, readEntry } from "./entry.ts";
import { type EntryRef, entryNamed, needOf, noSuchEntry } from "./entry-refs.ts";
import { say } from "./phrases.ts";
import { nameInput } from "./reading-tools.ts";
import {
  ChangedSince,
  change,
  isAuthor,
  isPersonal,
  originOf,
  WRITES,
  type WritingDeps,
} from "./writing-tools.ts";

export const EDIT_TOOL = "memory_edit";

const editInput = z.object({
  name: nameInput,
  /** Null for an entry that is new. */
  version: z.string().nullable(),
  /** Null removes the entry. */
  text: z.string().nullable(),
});
export type Edit = z.infer<typeof editInput>;

export interface PlannedEdit {
  readonly before: Entry | undefined;
  readonly after: Buffer | null;
  readonly need: PermissionRequest;
}

export function versionOf(entry: Pick<Entry, "bytes"> | undefined): string | null {
  return entry ? hashOf(entry.bytes) : null;
}

/** The entry as it is now, which has to be that version. */
export function entryAtVersion(
  { folder, relative, name }: EntryRef,
  version: string | null,
): Entry | undefined {
  const entry = readEntry(folder.root, relative);
  if (versionOf(entry) === version) return entry;
  throw new ChangedSince(
    version === null
      ? say`\`${name}\` exists already.`
      : say`\`${name}\` has been changed or removed since it was opened, so nothing was written.`,
  );
}

export function planEdit(
  ref: EntryRef,
  { version, text }: Edit,
  by: { askerId: number; chat: Chat },
  deps: WritingDeps,
): PlannedEdit {
  const before = entryAtVersion(ref, version);
  if (!before && text === null) throw noSuchEntry();
  const wroteIt = before !== undefined && isAuthor(by, before, deps);
  const personal = isPersonal(text === null ? "remove" : "rewrite", ref, by.chat, wroteIt);
  const need = { ...needOf("memory.write", ref), personal };
  if (text === null) return { before, after: null, need };

  if (before && !survivesEditing(before.bytes))
    throw new Refusal(
      say`Part of this file is in an unknown encoding. Convert it to UTF-8 before you edit it.`,
    );
  if (looksBinary(text)) throw new Refusal(say`That is not text.`);
  const whole = editedText(before, text.replace(/\r\n?/g, "\n"), originOf(by, by.chat, deps));
  const after = before ? encodeLike(before.bytes, whole) : Buffer.from(whole);
  if (after.length > MAX_FILE_BYTES)
    throw new Refusal(say`An entry holds up to 2 MB. Split this into several.`);
  return { before, after, need };
}

/** An edit that waits for approval is planned again after the yes, and so fails if another came first. */
export function memoryEdit(deps: WritingDeps): Tool<Edit> {
  return {
    ...WRITES,
    name: EDIT_TOOL,
    description: "Save or remove a memory entry from the companion's editor.",
    input: editInput,
    typedOnly: true,
    async plan(edit, { turn, chat, verdict }) {
      const ref = entryNamed(edit.name, chat, deps.workspaces);
      if (verdict(needOf("memory.read", ref)) !== "allow") throw noSuchEntry();
      const { before, after, need } = planEdit(ref, edit, { ...turn, chat }, deps);
      return {
        need,
        detail: await diffOf(ref.name, before && editableText(before), edit.text ?? ""),
        async run() {
          await change(turn, ref, before, after, deps);
          return { text: "Done.", told: after ? say`Saved \`${ref.name}\`.` : say`Forgotten.` };
        },
      };
    },
  };
}
