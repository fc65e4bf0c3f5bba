/** A backup is a tar.gz of one folder, which holds the home and then a manifest of it. */
import { constants, gunzipSync } from "node:zlib";
import { z } from "zod";

export const ARCHIVE_FOLDER = "foyer-backup";
export const ARCHIVED_HOME = `${ARCHIVE_FOLDER}/home`;
export const ARCHIVED_MANIFEST = `${ARCHIVE_FOLDER}/manifest.json`;
export const ARCHIVE_FORMAT = 1;

/** Enough of a file's start to tell whether it is a backup. */
export const HEAD_BYTES = 1024;
/** The manifest is read as one text. This is about a million files. */
export const MAX_MANIFEST_BYTES = 256 * 1024 * 1024;

/** What every later format of the manifest will have too. */
export const versionsSchema = z.object({
  archive_format: z.int(),
  database_format: z.int(),
  foyer_version: z.string(),
});

const itemSchema = z.discriminatedUnion("kind", [
  z.object({ path: z.string(), kind: z.literal("folder") }),
  z.object({ path: z.string(), kind: z.literal("link"), target: z.string() }),
  z.object({ path: z.string(), kind: z.literal("file"), bytes: z.int(), sha256: z.string() }),
]);

export const manifestSchema = versionsSchema.extend({
  created_at: z.iso.datetime(),
  home: z.string().describe("Where the home was"),
  left_out: z.array(z.object({ path: z.string(), reason: z.string() })),
  items: z.array(itemSchema),
});

/** What `foyer backup --if-room --json` prints when it takes none. */
export const shortageSchema = z.object({ needed_bytes: z.number(), free_bytes: z.number() });

export type Shortage = z.infer<typeof shortageSchema>;
export type Manifest = z.infer<typeof manifestSchema>;
export type Item = z.infer<typeof itemSchema>;
export type LeftOut = Manifest["left_out"][number];

/** By its content, since a backup can be given any name. */
export function isBackup(head: Buffer): boolean {
  if (head[0] !== 0x1f || head[1] !== 0x8b) return false;
  try {
    const start = gunzipSync(head, { finishFlush: constants.Z_SYNC_FLUSH });
    return start.toString("latin1", 0, ARCHIVE_FOLDER.length + 1) === `${ARCHIVE_FOLDER}\0`;
  } catch {
    return false;
  }
}

/** A manifest in brief, for people and for `--json`. */
export interface Summary extends Omit<Manifest, "items"> {
  readonly files: number;
  readonly unpacked_bytes: number;
}

export function summaryOf({ items, ...manifest }: Manifest): Summary {
  const files = items.filter((item) => item.kind === "file");
  return {
    ...manifest,
    files: files.length,
    unpacked_bytes: files.reduce((sum, { bytes }) => sum + bytes, 0),
  };
}

/** "20270305T023000Z", which sorts by time and suits every file system. */
export function stampOf(at: number): string {
  return new Date(at).toISOString().replace(/[-:]|\.\d+/g, "");
}

export function timeOfStamp(stamp: string): number {
  return Date.parse(stamp.replace(/^(....)(..)(..)T(..)(..)/, "$1-$2-$3T$4:$5:"));
}
