import * as fs from "node:fs";
import { basename, dirname, join } from "node:path";
import { codeOf, messageOf, Refusal } from "../../../runtime/core/errors.ts";
import { isDamage, REPAIR_ADVICE } from "../../../runtime/core/store/damage.ts";
import { UNFINISHED } from "./contents.ts";

/**
 * Has `write` make a file in a private folder beside `file`, and gives it that name only when it is whole and on
 * disk. The folder is also for whatever else `write` needs meanwhile.
 */
export async function viaDraft<T>(
  file: string,
  mayReplace: boolean,
  write: (draft: string) => Promise<T>,
): Promise<T> {
  const taken = new Refusal(`${file} exists already. Choose another name, or add --force to replace it.`);
  const isTaken = (): boolean => fs.lstatSync(file, { throwIfNoEntry: false }) !== undefined;
  let folder: string | undefined;
  try {
    if (fs.statSync(file, { throwIfNoEntry: false })?.isFile() === false)
      throw new Refusal(`${file} is no ordinary file. Give the name of a file to write.`);
    if (!mayReplace && isTaken()) throw taken;
    fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    folder = fs.mkdtempSync(file + UNFINISHED);
    const draft = join(folder, `draft-${basename(file)}`);
    const result = await write(draft);
    flush(draft);
    if (!mayReplace && isTaken()) throw taken;
    fs.renameSync(draft, file);
    flush(dirname(file));
    return result;
  } catch (error) {
    throw explained(error, `${file} was not written`);
  } finally {
    if (folder) fs.rmSync(folder, { recursive: true, force: true });
  }
}

/** Waits until a file's content, or a folder's list of names, is on disk. */
export function flush(path: string): void {
  const descriptor = fs.openSync(path, "r");
  try {
    fs.fsyncSync(descriptor);
  } catch (error) {
    // Some network file systems cannot do this for a folder.
    if (codeOf(error) !== "EINVAL") throw error;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Turns an error of the system into one with a remedy. `outcome` says how things stand now. */
export function explained(error: unknown, outcome: string): unknown {
  const code = codeOf(error);
  if (!code) return error;
  if (isDamage(error)) return new Refusal(`${outcome}, since the database is damaged. ${REPAIR_ADVICE}`);
  if (code === "ABORT_ERR") return new Refusal(`${outcome}, since this was interrupted.`);
  if (/^(ENOSPC|EDQUOT|SQLITE_FULL)$/.test(code))
    return new Refusal(`${outcome}, since the disk is full. Free some space, or use another disk.`);
  if (code === "EFBIG")
    return new Refusal(
      `${outcome}, since that disk takes no file so large (FAT32 stops at 4 GB). Use another.`,
    );
  return new Refusal(`${outcome} (${messageOf(error)}). Check the path, its permissions and the disk.`);
}
