import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { closeSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import PQueue from "p-queue";
import { type Clock, MINUTE_MS, SECOND_MS } from "../../../core/clock.ts";
import { Refusal } from "../../../core/errors.ts";
import { openInside } from "../../../core/files/confined.ts";
import { grouped } from "../../../core/text.ts";
import { Watchdog } from "../../../core/watchdog.ts";
import type { Part } from "../read/part.ts";
import type { Answer, InputOf, JobName, Order, OutputOf, ReadRequest } from "./jobs.ts";

const AT_ONCE = 2;
const LIMITS = { seconds: 60, megabytes: 1024 };
/** For a tool's plan: a job's own time, and its wait behind others. */
export const JOB_TIMEOUT_MS = 5 * MINUTE_MS;

/** Runs each job in a process of its own, so no file can slow or crash Foyer, and all its memory comes back. */
export class DocumentWorker {
  private readonly slots = new PQueue({ concurrency: AT_ONCE });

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
    const order = { job, input, maxMegabytes: this.limits.megabytes };
    return this.slots.add(() => this.inProcess(order, file, signal), { signal });
  }

  private async inProcess<Name extends JobName>(
    order: Order<Name>,
    file: number | undefined,
    signal: AbortSignal,
  ): Promise<OutputOf<Name>> {
    const { seconds, megabytes } = this.limits;
    const child = launch(megabytes, file);
    const watchdog = new Watchdog(this.clock, seconds * SECOND_MS, signal);
    watchdog.signal.addEventListener("abort", () => child.kill("SIGKILL"));
    let answer: Answer<Name> | undefined;
    child.once("message", (message: Answer<Name>) => {
      answer = message;
      child.kill("SIGKILL");
    });
    // A process that is gone before it has the order is told by its end.
    child.once("spawn", () => child.send(order, () => {}));
    const [code, killedBy] = await once(child, "close").finally(() => watchdog.dismiss());

    if (answer && "output" in answer) return answer.output;
    if (answer) throw new Refusal(answer.problem);
    if (watchdog.stalled)
      throw new Refusal(`it takes more than ${seconds} seconds. Split it into smaller files`);
    if (killedBy === "SIGKILL" || killedBy === "SIGABRT")
      throw new Refusal(`it needs more than ${grouped(megabytes)} MB of memory. Split it into smaller files`);
    throw new Refusal(`the process that worked on it crashed (${killedBy ?? `exit code ${code}`})`);
  }
}

function launch(megabytes: number, file: number | undefined): ChildProcess {
  const { resolve } = createRequire(import.meta.url);
  const root = dirname(resolve("#package"));
  const main = "runtime/capabilities/documents/worker/main";
  const isBuilt = !import.meta.url.endsWith(".ts");
  const loader = isBuilt ? [] : ["--import", pathToFileURL(resolve("tsx")).href];

  return fork(isBuilt ? join(root, "dist", `${main}.js`) : join(root, `${main}.ts`), {
    execArgv: [...loader, `--max-old-space-size=${Math.floor(megabytes * 0.75)}`],
    // None of Foyer's secrets. The home is where a user's own fonts are.
    env: { HOME: homedir() },
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc", file ?? "ignore"],
  });
}
