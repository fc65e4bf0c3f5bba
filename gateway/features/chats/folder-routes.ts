import { z } from "zod";
import { Refusal } from "../../../runtime/core/errors.ts";
import { audienceOf } from "../../../runtime/core/workspaces.ts";
import { findDestination } from "../../destinations.ts";
import type { ApiDeps } from "../../feature.ts";
import { addressSchema } from "../../http/addresses.ts";
import { NotFound } from "../../http/failures.ts";
import { type Route, route } from "../../http/route.ts";

export function folderRoutes({ context, runtime, revocations }: ApiDeps): Route[] {
  const { store, ids } = context.repos;

  function give(folder: string, to: string): { folder: string; to: string } {
    if (!ids.unclaimed().some(({ name }) => name === folder))
      throw new NotFound(`${folder} is not among the unclaimed folders. \`foyer folders\` lists them.`);
    const { chat } = findDestination(to, context);
    const theirs = audienceOf(chat);
    if (folder.split("/")[0] !== theirs.split("/")[0])
      throw new Refusal("A folder in people/ goes only to a person, and one in chats/ only to a group.");
    // Looking a person up can give them their former id, and the folder with it.
    if (theirs !== folder) runtime.workspaces.merge(folder, theirs);
    if (!chat.external) revocations.restore(chat);
    return { folder, to: chat.account ?? chat.address };
  }

  return [
    route({
      name: "listUnclaimedFolders",
      summary: "The folders of memory and files whose person or group the database has lost",
      method: "GET",
      path: "/api/v1/folders",
      input: z.strictObject({}),
      output: z.array(
        z.object({
          name: z.string(),
          address: z.string().nullable().describe("Whose it was, if that is known"),
        }),
      ),
      handle: () => ids.unclaimed(),
    }),
    route({
      name: "giveFolder",
      summary: "Add what is in an unclaimed folder to the memory and files of a member or an approved group",
      method: "POST",
      path: "/api/v1/folders/give",
      input: z.strictObject({
        folder: z.string().trim().max(100).describe("people/ID or chats/ID"),
        to: addressSchema.describe("CHANNEL:USER, CHANNEL:CHAT or a group's title"),
      }),
      output: z.object({ folder: z.string(), to: z.string() }),
      handle: ({ folder, to }) => store.write(() => give(folder, to)),
    }),
  ];
}
