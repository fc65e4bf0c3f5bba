import { type ChildProcess, spawn } from "node:child_process";
import { say } from "../../language/phrases.ts";
import { shorten } from "../../text.ts";
import type { CliName } from "../settings.ts";
import { CliFailure, declined, garbled, lookIntoIt } from "./failure.ts";

export interface Launch {
  readonly argv: readonly string[];
  readonly cwd: string;
  /** All of its environment. */
  readonly env: Readonly<Record<string, string>>;
}

export interface Listener {
  /** Throw for a message that is not what the protocol says. */
  message(message: unknown): void;
  /** The process has ended without a call of `close`. */
  broken(failure: CliFailure): void;
}

/** Codex echoes what it is given, and a conversation can hold megabytes of images. */
const MAX_LINE_LENGTH = 200_000_000;
const KEPT_OF_ERRORS = 2000;

/** Leaves a watcher behind that kills the process group when descriptor 3 closes, as it does when Foyer dies. */
const WATCHDOG = `( (read -r _ <&3; kill -s KILL 0) & ) >/dev/null 2>&1; exec "$@" 3<&-`;

/** Starts a program that can outlive neither Foyer nor `release`. A missing one exits with 127. */
export function spawnWithWatchdog({ argv, cwd, env }: Launch): ChildProcess {
  const child = spawn("/bin/sh", ["-c", WATCHDOG, "sh", ...argv], {
    cwd,
    env,
    detached: true,
    stdio: ["pipe", "pipe", "pipe", "pipe"],
  });
  child.stdin?.on("error", () => {});
  return child.once("exit", () => release(child));
}

/** Kills the process. If its input were closed, a CLI would tell the model that the tool call failed. */
export function release(child: ChildProcess): void {
  child.stdio?.[3]?.destroy();
}

/** A running CLI that reads and writes one JSON object a line. */
export class Child {
  /** Resolves once the process is gone. */
  readonly gone: Promise<void>;
  private readonly process: ChildProcess;
  private readonly pending = new Map<string, { resolve(value: unknown): void; reject(error: Error): void }>();
  private lastId = 0;
  private partial = "";
  private errors = "";
  private end: Error | undefined;

  constructor(
    private readonly name: CliName,
    launch: Launch,
    private readonly listener: Listener,
  ) {
    this.process = spawnWithWatchdog(launch);
    this.process.stdout?.setEncoding("utf8").on("data", (chunk: string) => this.read(chunk));
    this.process.stderr?.setEncoding("utf8").on("data", (chunk: string) => {
      this.errors = (this.errors + chunk).slice(-KEPT_OF_ERRORS);
    });
    this.process.on("error", (error) => this.crashed(error.message));
    this.gone = new Promise((resolve) => {
      this.process.once("close", (code, signal) => {
        this.crashed(signal ?? `exit code ${code}`);
        resolve();
      });
    });
  }

  send(message: object): void {
    if (!this.end) this.process.stdin?.write(`${JSON.stringify(message)}\n`);
  }

  /** Sends a message under a new id, and waits for `settle` to be called with that id. */
  request(messageWith: (id: string) => object): Promise<unknown> {
    if (this.end) return Promise.reject(this.end);
    const id = String(++this.lastId);
    this.send(messageWith(id));
    return new Promise((resolve, reject) => this.pending.set(id, { resolve, reject }));
  }

  settle(id: string, result: unknown, error: string | undefined): void {
    const request = this.pending.get(id);
    this.pending.delete(id);
    if (error === undefined) request?.resolve(result);
    else request?.reject(declined(this.name, error));
  }

  close(reason: Error = new Error("It was closed.")): void {
    this.end ??= reason;
    release(this.process);
    for (const { reject } of this.pending.values()) reject(reason);
    this.pending.clear();
  }

  private read(chunk: string): void {
    const [first, ...later] = chunk.split("\n");
    const lines = [this.partial + first, ...later];
    this.partial = lines.pop() ?? "";
    if (this.partial.length > MAX_LINE_LENGTH) this.fail(garbled(this.name, "A line without end."));
    for (const line of lines) {
      try {
        if (!this.end && line.trim()) this.listener.message(JSON.parse(line));
      } catch (error) {
        this.fail(error instanceof CliFailure ? error : garbled(this.name, shorten(line, KEPT_OF_ERRORS)));
      }
    }
  }

  private crashed(how: string): void {
    const what = say`stopped unexpectedly (${how}); ${lookIntoIt(this.name)}`;
    this.fail(new CliFailure("transient", this.name, what, this.errors));
  }

  private fail(failure: CliFailure): void {
    if (this.end) return;
    this.close(failure);
    this.listener.broken(failure);
  }
}
