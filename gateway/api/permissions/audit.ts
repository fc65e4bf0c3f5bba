import { z } from "zod";
import { Refusal } from "../../../runtime/core/errors.ts";
import { type AuditFilter, type AuditRow, DECISIONS } from "../../../runtime/core/permissions/audit.ts";
import { moment } from "../../config/values.ts";
import { isoTime } from "../../status.ts";
import type { Caller } from "../http/caller.ts";
import { type ApiParts, linesRoute, type Route, route } from "../http/route.ts";
import { chatView, needView, personView, viewsOf } from "../shared/views.ts";

const EXPORT_BATCH = 200;

const filterSchema = z.strictObject({
  who: z.string().optional().describe("The asker, as CHANNEL:USER"),
  chat: z.string().optional().describe("CHANNEL:CHAT"),
  tool: z.string().optional(),
  scope: z.string().max(100).optional().describe("`*` works in it"),
  decision: z.enum(DECISIONS).optional(),
  since: moment.optional(),
  until: moment.optional(),
});

const entrySchema = z.object({
  id: z.int(),
  at: z.iso.datetime(),
  asker: personView,
  token: z.string().nullable().describe("The named token that it was asked with"),
  chat: chatView,
  tool: z.string(),
  arguments: z.unknown(),
  needs: z.array(needView),
  decision: z.enum(DECISIONS),
  decided_by: z.string().describe("A rule, an account, `default` for what needs no rule, or `Foyer`"),
  approval_id: z.string().nullable(),
  outcome: z.enum(["ok", "error", "unknown"]).nullable().describe("Only a call that ran has one"),
  problem: z.string().nullable(),
});

export function auditRoutes({ basics: { records } }: ApiParts): Route[] {
  const views = viewsOf(records);

  function filterOf(
    { who, chat, ...rest }: z.output<typeof filterSchema>,
    { isOwner, token }: Caller,
  ): AuditFilter {
    // A member gets their own rows, and learns nothing of who or what else there is.
    if (!isOwner) return { ...rest, personId: token?.personId ?? 0 };

    const personId = who && records.people.find(who)?.personId;
    const chatId = chat && records.chats.find(chat)?.id;
    if (who && !personId)
      throw new Refusal("who: Foyer knows nobody at that address. `foyer people` lists them.");
    if (chat && !chatId)
      throw new Refusal("chat: Foyer knows no chat at that address. `foyer chats` lists the groups.");
    return { ...rest, personId: personId || undefined, chatId: chatId || undefined };
  }

  function describe(row: AuditRow): z.infer<typeof entrySchema> {
    const { id, tool, needs, decision, outcome, problem } = row;
    return {
      id,
      at: isoTime(row.at),
      asker: views.person(row.personId),
      token: records.tokens.ofTurn(row.originId)?.name ?? null,
      chat: views.chat(row),
      tool,
      arguments: JSON.parse(row.arguments),
      needs: [...needs],
      decision,
      decided_by: row.decidedBy,
      approval_id: row.approvalId,
      outcome,
      problem,
    };
  }

  function* everything(filter: AuditFilter): Generator<z.infer<typeof entrySchema>> {
    for (let afterId: number | undefined = 0; afterId !== undefined; ) {
      const rows: AuditRow[] = records.audit.find({ ...filter, afterId }, EXPORT_BATCH, "ASC");
      yield* rows.map(describe);
      afterId = rows.at(-1)?.id;
    }
  }

  return [
    route({
      name: "listAudit",
      summary: "The audit log, newest first. A member gets their own rows, whatever `who` and `chat` say",
      method: "GET",
      path: "/api/v1/audit",
      access: "person",
      input: filterSchema.extend({
        limit: z.coerce.number().int().min(1).max(1000).default(100),
        before: z.coerce.number().int().optional().describe("Only entries with a lower id"),
      }),
      output: z.array(entrySchema),
      handle: ({ limit, before, ...filter }, { caller }) =>
        records.audit.find({ ...filterOf(filter, caller), beforeId: before }, limit, "DESC").map(describe),
    }),
    linesRoute({
      name: "exportAudit",
      summary: "All of the audit log that matches, oldest first, as JSON Lines",
      method: "GET",
      path: "/api/v1/audit.jsonl",
      input: filterSchema,
      output: entrySchema,
      handle: (filter, { caller }) => everything(filterOf(filter, caller)),
    }),
  ];
}
