import type { Command } from "commander";
import type { Operations } from "../../../desktop-lite/client/client.ts";
import { call } from "../../cli/gateway-client.ts";
import { commandLine, show, table } from "../../cli/output.ts";

type Settings = Omit<Operations["createWorkspace"]["input"], "id">;

export function addWorkspaceCommands(program: Command): void {
  const workspaces = program
    .command("workspaces")
    .description("list and create workspaces, and bind chats to them");

  workspaces
    .command("list", { isDefault: true })
    .description("list the workspaces, and the chats in each")
    .action(async (_options, command: Command) => {
      show(command, await call("listWorkspaces", {}), (all) =>
        table(
          all.map(({ id, model, chats }) => [id, model ?? "default model", chats.join(", ") || "no chats"]),
        ),
      );
    });

  workspaces
    .command("create")
    .description("create a workspace, with its own instructions, memory, files and skills")
    .argument("<id>")
    .option("--model <name>", "its default model, a key of `models`")
    .option("--agent <name>", "its agent")
    .option("--instructions <text>", "the first content of its AGENTS.md")
    .action(async (id: string, settings: Settings, command: Command) => {
      show(command, await call("createWorkspace", { id, ...settings }), ({ id, path }) =>
        [`Created ${path}`, `Bind a chat to it: ${commandLine(`workspaces bind ${id} ADDRESS`)}`].join("\n"),
      );
    });

  workspaces
    .command("bind")
    .description("move a group or someone's direct chat to a workspace")
    .argument("<id>")
    .argument("<address>", "CHANNEL:CHAT, CHANNEL:USER or a group's title")
    .action(async (id: string, address: string, _options, command: Command) => {
      const bound = await call("bindChat", { address, workspace_id: id });
      show(command, bound, () => `${bound.address} is now in ${bound.workspace_id}.`);
    });
}
