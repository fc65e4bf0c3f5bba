/** The scheduled backups of one home in one folder. The files are the only record of them. */
import { execFile } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync } from "node:fs";
import { readdir, rm } from "node:fs/promises";
import { constants, setPriority } from "node:os";
import { dirname, join } from "node:path";
import { codeOf, Refusal } from "../../runtime/core/errors.ts";
import { BACKUPS_FOLDER } from "../config/backups.ts";
import { type Home, readFile, saveFile } from "../config/home.ts";
import { PACKAGE_ROOT } from "../version.ts";
import { UNFINISHED } from "./contents.ts";
import { type LeftOut, manifestSchema, stampOf, timeOfStamp } from "./format.ts";

const CLI = join(PACKAGE_ROOT, "dist/gateway/cli/main.js");

const printed = manifestSchema.pick({ left_out: true });

export interface Taken {
  readonly file: string;
  readonly leftOut: readonly LeftOut[];
}

export class Rota {
  /** Ends each name, so that homes that share a folder leave each other's files alone. No backup holds it. */
  private readonly ending: string;

  constructor(
    private readonly home: Home,
    private readonly folder: string,
  ) {
    const path = join(home.root, BACKUPS_FOLDER, ".id");
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    if (!/^[\da-f]{8}\s*$/.test(readFile(path))) saveFile(path, `${randomBytes(4).toString("hex")}\n`);
    this.ending = `-${readFile(path).trim()}.tar.gz`;
  }

  /** When each was taken, the newest first. */
  async times(): Promise<number[]> {
    const names = await this.names();
    return names
      .map((name) => this.timeOf(name))
      .filter((at) => !Number.isNaN(at))
      .sort((a, b) => b - a);
  }

  /** Takes a backup, and only then removes the oldest. */
  async turn(now: number, keep: number, signal: AbortSignal): Promise<Taken> {
    const file = this.pathAt(now);
    const json = await runBackup(this.home, file, signal).finally(() => this.removeUnfinished());
    const others = (await this.times()).filter((at) => stampOf(at) !== stampOf(now));
    for (const at of others.slice(keep - 1)) await rm(this.pathAt(at), { force: true });
    return { file, leftOut: printed.parse(JSON.parse(json)).left_out };
  }

  /** What a kill has left, now or earlier. */
  private async removeUnfinished(): Promise<void> {
    for (const name of await this.names()) {
      const [file = "", rest] = name.split(UNFINISHED);
      if (rest !== undefined && !Number.isNaN(this.timeOf(file)))
        await rm(join(this.folder, name), { recursive: true, force: true });
    }
  }

  private pathAt(at: number): string {
    return join(this.folder, `foyer-${stampOf(at)}${this.ending}`);
  }

  private timeOf(name: string): number {
    const [, stamp = "", ending] = /^foyer-(\d{8}T\d{6}Z)(.*)$/.exec(name) ?? [];
    return ending === this.ending ? timeOfStamp(stamp) : Number.NaN;
  }

  private names(): Promise<string[]> {
    return readdir(this.folder).catch((error: unknown) => {
      if (codeOf(error) === "ENOENT") return [];
      throw new Refusal(`${this.folder} cannot be read (${codeOf(error)}). Check backups.folder.`);
    });
  }
}

/** In a process of its own, which takes the gateway's time and memory neither now nor afterwards. Gives what it printed. */
function runBackup({ root }: Home, file: string, signal: AbortSignal): Promise<string> {
  return new Promise((resolve, reject) => {
    const options = {
      env: { FOYER_HOME: root },
      signal,
      killSignal: "SIGKILL" as const,
      maxBuffer: Infinity,
    };
    const { pid } = execFile(
      process.execPath,
      [CLI, "backup", file, "--json"],
      options,
      (error, stdout, stderr) => {
        if (error) reject(new Refusal(stderr.trim() || `It ended early (${error.signal ?? error.code}).`));
        else resolve(stdout);
      },
    );
    try {
      if (pid) setPriority(pid, constants.priority.PRIORITY_LOW);
    } catch {
      // Where that is not allowed, the backup is only less polite.
    }
  });
}
