import { randomUUID } from "node:crypto";
import { lstatSync, mkdirSync, realpathSync, renameSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { Refusal } from "../../core/errors.ts";
import { isWithin } from "../../core/files/paths.ts";
import type { Access } from "./access.ts";
import { type Mount, WORKSPACE } from "./bubblewrap.ts";
import { gitControls } from "./repositories.ts";

export interface Layout {
  /** The own folder comes first. */
  readonly access: readonly Access[];
  readonly reserved: readonly string[];
  /** The real path of Foyer's home. */
  readonly home: string;
}

/** Bubblewrap takes 9,000 arguments, and a mount is three. */
const MAX_MOUNTS = 2500;

/**
 * The mounts that make up /workspace. No source and no mount point passes through a symbolic link, for as
 * long as no other command writes in these folders.
 */
export async function workspaceMounts(layout: Layout, signal: AbortSignal): Promise<Mount[]> {
  const mounts: Mount[] = [];
  for (const access of layout.access) mounts.push(...(await folderMounts(access, layout, signal)));

  const unseen = layout.reserved.filter((name) => !layout.access.some(({ folder }) => folder.name === name));
  mounts.push(...unseen.map((name): Mount => ({ kind: "empty", at: join(WORKSPACE, name) })));

  if (mounts.length > MAX_MOUNTS) {
    throw new Refusal(
      "The writable folders hold too many git repositories to protect. An owner can move some out.",
    );
  }
  return mounts;
}

async function folderMounts(
  { folder, level }: Access,
  { reserved, home }: Layout,
  signal: AbortSignal,
): Promise<Mount[]> {
  const { root } = folder;
  const inSandbox = (path: string): string => join(WORKSPACE, folder.name, relative(root, path));
  const bind = (kind: "writable" | "readOnly", source: string): Mount => ({
    kind,
    source,
    at: inSandbox(source),
  });

  if (level === "none") return [{ kind: "empty", at: inSandbox(root) }];
  if (realpathSync(root) !== root) {
    throw new Refusal(
      `${inSandbox(root)} has been replaced by a symbolic link. An owner has to put it back.`,
    );
  }

  if (folder.only) {
    const parts = folder.only.map((name) => bind("readOnly", join(root, name)));
    return [{ kind: "empty", at: inSandbox(root) }, ...parts];
  }

  const mountPoints = folder.kind === "own" ? reserved.map((name) => join(root, name)) : [];
  for (const path of mountPoints) makeMountPoint(path);

  const hidden = isWithin(home, root) ? [home] : [];
  const covers = hidden.map((path): Mount => ({ kind: "empty", at: inSandbox(path) }));
  if (level === "read") return [bind("readOnly", root), ...covers];

  const controls = await gitControls(root, [...mountPoints, ...hidden], signal);
  return [
    bind("writable", root),
    // A mount point cannot be renamed, so nothing that is protected can be moved aside and replaced.
    ...foldersBetween(root, [...controls, ...hidden]).map((path) => bind("writable", path)),
    ...controls.map((path) => bind("readOnly", path)),
    ...covers,
  ];
}

/** Makes `path` a real folder. A link or a file that has its name is kept under another. */
function makeMountPoint(path: string): void {
  const existing = lstatSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory()) return;
  if (existing) renameSync(path, `${path}.moved-${randomUUID().slice(0, 8)}`);
  mkdirSync(path);
}

/** The folders on the way from `root` to each of `paths`, outer ones first. */
function foldersBetween(root: string, paths: readonly string[]): string[] {
  const folders = new Set<string>();
  for (const path of paths) {
    for (let folder = dirname(path); folder.length > root.length; folder = dirname(folder))
      folders.add(folder);
  }
  return [...folders].sort();
}
