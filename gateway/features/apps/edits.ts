/** Adds apps to `foyer.yaml`, and takes them out with all that came with them. A running Foyer follows at once. */

import { isMap } from "yaml";
import type { App } from "../../../runtime/capabilities/apps/app.ts";
import { ALLOW_SCOPE } from "../../../runtime/capabilities/apps/permissions.ts";
import { blame, Refusal } from "../../../runtime/core/errors.ts";
import type { Rule } from "../../../runtime/core/permissions/rules.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import type { Config } from "../../config/config.ts";
import type { LiveConfig } from "../../config/live.ts";
import { unlistRules } from "../../config/roster-edits.ts";
import type { GatewayContext } from "../../context.ts";
import { removeServer } from "../integrations/server-edits.ts";
import { say } from "./phrases.ts";

interface AppResources {
  /** An MCP server of the app's name. */
  readonly server?: object;
  /** Scopes for members. */
  readonly allow?: readonly string[];
}

/** Nothing is saved unless all of it is valid. */
export function addApp(
  config: LiveConfig,
  name: string,
  entry: object,
  { server, allow = [] }: AppResources = {},
): void {
  config.edit((document, saved) => {
    const taken = [...saved.apps, ...(server ? saved.mcp : [])];
    if (taken.some((other) => other.name === name))
      throw blame("name", new Refusal(say`An app or an integration is called ${name} already.`));
    document.setEntry(["apps", name], entry);
    if (server) document.setEntry(["mcp", name], server);
    for (const scope of allow) document.append("permissions", { allow: scope, who: "member" });
  });
}

/** The server that goes when the app does: one of the same name, which no other app names. */
export function serverGoingWith({ name, server }: App, { apps, mcp }: Config): string | undefined {
  const isShared = apps.some((other) => other.name !== name && [other.mcp, ...other.needs].includes(name));
  return server === name && !isShared && mcp.some((known) => known.name === name) ? name : undefined;
}

export async function removeInstalled(
  app: App,
  context: GatewayContext,
  { apps, integrations }: Runtime,
): Promise<void> {
  const { config, repos } = context;
  const isBoard = app.source.kind === "board";
  const server = serverGoingWith(app, config.current);
  if (!server && !config.current.apps.some(({ name }) => name === app.name)) {
    throw new Refusal(
      say`${app.name} comes with its server, which another app needs. Remove that app first, or hide this one with a rule that denies \`apps.open\`.`,
    );
  }
  const isIts = ({ effect, scope, resource }: Rule): boolean =>
    effect === "allow" &&
    ((isBoard && scope.startsWith("tasks.")) ||
      (scope === ALLOW_SCOPE && resource.startsWith(`${app.key} `)));

  config.edit((document, saved) => {
    const section = document.yaml.get("apps");
    if (isMap(section))
      section.items = section.items.filter(({ key }) => String(key).toLowerCase() !== app.name);
    unlistRules(document, saved, isIts);
  });
  if (server) await removeServer(context, integrations, server);
  await repos.store.write(() => {
    apps.forget(app.key);
    if (isBoard) apps.board.clear();
    for (const { id } of repos.grants.all().filter(isIts)) repos.grants.revoke(Number(id));
  });
}
