import { createWriteStream } from "node:fs";
import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { codeOf } from "../../runtime/core/errors.ts";
import type { Environment, Home } from "../config/home.ts";
import { requireOutOfReach } from "./contents.ts";
import { explained, viaDraft } from "./draft.ts";
import { exportOf } from "./export.ts";

export async function printExport(home: Home, environment: Environment, output: Writable): Promise<void> {
  await pipeline(exportOf(home, environment), output, { end: false }).catch((error: unknown) => {
    // A reader such as `head` has seen all that it wanted.
    if (codeOf(error) !== "EPIPE") throw explained(error, "The export broke off");
  });
}

export async function saveExport(
  home: Home,
  environment: Environment,
  file: string,
  { mayReplace = false, signal }: { mayReplace?: boolean; signal?: AbortSignal },
): Promise<void> {
  requireOutOfReach(file, home, environment);
  await viaDraft(file, mayReplace, (draft) =>
    pipeline(exportOf(home, environment), createWriteStream(draft, { flags: "wx", mode: 0o600 }), { signal }),
  );
}
