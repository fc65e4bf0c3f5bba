import { existsSync } from "node:fs";
import { release } from "node:os";
import { MIB } from "../../core/files/disk.ts";
import type { Launch } from "./process.ts";
import { preallocationFilter } from "./seccomp.ts";

/** What the kernel refuses outright. */
export interface HardLimits {
  readonly fileBytes: number;
  readonly processes: number;
}

const MAX_OUTPUT_BYTES = 64 * MIB;
const ULIMIT_BLOCK_BYTES = 512;

/**
 * Runs outside the sandbox. It leaves behind a watcher that kills the process group when Foyer dies, sets the
 * limits, and becomes the program, which is the first to go when the machine runs out of memory and gives way to
 * Foyer on the processor. Both streams share one descriptor so that their lines stay in order.
 */
const PRELUDE = `
( (read -r _ <&3; kill -s KILL 0) & ) >/dev/null 2>&1
{ echo 1000 >/proc/self/oom_score_adj; } 2>/dev/null
ulimit -c 0
ulimit -f "$1" 2>/dev/null
shift
command -v nice >/dev/null && set -- nice -n 10 "$@"
exec "$@" 2>&1 3<&-
`;

/** Runs inside the sandbox, where the count is of its own processes alone. Bash and dash name the limit differently. */
const LIMIT_PROCESSES = `{ ulimit -u "$1" || ulimit -p "$1"; } 2>/dev/null; shift; exec "$@"`;

/** How to start a shell command, inside `sandbox` (the arguments that lead up to a program) if there is one. */
export function commandLaunch(
  command: string,
  { fileBytes, processes }: HardLimits,
  sandbox: readonly string[] = [],
): Pick<Launch, "argv" | "maxOutputBytes" | "endsWithFoyer" | "handed"> {
  const shell = existsSync("/bin/bash") ? "/bin/bash" : "/bin/sh";
  const prelude = script(PRELUDE, Math.floor(fileBytes / ULIMIT_BLOCK_BYTES));
  const inside = sandbox.length > 0 && countsByNamespace() ? script(LIMIT_PROCESSES, processes) : [];
  return {
    argv: [...prelude, ...sandbox, ...inside, shell, "-c", "--", command],
    maxOutputBytes: MAX_OUTPUT_BYTES,
    endsWithFoyer: true,
    handed: sandbox.length > 0 ? preallocationFilter() : undefined,
  };
}

function script(text: string, limit: number): string[] {
  return ["/bin/sh", "-c", text, "sh", String(limit)];
}

/** An older kernel counts all of the user's processes against the limit. */
function countsByNamespace(): boolean {
  return release().localeCompare("5.14", "en", { numeric: true }) >= 0;
}
