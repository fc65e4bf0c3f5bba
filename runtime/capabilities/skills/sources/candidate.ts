import { readFile, stat } from "node:fs/promises";
import { basename, isAbsolute, parse } from "node:path";
import { codeOf, Refusal } from "../../../core/errors.ts";
import { type Bundle, bundleOf, MAX_BYTES } from "../bundle.ts";
import { isSkillFile, parseSkillFile, SKILL_FILE, skillName } from "../skill-file.ts";
import { folderEntries } from "./folder.ts";
import { fetchBundle, type GitParts, gitSource, publicAddress } from "./git.ts";
import { zipEntries } from "./zip.ts";

export interface SkillSource {
  /** The full path of a folder, a zip file or a Markdown file; a git URL; or a zip file's content. */
  readonly from: string | Buffer;
  /** For git: a branch, a tag or a whole commit id. */
  readonly ref?: string;
  /** The skill's folder, where the source holds several. */
  readonly path?: string;
  /** In place of its own. */
  readonly name?: string;
}

/** A skill that has been read whole, and is not installed. */
export interface Candidate extends Bundle {
  readonly name: string;
  readonly description: string;
  readonly warnings: readonly string[];
  /** Where it came from, without any password. */
  readonly source: string;
  readonly commit: string | null;
}

type Fetched = Bundle & Pick<Candidate, "source" | "commit">;

export async function candidateFrom(
  given: SkillSource,
  parts: GitParts,
  signal: AbortSignal,
): Promise<Candidate> {
  const fetched = await fetchFrom(given, parts, signal);
  const content = fetched.files.find(({ path }) => path === SKILL_FILE)?.content ?? Buffer.alloc(0);
  const { name: own, description, warnings } = parseSkillFile(content);

  const { name: stem, dir } = parse(fetched.source);
  const fallback = basename(fetched.folder) || (isSkillFile(`${stem}.md`) ? basename(dir) : stem);
  const name = skillName(given.name ?? own ?? fallback);
  if (!name) throw new Refusal("The skill has no name with a letter or a digit in it. Give it one.");
  return { ...fetched, name, description, warnings };
}

async function fetchFrom(
  { from, ref, path }: SkillSource,
  parts: GitParts,
  signal: AbortSignal,
): Promise<Fetched> {
  if (typeof from === "string" && !isAbsolute(from)) {
    const source = gitSource(from, ref, path);
    return { ...(await fetchBundle(source, parts, signal)), source: publicAddress(source.url) };
  }

  if (ref !== undefined)
    throw new Refusal("A ref goes with a git URL. For a repository on this machine, use file://.");
  if (typeof from !== "string")
    return { ...(await bundleOf(zipEntries(from), path)), source: "upload", commit: null };
  try {
    return { ...(await readPath(from, path)), source: from, commit: null };
  } catch (error) {
    const code = error instanceof Refusal ? undefined : codeOf(error);
    throw code ? new Refusal(`${from} cannot be read (${code}). Check the path and its permissions.`) : error;
  }
}

async function readPath(from: string, path: string | undefined): Promise<Bundle> {
  const stats = await stat(from);
  if (stats.isDirectory()) return bundleOf(await folderEntries(from), path);
  if (!stats.isFile() || stats.size > MAX_BYTES)
    throw new Refusal(`${from} is neither a folder nor a file of at most 50 MB.`);

  const content = await readFile(from);
  if (!/\.md$/i.test(from)) return bundleOf(zipEntries(content), path);
  return bundleOf([{ path: SKILL_FILE, kind: "file", size: content.length, read: async () => content }]);
}
