import { basename, parse } from "node:path";
import { Refusal } from "../../../core/errors.ts";
import { type Bundle, bundleOf } from "../bundle.ts";
import { isSkillFile, parseSkillFile, SKILL_FILE, skillName } from "../skill-file.ts";
import type { GitDeps } from "./git.ts";
import { type Provenance, type Source, takeFrom } from "./source.ts";

export interface SkillSource extends Source {
  /** In place of its own. */
  readonly name?: string;
}

/** A skill that has been read whole, and is not installed. */
export interface Candidate extends Bundle, Provenance {
  readonly name: string;
  readonly description: string;
  readonly warnings: readonly string[];
}

export async function candidateFrom(
  given: SkillSource,
  deps: GitDeps,
  signal: AbortSignal,
): Promise<Candidate> {
  return candidateOf(await takeFrom(given, bundleOf, deps, signal), given.name);
}

export function candidateOf(fetched: Bundle & Provenance, givenName: string | undefined): Candidate {
  const content = fetched.files.find(({ path }) => path === SKILL_FILE)?.content ?? Buffer.alloc(0);
  const { name: own, description, warnings } = parseSkillFile(content);

  const { name: stem, dir } = parse(fetched.source);
  const fallback = basename(fetched.folder) || (isSkillFile(`${stem}.md`) ? basename(dir) : stem);
  const name = skillName(givenName ?? own ?? fallback);
  if (!name) throw new Refusal("The skill has no name with a letter or a digit in it. Give it one.");
  return { ...fetched, name, description, warnings };
}
