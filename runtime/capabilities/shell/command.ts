import { existsSync } from "node:fs";
import type { Launch } from "./process.ts";

export const MIB = 2 ** 20;
const MAX_FILE_BYTES = 1024 * MIB;
const MAX_OUTPUT_BYTES = 64 * MIB;
const ULIMIT_BLOCK_BYTES = 512;

/**
 * Runs outside the sandbox. It leaves behind a watcher that kills the process group when Foyer dies, sets the
 * limits, and becomes the program. Both streams share one descriptor so that their lines stay in order.
 */
const PRELUDE = `
( (read -r _ <&3; kill -s KILL 0) & ) >/dev/null 2>&1
ulimit -c 0
ulimit -f ${MAX_FILE_BYTES / ULIMIT_BLOCK_BYTES} 2>/dev/null
exec "$@" 2>&1 3<&-
`;

/** How to start a shell command, inside `sandbox` (the arguments that lead up to a program) if there is one. */
export function commandLaunch(
  command: string,
  sandbox: readonly string[] = [],
): Pick<Launch, "argv" | "maxOutputBytes" | "tethered"> {
  const shell = existsSync("/bin/bash") ? "/bin/bash" : "/bin/sh";
  return {
    argv: ["/bin/sh", "-c", PRELUDE, "sh", ...sandbox, shell, "-c", "--", command],
    maxOutputBytes: MAX_OUTPUT_BYTES,
    tethered: true,
  };
}
