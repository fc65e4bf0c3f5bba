import { lstatSync, readdirSync, renameSync, rmdirSync } from "node:fs";
import { join, parse } from "node:path";
import type { Workspaces } from "../workspaces.ts";

/** Gives one person's memory and files to another, in every workspace. It is safe to repeat after a crash. */
export function mergeFolders(from: number, into: number, workspaces: Workspaces): void {
  for (const workspace of workspaces.onDisk()) {
    for (const kind of ["memory", "files"]) {
      const people = join(workspaces.root, workspace, kind, "people");
      moveInto(join(people, String(from)), join(people, String(into)));
    }
  }
}

/** Nothing is overwritten, and no link is followed. */
function moveInto(source: string, target: string): void {
  const [moving, present] = [source, target].map((path) => lstatSync(path, { throwIfNoEntry: false }));
  if (!moving) return;
  if (!present) {
    renameSync(source, target);
  } else if (moving.isDirectory() && present.isDirectory()) {
    for (const name of readdirSync(source)) moveInto(join(source, name), join(target, name));
    rmdirSync(source);
  } else {
    const { dir, name, ext } = parse(target);
    moveInto(source, join(dir, `${name}-linked${ext}`));
  }
}
