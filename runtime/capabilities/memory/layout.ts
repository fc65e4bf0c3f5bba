/** Where memory lies: `WORKSPACE/memory/{shared,people/ID,chats/ID}/…`, relative to the folder of the workspaces. */

const AUDIENCE = /^[^/]+\/memory\/(?:shared|(?:people|chats)\/\d+)(?=\/)/;

/** The folder of the audience that a file belongs to, if it lies in one. */
export function audienceFolderOf(path: string): string | undefined {
  return AUDIENCE.exec(path)?.[0];
}

/** Whether memory can lie at or under a path. Editors and sync tools keep their own things under a dot. */
export function leadsToMemory(path: string): boolean {
  const names = path.split("/");
  return (names[1] ?? "memory") === "memory" && !names.some((name) => name.startsWith("."));
}

/** Notepad adds `.txt` to any name. */
export function isMemoryName(name: string): boolean {
  return /\.(md|markdown|txt)$/i.test(name);
}
