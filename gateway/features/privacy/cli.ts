import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import type { Command } from "commander";
import type { FoyerClient, Operations } from "../../../desktop-lite/client/client.ts";
import { codeOf, Refusal } from "../../../runtime/core/errors.ts";
import { counted } from "../../../runtime/core/text.ts";
import { call, withGateway } from "../../cli/gateway-client.ts";
import { commandNamed, print, show } from "../../cli/output.ts";

type Holdings = Operations["erasePerson"]["output"];

interface Exported {
  readonly folder: string;
  files: number;
  readonly skipped: { path: string; reason: string }[];
}

const WHO = "CHANNEL:USER, or a pairing code";

export function addPrivacyCommands(program: Command): void {
  const people = commandNamed(program, "people");
  people
    .command("export")
    .description("write everything of a person's into a folder")
    .argument("<who>", WHO)
    .argument("[folder]", "a new or empty folder; by default foyer-export-WHO")
    .action(async (who: string, typed: string | undefined, _options, command: Command) => {
      const folder = resolve(typed ?? `foyer-export-${who.replace(/[^\w-]+/g, "-")}`);
      show(command, await withGateway((client) => exportInto(folder, who, client)), ({ files, skipped }) =>
        [
          `Wrote ${counted(files, "file")} to ${folder}. Start with README.txt.`,
          ...skipped.map(({ path, reason }) => `Left out ${path}: ${reason}`),
        ].join("\n"),
      );
    });

  people
    .command("erase")
    .description("take someone's role away, and erase their data for good")
    .argument("<who>", WHO)
    .option("--yes", "do not ask first")
    .action(async (who: string, { yes }: { yes?: true }, command: Command) => {
      if (!yes) {
        show(command, await call("previewErasure", { who }), (held) => listed("This would erase", held));
        await confirm();
      }
      show(command, await call("erasePerson", { who }), (held) => listed("Erased", held));
    });
}

/** Leaves no part of an export that failed, which could be taken for the whole. */
async function exportInto(folder: string, who: string, client: FoyerClient): Promise<Exported> {
  const isNew = !existsSync(folder);
  if (!isNew && (!statSync(folder).isDirectory() || readdirSync(folder).length > 0))
    throw new Refusal(`${folder} exists and is not an empty folder. Name another.`);

  const exported: Exported = { folder, files: 0, skipped: [] };
  const made = new Set<string>();
  let lastPath = "";
  try {
    for await (const piece of client.lines("exportPerson", { who })) {
      if (piece.type === "end") return exported;
      if (piece.type === "skipped") {
        exported.skipped.push({ path: piece.path, reason: piece.reason });
        continue;
      }
      const path = resolve(folder, piece.path);
      if (!path.startsWith(folder + sep)) throw new Refusal(`${piece.path} would lie outside ${folder}.`);
      const isFirst = path !== lastPath;
      if (isFirst) {
        made.add(mkdirSync(dirname(path), { recursive: true, mode: 0o700 }) ?? path);
        exported.files++;
      }
      writeFileSync(path, piece.data, { encoding: "base64", flag: isFirst ? "wx" : "a", mode: 0o600 });
      lastPath = path;
    }
    throw new Refusal("The export broke off. Run it again.");
  } catch (error) {
    for (const path of made) rmSync(path, { recursive: true, force: true });
    throw codeOf(error)
      ? new Refusal(`${folder} cannot be written (${codeOf(error)}). Name another.`)
      : error;
  }
}

async function confirm(): Promise<void> {
  if (!process.stdin.isTTY) throw new Refusal("Nothing was erased. Add --yes to go ahead.");
  const prompts = await import("@clack/prompts");
  print("");
  const answer = await prompts.confirm({ message: "Erase it? This cannot be undone.", initialValue: false });
  if (answer !== true) throw new Refusal("Nothing was erased.");
}

function listed(verb: string, held: Holdings): string {
  const accounts = held.accounts.map(({ address, name }) => `${JSON.stringify(name)} (${address})`);
  const items = [
    `${counted(held.messages, "message")}, with ${counted(held.attachments, "attachment")}`,
    `${counted(held.memory_entries, "memory file")} and ${counted(held.files, "other file")}`,
    `the arguments in ${counted(held.audit_rows, "audit row")}`,
    `${counted(held.schedules, "schedule")}, and their text on ${counted(held.cards, "task card")}`,
    `the model's transcripts of their direct chats, and of ${counted(held.conversations, "other conversation")} with their words`,
    `the lines that quote, repeat or name them in ${counted(held.changed_messages, "other message")}`,
    held.keeps_role ? "their name" : "their name, and any role",
    ...held.backups.map((name) => `${name}, a backup that holds their data`),
  ];
  const note = held.keeps_role
    ? ["They can still write: they hold the token, or their channel admits everyone."]
    : [];
  return [`${verb}, of ${accounts.join(" and ")}:`, ...items.map((item) => `  ${item}`), ...note].join("\n");
}
