import { z } from "zod";
import type { ThreadRef } from "../../runtime/core/chats/sessions.ts";
import type { Repositories } from "../../runtime/core/repositories.ts";

export const personView = z.object({ address: z.string(), name: z.string() });
export const chatView = z.object({ address: z.string(), title: z.string(), thread: z.string().nullable() });
export const needView = z.object({ scope: z.string(), resource: z.string() });

export interface Views {
  person(id: number): z.infer<typeof personView>;
  chat(threadRef: ThreadRef): z.infer<typeof chatView>;
}

export function viewsOf({ people, chats }: Repositories): Views {
  return {
    person(id) {
      const [account] = people.accountsOf(id);
      return { address: account?.address ?? "", name: account?.name ?? "" };
    },
    chat({ chatId, thread }) {
      const { address, title } = chats.get(chatId);
      return { address, title, thread: thread || null };
    },
  };
}
