import { existsSync, realpathSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { loadPlatform } from "../../channels/outside.ts";
import type { Platform } from "../../channels/port.ts";
import { messageOf } from "../../runtime/core/errors.ts";
import { expandTilde } from "./home.ts";

/** The platform in the file that a channel's `module` names, or what is wrong with that. */
export function platformIn(module: string, home: string): Platform | string {
  const written = resolve(home, expandTilde(module));
  if (!existsSync(written)) return "names no file. Give its path, whole or from Foyer's home.";

  const path = realpathSync(written);
  if (path.startsWith(join(realpathSync(home), "workspaces") + sep))
    return "lies in a workspace, where the agent can write. Move it out of there.";
  try {
    return loadPlatform(path);
  } catch (error) {
    return `cannot be loaded: ${messageOf(error).split("\n")[0]}. Mend it, and restart Foyer.`;
  }
}
