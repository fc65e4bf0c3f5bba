import { type Command, Option } from "commander";
import type { Operations } from "../../../desktop-lite/client/client.ts";
import { call, collect, readAttachments } from "../../cli/gateway-client.ts";
import { show, table } from "../../cli/output.ts";

type Group = Operations["approveGroup"]["output"];

interface ApproveOptions {
  mode?: "mention" | "listen";
  external?: true;
  internal?: true;
}

export function addChatsCommands(program: Command): void {
  const chats = program.command("chats").description("list and approve groups, and post to a chat");

  chats
    .command("list", { isDefault: true })
    .description("list the groups that Foyer knows of")
    .action(async (_options, command: Command) => {
      show(
        command,
        await call("listGroups", {}),
        (groups) => listed(groups) || "None yet. Add the bot to a group.",
      );
    });

  chats
    .command("approve")
    .description("approve a group, or change how it is read")
    .argument("<group>", "CHANNEL:CHAT, or the code of its request")
    .addOption(
      new Option("--mode <mode>", "keep only what is addressed to Foyer, or everything").choices([
        "mention",
        "listen",
      ]),
    )
    .option("--external", "outsiders are in it")
    .addOption(new Option("--internal", "no outsiders are in it").conflicts("external"))
    .action(async (address: string, { mode, external, internal }: ApproveOptions, command: Command) => {
      const group = await call("approveGroup", { address, mode, external: internal ? false : external });
      show(command, group, () => listed([group]));
    });

  chats
    .command("remove")
    .description("stop reading a group, or decline its request")
    .argument("<group>", "CHANNEL:CHAT, or the code of its request")
    .action(async (address: string, _options, command: Command) => {
      show(command, await call("withdrawGroup", { address }), (group) => listed([group]));
    });

  chats
    .command("restore")
    .description("bring back the files, memory and history that were set aside when a group turned external")
    .argument("<group>", "CHANNEL:CHAT")
    .action(async (address: string, _options, command: Command) => {
      const group = await call("restoreGroup", { address });
      show(command, group, () => `Restored. Everyone in ${group.address} can now ask Foyer for them.`);
    });

  chats
    .command("post")
    .description("post Markdown and files to a member or an approved group, with no model call")
    .argument("<address>", "CHANNEL:CHAT, CHANNEL:CHAT:THREAD or CHANNEL:USER")
    .argument("[text...]")
    .option("--file <path>", "a file or an image; may be repeated", collect)
    .action(async (address: string, words: string[], { file }: { file?: string[] }, command: Command) => {
      const queued = await call("postMessage", {
        address,
        text: words.join(" "),
        attachments: readAttachments(file),
      });
      show(command, queued, () => "It is in the outbox.");
    });

  addFoldersCommands(program);
}

function addFoldersCommands(program: Command): void {
  const folders = program
    .command("folders")
    .description("hand back memory and files whose person or group the database has lost");

  folders
    .command("list", { isDefault: true })
    .description("list the unclaimed folders, and whose they were")
    .action(async (_options, command: Command) => {
      const unclaimed = await call("listUnclaimedFolders", {});
      const rows = unclaimed.map(({ name, address }) => [name, address ?? "unknown"]);
      show(command, unclaimed, () => table(rows) || "Every folder has its person or group.");
    });

  folders
    .command("give")
    .description("add what is in a folder to the memory and files of a member or an approved group")
    .argument("<folder>", "people/ID or chats/ID")
    .argument("<address>", "CHANNEL:USER or CHANNEL:CHAT")
    .action(async (folder: string, to: string, _options, command: Command) => {
      const given = await call("giveFolder", { folder, to });
      show(command, given, () => `What was in ${given.folder} now belongs to ${given.to}.`);
    });
}

function listed(groups: readonly Group[]): string {
  return table(
    groups.map(({ address, mode, external, title }) => [
      address,
      mode ?? "not approved",
      external ? "external" : "internal",
      title,
    ]),
  );
}
