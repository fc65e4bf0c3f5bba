import { z } from "zod";
import type { Sender } from "../port.ts";
import { type Api, chatPath } from "./api.ts";
import type { Directory } from "./directory.ts";

const member = z.object({
  member_id: z.string(),
  name: z.string().catch(""),
  tenant_key: z.string().optional(),
});
const tenantAnswer = z.object({ tenant: z.object({ tenant_key: z.string() }) });

/** Only an external group needs the organisation's own key, and with it one more scope. */
export async function members(api: Api, directory: Directory, chatId: string): Promise<Sender[]> {
  const { external } = await directory.fetchGroup(chatId);
  const own = external ? (await api.call(tenantAnswer, "/tenant/v2/tenant/query")).tenant : undefined;

  const colleagues: Sender[] = [];
  for await (const { member_id: id, name, tenant_key } of peopleIn(api, chatId)) {
    if (!own || tenant_key === own.tenant_key) colleagues.push({ id, name: name || id, kind: "person" });
  }
  return colleagues;
}

export async function hasMember(api: Api, chatId: string, userId: string): Promise<boolean> {
  for await (const { member_id } of peopleIn(api, chatId)) {
    if (member_id === userId) return true;
  }
  return false;
}

/** Feishu leaves bots out of this list. */
function peopleIn(api: Api, chatId: string): AsyncIterable<z.infer<typeof member>> {
  const query = { member_id_type: "open_id", page_size: "100" };
  return api.list(member, `${chatPath(chatId)}/members`, { query });
}
