import { posix } from "node:path";
import { z } from "zod";
import {
  correctedEntry,
  type Entry,
  newEntry,
  type Origin,
  readEntry,
} from "../../../runtime/capabilities/memory/entry.ts";
import { MAX_QUERY_LENGTH } from "../../../runtime/capabilities/memory/reading-tools.ts";
import {
  folderFor,
  freeSlot,
  needOf,
  noSuchEntry,
  type Slot,
  slotIn,
  slotNamed,
} from "../../../runtime/capabilities/memory/slots.ts";
import { change, MAX_ENTRY_LENGTH, originOf } from "../../../runtime/capabilities/memory/writing-tools.ts";
import type { Chat } from "../../../runtime/core/chats/chats.ts";
import { localDay } from "../../../runtime/core/local-time.ts";
import type { Need } from "../../../runtime/core/permissions/need.ts";
import { type ApiParts, type Call, NotFound, type Route, route } from "../http/route.ts";
import { type Deed, doByHand } from "../shared/by-hand.ts";
import { callersChat } from "../shared/own-chat.ts";
import { demand, standpointOf, whereSchema } from "../shared/standpoint.ts";
import { callWithToken } from "../shared/token-call.ts";
import { workspaceField } from "../shared/workspace-id.ts";

const text = z.string().trim().min(1).max(MAX_ENTRY_LENGTH);
const named = z.strictObject({
  name: z.string().min(1).max(1000).describe("The entry's `name`, or its `path`"),
  workspace_id: workspaceField,
});
const entrySchema = z.object({
  name: z.string().describe("As chats and tools spell it"),
  path: z.string().describe("Its file, relative to the workspace's folder"),
  text: z.string().describe("In a search, the lines that match best"),
  author: z.string().nullable(),
  chat: z.string().nullable().describe("Where it was saved"),
  date: z.string().nullable(),
});
type View = z.infer<typeof entrySchema>;

/** The caller's own memory and the shared one. A token's changes are tool calls. */
export function memoryRoutes(parts: ApiParts): Route[] {
  const { memory, recall, workspaces, gate } = parts.runtime;
  const { records, clock, config } = parts.basics;
  const writing = { memory, records, workspaces, clock, timezone: () => config.current.timezone };

  function folderPathOf(slot: Pick<Slot, "folder">): string {
    return memory.pathOf(slot.folder).replace(/^[^/]+\//, "");
  }

  function describe(slot: Slot, { author, fields, body }: Entry, passage = body): View {
    return {
      name: slot.name,
      path: posix.join(folderPathOf(slot), slot.relative),
      text: passage.trim(),
      author: author ?? null,
      chat: fields.chat ?? null,
      date: fields.date ?? null,
    };
  }

  function entryIn(slot: Slot): Entry {
    const entry = readEntry(slot.folder.root, slot.relative);
    if (!entry) throw new NotFound(noSuchEntry().words);
    return entry;
  }

  function allows({ caller: { token } }: Call, need: Need): boolean {
    return !token || gate.judge(need, gate.holderOf(token)).verdict === "allow";
  }

  /** A read that the gate would not allow is put to it as a call, which is then denied and audited. */
  async function checkRead(call: Call, need: Need, tool: string, input: object): Promise<void> {
    if (!allows(call, need)) await callWithToken(call, tool, input, parts);
  }

  async function find(
    { name, workspace_id }: z.infer<typeof named>,
    call: Call,
  ): Promise<{ chat: Chat; slot: Slot }> {
    const chat = await callersChat(call.caller, workspace_id, parts);
    const folder = workspaces
      .memoryOf(chat)
      .find((folder) => name.startsWith(`${folderPathOf({ folder })}/`));
    const typed = folder ? posix.join(folder.name, name.slice(folderPathOf({ folder }).length + 1)) : name;
    const slot = slotNamed(typed, chat, workspaces);
    await checkRead(call, needOf("memory.read", slot), "memory_read", { name: slot.name });
    return { chat, slot };
  }

  /** The owner's word is the approval. The rest is as for any write: a denial wins, and it is audited and can be undone. */
  async function changeByHand(
    { name, facts }: Omit<Deed, "need">,
    { chat, slot }: { chat: Chat; slot: Slot },
    before: Entry | undefined,
    after: (origin: Origin) => Buffer | null,
    { caller }: Call,
  ): Promise<void> {
    const standpoint = await standpointOf(caller, { workspace_id: chat.workspace }, parts);
    if (before) demand(standpoint, needOf("memory.read", slot));
    const need = needOf("memory.write", before ? slot : slotIn(slot.folder, ""));
    await doByHand(standpoint, { name, facts, need }, parts, (turn) =>
      change(turn, slot, before, after(originOf(turn, chat, writing)), writing),
    );
  }

  async function save(chat: Chat, text: string, shared: boolean, call: Call): Promise<Slot> {
    if (call.caller.token) {
      const saved = await callWithToken(call, "memory_save", { text, shared }, parts);
      return slotNamed(/[\w/-]+\.md/.exec(saved)?.[0] ?? "", chat, workspaces);
    }
    const slot = freeSlot(folderFor(chat, shared, workspaces), localDay(clock.now(), writing.timezone()));
    const deed = { name: "memory_save", facts: { text, shared } };
    await changeByHand(deed, { chat, slot }, undefined, (origin) => newEntry(text, origin), call);
    return slot;
  }

  return [
    route({
      name: "searchMemory",
      summary:
        "Search the caller's own memory and the shared one. Best first, or newest first without a query",
      method: "GET",
      path: "/api/v1/memory/search",
      access: "audience",
      input: whereSchema.extend({
        q: z.string().max(MAX_QUERY_LENGTH).default(""),
        limit: z.coerce.number().int().min(1).max(100).default(10),
      }),
      output: z.array(entrySchema),
      async handle({ q, limit, ...where }, call) {
        const { token, device } = call.caller;
        const { chat, may } = await standpointOf(call.caller, where, parts);
        await checkRead(call, { scope: "memory.read", resource: "", free: true }, "memory_search", {
          query: q,
        });
        const mayRead = (slot: Slot): boolean => !(token || device) || may(needOf("memory.read", slot));
        const hits = await memory.search(chat, q, limit, mayRead, token?.personId);
        return hits.map(({ slot, entry, passage }) => describe(slot, entry, passage));
      },
    }),
    route({
      name: "saveMemory",
      summary: "Save an entry",
      method: "POST",
      path: "/api/v1/memory",
      access: "audience",
      input: z.strictObject({ text, shared: z.boolean().default(false), workspace_id: workspaceField }),
      output: entrySchema,
      async handle({ text, shared, workspace_id }, call) {
        const slot = await save(await callersChat(call.caller, workspace_id, parts), text, shared, call);
        return describe(slot, entryIn(slot));
      },
    }),
    route({
      name: "readMemory",
      summary: "The whole of an entry",
      method: "GET",
      path: "/api/v1/memory/entry",
      access: "audience",
      input: named,
      output: entrySchema,
      async handle(input, call) {
        const { slot } = await find(input, call);
        return describe(slot, entryIn(slot));
      },
    }),
    route({
      name: "correctMemory",
      summary: "Replace an entry's text",
      method: "PUT",
      path: "/api/v1/memory/entry",
      access: "audience",
      input: named.extend({ text }),
      output: entrySchema,
      async handle({ text, ...input }, call) {
        const { chat, slot } = await find(input, call);
        const entry = entryIn(slot);
        const deed = { name: "memory_correct", facts: { name: slot.name, text } };
        if (call.caller.token) await callWithToken(call, deed.name, deed.facts, parts);
        else
          await changeByHand(
            deed,
            { chat, slot },
            entry,
            (origin) => correctedEntry(entry, text, origin),
            call,
          );
        return describe(slot, entryIn(slot));
      },
    }),
    route({
      name: "forgetMemory",
      summary: "Delete an entry. Gives what it held",
      method: "DELETE",
      path: "/api/v1/memory/entry",
      access: "audience",
      input: named,
      output: entrySchema,
      async handle(input, call) {
        const { chat, slot } = await find(input, call);
        const entry = entryIn(slot);
        const deed = { name: "memory_forget", facts: { name: slot.name } };
        if (call.caller.token) await callWithToken(call, deed.name, deed.facts, parts);
        else await changeByHand(deed, { chat, slot }, entry, () => null, call);
        return describe(slot, entry);
      },
    }),
    route({
      name: "reindex",
      summary: "Throw the search indexes away, and make them anew from the files and the messages",
      method: "POST",
      path: "/api/v1/memory/reindex",
      input: z.strictObject({}),
      output: z.object({ files: z.int(), problems: z.array(z.string()) }),
      async handle() {
        parts.runtime.records.store.mendSearchIndexes();
        const [files] = await Promise.all([memory.rebuild(), recall.index.rebuild()]);
        return { files, problems: memory.problems() };
      },
    }),
  ];
}
