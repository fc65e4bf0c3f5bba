import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { codeOf, Refusal } from "../../../runtime/core/errors.ts";
import type { Environment } from "../../config/home.ts";

/** The machine, as the user who installs the service sees it. */
export interface ServiceHost {
  readonly platform: NodeJS.Platform;
  readonly uid: number;
  readonly homeFolder: string;
  readonly environment: Environment;
  /** Node and Foyer's script. */
  readonly program: readonly string[];
}

export interface CommandResult {
  readonly output: string;
  /** Why it did not succeed. */
  readonly failure: string | undefined;
}

export function run(
  [program = "", ...args]: readonly string[],
  env: Environment,
  as?: { readonly uid: number; readonly gid: number },
): Promise<CommandResult> {
  return new Promise((resolve) => {
    execFile(program, args, { env, cwd: "/", ...as }, (error, stdout, stderr) => {
      const cause =
        codeOf(error) === "ENOENT" ? `there is no ${program}` : stderr.trim() || error?.message.trim();
      resolve({ output: stdout.trim(), failure: error ? cause : undefined });
    });
  });
}

export function writeDefinition(file: string, text: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, text, { mode: 0o644 });
  } catch (error) {
    throw new Refusal(`${file} cannot be written (${codeOf(error)}). Check who owns its folder.`);
  }
}
