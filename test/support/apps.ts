import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { mcp, program } from "./integrations.ts";
import { put } from "./workshop.ts";

const BUDGET_PACKAGE = createRequire(import.meta.url).resolve(
  "@modelcontextprotocol/server-budget-allocator",
);

export const BUDGET = program(join(dirname(BUDGET_PACKAGE), "index.js"), "--stdio");
export const gauge = (...origins: string[]) =>
  program(fileURLToPath(new URL("../fakes/mcp/surfaces.mjs", import.meta.url)), ...origins);

/** As installing it leaves `foyer.yaml`. */
export const BOARD = {
  apps: { tasks: { builtin: true } },
  permissions: [{ allow: "tasks.write", who: "member" }],
};

export const addCard = (title: string, more = {}) => mcp("tasks_add", { title, ...more });

/** Puts an app into a folder of files, as someone would by hand. */
export function putApp(folder: string, name: string, html: string, manifest: object = {}): void {
  put(folder, `apps/${name}/index.html`, html);
  put(folder, `apps/${name}/app.json`, JSON.stringify({ title: name, ...manifest }));
}

/** A surface's call, once it has ended or has to wait for someone. */
export async function callAs(api, name: string, tool: string, input: object = {}) {
  let call = await api.call("callAppTool", { name, tool, arguments: input });
  while (!call.result && !call.approval) call = await api.call("getAppCall", { id: call.id });
  return call;
}

export async function cardsOf(api, workspace_id?: string) {
  return (await api.call("getAppShowing", { name: "tasks", workspace_id })).result.structuredContent.cards;
}
