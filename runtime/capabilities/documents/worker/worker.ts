import { type ChildProcess, fork } from "node:child_process";
import { once, setMaxListeners } from "node:events";
import { closeSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import PQueue from "p-queue";
import { type Clock, MINUTE_MS, SECOND_MS } from "../../../core/clock.ts";
import { Refusal } from "../../../core/errors.ts";
import { openInside } from "../../../core/files/confined.ts";
import type { FileAt } from "../../../core/files/scaled-copies.ts";
import { grouped } from "../../../core/text.ts";
import { Watchdog } from "../../../core/watchdog.ts";
import type { Part } from "../read/part.ts";
import type { Answer, InputOf, JobName, Order, OutputOf, ReadRequest } from "./jobs.ts";

const AT_ONCE = 2;
const IMAGES_AHEAD = 2;
const LIMITS = { seconds: 60, megabytes: 1024 };
/** For a tool's plan: a job's own time, and its wait behind others. */
export const JOB_TIMEOUT_MS = 5 * MINUTE_MS;

/** Without these, the process that scales images would load every font, and keep the memory that it has freed. */
const FOR_IMAGES = {
  execArgv: ["--expose-gc", "--no-opt"],
  env: { DISABLE_SYSTEM_FONTS_LOAD: "1", MALLOC_MMAP_THRESHOLD_: "131072" },
};

/** Runs each job in a short-lived process, so no file can slow or crash Foyer, and all its memory comes back. */
export class DocumentWorker {
  private readonly slots = new PQueue({ concurrency: AT_ONCE });
  /** Images have a queue of their own, so that they and documents never wait for each other. */
  private readonly imageSlot = new PQueue({ concurrency: 1 });
  /** How many images of each folder wait or are being scaled. */
  private readonly openImages = new Map<string, number>();
  /** The process that has just scaled an image. */
  private spare: ChildProcess | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly limits = LIMITS,
  ) {}

  /** Rejects with a `Refusal` that names the cause, in words that follow "cannot be read:". */
  async read(root: string, relative: string, request: ReadRequest, signal: AbortSignal): Promise<Part> {
    const file = openInside(root, relative);
    try {
      return await this.run("read", request, signal, file);
    } finally {
      closeSync(file);
    }
  }

  run<Name extends JobName>(
    job: Name,
    input: InputOf<Name>,
    signal: AbortSignal,
    file?: number,
  ): Promise<OutputOf<Name>> {
    const work = async (): Promise<OutputOf<Name>> => {
      const child = launch(this.limits.megabytes, { file });
      const output = await this.ask(child, { job, input }, signal);
      child.kill("SIGKILL");
      return output;
    };
    return this.slots.add(work, { signal });
  }

  /**
   * Images that follow each other at once share a process. A chat's first few go ahead of other chats' albums, and
   * the albums are finished one by one, which answers them sooner and spreads their large requests over time.
   */
  async scale(image: FileAt, signal: AbortSignal): Promise<Uint8Array> {
    const work = async (): Promise<Uint8Array> => {
      const child = this.spare ?? launch(this.limits.megabytes, FOR_IMAGES);
      this.spare = undefined;
      const output = await this.ask(child, { job: "scale", input: image }, signal);
      this.spare = child;
      setImmediate(() => {
        this.spare?.kill("SIGKILL");
        this.spare = undefined;
      });
      return output;
    };
    const { root } = image;
    const before = this.openImages.get(root) ?? 0;
    this.openImages.set(root, before + 1);
    setMaxListeners(0, signal);
    try {
      return await this.imageSlot.add(work, { signal, priority: before < IMAGES_AHEAD ? 1 : 0 });
    } finally {
      const left = (this.openImages.get(root) ?? 1) - 1;
      if (left > 0) this.openImages.set(root, left);
      else this.openImages.delete(root);
    }
  }

  /** The process is ended unless the job succeeds. */
  private async ask<Name extends JobName>(
    child: ChildProcess,
    order: Order<Name>,
    signal: AbortSignal,
  ): Promise<OutputOf<Name>> {
    const { seconds, megabytes } = this.limits;
    const watchdog = new Watchdog(this.clock, seconds * SECOND_MS, signal);
    watchdog.signal.addEventListener("abort", () => child.kill("SIGKILL"));
    // A process that does not start, or is gone before it has the order, is told by its error or its end.
    if (child.pid) child.send(order, () => {});
    const answer = await answerOf<Name>(child).finally(() => watchdog.dismiss());
    if (answer && "output" in answer && !child.killed) return answer.output;

    child.kill("SIGKILL");
    if (answer && "problem" in answer) throw new Refusal(answer.problem);
    const { signalCode, exitCode } = child;
    const remedy = order.job === "scale" ? "Ask for a smaller copy" : "Split it into smaller files";
    if (watchdog.stalled) throw new Refusal(`it takes more than ${seconds} seconds. ${remedy}`);
    if (signalCode === "SIGKILL" || signalCode === "SIGABRT")
      throw new Refusal(`it needs more than ${grouped(megabytes)} MB of memory. ${remedy}`);
    throw new Refusal(`the process that worked on it crashed (${signalCode ?? `exit code ${exitCode}`})`);
  }
}

/** Undefined when the process ends without one. */
function answerOf<Name extends JobName>(child: ChildProcess): Promise<Answer<Name> | undefined> {
  const listening = new AbortController();
  const { signal } = listening;
  return Promise.race([
    once(child, "message", { signal }).then(([answer]) => answer),
    once(child, "close", { signal }).then(() => undefined),
  ]).finally(() => listening.abort());
}

interface LaunchOptions {
  readonly file?: number;
  readonly execArgv?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
}

function launch(megabytes: number, { file, execArgv = [], env }: LaunchOptions): ChildProcess {
  const { resolve } = createRequire(import.meta.url);
  const root = dirname(resolve("#package"));
  const main = "runtime/capabilities/documents/worker/main";
  const isBuilt = !import.meta.url.endsWith(".ts");
  const loader = isBuilt ? [] : ["--import", pathToFileURL(resolve("tsx")).href];

  return fork(isBuilt ? join(root, "dist", `${main}.js`) : join(root, `${main}.ts`), [String(megabytes)], {
    execArgv: [...loader, ...execArgv, `--max-old-space-size=${Math.floor(megabytes * 0.75)}`],
    // None of Foyer's secrets. The home is where a user's own fonts are.
    env: { HOME: homedir(), ...env },
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc", file ?? "ignore"],
  });
}
