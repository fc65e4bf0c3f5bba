import { z } from "zod";
import { CATALOGUE, NEEDS, stepsFor } from "../../runtime/capabilities/integrations/catalogue.ts";
import { putServer, removeServer } from "../integrations/server-edits.ts";
import {
  connectionNamed,
  describeIntegration,
  integrationId as id,
  integrationView,
} from "./integrations-views.ts";
import { type ApiParts, type Route, route } from "./route.ts";

const text = z.string().min(1).max(16_000);
const settings = z.record(z.string().max(200), text);

const serviceView = z.object({
  id: z.string(),
  title: z.string(),
  category: z.string(),
  url: z.string(),
  needs: z.enum(NEEDS).describe("Nothing, a sign-in, an OAuth app of one's own, or a token"),
  personal: z.boolean().describe("Whether each person signs in for themselves, unless it is added otherwise"),
  steps: z.array(z.string()),
  note: z.string().nullable(),
});

export function integrationRoutes({ basics, runtime }: ApiParts): Route[] {
  const { integrations } = runtime;
  const describe = async (id: string) =>
    describeIntegration((await connectionNamed(id, runtime)).server, runtime);

  return [
    route({
      name: "listIntegrations",
      summary: "The MCP servers, and how each stands. None is started for this",
      method: "GET",
      path: "/api/v1/integrations",
      input: z.strictObject({}),
      output: z.array(integrationView),
      handle: () => basics.config.current.mcp.map((server) => describeIntegration(server, runtime)),
    }),
    route({
      name: "listServices",
      summary: "The catalogue of services that can be added by their id",
      method: "GET",
      path: "/api/v1/integrations/catalogue",
      input: z.strictObject({}),
      output: z.array(serviceView),
      handle: () =>
        CATALOGUE.map((service) => {
          const { id, title, category, url, needs, personal = false, note = null } = service;
          return {
            id,
            title,
            category,
            url,
            needs,
            personal,
            note,
            steps: stepsFor(service, integrations.signIns.usualReturn),
          };
        }),
    }),
    route({
      name: "putIntegration",
      summary:
        "Add a server to foyer.yaml, or change one. With `service`, `url` or `command` its entry is replaced",
      method: "PUT",
      path: "/api/v1/integrations/{id}",
      input: z.strictObject({
        id,
        service: id.optional().describe("An id of the catalogue, where that is not `id` itself"),
        url: text.optional(),
        command: z.array(z.string().max(16_000)).min(1).max(200).optional(),
        description: text.optional(),
        transport: z.enum(["http", "sse"]).optional(),
        cwd: text.optional(),
        env: settings.optional(),
        headers: settings.optional(),
        personal: z.boolean().optional(),
        token: text.optional().describe("Kept in .env, as the client's secret is"),
        client_id: text.optional(),
        client_secret: text.optional(),
        scopes: z.array(text).max(200).optional(),
      }),
      output: integrationView,
      handle({ id, client_id: clientId, client_secret: clientSecret, ...change }) {
        putServer(basics.config, id, { ...change, clientId, clientSecret });
        return describe(id);
      },
    }),
    route({
      name: "removeIntegration",
      summary: "Remove a server, with everyone's sign-ins and the rules that allow its tools",
      method: "DELETE",
      path: "/api/v1/integrations/{id}",
      input: z.strictObject({ id }),
      output: integrationView,
      async handle({ id }) {
        const removed = await describe(id);
        await removeServer(basics, integrations, id);
        return removed;
      },
    }),
  ];
}
