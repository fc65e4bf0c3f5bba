import { posix } from "node:path";
import { z } from "zod";
import { type Entry, readEntry } from "../../../runtime/capabilities/memory/entry.ts";
import { MAX_QUERY_LENGTH } from "../../../runtime/capabilities/memory/reading-tools.ts";
import { needOf, noSuchEntry, type Slot, slotNamed } from "../../../runtime/capabilities/memory/slots.ts";
import { MAX_ENTRY_LENGTH } from "../../../runtime/capabilities/memory/writing-tools.ts";
import type { Chat } from "../../../runtime/core/chats/chats.ts";
import type { Need } from "../../../runtime/core/permissions/need.ts";
import type { ApiParts } from "../../feature.ts";
import { NotFound } from "../../http/failures.ts";
import { callersChat } from "../../http/own-chat.ts";
import { type Call, type Route, route } from "../../http/route.ts";
import { demand, standpointOf, whereSchema } from "../../http/standpoint.ts";
import { workspaceField } from "../../http/workspace-id.ts";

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

/** The caller's own memory and the shared one. Changes are tool calls. */
export function memoryRoutes(parts: ApiParts): Route[] {
  const { memory, recall, workspaces, gate } = parts.runtime;
  const { callerTurns } = parts;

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
  async function checkRead(call: Call, chat: Chat, need: Need, name: string, input: object): Promise<void> {
    if (!allows(call, need)) await callerTurns.dataOf(call, chat, { name, input });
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
    await checkRead(call, chat, needOf("memory.read", slot), "memory_read", { name: slot.name });
    return { chat, slot };
  }

  /** The tools treat an entry that may not be read as absent, so a denial of that is reported here. */
  async function change(call: Call, chat: Chat, slot: Slot, name: string, input: object): Promise<void> {
    demand(
      await standpointOf(call.caller, { workspace_id: chat.workspace }, parts),
      needOf("memory.read", slot),
    );
    await callerTurns.dataOf(call, chat, { name, input: { name: slot.name, ...input } });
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
        await checkRead(call, chat, { scope: "memory.read", resource: "", free: true }, "memory_search", {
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
        const chat = await callersChat(call.caller, workspace_id, parts);
        const saved = await callerTurns.dataOf(call, chat, { name: "memory_save", input: { text, shared } });
        const slot = slotNamed(z.object({ name: z.string() }).parse(saved).name, chat, workspaces);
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
        entryIn(slot);
        await change(call, chat, slot, "memory_correct", { text });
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
        await change(call, chat, slot, "memory_forget", {});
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
