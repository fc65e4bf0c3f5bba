import { z } from "zod";
import { Refusal } from "../../../runtime/core/errors.ts";
import { isoTime } from "../../../runtime/core/local-time.ts";
import {
  type AuditFilter,
  type AuditRow,
  DECISIONS,
  withoutText,
} from "../../../runtime/core/permissions/audit.ts";
import { moment } from "../../config/values.ts";
import type { ApiDeps } from "../../feature.ts";
import type { Caller } from "../../http/caller.ts";
import { linesRoute, type Route, route } from "../../http/route.ts";
import { chatView, needView, personView, viewsOf } from "../../http/views.ts";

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
  private: z
    .boolean()
    .describe("It is someone else's own, so its arguments, resources and problem are left out"),
  arguments: z.unknown(),
  needs: z.array(needView),
  decision: z.enum(DECISIONS),
  decided_by: z.string().describe("A rule, an account, `default` for what needs no rule, or `Foyer`"),
  approval_id: z.string().nullable(),
  outcome: z.enum(["ok", "error", "unknown"]).nullable().describe("Only a call that ran has one"),
  problem: z.string().nullable(),
});

export function auditRoutes({ context: { repos } }: ApiDeps): Route[] {
  const views = viewsOf(repos);

  function filterOf(
    { who, chat, ...rest }: z.output<typeof filterSchema>,
    { isOwner, token }: Caller,
  ): AuditFilter {
    // A member gets their own rows, and learns nothing of who or what else there is.
    if (!isOwner) return { ...rest, personId: token?.personId ?? 0 };

    const personId = who && repos.people.find(who)?.personId;
    const chatId = chat && repos.chats.find(chat)?.id;
    if (who && !personId)
      throw new Refusal("who: Foyer knows nobody at that address. `foyer people` lists them.");
    if (chat && !chatId)
      throw new Refusal("chat: Foyer knows no chat at that address. `foyer chats` lists the groups.");
    return { ...rest, personId: personId || undefined, chatId: chatId || undefined };
  }

  function describe(whole: AuditRow, { account }: Caller): z.infer<typeof entrySchema> {
    const isHidden = whole.isPrivate === 1 && whole.personId !== repos.people.find(account)?.personId;
    const row = isHidden ? hidden(whole) : whole;
    const { id, tool, needs, decision, outcome, problem } = row;
    return {
      id,
      at: isoTime(row.at),
      asker: views.person(row.personId),
      token: repos.tokens.ofTurn(row.originId)?.name ?? null,
      chat: views.chat(row),
      tool,
      private: isHidden,
      arguments: JSON.parse(row.arguments),
      needs: [...needs],
      decision,
      decided_by: row.decidedBy,
      approval_id: row.approvalId,
      outcome,
      problem,
    };
  }

  function* everything(filter: AuditFilter, caller: Caller): Generator<z.infer<typeof entrySchema>> {
    for (let afterId: number | undefined = 0; afterId !== undefined; ) {
      const rows: AuditRow[] = repos.audit.find({ ...filter, afterId }, EXPORT_BATCH, "ASC");
      yield* rows.map((row) => describe(row, caller));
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
        repos.audit
          .find({ ...filterOf(filter, caller), beforeId: before }, limit, "DESC")
          .map((row) => describe(row, caller)),
    }),
    linesRoute({
      name: "exportAudit",
      summary: "All of the audit log that matches, oldest first, as JSON Lines",
      method: "GET",
      path: "/api/v1/audit.jsonl",
      input: filterSchema,
      output: entrySchema,
      handle: (filter, { caller }) => everything(filterOf(filter, caller), caller),
    }),
  ];
}

/** The summary of a rule can name a file too. */
function hidden(row: AuditRow): AuditRow {
  return {
    ...row,
    ...withoutText(row),
    decidedBy: row.decidedBy.replace(/^(rule \S+) \(.*/s, "$1"),
    problem: null,
  };
}
