/** How integrations appear in more than one route. */
import { z } from "zod";
import type { Integrations } from "../../runtime/capabilities/integrations/integrations.ts";
import { fullName, scopeOf } from "../../runtime/capabilities/integrations/listing.ts";
import { STATES } from "../../runtime/capabilities/integrations/servers.ts";
import {
  type Connection,
  type ServerSettings,
  signInEndpoint,
} from "../../runtime/capabilities/integrations/settings.ts";
import type { Records } from "../../runtime/core/records.ts";
import type { Runtime } from "../../runtime/runtime.ts";
import { LOCAL_OWNER } from "../address.ts";
import { OWNER_NAME } from "./own-chat.ts";
import { NotFound } from "./route.ts";
import { personView, viewsOf } from "./views.ts";

export const integrationId = z.string().toLowerCase().max(100);

const state = z
  .enum(STATES)
  .describe("Of the team's connection, or for a personal server of the caller's own");

export const integrationView = z.object({
  id: z.string(),
  description: z.string(),
  host: z.string().nullable().describe("Null for a program"),
  personal: z.boolean(),
  state,
  problem: z.string().nullable(),
  credentials: z.enum(["sign_in", "token"]).nullable().describe("What switching accounts takes"),
  tools: z.int().nullable().describe("Null until the server has been asked"),
  people: z.array(personView).describe("Who has signed in to a personal one"),
});

export const integrationCapability = z.object({
  id: z.string(),
  kind: z.literal("integration"),
  description: z.string(),
  personal: z.boolean(),
  state,
});

/** A personal one is that of whoever holds the home's token. Before they have been met, they have none. */
function ownConnection(server: ServerSettings, { people }: Records): Connection {
  return { server, personId: server.personal ? (people.find(LOCAL_OWNER)?.personId ?? 0) : null };
}

export async function connectionNamed(id: string, { integrations, records }: Runtime): Promise<Connection> {
  const server = integrations.named(id);
  if (!server) throw new NotFound("There is no such integration. `foyer integrations` lists them.");
  if (!records.people.find(LOCAL_OWNER))
    await records.store.write(() => records.people.meet(LOCAL_OWNER, OWNER_NAME));
  return ownConnection(server, records);
}

export function describeIntegration(
  server: ServerSettings,
  { integrations, records, redact }: Runtime,
): z.infer<typeof integrationView> {
  const { name, description, personal, reach } = server;
  const { servers, accounts } = integrations;
  const connection = ownConnection(server, records);
  const problem = servers.troubleOf(connection)?.problem;
  return {
    id: name,
    description,
    host: reach.kind === "endpoint" ? new URL(reach.url).host : null,
    personal,
    state: servers.stateOf(connection),
    problem: problem ? redact(problem) : null,
    credentials: reach.kind === "program" ? null : signInEndpoint(server) ? "sign_in" : "token",
    tools: accounts.toolsOf(connection)?.length ?? null,
    people: accounts.holdersOf(server).map(viewsOf(records).person),
  };
}

/** Each integration, and those of its tools that are known. No server is asked. */
export function integrationCapabilities(
  servers: readonly ServerSettings[],
  integrations: Integrations,
  records: Records,
) {
  return servers.flatMap((server) => {
    const { name: id, description, personal } = server;
    const connection = ownConnection(server, records);
    const tools = (integrations.accounts.toolsOf(connection) ?? []).map((tool) => ({
      id: fullName(id, tool.name),
      kind: "tool" as const,
      description: tool.description,
      scope: scopeOf(id, tool.name),
      listed: false,
      input_schema: tool.inputSchema,
    }));
    return [
      {
        id,
        kind: "integration" as const,
        description,
        personal,
        state: integrations.servers.stateOf(connection),
      },
      ...tools,
    ];
  });
}
