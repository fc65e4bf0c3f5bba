/** How a recipe fits what is there already. */
import type { Chat } from "../../../runtime/core/chats/chats.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { shorten } from "../../../runtime/core/text.ts";
import { type Config, readVariables } from "../../config/config.ts";
import type { FeatureDeps } from "../../feature.ts";
import type { Piece } from "./installed.ts";
import { passageOf } from "./instructions.ts";
import type { Section } from "./manifest.ts";
import { type Additions, keyOf, type Written } from "./settings.ts";
import type { Recipe } from "./sources.ts";

export function checkClashes(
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
      runtime.skills.library.find(chat.workspace, name) && `Run \`foyer skills remove ${name}\``,
    integration: (name) => inFile("mcp", name),
    app: (name) => inFile("apps", name),
    action: (name) => inFile("actions", name),
    trigger: (name) => inFile("triggers", name),
    rule: () => false,
    schedule(name) {
      const twin = schedules.find(
        (old) => old.name === name && old.originId === chat.id && old.state !== "finished",
      );
      return twin && `Run \`foyer schedules delete ${twin.id}\``;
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

export function warningsOf(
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
    .filter(({ kind, to }) => (skills.length > 0 || instructions) && kind !== "text" && to.some(isAway));
  return [
    ...skills.flatMap(({ name, warnings }) => warnings.map((warning) => `The skill ${name}: ${warning}`)),
    ...strays.map(
      ({ name }) =>
        `The trigger ${name} posts to another workspace or to outsiders, so its runs will not have the recipe's skills or instructions.`,
    ),
    ...(unused.length > 0 ? [`These files are not installed: ${shorten(unused.join(", "), 500)}`] : []),
  ];
}
