import { createWriteStream } from "node:fs";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { codeOf } from "../../../runtime/core/errors.ts";
import type { ConfigFile } from "../../config/config.ts";
import { requireOutOfReach } from "./contents.ts";
import { explained, viaDraft } from "./draft.ts";
import { exportOf } from "./export.ts";

export async function printExport(configFile: ConfigFile, output: Writable): Promise<void> {
  await pipeline(exportOf(configFile), output, { end: false }).catch((error: unknown) => {
    // A reader such as `head` has seen all that it wanted.
    if (codeOf(error) !== "EPIPE") throw explained(error, "The export broke off");
  });
}

export async function saveExport(
  configFile: ConfigFile,
  file: string,
  { mayReplace = false, signal }: { mayReplace?: boolean; signal?: AbortSignal },
): Promise<void> {
  requireOutOfReach(file, configFile.home, configFile.environment);
  await viaDraft(file, mayReplace, (draft) =>
    pipeline(exportOf(configFile), createWriteStream(draft, { flags: "wx", mode: 0o600 }), { signal }),
  );
}
