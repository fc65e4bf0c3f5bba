/** All that installing a recipe would do. The preview and the installation are both made from it. */

import { stringify } from "yaml";
import type { ScheduleDraft } from "../../../runtime/capabilities/schedules/drafts.ts";
import type { Candidate } from "../../../runtime/capabilities/skills/sources/candidate.ts";
import type { Chat } from "../../../runtime/core/chats/chats.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { shorten } from "../../../runtime/core/text.ts";
import { INSTRUCTIONS_FILE } from "../../../runtime/core/workspaces.ts";
import { LOCAL_OWNER, OWNER_NAME } from "../../address.ts";
import { type Config, readVariables } from "../../config/config.ts";
import { ConfigDocument, referencesIn } from "../../config/document.ts";
import { readFile } from "../../config/home.ts";
import { ConfigError } from "../../config/problems.ts";
import type { FeatureDeps } from "../../feature.ts";
import { isWebhook, placesOf } from "../schedules/config.ts";
import { Filler } from "./filling.ts";
import type { Answer } from "./inputs.ts";
import { fingerprint, type Piece } from "./installed.ts";
import { passageOf, withoutMarks } from "./instructions.ts";
import { SECTIONS, type Section } from "./manifest.ts";
import { draftInWords, draftSchedule, schedulingUnder } from "./schedules.ts";
import {
  type Additions,
  additionsOf,
  addTo,
  keyOf,
  markOf,
  ruleInWords,
  type Written,
  writtenIn,
} from "./settings.ts";
import type { Recipe } from "./sources.ts";

/** A piece, with what an owner is shown of it. */
interface Item extends Piece {
  readonly summary: string;
  readonly detail: string;
  readonly skill?: Candidate;
}

export interface InstallPlan {
  readonly items: readonly Item[];
  readonly additions: Additions;
  readonly variables: ReadonlyMap<string, string>;
  readonly instructions: string;
  readonly drafts: readonly ScheduleDraft[];
  readonly notes: string | null;
  readonly warnings: readonly string[];
  /** Of the recipe's files and of all that is shown, and of no secret. */
  readonly sha256: string;
}

/** `chat` is the owner's own in the workspace. Throws a `Refusal` for whatever would fail. */
export async function planOf(
  recipe: Recipe,
  answers: readonly Answer[],
  chat: Chat,
  deps: FeatureDeps,
): Promise<InstallPlan> {
  const { manifest, document, skills } = recipe;
  const { workspace } = chat;
  const filler = new Filler(answers, workspace, document);
  const additions = additionsOf(manifest, filler);
  const used = additions.entries.flatMap(({ settings }) => referencesIn(JSON.stringify(settings)));
  const variables = new Map(
    answers.flatMap(({ variable, value }) =>
      variable && used.includes(variable) ? [[variable, value] as const] : [],
    ),
  );
  const instructions = withoutMarks(recipe.instructions);
  const notes = manifest.notes === undefined ? null : filler.text(manifest.notes, ["notes"]);
  const { before, after, config } = await tryOut(recipe, additions, variables, workspace, deps);

  const scheduling = schedulingUnder(config, deps.runtime.scheduling);
  const drafts: ScheduleDraft[] = [];
  for (const [name, entry] of Object.entries(manifest.schedules)) {
    const settings = filler.entry(entry, ["schedules", name]);
    if (settings) drafts.push(await draftSchedule(name, settings, document, chat, scheduling));
  }

  const items: Item[] = [
    ...(instructions
      ? [
          item(
            "instructions",
            INSTRUCTIONS_FILE,
            instructions,
            "For every chat of the workspace",
            instructions,
          ),
        ]
      : []),
    ...skills.map((skill) => ({ ...item("skill", skill.name, skill.sha256, skill.description), skill })),
    ...additions.entries.map(({ section, name }) => entryItem(section, name, after)),
    ...after.permissions.slice(before.permissions.length).map((rule) => ({
      ...item("rule", ruleInWords(rule), rule),
      hadTwin: before.permissions.map(fingerprint).includes(fingerprint(rule)),
    })),
    ...drafts.map((draft) =>
      item(
        "schedule",
        draft.definition.name,
        null,
        "Runs with an owner's rights",
        draftInWords(draft, scheduling),
      ),
    ),
    ...[...variables].map(([name, value]) => item("secret", name, value, "Kept in .env")),
  ];
  if (items.length === 0) throw new Refusal(`${manifest.name} would add nothing.`);
  checkClashes(items, manifest.name, chat, before, deps);
  deps.runtime.skills.library.checkRoom(workspace, skills.length);
  if (instructions) passageOf(workspace, manifest.name, deps).checkRoom(instructions);

  const shown = items.map(({ kind, name, summary, detail }) => [kind, name, summary, detail]);
  const sha256 = fingerprint([recipe.sha256, workspace, shown]);
  return {
    items,
    additions,
    variables,
    instructions,
    drafts,
    notes,
    sha256,
    warnings: [
      ...warningsOf(recipe, additions, config, workspace, deps),
      ...namelessWarning(drafts, chat, deps),
    ],
  };
}

function item(kind: Piece["kind"], name: string, content: unknown, summary = "", detail = ""): Item {
  return { kind, name, hash: fingerprint(content), summary, detail };
}

function entryItem(section: Section, name: string, written: Written): Item {
  const settings = written[section][name] ?? {};
  return item(
    SECTIONS[section],
    name,
    settings,
    summaryOf(section, name, settings),
    stringify(settings, { schema: "failsafe", lineWidth: 0 }).trimEnd(),
  );
}

function summaryOf(section: Section, name: string, settings: Record<string, unknown>): string {
  if (section === "triggers")
    return settings.chat ? `Watches ${settings.chat}` : `Takes POST /hooks/${name.toLowerCase()}`;
  if (section === "apps") {
    const what = settings.url ?? (settings.mcp ? `the surface of ${settings.mcp}` : "Foyer's task board");
    return `Shows ${what} beside the conversation${settings.allow ? `, and lets it use ${settings.allow}` : ""}`;
  }
  const command = settings.run ?? settings.command;
  return command
    ? `Runs on the host, outside the sandbox: ${JSON.stringify(command)}`
    : `Connects to ${settings.url}`;
}

/** Makes the edit on a copy, and reads that as Foyer would. What is wrong is told by its line in the recipe. */
async function tryOut(
  recipe: Recipe,
  additions: Additions,
  secrets: ReadonlyMap<string, string>,
  workspace: string,
  { context }: FeatureDeps,
): Promise<{ before: Written; after: Written; config: Config }> {
  const { file, home } = context.config;
  const draft = await ConfigDocument.paced(home.config, readFile(home.config));
  file.parse(draft);
  const before = writtenIn(draft);
  addTo(draft, additions, markOf(workspace, recipe.manifest.name));

  try {
    const saved = await ConfigDocument.paced(home.config, draft.toString());
    const config = file.parse(saved, Object.fromEntries(secrets));
    return { before, after: writtenIn(saved), config };
  } catch (error) {
    if (!(error instanceof ConfigError)) throw error;
    throw new ConfigError(
      error.problems.map(({ key = "", text }) => {
        const [section, index, ...rest] = key.split(".");
        const rule = section === "permissions" && additions.rules[Number(index) - before.permissions.length];
        return recipe.document.problem(rule ? [...rule.path, ...rest] : key.split("."), text);
      }),
    );
  }
}

// How a recipe fits what is there already.

function checkClashes(
  items: readonly Piece[],
  recipe: string,
  chat: Chat,
  written: Written,
  deps: FeatureDeps,
): void {
  const { runtime } = deps;
  const { home, environment } = deps.context.config.file;
  const variables = readVariables(home, environment);
  const schedules = runtime.scheduling.schedules.ofAuthor(chat.personId ?? 0);
  const inFile = (section: Section, name: string): string | undefined =>
    keyOf(written, section, name) && `Take it out of \`${section}\` in foyer.yaml`;

  const remedies: Record<Piece["kind"], (name: string) => string | false | undefined> = {
    instructions: () =>
      passageOf(chat.workspace, recipe, deps).read() !== undefined && `Delete the passage of ${recipe} there`,
    skill: (name) =>
      runtime.skills.library.find(chat.workspace, name) &&
      `Remove it under Skills (\`foyer skills remove ${name}\`)`,
    integration: (name) => inFile("mcp", name),
    api: (name) => inFile("apis", name),
    app: (name) => inFile("apps", name),
    action: (name) => inFile("actions", name),
    trigger: (name) => inFile("triggers", name),
    rule: () => false,
    schedule(name) {
      const twin = schedules.find(
        (old) => old.name === name && old.originId === chat.id && old.state !== "finished",
      );
      return twin && `Delete it under Schedules (\`foyer schedules delete ${twin.id}\`)`;
    },
    secret: (name) => variables[name] !== undefined && "Take it out of .env or Foyer's environment",
  };
  const clashes = items.flatMap(({ kind, name }) => {
    const remedy = remedies[kind](name);
    return remedy
      ? `The ${kind} ${name} would replace what is there. ${remedy}, or rename it in a copy of the recipe.`
      : [];
  });
  if (clashes.length > 0) throw new Refusal(clashes.join("\n"));
}

function warningsOf(
  { skills, unused, instructions }: Recipe,
  { entries }: Additions,
  config: Config,
  workspace: string,
  { context }: FeatureDeps,
): string[] {
  const { chats } = context.repos;
  const isAway = (address: string, index: number): boolean => {
    const chat = chats.find(address) ?? chats.directWith(address);
    return chat !== undefined && (chat.external || (index === 0 && chat.workspace !== workspace));
  };
  const strays = config.triggers
    .filter(({ name }) =>
      entries.some((entry) => entry.section === "triggers" && entry.name.toLowerCase() === name),
    )
    .filter((trigger) => (isWebhook(trigger) ? trigger : trigger.spec).kind !== "text")
    .filter((trigger) => (skills.length > 0 || instructions) && placesOf(trigger).some(isAway));
  return [
    ...skills.flatMap(({ name, warnings }) => warnings.map((warning) => `The skill ${name}: ${warning}`)),
    ...strays.map(
      ({ name }) =>
        `The trigger ${name} posts to another workspace or to outsiders, so its runs will not have the recipe's skills or instructions.`,
    ),
    ...(unused.length > 0 ? [`These files are not installed: ${shorten(unused.join(", "), 500)}`] : []),
  ];
}

/** Foyer cannot tell whose hands the home's token is in until it is linked to a chat account. */
function namelessWarning(drafts: readonly ScheduleDraft[], chat: Chat, { context }: FeatureDeps): string[] {
  const namesAuthor = drafts.some(
    ({ definition: { watch, allow } }) => watch || allow.some(({ scope }) => scope === "people.ask"),
  );
  if (!namesAuthor || context.repos.people.mainAccountOf(chat.personId ?? 0)?.address !== LOCAL_OWNER)
    return [];
  const [only = "CHANNEL:USER", another] = context.owners.accounts();
  return [
    `People will see its schedules as those of “${OWNER_NAME}”. To have them see your name, run \`foyer people link ${LOCAL_OWNER} ${another ? "CHANNEL:USER" : only}\`.`,
  ];
}
