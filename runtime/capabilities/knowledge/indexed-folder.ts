import { isUtf8 } from "node:buffer";
import { readdir } from "node:fs/promises";
import { posix } from "node:path";
import { type Clock, MINUTE_MS } from "../../core/clock.ts";
import { messageOf, Refusal, type ReportFault } from "../../core/errors.ts";
import { readInside } from "../../core/files/confined.ts";
import { DOCUMENT_NAME } from "../../core/files/media-types.ts";
import { type Changed, FileWatcher, type Mirror } from "../../core/search/file-watcher.ts";
import { decodeText, grouped, sum } from "../../core/text.ts";
import { type Section, sectionsOf } from "../documents/read/sections.ts";
import type { DocumentWorker } from "../documents/worker/worker.ts";
import type { DocumentIndex } from "./document-index.ts";

const PROSE_NAME = /\.(?:md|markdown|txt|rst|adoc|org)$/i;
/** The old Office formats are taken too, so that they are named as left out. */
const OTHER_NAME = /\.(?:[ct]sv|eml|doc|ppt)$/i;
/** Office and LibreOffice keep a lock beside an open file, and tools keep their own things under a dot. */
const UNINDEXED = /(?:^|\/)(?:\.|~\$|node_modules(?:\/|$)|@eaDir(?:\/|$))/;
const OWN_RESULTS = /\/files\/(?:people|chats)\/\d+\/results(?:\/|$)/;
/** Plain text up to this size is not worth a process. */
const MAX_LOCAL_BYTES = 64 * 1024;
const MAX_CHARACTERS = 20_000_000;
const MAX_SECTIONS = 100_000;

export interface IndexedFolderDeps {
  readonly index: DocumentIndex;
  readonly worker: Pick<DocumentWorker, "index">;
  readonly clock: Clock;
  readonly reportFault: ReportFault;
  onIndexed(): void;
}

export interface Source {
  /** The first part of its paths in the index. */
  readonly key: string;
  readonly root: string;
  /** It is attached, so it may lie on a share. */
  readonly mayGoAway: boolean;
  /** Changes are noticed as they happen. Otherwise, only by `sync`. */
  readonly isWatched: boolean;
}

export function isIndexed(relative: string): boolean {
  return (
    [PROSE_NAME, DOCUMENT_NAME, OTHER_NAME].some((name) => name.test(relative)) && !UNINDEXED.test(relative)
  );
}

/** Keeps one folder's documents in the index. */
export class IndexedFolder implements Mirror {
  readonly root: string;
  readonly pollMs: number | undefined;
  readonly watcher: FileWatcher;
  /** It was missing or empty when it was last looked at, as the mount point of a share is. */
  wasAway = false;
  isFull = false;

  constructor(
    readonly source: Source,
    private readonly deps: IndexedFolderDeps,
  ) {
    this.root = source.root;
    this.pollMs = source.isWatched ? MINUTE_MS : undefined;
    this.watcher = new FileWatcher(this, deps.clock, deps.reportFault);
  }

  /** What is wrong with the whole folder, in words that follow its name. */
  get problem(): string | undefined {
    if (this.wasAway)
      return "is missing or empty. If it lies on a share, mount that again: its index is kept.";
    return this.isFull
      ? `has more than the ${grouped(MAX_SECTIONS)} documents that are indexed. Split it.`
      : undefined;
  }

  /** A chat's `results` are what its tools have answered, earlier searches among it. */
  leadsTo = (path: string): boolean =>
    !UNINDEXED.test(path) && !OWN_RESULTS.test(`${this.source.key}/${path}`);
  wants = isIndexed;
  mayBeLink = (): boolean => false;

  onIndexed(): void {
    this.deps.onIndexed();
  }

  async isAway(path: string): Promise<boolean> {
    if (!this.source.mayGoAway) return false;
    const names = await readdir(this.root).catch(() => undefined);
    // When the last file is deleted, that is reported by its own name.
    this.wasAway = !names || (names.length === 0 && path === "" && this.deps.index.hasAny([this.source.key]));
    return this.wasAway;
  }

  stampsUnder(path: string): Map<string, string> {
    const { key } = this.source;
    const stamps = [...this.deps.index.stampsUnder(posix.join(key, path))];
    return new Map(stamps.map(([full, stamp]) => [full.slice(key.length + 1), stamp]));
  }

  /** A section at a time, so that no write takes long. */
  async remove(paths: readonly string[], signal: AbortSignal): Promise<void> {
    const { index } = this.deps;
    for (const id of paths.flatMap((path) => index.idsOf(`${this.source.key}/${path}`)))
      await index.store.persistInLull(() => index.removeRow(id), signal);
  }

  async take(files: readonly Changed[], signal: AbortSignal): Promise<void> {
    await this.remove(
      files.map(({ path }) => path),
      signal,
    );
    this.isFull = this.deps.index.sectionsIn(this.source.key) >= MAX_SECTIONS;
    for (const file of this.isFull ? [] : files) await this.add(file, signal);
  }

  private async add(found: Changed, signal: AbortSignal): Promise<void> {
    const { index } = this.deps;
    const { key } = this.source;
    const file = { ...found, path: `${key}/${found.path}` };
    // Each is written once the next has come, so the last goes in with the finish, and a short file takes one write.
    let held: Section | undefined;
    let length = 0;
    const writeHeld = (): void => held && index.addSection(key, file, held);
    const take = async (section: Section): Promise<void> => {
      length += sum(section.map(({ text }) => text.length));
      if (length > MAX_CHARACTERS)
        throw new Refusal(
          "Only its first 20 million characters are indexed. file_read with `find` searches all of it",
        );
      if (held) await index.store.persistInLull(writeHeld, signal);
      held = section;
    };
    const problem =
      found.problem ??
      (await this.read(found.path, take, signal).catch((error: unknown) => {
        signal.throwIfAborted();
        // It is not the file's fault, so the next look at the folder tries it again.
        if (!(error instanceof Refusal)) file.stamp = "";
        return `${messageOf(error).replace(/^it\b/, "It").replace(/\.$/, "")}.`;
      }));
    await index.store.persistInLull(() => {
      writeHeld();
      index.finish(key, file, problem);
    }, signal);
  }

  private async read(
    relative: string,
    take: (section: Section) => Promise<void>,
    signal: AbortSignal,
  ): Promise<undefined> {
    const { root } = this;
    const head = readInside(root, relative, PROSE_NAME.test(relative) ? MAX_LOCAL_BYTES : 0);
    if (!head) return;
    if (head.whole && isUtf8(head.bytes) && !head.bytes.includes(0)) {
      for await (const section of sectionsOf({ pieces: [{ text: decodeText(head.bytes) }] }))
        await take(section);
      return;
    }
    await this.deps.worker.index(
      { root, relative },
      async ({ sections, problem }) => {
        for (const section of sections) await take(section);
        if (problem) throw new Refusal(problem);
      },
      signal,
    );
  }
}
