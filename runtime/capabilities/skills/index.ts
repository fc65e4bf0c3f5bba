import { fairShare } from "../../core/agents/builtin/tokens.ts";
import { shorten } from "../../core/text.ts";
import type { Scopes } from "../../core/tools/tool.ts";
import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import type { SkillEntry } from "./directory.ts";
import { SkillLibrary, skillNeed } from "./library.ts";
import { say } from "./phrases.ts";
import { skillPropose } from "./propose.ts";
import { SKILL_FILE } from "./skill-file.ts";

export const scopes: Scopes = {
  "skills.write": (request) => (request ? say`saving the skill ${request.resource}` : say`saving a skill`),
};

export function open(deps: CapabilityDeps): CapabilityWith<{ readonly library: SkillLibrary }> {
  const { repos, gate, settings } = deps;
  const library = new SkillLibrary({ ...deps, proxy: () => settings().web.proxy });
  return {
    service: { library },
    tools: [skillPropose(library, repos)],
    context: {
      standing: (chat) => skillsPrompt(library.seenBy(chat), gate.openToAllIn(chat)(skillNeed(""))),
    },
    foldersOf: (chat) => library.foldersOf(chat),
    problems: () => ({ all: library.problems(), listedBy: "foyer skills" }),
  };
}

const MAX_LISTED = 100;
/** Of all the descriptions together. */
const MAX_LENGTH = 10_000;

const HEADING = `Skills are the team's instructions for certain tasks. When one fits, first read skills/NAME/${SKILL_FILE} with file_read, and follow it. Its paths lie in skills/NAME/, which the shell has too, read-only.`;

const KEEPING =
  "When you have learnt how to do a task that will come again, offer to keep that as a skill, with skill_propose (see tool_search).";

/** The part of the instructions that names a chat's skills, and says how to add one. */
export function skillsPrompt(skills: readonly SkillEntry[], mayPropose: boolean): string {
  return [...(mayPropose ? [KEEPING] : []), ...listOf(skills)].join("\n");
}

function listOf(skills: readonly SkillEntry[]): string[] {
  if (skills.length === 0) return [];
  const listed = skills.slice(0, MAX_LISTED);
  const share = fairShare(
    listed.map(({ description }) => description.length),
    MAX_LENGTH,
  );
  const lines = listed.map(
    ({ name, file, description }) =>
      `- ${name}${file === SKILL_FILE ? "" : ` (read ${file})`}: ${shorten(description, share)}`,
  );
  const unlisted = skills.length - listed.length;
  return [HEADING, ...lines, ...(unlisted > 0 ? [`[and ${unlisted} more: file_list skills]`] : [])];
}
