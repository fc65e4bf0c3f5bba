import * as fs from "node:fs";
import { join } from "node:path";
import { Refusal } from "../../../runtime/core/errors.ts";
import { realPath } from "../../../runtime/core/files/paths.ts";
import { DATABASE, restoringMarkOf, takeLock } from "../../../runtime/core/store/open.ts";
import { type Home, saveFile } from "../../config/home.ts";
import { UNFINISHED } from "./contents.ts";
import { REPAIRED_NOTE } from "./damage-watch.ts";
import { anyDamageIn } from "./database.ts";
import { explained, flush } from "./draft.ts";
import { stampOf } from "./format.ts";
import { copyPages, salvage } from "./salvage.ts";

export interface Repaired {
  /** Of the database as it was, with its damage. */
  readonly copy: string;
  /** The tables that lost rows, each with how many. */
  readonly lost: readonly string[];
}

/** Puts a sound database in the place of a damaged one. Gives nothing, and changes nothing, if it is whole. */
export async function repair(home: Home, now: number): Promise<Repaired | undefined> {
  const root = realPath(home.root);
  const named = join(root, DATABASE);
  if (!fs.existsSync(named))
    throw new Refusal(`There is no database in ${home.root} to repair. Check FOYER_HOME.`);
  if (fs.existsSync(restoringMarkOf(named)))
    throw new Refusal("A restore was cut short. Run `foyer restore FILE --replace` again.");

  const database = realPath(named);
  const lock = takeLock(named);
  let folder: string | undefined;
  try {
    if (!anyDamageIn(database)) return undefined;
    folder = fs.mkdtempSync(database + UNFINISHED);
    const [damaged, sound] = [join(folder, "damaged"), join(folder, "sound")];
    await copyPages(database, damaged);
    const lost = salvage(damaged, sound);

    const copy = `${database}.damaged-${stampOf(now)}.bak`;
    flush(damaged);
    fs.renameSync(damaged, copy);
    saveFile(join(root, REPAIRED_NOTE), lost.join(", "));
    // The old log must never meet the new file. What it held is in both the copy and the new file.
    for (const ending of ["-wal", "-shm"]) fs.rmSync(database + ending, { force: true });
    fs.renameSync(sound, database);
    flush(root);
    return { copy, lost };
  } catch (error) {
    throw explained(error, "Nothing was repaired");
  } finally {
    if (folder) fs.rmSync(folder, { recursive: true, force: true });
    lock.close();
  }
}
