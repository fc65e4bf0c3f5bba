import { constants, type Dirent } from "node:fs";
import { access, mkdir, readdir, writeFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { codeOf } from "../../core/errors.ts";

/** What tells git, on the host, which programs to run, or where else to look that up. */
const CONTROLS = ["hooks", "config", "config.worktree", "commondir"];
/** Large, and a branch may well be called `config`. */
const GIT_DATA = ["objects", "refs", "logs", "lfs"];

/**
 * The paths under `root` that have to be read-only so that no repository's hooks or configuration change.
 * None is a symbolic link, or is reached through one. The folders in `skipped` are not searched.
 */
export async function gitControls(
  root: string,
  skipped: readonly string[],
  signal: AbortSignal,
): Promise<string[]> {
  const found: string[] = [];
  await search(root, false);
  return found;

  async function search(folder: string, isUnderGit: boolean): Promise<void> {
    signal.throwIfAborted();
    if (skipped.includes(folder)) return;
    const entries = await entriesOf(folder);
    // One command could hide a repository by closing its folder, and the next open it again.
    if (!entries) return void found.push(folder);

    const isGit = isGitFolder(folder, entries, isUnderGit);
    if (isGit) {
      const controls = await controlsOf(folder, entries);
      if (!controls) return void found.push(folder);
      found.push(...controls);
    }

    for (const entry of entries) {
      const path = join(folder, entry.name);
      if (isGit && [...CONTROLS, ...GIT_DATA].includes(entry.name)) continue;
      if (entry.isDirectory()) await search(path, isUnderGit || isGit);
      else if (entry.isFile() && entry.name === ".git") found.push(path);
    }
  }
}

/** Undefined for a folder that is closed to Foyer. */
async function entriesOf(folder: string): Promise<Dirent[] | undefined> {
  try {
    await access(folder, constants.X_OK);
    return await readdir(folder, { withFileTypes: true });
  } catch (error) {
    if (codeOf(error) === "EACCES") return undefined;
    // It has just gone, or it has a name that cannot be handed to bubblewrap.
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENAMETOOLONG") return [];
    throw error;
  }
}

/** A `.git`, what it keeps for a submodule or a work tree, or a bare repository. */
function isGitFolder(folder: string, entries: readonly Dirent[], isUnderGit: boolean): boolean {
  const has = (name: string): boolean => entries.some((entry) => entry.name === name);
  const hasFile = (name: string): boolean =>
    entries.some((entry) => entry.name === name && !entry.isDirectory());

  if (basename(folder) === ".git") return true;
  if (isUnderGit) return hasFile("config") || hasFile("commondir");
  return hasFile("HEAD") && has("objects") && has("refs");
}

/** Undefined when they cannot be covered one by one, as a link cannot. Only what exists can be, so missing ones are made. */
async function controlsOf(folder: string, entries: readonly Dirent[]): Promise<string[] | undefined> {
  const controls = entries.filter(({ name }) => CONTROLS.includes(name));
  if (controls.some((entry) => entry.isSymbolicLink())) return undefined;

  const names = new Set(controls.map(({ name }) => name));
  const isWorkTree = names.has("commondir") && basename(folder) !== ".git";
  if (!isWorkTree) {
    try {
      if (!names.has("hooks")) await mkdir(join(folder, "hooks"));
      if (!names.has("config")) await writeFile(join(folder, "config"), "", { flag: "wx" });
    } catch {
      return undefined;
    }
    names.add("hooks").add("config");
  }
  return [...names].map((name) => join(folder, name));
}
