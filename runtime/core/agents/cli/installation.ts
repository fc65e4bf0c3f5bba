import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { delimiter, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { SECOND_MS } from "../../clock.ts";
import { say } from "../../language/phrases.ts";
import type { AgentDeps } from "../agent.ts";
import type { ModelSettings } from "../models/settings.ts";
import type { CliName, CliSettings } from "../settings.ts";
import { Child, type Launch, type Listener, release, spawnWithWatchdog } from "./child.ts";
import { CliFailure, garbled, lookIntoIt, SignedOut, silent } from "./failure.ts";

/** How a CLI is installed, signed in and started. */
export interface CliProgram {
  readonly npmPackage: string;
  /** The release that the lock-down was tested with. Older ones may ignore a switch. */
  readonly minVersion: string;
  readonly signInArguments: readonly string[];
  /** They exit with 0 when the CLI is signed in. */
  readonly statusArguments: readonly string[];
  /** Its environment beyond the common one. `home` is where it keeps its sign-in and settings. */
  variables(home: string): Record<string, string>;
}

export interface Printed {
  readonly code: number | null;
  readonly stdout: string;
  readonly stderr: string;
}

/** Where one process runs. */
export interface Place {
  /** Its own home: the lasting one for a sign-in, and the scratch folder otherwise. */
  readonly home: string;
  /** Its working folder, `HOME` and `TMPDIR`. Removed when it ends. */
  readonly scratch: string;
}

const COMMAND_TIMEOUT_MS = 30 * SECOND_MS;
/** A shell's exit codes for a program that it cannot run or find. */
const NOT_THERE = [126, 127];

/** The user's copy of a CLI, run in a home that Foyer owns and with nothing of Foyer's environment. */
export class Installation {
  readonly name: CliName;
  private readonly root: string;
  private readonly running = new Set<Promise<void>>();
  private readonly commands = new Set<ChildProcess>();
  /** The checks that have passed. */
  private passed = new Set<"version" | "sign-in">();

  constructor(
    readonly settings: CliSettings,
    readonly driver: CliProgram,
    readonly deps: Pick<AgentDeps, "home" | "path" | "version" | "clock">,
  ) {
    this.name = settings.name;
    this.root = join(deps.home, "agents", this.name);
  }

  /** Removes the scratch folders that a killed Foyer has left. */
  static sweep(home: string, name: CliName): Promise<void> {
    return remove(join(home, "agents", name, "scratch"));
  }

  /** Throws a `CliFailure` unless it can be used with this model. What has passed is not checked again. */
  async check(model: ModelSettings): Promise<void> {
    const { passed } = this;
    if (!passed.has("version")) await this.version();
    passed.add("version");
    if (!model.isSignIn || passed.has("sign-in")) return;
    if ((await this.run(this.driver.statusArguments, model)).code !== 0) throw new SignedOut(this.name);
    passed.add("sign-in");
  }

  /** Forgets the passed checks after a failure: the program may have been replaced, or its sign-in may have ended. */
  doubt(): void {
    this.passed = new Set();
  }

  async version(): Promise<string> {
    const { name, driver } = this;
    const { code, stdout, stderr } = await this.run(["--version"]);
    const install = say`an owner can run \`npm install -g ${driver.npmPackage}\` on the server, or set agents.${name}.command`;
    if (NOT_THERE.includes(code ?? 0))
      throw new CliFailure("final", name, say`is not installed; ${install}`, stderr);
    if (code !== 0) throw new CliFailure("final", name, say`does not start; ${lookIntoIt(name)}`, stderr);

    const version = /\d+\.\d+\.\d+/.exec(stdout)?.[0];
    if (!version) throw garbled(name, stdout);
    if (version.localeCompare(driver.minVersion, "en", { numeric: true }) >= 0) return version;
    const what = say`${version} is older than the ${driver.minVersion} that Foyer needs; ${install}`;
    throw new CliFailure("final", name, what);
  }

  /** Runs one of the CLI's commands to its end. */
  run(args: readonly string[], model?: ModelSettings): Promise<Printed> {
    return this.using(args, model, async (launch) => {
      const child = spawnWithWatchdog(launch);
      this.commands.add(child.once("close", () => this.commands.delete(child)));
      let isLate = false;
      const cancel = this.deps.clock.after(COMMAND_TIMEOUT_MS, () => {
        isLate = true;
        release(child);
      });
      const streams = [child.stdout, child.stderr].map((stream) => (stream ? text(stream) : ""));
      const [[code], stdout = "", stderr = ""] = await Promise.all([
        once(child, "close"),
        ...streams,
      ]).finally(cancel);
      if (isLate) throw silent(this.name, COMMAND_TIMEOUT_MS);
      return { code, stdout, stderr };
    });
  }

  /** Gives `work` a function that launches the CLI, valid until `work` ends. */
  using<T>(
    args: readonly string[],
    model: ModelSettings | undefined,
    work: (launch: Launch) => Promise<T>,
  ): Promise<T> {
    const place = this.placeFor(model);
    const done = work(this.launchIn(place, args, model));
    return this.clearAfter(done, place).then(() => done);
  }

  /** `prepare` can write files for the process, and gives the variables that it needs beside the usual. */
  start(
    args: readonly string[],
    model: ModelSettings,
    prepare: (place: Place) => Record<string, string>,
    listener: Listener,
  ): Child {
    const place = this.placeFor(model);
    const launch = this.launchIn(place, args, model);
    const child = new Child(this.name, { ...launch, env: { ...launch.env, ...prepare(place) } }, listener);
    void this.clearAfter(child.gone, place);
    return child;
  }

  /** Ends the commands that still run, and waits until every process is gone. Close the children first. */
  async close(): Promise<void> {
    for (const command of this.commands) release(command);
    await Promise.all(this.running);
  }

  private placeFor(model: ModelSettings | undefined): Place {
    const [lasting, scratches] = [join(this.root, "home"), join(this.root, "scratch")];
    for (const folder of [lasting, scratches]) mkdirSync(folder, { recursive: true, mode: 0o700 });
    const scratch = mkdtempSync(`${scratches}/`);
    return { home: model?.isSignIn ? lasting : scratch, scratch };
  }

  private launchIn({ home, scratch }: Place, args: readonly string[], model?: ModelSettings): Launch {
    const proxy = model?.proxy;
    const env = {
      // A CLI from npm starts through Node, which a service's PATH may lack.
      PATH: [this.deps.path, dirname(process.execPath)].filter(Boolean).join(delimiter),
      HOME: scratch,
      TMPDIR: scratch,
      LANG: "C.UTF-8",
      ...(proxy && { HTTP_PROXY: proxy, HTTPS_PROXY: proxy }),
      ...this.driver.variables(home),
    };
    return { argv: [...this.settings.command, ...args], cwd: scratch, env };
  }

  private clearAfter(work: Promise<unknown>, { scratch }: Place): Promise<void> {
    const cleared = Promise.allSettled([work])
      .then(() => remove(scratch))
      .finally(() => this.running.delete(cleared));
    this.running.add(cleared);
    return cleared;
  }
}

/** What cannot be removed now goes with the next sweep. */
function remove(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 }).catch(() => {});
}
