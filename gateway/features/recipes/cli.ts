import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import type { Operations } from "../../../desktop-lite/client/client.ts";
import { codeOf, Refusal } from "../../../runtime/core/errors.ts";
import { counted, visible } from "../../../runtime/core/text.ts";
import { call, collect, located } from "../../cli/gateway-client.ts";
import { commandLine, print, show, table, timeOf, wantsJson } from "../../cli/output.ts";

interface SourceOptions {
  hub?: string;
  ref?: string;
  path?: string;
  set?: string[];
  scripts?: true;
}

interface InstallOptions extends SourceOptions {
  yes?: true;
  sha256?: string;
}

interface ExportOptions {
  name?: string;
  description?: string;
  session?: string;
  chat?: string;
}

const REF_HELP = "for git: a branch, a tag or a whole commit id";

export function addRecipeCommands(program: Command): void {
  const recipes = program
    .command("recipes")
    .description("install, remove and export bundles of skills, integrations, actions and schedules")
    .option("--workspace <id>", 'the workspace; without it, "default"');
  const workspace = (): { workspace_id?: string } => ({ workspace_id: recipes.opts().workspace });
  const fromSource = (verb: string, description: string): Command =>
    recipes
      .command(verb)
      .description(description)
      .argument("<source>", "a name in the hub, ./FOLDER, a zip file or a git URL")
      .option("--set <key=value>", "give an input; may be repeated", collect)
      .option("--hub <hub>", "a git URL or a folder in which to look the name up")
      .option("--ref <ref>", REF_HELP)
      .option("--path <folder>", "the recipe's folder, where the source holds several")
      .option("--scripts", "print its skills' scripts too");

  function orderOf(typed: string, { hub, ref, path, set = [] }: SourceOptions): InstallRequest {
    const source = /^[a-z][a-z\d-]*$/i.test(typed) ? typed : located(typed);
    return {
      source,
      hub: hub && located(hub),
      ref,
      path,
      inputs: Object.fromEntries(set.map(pairOf)),
      ...workspace(),
    };
  }

  recipes
    .command("list", { isDefault: true })
    .description("list what is installed, and what was changed since")
    .action(async (_options, command: Command) => {
      const none = `None yet. \`${commandLine("recipes browse")}\` shows some.`;
      show(command, await call("listRecipes", workspace()), (all) => listed(all) || none);
    });

  recipes
    .command("browse")
    .description("list the recipes of a hub")
    .argument("[hub]", "a git URL or a folder; without it, `recipes.hub`, or those that come with Foyer")
    .option("--ref <ref>", REF_HELP)
    .action(async (hub: string | undefined, { ref }: SourceOptions, command: Command) => {
      show(command, await call("browseRecipes", { hub: hub && located(hub), ref }), (found) => {
        const rows = table(found.recipes.map(({ name, description }) => [name, description]));
        const install = commandLine(`recipes install NAME${hub ? ` --hub ${found.source}` : ""}`);
        return visible(`${rows}\n\n\`${install}\` shows what one adds, and asks.`);
      });
    });

  fromSource("preview", "show what a recipe adds and asks for, and install nothing").action(
    async (source: string, options: SourceOptions, command: Command) => {
      show(command, await call("previewRecipe", orderOf(source, options)), (found) =>
        previewed(found, options.scripts),
      );
    },
  );

  fromSource("install", "show what a recipe adds and asks for, and install it once you agree")
    .option("--yes", "install without asking")
    .option("--sha256 <hash>", "install without asking, if it is what the preview with this hash showed")
    .action(async (source: string, options: InstallOptions, command: Command) => {
      const given = orderOf(source, options);
      const order = options.sha256
        ? { ...given, sha256: options.sha256 }
        : await agreed(given, options, command);
      show(command, await call("installRecipe", order), installed);
    });

  recipes
    .command("remove")
    .description("take back what a recipe added, except what you have changed since")
    .argument("<name>")
    .action(async (name: string, _options, command: Command) => {
      show(command, await call("removeRecipe", { name, ...workspace() }), removed);
    });

  recipes
    .command("export")
    .description("save the workspace's setup, or a conversation of yours, as a recipe without secrets")
    .argument("<folder>", "a new or empty one")
    .option("--session <id>", "the last conversation of this session; that of `foyer chat` is terminal")
    .option("--chat <account>", "the last conversation of your own direct chat, as CHANNEL:USER")
    .option("--name <name>", "without it, the folder's")
    .option("--description <text>")
    .action(async (typed: string, { name, description, session, chat }: ExportOptions, command: Command) => {
      const folder = resolve(typed);
      const usual = basename(folder).replace(/[^a-z\d]+/gi, "-");
      const { files, warnings } = await call("exportRecipe", {
        name: name ?? usual,
        description,
        session_id: session,
        chat,
        ...workspace(),
      });
      saveInto(folder, files);
      const saved = `Saved ${counted(files.length, "file")} in ${folder}. Read them before you share them.`;
      show(command, { folder, files: files.map(({ path }) => path), warnings }, () =>
        [...warnings, saved].join("\n"),
      );
    });
}

/** Shows the preview, and gives the request that the owner agreed to. Without a terminal, it says how to go on. */
async function agreed(
  given: InstallRequest,
  { yes, scripts }: InstallOptions,
  command: Command,
): Promise<InstallRequest & { sha256: string }> {
  const canAsk = !yes && !wantsJson(command) && process.stdin.isTTY && process.stdout.isTTY;
  const order = canAsk ? await askInputs(given) : given;
  const preview = await call("previewRecipe", order);
  const { name, inputs, sha256 } = preview;
  if (sha256 === null) {
    const problems = inputs.filter(({ problem }) => problem);
    const lines = problems.map(
      ({ name, description, problem }) => `--set ${name}=…${description && ` (${description})`}: ${problem}`,
    );
    throw new Refusal(visible(lines.join("\n")));
  }

  if (!wantsJson(command)) print(`${previewed(preview, scripts)}\n`);
  else if (!yes) show(command, preview, String);
  if (canAsk) await agree(`Install ${name}?`);
  else if (!yes)
    throw new Refusal(
      `Nothing is installed yet. To install exactly this, run the command again with --sha256 ${sha256}`,
    );
  return { ...order, sha256 };
}

function pairOf(typed: string): [string, string] {
  const [key = "", ...value] = typed.split("=");
  if (value.length === 0) throw new Refusal("--set takes KEY=VALUE.");
  return [key.trim().toLowerCase().replaceAll("-", "_"), value.join("=")];
}

function saveInto(folder: string, files: readonly { path: string; data: string; script: boolean }[]): void {
  try {
    if (existsSync(folder) && readdirSync(folder).length > 0)
      throw new Refusal(`${folder} is not empty. Name a new folder.`);
    for (const { path, data, script } of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), Buffer.from(data, "base64"), {
        flag: "wx",
        mode: script ? 0o755 : 0o644,
      });
    }
  } catch (error) {
    throw codeOf(error)
      ? new Refusal(`${folder} cannot be written (${codeOf(error)}). Name another.`)
      : error;
  }
}

type InstallRequest = Operations["previewRecipe"]["input"];
type Input = Operations["previewRecipe"]["output"]["inputs"][number];

const DECLINED = "Nothing was installed.";

/** Asks for each input that `--set` did not give, and again for any that has a problem. */
async function askInputs(order: InstallRequest): Promise<InstallRequest> {
  const { log } = await import("@clack/prompts");
  const inputs = { ...order.inputs };
  for (let round = 0; ; round++) {
    const preview = await call("previewRecipe", { ...order, inputs });
    const open = preview.inputs.filter(({ name, problem }) => problem || !Object.hasOwn(inputs, name));
    if (open.length === 0) return { ...order, inputs };

    if (round === 0) log.info(visible(`${preview.name}: ${preview.description}`));
    for (const input of open) {
      const hasFailed = input.problem !== null && Object.hasOwn(inputs, input.name);
      if (hasFailed) log.error(visible(`${input.name}: ${input.problem}`));
      const answer = await ask(input);
      if (typeof answer === "symbol") throw new Refusal(DECLINED);
      inputs[input.name] = [answer ?? ""].flat().join(",");
    }
  }
}

async function agree(message: string): Promise<void> {
  const { confirm } = await import("@clack/prompts");
  if ((await confirm({ message, initialValue: false })) !== true) throw new Refusal(DECLINED);
}

async function ask(input: Input): Promise<string | string[] | symbol | undefined> {
  const prompts = await import("@clack/prompts");
  const { type, required, choices } = input;
  const mayBeEmpty = !required && input.default === null;
  const message = visible(`${input.description || input.name}${mayBeEmpty ? " (may be left empty)" : ""}`);
  if (type === "secret") return prompts.password({ message });
  if (choices.length === 0) return prompts.text({ message, initialValue: input.default ?? undefined });

  const options = choices.map(({ value, label }) => ({ value, label: visible(label), hint: value }));
  if (type === "chats") return prompts.multiselect({ message, options, required });
  const none = mayBeEmpty ? [{ value: "", label: "None" }] : [];
  return prompts.select({ message, options: [...none, ...options], initialValue: input.value ?? undefined });
}

type Preview = Operations["previewRecipe"]["output"];
type Installed = Operations["installRecipe"]["output"];

/** A recipe's own texts are prefixed with a bar and come before the summary, so that they cannot imitate it. */
function previewed(preview: Preview, withScripts = false): string {
  const { name, description, source, commit, sha256, adds, inputs, warnings } = preview;
  const texts = adds.flatMap(({ kind, name, detail, files }) => [
    ...(detail ? [quoted(`${kind} ${name}`, detail)] : []),
    ...files.flatMap(({ path, script, text }) =>
      text !== null && (withScripts || !script) ? quoted(`skills/${name}/${path}`, text) : [],
    ),
  ]);
  const given = inputs.map(({ name, type, description, value, problem }) => [
    name,
    type,
    problem ?? (value === null ? "(not shown)" : value || "(left out)"),
    description,
  ]);
  const facts = [
    ...Object.entries({
      Name: name,
      Description: description,
      Source: source,
      Commit: commit,
      "SHA-256": sha256,
    }),
    ...warnings.map((warning) => ["Note", warning] as const),
  ];

  return visible(
    [
      ...(sha256 ? texts : [quoted("recipe.yaml", preview.text)]),
      given.length > 0 && `Inputs\n${table(given, "  ")}`,
      sha256
        ? `It adds\n${adds.map(summaryOf).join("\n")}`
        : "Give the inputs with --set KEY=VALUE to see exactly what it adds.",
      table(facts.flatMap(([label, value]) => (value ? [[label, value]] : []))),
    ]
      .filter(Boolean)
      .join("\n\n"),
  );
}

function installed({ name, pieces, notes }: Installed): string {
  const rows = pieces.map(({ kind, name, schedule_id }) => [
    kind,
    schedule_id ? `${schedule_id}: ${name}` : name,
  ]);
  return visible(
    [`Installed ${name}.\n${table(rows, "  ")}`, ...(notes ? [quoted("Its notes", notes)] : [])].join("\n\n"),
  );
}

function listed(all: readonly Installed[]): string {
  const rows = all.map(({ name, workspace_id, state, installed_at, source, pieces }) => [
    name,
    workspace_id,
    state === "installed" ? timeOf(installed_at) : `${state}, unfinished`,
    source,
    pieces
      .filter(({ standing }) => standing !== "unchanged")
      .map(({ kind, name, standing }) => `${standing}: ${kind} ${name}`)
      .join("; "),
  ]);
  return visible(table(rows));
}

function removed({ removed, kept }: Operations["removeRecipe"]["output"]): string {
  const lists = {
    Removed: removed.map(({ kind, name }) => [kind, name]),
    Kept: kept.map(({ kind, name, reason }) => [kind, name, reason]),
  };
  const parts = Object.entries(lists).flatMap(([title, rows]) =>
    rows.length > 0 ? `${title}\n${table(rows, "  ")}` : [],
  );
  return visible(parts.join("\n") || "Nothing of it was left.");
}

function summaryOf({ kind, name, summary, files }: Preview["adds"][number]): string {
  const scripts = files.filter(({ script }) => script).length;
  const contents =
    files.length > 0 ? ` (${counted(files.length, "file")}, ${counted(scripts, "script")})` : "";
  return `  ${kind.padEnd(14)}${`${name}${contents}${summary && `: ${summary}`}`.replace(/[\n\t]/g, " ")}`;
}

function quoted(title: string, text: string): string {
  return `${title.replace(/\s+/g, " ")}\n${text.trimEnd().replace(/^/gm, "│ ")}`;
}
