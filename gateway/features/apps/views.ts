import { z } from "zod";
import { type App, integrationsOf } from "../../../runtime/capabilities/apps/app.ts";
import { fileOf } from "../../../runtime/capabilities/apps/built.ts";
import { BOARD_TOOLS } from "../../../runtime/capabilities/apps/tasks/tools.ts";
import { fullName } from "../../../runtime/capabilities/integrations/listing.ts";
import { pathIn } from "../../../runtime/core/files/folders.ts";
import { type Language, localize } from "../../../runtime/core/language/phrase.ts";
import type { ApiDeps } from "../../feature.ts";
import { type AccessContext, accessOf } from "../../http/access.ts";
import type { Caller } from "../../http/caller.ts";
import { NotFound } from "../../http/failures.ts";
import { workspaceField } from "../../http/own-chat.ts";
import { serverGoingWith } from "./edits.ts";
import { say } from "./phrases.ts";

export const appInput = z.strictObject({
  name: z.string().toLowerCase().max(100),
  workspace_id: workspaceField,
});

export const appView = z.object({
  name: z.string(),
  title: z.string(),
  description: z.string(),
  kind: z
    .enum(["board", "server", "site", "files"])
    .describe("Foyer's task board, an MCP server's surface, a URL, or one that was built in the workspace"),
  url: z.string().nullable(),
  path: z.string().nullable().describe("A built app's folder, as the file tools spell it"),
  mcp: z.string().nullable().describe("Its own server"),
  integrations: z.array(z.string()).describe("All that it needs"),
  missing: z.array(z.string()).describe("Those that are not connected"),
  tools: z.array(z.string()).describe("The agent's tools that show in it"),
  problem: z.string().nullable(),
  removes_server: z.boolean().describe("Removing it removes its server too"),
});

export async function appNamed(
  { name, workspace_id }: z.infer<typeof appInput>,
  caller: Caller,
  deps: ApiDeps,
): Promise<{ app: App; asker: AccessContext }> {
  const asker = await accessOf(caller, { workspace_id }, deps);
  const app = deps.runtime.apps.library.find(name, asker);
  if (!app) throw new NotFound(say`There is no such app here.`);
  return { app, asker };
}

export function describeApp(
  app: App,
  asker: AccessContext,
  language: Language,
  { context, runtime }: ApiDeps,
): z.infer<typeof appView> {
  const { library } = runtime.apps;
  const { name, source, server } = app;
  const shown = library
    .toolsOf(server, asker)
    .filter(({ surface }) => surface || source.kind === "site")
    .map((tool) => fullName(server ?? "", tool.name));
  return {
    name,
    title: localize(app.title, language),
    description: localize(app.description, language),
    kind: source.kind,
    url: source.kind === "site" ? source.url : null,
    path: source.kind === "files" ? pathIn(source.folder, fileOf(name)) : null,
    mcp: server ?? null,
    integrations: integrationsOf(app),
    missing: library.missing(app, asker),
    tools: source.kind === "board" ? BOARD_TOOLS : shown,
    problem: app.problem ?? null,
    removes_server: serverGoingWith(app, context.config.current) !== undefined,
  };
}
