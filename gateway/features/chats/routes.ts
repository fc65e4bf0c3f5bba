import { z } from "zod";
import { MAX_POST_LENGTH, post } from "../../../runtime/capabilities/posting/index.ts";
import type { Chat } from "../../../runtime/core/chats/chats.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { findDestination } from "../../destinations.ts";
import type { ApiDeps } from "../../feature.ts";
import { addressSchema, groupNamed } from "../../http/addresses.ts";
import { attachmentsSchema, decodeFiles } from "../../http/attachments.ts";
import { type Route, route } from "../../http/route.ts";

const mode = z.enum(["mention", "listen"]);
const named = addressSchema.describe("CHANNEL:CHAT, or the code of its request");
const group = z.object({
  address: z.string(),
  title: z.string(),
  mode: mode.nullable().describe("Null until an owner approves it"),
  external: z.boolean(),
  configured: z.boolean().describe("Named in foyer.yaml"),
});
type Group = z.infer<typeof group>;

function describe({ address, title, mode, external, configured }: Chat): Group {
  return { address, title, mode, external, configured };
}

export function chatRoutes(deps: ApiDeps): Route[] {
  const { context, admission, revocations } = deps;
  const { store, chats, outbox } = context.repos;

  function list(): Group[] {
    const unmet = [...context.config.current.roster.groups]
      .filter(([address]) => !chats.find(address))
      .map(([address, settings]) => ({ address, title: "", ...settings, configured: true }));
    return [...chats.groups().map(describe), ...unmet];
  }

  return [
    route({
      name: "listGroups",
      summary: "The groups that Foyer knows of",
      method: "GET",
      path: "/api/v1/chats",
      input: z.strictObject({}),
      output: z.array(group),
      handle: list,
    }),
    route({
      name: "approveGroup",
      summary: "Approve a group, or change how it is read",
      method: "PUT",
      path: "/api/v1/chats/{address}",
      input: z.strictObject({ address: named, mode: mode.optional(), external: z.boolean().optional() }),
      output: group,
      handle: ({ address, mode, external }) =>
        store.write(() => {
          const chat = groupNamed(address, deps);
          admission.approveGroup(chat, mode ?? chat.mode ?? "mention", external);
          return describe(chats.get(chat.id));
        }),
    }),
    route({
      name: "withdrawGroup",
      summary: "Stop reading a group, or decline its request",
      method: "DELETE",
      path: "/api/v1/chats/{address}",
      input: z.strictObject({ address: named }),
      output: group,
      handle: ({ address }) =>
        store.write(() => {
          const chat = groupNamed(address, deps);
          admission.withdrawGroup(chat);
          return describe(chats.get(chat.id));
        }),
    }),
    route({
      name: "restoreGroup",
      summary: "Bring back the files, memory and history that were set aside when a group turned external",
      method: "POST",
      path: "/api/v1/chats/{address}/restore",
      input: z.strictObject({ address: named }),
      output: group,
      handle: ({ address }) =>
        store.write(() => {
          const chat = groupNamed(address, deps);
          if (!revocations.restore(chat)) throw new Refusal("Nothing of that group is set aside.");
          return describe(chat);
        }),
    }),
    route({
      name: "postMessage",
      summary: "Post text and files through the outbox, with no model call",
      method: "POST",
      path: "/api/v1/chats/{address}/messages",
      input: z.strictObject({
        address: addressSchema.describe("CHANNEL:CHAT, CHANNEL:CHAT:THREAD, CHANNEL:USER or a group's title"),
        text: z.string().max(MAX_POST_LENGTH).default("").describe("Markdown"),
        attachments: attachmentsSchema,
      }),
      output: z.object({ outbox_ids: z.array(z.int()) }),
      carriesFiles: true,
      handle({ address, text, attachments }) {
        if (!text.trim() && attachments.length === 0)
          throw new Refusal("There is nothing to post. Give a text or a file.");
        return store.write(() => {
          const { chat, thread } = findDestination(address, context);
          const threadRef = { chatId: chat.id, thread };
          const ids = text.trim() ? [post(context.repos, threadRef, text, context.clock.now())] : [];
          return {
            outbox_ids: [...ids, ...decodeFiles(attachments).map((file) => outbox.addFile(threadRef, file))],
          };
        });
      },
    }),
  ];
}
