import { z } from "zod";
import { DEFAULT_WORKSPACE } from "../../../runtime/core/chats/chats.ts";
import { reaches, type Token } from "../../../runtime/core/people/tokens.ts";
import { isListed, specOf, TOOL_CALL } from "../../../runtime/core/tools/registry.ts";
import type { ApiDeps } from "../../feature.ts";
import { type Route, route } from "../../http/route.ts";
import { integrationCapabilities, integrationCapability } from "../integrations/views.ts";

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

export function capabilityRoutes({
  context: { repos, config },
  runtime: { tools, skills, integrations },
}: ApiDeps): Route[] {
  function toolCapabilities(): z.infer<typeof toolCapability>[] {
    const all = tools
      .all()
      .map((tool) => ({ spec: specOf(tool), scope: tool.scope, listed: isListed(tool) }));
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
    const chat = repos.chats.get(token.chatId);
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
      name: "listCapabilities",
      summary: "Every tool that an agent can ask for, every skill that is in use, and every integration",
      method: "GET",
      path: "/api/v1/capabilities",
      access: "audience",
      input: z.strictObject({}),
      output: z.array(z.discriminatedUnion("kind", [toolCapability, skillCapability, integrationCapability])),
      handle: (_, { caller: { account, isOwner, token } }) =>
        token && !isOwner
          ? reachedBy(token)
          : [
              ...toolCapabilities(),
              ...skillCapabilities(),
              ...integrationCapabilities(config.current.mcp, account, integrations, repos),
            ],
    }),
  ];
}
