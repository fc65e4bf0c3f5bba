import { randomBytes } from "node:crypto";
import {
  existsSync,
  mkdirSync,
  readFileSync,
  realpathSync,
  renameSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { Refusal } from "../../runtime/core/errors.ts";
import { decodeText } from "../../runtime/core/text.ts";

export type Environment = Readonly<Record<string, string | undefined>>;

export interface Home {
  readonly root: string;
  readonly config: string;
  readonly env: string;
  readonly token: string;
  /** Holds the address of the running gateway, for the CLI. */
  readonly url: string;
}

const MAX_FILE_BYTES = 1024 * 1024;

const STARTER_CONFIG = `# Foyer's configuration. Every key is optional, and a saved change applies at once.
# \`foyer setup\` adds a model and a channel here, and keeps their secrets in .env beside this file.
version: 1
`;

export function expandTilde(path: string): string {
  return path.replace(/^~(?=\/|$)/, homedir());
}

export function findHome(environment: Environment): Home {
  const root = resolve(expandTilde(environment.FOYER_HOME?.trim() || "~/.foyer"));
  const inRoot = (name: string): string => join(root, name);
  return {
    root,
    config: inRoot("foyer.yaml"),
    env: inRoot(".env"),
    token: inRoot("token"),
    url: inRoot("url"),
  };
}

/** Makes whatever is missing, and leaves the rest as it is. */
export function prepareHome(home: Home): void {
  mkdirSync(join(home.root, "workspaces", "default"), { recursive: true, mode: 0o700 });
  if (!existsSync(home.config)) saveFile(home.config, STARTER_CONFIG);
  if (!readToken(home)) saveFile(home.token, `foyer_${randomBytes(32).toString("base64url")}\n`);
}

export function readToken(home: Home): string {
  return readFile(home.token).trim();
}

/** The text of one of the home's files, and nothing for one that is missing. */
export function readFile(path: string): string {
  const size = statSync(path, { throwIfNoEntry: false })?.size;
  if (size === undefined) return "";
  if (size > MAX_FILE_BYTES)
    throw new Refusal(`${path} is larger than 1 MiB. Check that it is the right file.`);
  return decodeText(readFileSync(path));
}

/** Writes atomically, readable by this user alone. A symbolic link is kept. */
export function saveFile(path: string, text: string): void {
  const target = existsSync(path) ? realpathSync(path) : path;
  writeFileSync(`${target}.new`, text, { mode: 0o600, flush: true });
  renameSync(`${target}.new`, target);
}
