import { execFile } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { delimiter, dirname, isAbsolute } from "node:path";
import { codeOf, Refusal } from "../../../runtime/core/errors.ts";
import type { Environment } from "../../config/home.ts";

/** What a service manager is to run. */
export interface ServicePlan {
  readonly argv: readonly string[];
  readonly variables: { readonly FOYER_HOME: string; readonly PATH: string };
}

/** One service manager, on this machine and for this user. Its methods throw a `Refusal` with the remedy. */
export interface Manager {
  readonly file: string;
  readonly text: string;
  /** The command that shows Foyer's log. */
  readonly logs: string;
  /** Starts Foyer now, or anew, and at every boot. Gives what is left for the user to do. */
  install(): Promise<string[]>;
  uninstall(): Promise<void>;
}

const USUAL_PATH = ["/usr/local/bin", "/usr/bin", "/bin"];

/** The service finds the programs that this terminal finds. Nothing else of its environment is kept. */
export function planFor(program: readonly string[], home: string, path = ""): ServicePlan {
  const folders = path
    .split(delimiter)
    .filter((folder) => isAbsolute(folder) && !folder.includes("/node_modules/"));
  const plan = {
    argv: [...program, "start"],
    variables: { FOYER_HOME: home, PATH: [...new Set([...folders, ...USUAL_PATH])].join(delimiter) },
  };
  const odd = [...plan.argv, ...Object.values(plan.variables)].find((text) => /\p{Cc}/u.test(text));
  if (odd) throw new Refusal(`${JSON.stringify(odd)} holds a control character. Rename that folder.`);
  return plan;
}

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
