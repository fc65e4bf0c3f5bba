import type { Command } from "commander";
import type { Operations } from "../../../desktop-lite/client/client.ts";
import { call, collect } from "../../cli/gateway-client.ts";
import { commandLine, show, table, timeOf } from "../../cli/output.ts";

type Token = Operations["revokeToken"]["output"];

interface CreateOptions {
  readonly scope: string[];
  readonly who?: string;
  readonly group?: string;
  readonly workspace?: string;
  readonly days?: string;
}

export function addTokenCommands(program: Command): void {
  const tokens = program
    .command("tokens")
    .description("list, create and revoke the tokens for /mcp and the API");

  tokens
    .command("list", { isDefault: true })
    .description("list them")
    .action(async (_options, command: Command) => {
      const head = ["NAME", "WHO", "AUDIENCE", "WORKSPACE", "SCOPES", "EXPIRES", "LAST USED"];
      const none = `There is none. Make one: ${commandLine("tokens create NAME --scope memory.read")}`;
      show(command, await call("listTokens", {}), (all) =>
        all.length > 0 ? table([head, ...all.map(rowOf)]) : none,
      );
    });

  tokens
    .command("create <name>")
    .description("create one, and show it once")
    .requiredOption(
      "--scope <scopes>",
      "the most that it can be allowed, such as 'memory.*,chat.read'",
      collect,
    )
    .option("--who <address>", "the owner or member that it acts as (default: whoever runs this Foyer)")
    .option("--group <group>", "an approved group as its audience (default: that person's own)")
    .option("--workspace <id>", "its workspace (default: that of the audience's chat)")
    .option("--days <count>", "until it expires (default: never)")
    .action(async (name: string, { scope, who, group, workspace, days }: CreateOptions, command: Command) => {
      if (days !== undefined && !/^\d{1,9}$/.test(days))
        command.error("--days takes a whole number, such as 90.");
      const scopes = scope.flatMap((typed) => typed.split(/[\s,，]+/)).filter(Boolean);
      const input = {
        name,
        scopes,
        who,
        group,
        workspace_id: workspace,
        days: days ? Number(days) : undefined,
      };
      show(command, await call("createToken", input), (token) =>
        [
          `“${token.name}” acts as ${token.person.address}${token.group ? ` in ${token.group}` : ""}, within ${token.scopes.join(", ")}.`,
          "Copy it now, since it is not shown again:",
          token.secret,
        ].join("\n"),
      );
    });

  tokens
    .command("revoke <name>")
    .description("revoke one, and cancel what it has under way")
    .action(async (name: string, _options, command: Command) =>
      show(command, await call("revokeToken", { name }), () => "Revoked."),
    );
}

function rowOf({
  name,
  state,
  person,
  group,
  workspace_id,
  scopes,
  expires_at,
  last_used_at,
}: Token): string[] {
  const when = (time: string | null): string => (time ? timeOf(time) : "never");
  const expiry = state === "expired" ? "expired" : when(expires_at);
  return [
    name,
    person.address,
    group ?? "their own",
    workspace_id,
    scopes.join(","),
    expiry,
    when(last_used_at),
  ];
}
