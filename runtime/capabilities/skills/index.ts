import type { CapabilityDeps, CapabilityWith } from "../capability.ts";
import { Library, skillNeed } from "./library.ts";
import { skillsPrompt } from "./prompt.ts";
import { skillPropose } from "./propose.ts";

export const scopes = ["skills.write"];

export function open(deps: CapabilityDeps): CapabilityWith<{ readonly library: Library }> {
  const { records, gate, settings } = deps;
  const library = new Library({ ...deps, proxy: () => settings().web.proxy });
  return {
    service: { library },
    tools: [skillPropose(library, records)],
    context: {
      standing: (chat) => skillsPrompt(library.seenBy(chat), gate.openToAllIn(chat)(skillNeed(""))),
    },
    foldersOf: (chat) => library.foldersOf(chat),
    problems: () => ({ all: library.problems(), listedBy: "foyer skills" }),
  };
}
