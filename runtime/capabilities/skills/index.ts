import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import { SkillLibrary, skillNeed } from "./library.ts";
import { skillsPrompt } from "./prompt.ts";
import { skillPropose } from "./propose.ts";

export const scopes = ["skills.write"];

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
