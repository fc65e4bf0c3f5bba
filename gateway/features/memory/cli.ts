import type { Command } from "commander";
import type { Operations } from "../../../desktop-lite/client/client.ts";
import { counted } from "../../../runtime/core/text.ts";
import { call } from "../../cli/gateway-client.ts";
import { show } from "../../cli/output.ts";

type Entry = Operations["readMemory"]["output"];

export function addMemoryCommands(program: Command): void {
  const memory = program
    .command("memory")
    .description("search and change your own memory and the shared one")
    .option("--workspace <id>", "a workspace other than the default one");
  const scope = (): { workspace_id?: string } => ({ workspace_id: memory.opts().workspace });

  memory
    .command("search", { isDefault: true })
    .alias("list")
    .description("search, or list the newest entries")
    .argument("[words...]")
    .option("--limit <count>", "how many, up to 100", Number, 10)
    .action(async (words: string[], { limit }: { limit: number }, command: Command) => {
      const entries = await call("searchMemory", { q: words.join(" "), limit, ...scope() });
      show(command, entries, () => entries.map(described).join("\n\n") || "Nothing found.");
    });

  memory
    .command("save")
    .description("save an entry")
    .argument("<text...>")
    .option("--shared", "for the whole team")
    .action(async (words: string[], { shared }: { shared?: true }, command: Command) => {
      const entry = await call("saveMemory", { text: words.join(" "), shared, ...scope() });
      show(command, entry, () => `Saved as ${entry.name}.`);
    });

  memory
    .command("show")
    .description("print the whole of an entry")
    .argument("<name>")
    .action(async (name: string, _options, command: Command) => {
      show(command, await call("readMemory", { name, ...scope() }), described);
    });

  memory
    .command("correct")
    .description("replace an entry's text")
    .argument("<name>")
    .argument("<text...>")
    .action(async (name: string, words: string[], _options, command: Command) => {
      show(command, await call("correctMemory", { name, text: words.join(" "), ...scope() }), described);
    });

  memory
    .command("forget")
    .description("delete an entry")
    .argument("<name>")
    .action(async (name: string, _options, command: Command) => {
      show(
        command,
        await call("forgetMemory", { name, ...scope() }),
        (entry) => `Deleted ${described(entry)}`,
      );
    });

  memory
    .command("reindex")
    .description("make the search indexes anew")
    .action(async (_options, command: Command) => {
      show(command, await call("reindex", {}), ({ files, problems }) =>
        [`Indexed ${counted(files, "memory file")}.`, ...problems].join("\n"),
      );
    });
}

function described({ name, author, date, text }: Entry): string {
  return `${[name, author, date].filter(Boolean).join("  ")}\n${text.replace(/^/gm, "  ")}`;
}
