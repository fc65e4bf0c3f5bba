import { statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Command } from "commander";
import { Refusal } from "../../../runtime/core/errors.ts";
import { counted, grouped } from "../../../runtime/core/text.ts";
import { commandLine, show, timeOf } from "../../cli/output.ts";
import type { ConfigFile } from "../../config/config.ts";
import { expandTilde, findHome } from "../../config/home.ts";
import type { CliContext } from "../../feature.ts";
import type { Manifest, Summary } from "./format.ts";

interface RestoreFlags {
  readonly check?: true;
  readonly replace?: true;
  readonly resume?: true;
}

const MAX_LISTED = 20;

export function addBackupCommands(program: Command, { configFile }: CliContext): void {
  program
    .command("backup")
    .description("save the whole home, secrets included, to one archive; Foyer may be running")
    .argument("<file>", "the .tar.gz to write, or a folder to write it in")
    .option("--force", "replace that file if it exists")
    .option("--if-room", "take none if it could leave the disk nearly full")
    .action(runBackup);

  program
    .command("restore")
    .description("check a backup, and make it this home; Foyer must be stopped")
    .argument("<file>", "what `foyer backup` wrote")
    .option("--check", "only check it")
    .option("--replace", "move what is in the home aside without asking")
    .option("--resume", "go on with what was under way in it: only if Foyer has not run since the backup")
    .action(runRestore);

  program
    .command("repair")
    .description("mend a damaged database, after taking a copy of it; Foyer must be stopped")
    .action(runRepair);

  program
    .command("export")
    .description("give the state as sorted JSON, without secrets; Foyer may be running")
    .argument("[file]", "by default it is printed")
    .option("--force", "replace that file if it exists")
    .action(async (file: string | undefined, flags: { force?: true }, command: Command) =>
      runExport(await configFile(), file, flags, command),
    );
}

async function runBackup(
  typed: string,
  { force, ifRoom }: { force?: true; ifRoom?: true },
  command: Command,
): Promise<void> {
  const { backUp, shortageFor } = await import("./backup.ts");
  const { stampOf, summaryOf } = await import("./format.ts");
  const now = Date.now();
  const named = pathOf(typed);
  const isFolder = typed.endsWith("/") || isDirectory(named);
  const file = isFolder ? join(named, `foyer-${stampOf(now)}.tar.gz`) : named;

  const home = findHome(process.env);
  const shortage = ifRoom && shortageFor(home, file);
  if (shortage) {
    show(
      command,
      shortage,
      () => `It needs ${sizeOf(shortage.needed_bytes)}, and ${sizeOf(shortage.free_bytes)} are free.`,
    );
    process.exitCode = 1;
    return;
  }

  const manifest = await backUp(home, file, {
    now,
    environment: process.env,
    mayReplace: force,
    signal: interruption(),
  });
  show(command, { file, bytes: statSync(file).size, ...summaryOf(manifest) }, (made) =>
    [
      `Wrote ${file}: ${counted(made.files, "file")} in ${sizeOf(made.bytes)}.`,
      "It holds every secret and every chat, unencrypted. Keep it as safe as the server itself.",
      ...leftOutLines(made),
    ].join("\n"),
  );
  if (!manifest.left_out.some(({ path }) => path === "foyer.db")) return;
  const { REPAIR_ADVICE } = await import("../../../runtime/core/store/damage.ts");
  process.stderr.write(`The database is damaged. ${REPAIR_ADVICE}\n`);
  process.exitCode = 1;
}

async function runRepair(_options: object, command: Command): Promise<void> {
  const { repair } = await import("./repair.ts");
  const { lossIn } = await import("./salvage.ts");
  const repaired = await repair(findHome(process.env), Date.now());
  show(command, { copy: repaired?.copy ?? null, lost: repaired?.lost ?? [] }, ({ copy, lost }) =>
    copy === null
      ? "The database is whole, so nothing was changed."
      : [
          `The database is repaired. ${lossIn(lost)}`,
          `The damaged one is kept as ${copy}.`,
          `Start Foyer with \`${commandLine("start")}\`, or start its service. It then rebuilds the search index.`,
        ].join("\n"),
  );
}

async function runRestore(typed: string, flags: RestoreFlags, command: Command): Promise<void> {
  const { checkBackup, restore } = await import("./restore.ts");
  const { summaryOf } = await import("./format.ts");
  const [file, home, signal] = [pathOf(typed), findHome(process.env), interruption()];
  if (flags.check) {
    show(command, { file, ...summaryOf(await checkBackup(file, signal)) }, (found) =>
      [`${file} is sound: ${describe(found)}.`, ...leftOutLines(found)].join("\n"),
    );
    return;
  }

  const { manifest, setAside } = await restore(home, file, {
    now: Date.now(),
    resume: flags.resume,
    signal,
    confirmReplacing: async (found) => (flags.replace ? undefined : confirmReplacing(home.root, found)),
  });
  show(
    command,
    { file, restored_to: home.root, set_aside: setAside ?? null, ...summaryOf(manifest) },
    (found) =>
      [
        `Restored ${describe(found)}, into ${home.root}.`,
        ...(setAside ? [`What was there is now in ${setAside}. Delete that once all is well.`] : []),
        ...leftOutLines(found),
        flags.resume
          ? "What was under way in the backup will go on."
          : "Replies, approvals and schedules that were under way or due will be held back, so that nothing happens twice.",
        `Start Foyer with \`${commandLine("start")}\`, or start its service.`,
      ].join("\n"),
  );
}

async function runExport(
  configFile: ConfigFile,
  typed: string | undefined,
  { force }: { force?: true },
  command: Command,
): Promise<void> {
  const { printExport, saveExport } = await import("./export.ts");
  if (typed === undefined || typed === "-") return printExport(configFile, process.stdout);
  const file = pathOf(typed);
  await saveExport(configFile, file, { mayReplace: force, signal: interruption() });
  show(command, { file, bytes: statSync(file).size }, ({ bytes }) => `Wrote ${file}: ${sizeOf(bytes)}.`);
}

async function confirmReplacing(root: string, { created_at }: Manifest): Promise<void> {
  if (!process.stdin.isTTY)
    throw new Refusal(
      `${root} is not empty, so nothing was restored. Add --replace to move what is there aside.`,
    );
  const prompts = await import("@clack/prompts");
  const message = `Move what is in ${root} aside, and go back to ${timeOf(created_at)}?`;
  if ((await prompts.confirm({ message, initialValue: false, output: process.stderr })) !== true)
    throw new Refusal("Nothing was restored.");
}

/** So that Ctrl-C leaves no half-written file behind. A second one ends the process at once. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.once(name, () => controller.abort());
  return controller.signal;
}

function pathOf(typed: string): string {
  if (["", "-"].includes(typed.trim())) throw new Refusal("Give the name of a file, such as foyer.tar.gz.");
  // npm runs a script in the package's folder, and not where it was typed.
  const isFromCheckout = process.env.npm_lifecycle_event === "foyer";
  return resolve((isFromCheckout && process.env.INIT_CWD) || ".", expandTilde(typed));
}

function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}

function describe({ created_at, foyer_version, files, unpacked_bytes }: Summary): string {
  const content = `${counted(files, "file")}, ${sizeOf(unpacked_bytes)}`;
  return `the backup of ${timeOf(created_at)} (Foyer ${foyer_version}, ${content})`;
}

function leftOutLines({ left_out }: Summary): string[] {
  const more = left_out.length - MAX_LISTED;
  return [
    ...left_out
      .slice(0, MAX_LISTED)
      .map(
        ({ path, reason }) =>
          `${path === "foyer.db" ? "Saved in part" : "Not in the backup"}: ${path}. ${reason}`,
      ),
    ...(more > 0 ? [`The backup's manifest.json names ${grouped(more)} more.`] : []),
  ];
}

function sizeOf(bytes: number): string {
  return bytes < 2 ** 20
    ? `${grouped(Math.ceil(bytes / 1024))} kB`
    : `${grouped(Math.round(bytes / 2 ** 20))} MB`;
}
