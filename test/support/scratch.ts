import { accessSync, chmodSync, constants, mkdtempSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const IN_MEMORY = "/dev/shm";
/** Foyer warns of a disk with less than 1 GiB free, and a container's often has far less. */
const NEEDED_BYTES = 2 * 2 ** 30;

/** Puts temporary files in memory where it can, since each test's Foyer waits for the disk at every commit. */
export default function useMemory() {
  let folder: string;
  const remove = () => folder && rmSync(folder, { recursive: true, force: true });
  try {
    const { bavail, bsize } = statfsSync(IN_MEMORY);
    if (process.env.TMPDIR || bavail * bsize < NEEDED_BYTES) return;
    folder = mkdtempSync(join(IN_MEMORY, "foyer-"));
    // Like /tmp, since some tests run a command as another user.
    chmodSync(folder, 0o1777);
    // Some write programs, which a mount with `noexec` would not run.
    writeFileSync(join(folder, "program"), "", { mode: 0o700 });
    accessSync(join(folder, "program"), constants.X_OK);
    process.env.TMPDIR = folder;
  } catch {
    // The usual folder will do.
  }
  return remove;
}
