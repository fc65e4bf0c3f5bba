/** The room on a disk, and the reserve of it that only Foyer's own database may use. */

import { statfsSync } from "node:fs";
import { Refusal } from "../errors.ts";
import { say } from "../language/phrases.ts";

export const MIB = 2 ** 20;

/** Commands stop this many reserves short of a full disk, so that other chats' files are still saved after one has. */
export const RESERVES_LEFT_BY_COMMANDS = 2;

const MAX_RESERVE_BYTES = 256 * MIB;
/** A disk without free inodes is full too, so each free inode counts for at most this many bytes. */
const BYTES_PER_INODE = 64 * 1024;

export const NO_ROOM = say`the server's disk is nearly full. Delete files that are no longer needed, and try again`;

export interface Space {
  readonly freeBytes: number;
  readonly reserveBytes: number;
}

/** Of the disk that holds `path`, which has to exist. */
export function spaceAt(path: string): Space {
  const { blocks, bavail, bsize, files, ffree } = statfsSync(path);
  // Some network file systems give no figures, and some others none for inodes.
  if (blocks === 0) return { freeBytes: Number.MAX_SAFE_INTEGER, reserveBytes: 0 };
  return {
    freeBytes: Math.min(bavail * bsize, files > 0 ? ffree * BYTES_PER_INODE : Infinity),
    reserveBytes: Math.min(MAX_RESERVE_BYTES, Math.floor((blocks * bsize) / 16)),
  };
}

/** How many bytes may still be written to the disk that holds `path`. Negative once the reserve is in use. */
export function roomBeyondReserve(path: string): number {
  const { freeBytes, reserveBytes } = spaceAt(path);
  return freeBytes - reserveBytes;
}

/** Refuses a file of `bytes` in `folder` that would take from the reserve. Replacing one by a smaller is never refused. */
export function checkRoom(folder: string, name: string, bytes: number, replacedBytes = -1): void {
  if (bytes > replacedBytes && bytes > roomBeyondReserve(folder))
    throw new Refusal(say`${name} was not saved: ${NO_ROOM}.`);
}
