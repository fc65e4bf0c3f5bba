import type { ChildProcess } from "node:child_process";
import { once, setMaxListeners } from "node:events";
import { closeSync, createReadStream, fstatSync, type ReadStream } from "node:fs";
import { constants } from "node:os";
import { finished } from "node:stream";
import { LRUCache } from "lru-cache";
import PQueue from "p-queue";
import { Deadline } from "../../../core/async.ts";
import { type Clock, MINUTE_MS, SECOND_MS } from "../../../core/clock.ts";
import { Refusal } from "../../../core/errors.ts";
import { openInside } from "../../../core/files/confined.ts";
import { MIB } from "../../../core/files/disk.ts";
import { stampOf } from "../../../core/files/paths.ts";
import type { FileAt } from "../../../core/files/scaled-copies.ts";
import { grouped } from "../../../core/text.ts";
import { signalGroup } from "../../shell/process.ts";
import { DAMAGED, type Part } from "../read/part.ts";
import {
  type Answer,
  type InputOf,
  type JobName,
  type JobRequest,
  MAX_DOCUMENT_MEGABYTES,
  type OutputOf,
  type ReadRequest,
  type Sections,
} from "./jobs.ts";
import { type WorkerHost, WorkerLauncher } from "./launch.ts";

const AT_ONCE = 2;
const IMAGES_AHEAD = 2;
const MAX_KEPT = 3;
export const KEPT_MS = MINUTE_MS;
const PAGE_SECONDS = 20;
const MAX_IMAGE_MEGABYTES = 100;
const LIMITS = { seconds: 60, megabytes: 1024 };
const REMEDIES: Partial<Record<JobName, string>> = {
  scale: "Ask for a smaller copy",
  page: "Try the browser",
};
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
  /** Web pages have their own queue too, and are given less time. */
  private readonly pageSlots = new PQueue({ concurrency: AT_ONCE });
  /** How many images of each folder wait or are being scaled. */
  private readonly openImages = new Map<string, number>();
  /** The processes that have just scaled an image or converted a page. */
  private readonly spares = new Map<ChildProcess, JobName>();
  /** One file at a time is read for the index. */
  private readonly indexSlot = new PQueue({ concurrency: 1 });
  /** Those that hold a file of which more may be asked for, and the one that has just indexed a file of a folder. */
  private readonly kept = new LRUCache<string, ChildProcess>({
    max: MAX_KEPT,
    ttl: KEPT_MS,
    ttlAutopurge: true,
    dispose: (child, _, reason) => reason !== "delete" && end(child),
  });
  private readonly launcher: WorkerLauncher;

  constructor(
    private readonly clock: Clock,
    host: WorkerHost,
    private readonly limits = LIMITS,
  ) {
    this.launcher = new WorkerLauncher(host);
  }

  /** A file is parsed once for parts that follow each other. Rejects with a `Refusal`, in words that follow "cannot be read:". */
  async read(root: string, relative: string, request: ReadRequest, signal: AbortSignal): Promise<Part> {
    const file = openInside(root, relative);
    const work = async (): Promise<Part> => {
      const key = JSON.stringify([root, relative, stampOf(fstatSync(file)), request.raw]);
      const kept = this.take(key);
      const start = async () => kept ?? this.launcher.launch(this.limits.megabytes, { file }, signal);
      const { child, output } = await this.ask(
        { job: kept ? "readOn" : "read", input: request },
        start,
        signal,
      );
      if (output.isAll) end(child);
      else this.kept.set(key, child);
      return output;
    };
    return this.slots.add(work, { signal }).finally(() => closeSync(file));
  }

  /**
   * Hands a file's sections to `take`, or rejects as `read` does. The files of one folder that follow each other share
   * a process.
   */
  index(file: FileAt, take: (sections: Sections) => Promise<void>, signal: AbortSignal): Promise<void> {
    const work = async (): Promise<void> => {
      const { size, content } = openContent(file, MAX_DOCUMENT_MEGABYTES, "documents");
      const start = async (): Promise<ChildProcess> => {
        const child = this.take(file.root) ?? (await this.launcher.launch(this.limits.megabytes, {}, signal));
        feed(child, content, size);
        return child;
      };
      const asked = this.ask({ job: "sections", input: { name: file.relative, size } }, start, signal);
      let { child, output } = await asked.finally(() => content.destroy());
      try {
        for (await take(output); !output.isLast; await take(output))
          ({ output } = await this.ask({ job: "sections", input: undefined }, async () => child, signal));
      } catch (error) {
        end(child);
        throw error;
      }
      this.kept.set(file.root, child, { ttl: SECOND_MS });
    };
    return this.indexSlot.add(work, { signal });
  }

  close(): void {
    for (const child of this.kept.values()) end(child);
    this.kept.clear();
  }

  /** Pages that follow each other at once share a process, since starting one takes longer than most pages. */
  run<Name extends JobName>(job: Name, input: InputOf<Name>, signal: AbortSignal): Promise<OutputOf<Name>> {
    const work = async (): Promise<OutputOf<Name>> => {
      const start = async () =>
        this.takeSpare(job) ?? this.launcher.launch(this.limits.megabytes, {}, signal);
      const { child, output } = await this.ask({ job, input }, start, signal);
      if (job === "page") this.offerSpare(child, job);
      else end(child);
      return output;
    };
    return (job === "page" ? this.pageSlots : this.slots).add(work, { signal });
  }

  /**
   * Images that follow each other at once share a process. A chat's first few go ahead of other chats' albums, and
   * the albums are finished one by one, which answers them sooner and spreads their large requests over time.
   */
  async scale(image: FileAt, signal: AbortSignal): Promise<Uint8Array> {
    const work = async (): Promise<Uint8Array> => {
      const { size, content } = openContent(image, MAX_IMAGE_MEGABYTES, "images");
      const start = async (): Promise<ChildProcess> => {
        const child =
          this.takeSpare("scale") ?? (await this.launcher.launch(this.limits.megabytes, FOR_IMAGES, signal));
        feed(child, content, size);
        return child;
      };
      const asked = this.ask({ job: "scale", input: { size } }, start, signal);
      const { child, output } = await asked.finally(() => content.destroy());
      this.offerSpare(child, "scale");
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

  /** It is ended unless the next job in the queue takes it. */
  private offerSpare(child: ChildProcess, job: JobName): void {
    this.spares.set(child, job);
    setImmediate(() => this.spares.delete(child) && end(child));
  }

  private takeSpare(job: JobName): ChildProcess | undefined {
    const [child] = [...this.spares].find(([, kind]) => kind === job) ?? [];
    if (child) this.spares.delete(child);
    return child;
  }

  private take(key: string): ChildProcess | undefined {
    const child = this.kept.get(key);
    this.kept.delete(key);
    return child?.connected ? child : undefined;
  }

  /** The process is ended unless the job succeeds. */
  private async ask<Name extends JobName>(
    order: JobRequest<Name>,
    start: () => Promise<ChildProcess>,
    signal: AbortSignal,
  ): Promise<{ child: ChildProcess; output: OutputOf<Name> }> {
    const { megabytes } = this.limits;
    const seconds = order.job === "page" ? Math.min(this.limits.seconds, PAGE_SECONDS) : this.limits.seconds;
    const deadline = new Deadline(this.clock, seconds * SECOND_MS, signal);
    let child: ChildProcess | undefined;
    let answer: Answer<Name> | undefined;
    try {
      child = await start();
      deadline.signal.addEventListener("abort", () => end(child));
      if (deadline.signal.aborted) end(child);
      // If the process ends before it gets the job, its exit reports that.
      child.send(order, () => {});
      answer = await answerOf<Name>(child);
    } finally {
      deadline.clear();
    }
    if (answer && "output" in answer && !deadline.signal.aborted) return { child, output: answer.output };

    end(child);
    if (answer && "problem" in answer) throw new Refusal(answer.problem);
    const killedBy = signalOf(child);
    const remedy = REMEDIES[order.job] ?? "Split it into smaller files";
    if (deadline.isOver) throw new Refusal(`it takes more than ${seconds} seconds. ${remedy}`);
    if (killedBy === "SIGKILL" || killedBy === "SIGABRT")
      throw new Refusal(`it needs more than ${grouped(megabytes)} MB of memory. ${remedy}`);
    throw new Refusal(`the process that worked on it crashed (${killedBy ?? `exit code ${child.exitCode}`})`);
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

/** The process sees no folder, and one that is running already can be handed no descriptor. So it is sent the bytes. */
function openContent(
  { root, relative }: FileAt,
  megabytes: number,
  kind: string,
): { size: number; content: ReadStream } {
  const fd = openInside(root, relative);
  const { size } = fstatSync(fd);
  if (size > 0 && size <= megabytes * MIB)
    return { size, content: createReadStream("", { fd, end: size - 1 }) };
  closeSync(fd);
  throw new Refusal(
    size === 0
      ? DAMAGED
      : `it has ${grouped(Math.ceil(size / MIB))} MB, and ${kind} are read up to ${megabytes} MB. Ask for a smaller copy`,
  );
}

/** A file that ends early or cannot be read ends the input, so that the process does not wait for the rest. */
function feed({ stdin }: ChildProcess, content: ReadStream, size: number): void {
  if (!stdin) return;
  content.pipe(stdin, { end: false });
  finished(content, () => content.bytesRead < size && stdin.end());
}

function end(child: ChildProcess | undefined): void {
  if (child?.exitCode === null && child.signalCode === null) signalGroup(child, "SIGKILL");
}

/** Bubblewrap reports a signal as a shell does. */
function signalOf({ signalCode, exitCode }: ChildProcess): string | undefined {
  return signalCode ?? Object.entries(constants.signals).find(([, number]) => 128 + number === exitCode)?.[0];
}
