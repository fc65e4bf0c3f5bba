import { z } from "zod";
import { DEFAULT_WORKSPACE } from "../../runtime/core/chats/chats.ts";
import { reaches, type Token } from "../../runtime/core/people/tokens.ts";
import type { Rule } from "../../runtime/core/permissions/rules.ts";
import { specOf, TOOL_CALL } from "../../runtime/core/tools/registry.ts";
import { unlistRules } from "../config/roster-edits.ts";
import { isoTime } from "../status.ts";
import { integrationCapabilities, integrationCapability } from "./integrations-views.ts";
import { type ApiParts, NotFound, type Route, route } from "./route.ts";

const ruleSchema = z.object({
  id: z.string(),
  effect: z.enum(["allow", "deny"]),
  scope: z.string(),
  resource: z.string(),
  who: z.string().nullable().describe("A role or an account. Null for anyone"),
  where: z.string().nullable().describe("Null for anywhere"),
  until: z.iso.datetime().nullable(),
  source: z.string().describe("foyer.yaml, or the account whose decision made it"),
});

const toolCapability = z.object({
  id: z.string(),
  kind: z.literal("tool"),
  description: z.string(),
  scope: z
    .string()
    .nullable()
    .describe("Null for tool_call, which needs the scope of the tool that it calls"),
  listed: z.boolean().describe("In every request, rather than found with tool_search"),
  input_schema: z.unknown(),
});

const skillCapability = z.object({
  id: z.string().describe("Its name, or WORKSPACE/NAME outside the default workspace"),
  kind: z.literal("skill"),
  description: z.string(),
  workspace_id: z.string(),
});

function describe(
  { id, effect, scope, resource, who, where, until }: Rule,
  source: string,
): z.infer<typeof ruleSchema> {
  return {
    id,
    effect,
    scope,
    resource,
    who: who ? ("role" in who ? who.role : who.account) : null,
    where: where ? [where.address, where.thread].filter(Boolean).join(":") : null,
    until: until === undefined ? null : isoTime(until),
    source,
  };
}

export function ruleRoutes({
  basics: { records, config },
  runtime: { tools, skills, integrations },
}: ApiParts): Route[] {
  const list = (): z.infer<typeof ruleSchema>[] => [
    ...config.current.rules.map((rule) => describe(rule, "foyer.yaml")),
    ...records.grants.all().map((grant) => describe(grant, grant.grantedBy)),
  ];

  function toolCapabilities(): z.infer<typeof toolCapability>[] {
    const all = tools
      .all()
      .map((tool) => ({ spec: specOf(tool), scope: tool.scope, listed: tool.everyday === true }));
    return [...all, { spec: TOOL_CALL, scope: null, listed: true }].map(({ spec, ...rest }) => ({
      id: spec.name,
      kind: "tool",
      description: spec.description,
      input_schema: spec.inputSchema,
      ...rest,
    }));
  }

  function skillCapabilities(): z.infer<typeof skillCapability>[] {
    return config.current.workspaces
      .flatMap(({ id }) => skills.library.list(id))
      .filter(({ enabled, problem }) => enabled && !problem)
      .map(({ workspace, name, description }) => ({
        id: workspace === DEFAULT_WORKSPACE ? name : `${workspace}/${name}`,
        kind: "skill",
        description,
        workspace_id: workspace,
      }));
  }

  function reachedBy(token: Token): (z.infer<typeof toolCapability> | z.infer<typeof skillCapability>)[] {
    const chat = records.chats.get(token.chatId);
    const seen = skills.library.seenBy(chat).map(({ name }) => `${chat.workspace}/${name}`);
    return [
      ...toolCapabilities().filter(({ scope }) => scope === null || reaches(token, scope)),
      ...skillCapabilities().filter(({ id }) =>
        seen.includes(id.includes("/") ? id : `${DEFAULT_WORKSPACE}/${id}`),
      ),
    ];
  }

  return [
    route({
      name: "listRules",
      summary: "The rules, from foyer.yaml and from decisions",
      method: "GET",
      path: "/api/v1/rules",
      input: z.strictObject({}),
      output: z.array(ruleSchema),
      handle: list,
    }),
    route({
      name: "revokeRule",
      summary: "Revoke a rule from the next call on. One from foyer.yaml is taken out of the file",
      method: "DELETE",
      path: "/api/v1/rules/{id}",
      input: z.strictObject({ id: z.string() }),
      output: ruleSchema,
      async handle({ id }) {
        const rule = list().find((candidate) => candidate.id === id);
        if (!rule) throw new NotFound("No rule has that id. `foyer rules` lists them.");
        if (id.startsWith("config-"))
          config.edit((document, saved) => unlistRules(document, saved, (rule) => rule.id === id));
        else await records.store.write(() => records.grants.revoke(Number(id)));
        return rule;
      },
    }),
    route({
      name: "listCapabilities",
      summary: "Every tool that an agent can ask for, every skill that is in use, and every integration",
      method: "GET",
      path: "/api/v1/capabilities",
      access: "audience",
      input: z.strictObject({}),
      output: z.array(z.discriminatedUnion("kind", [toolCapability, skillCapability, integrationCapability])),
      handle: (_, { caller: { token } }) =>
        token
          ? reachedBy(token)
          : [
              ...toolCapabilities(),
              ...skillCapabilities(),
              ...integrationCapabilities(config.current.mcp, integrations, records),
            ],
    }),
  ];
}
