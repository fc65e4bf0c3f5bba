import { mkdirSync } from "node:fs";
import { join, posix, relative as relativeTo, sep } from "node:path";
import type { Chat } from "../../core/chats/chats.ts";
import { type Clock, SECOND_MS } from "../../core/clock.ts";
import { messageOf, type ReportFault } from "../../core/errors.ts";
import { removeInside, writeInside } from "../../core/files/confined.ts";
import type { Folder } from "../../core/files/folders.ts";
import { pacedFlatMap } from "../../core/pacing.ts";
import { dateWordsOf } from "../../core/search/dates.ts";
import type { Embedder } from "../../core/search/embedder.ts";
import { fused, type Match } from "../../core/search/file-index.ts";
import { FileWatcher, type Mirror } from "../../core/search/file-watcher.ts";
import { passagesOf } from "../../core/search/passages.ts";
import { SemanticSearch } from "../../core/search/semantic-search.ts";
import { keyWordsOf, termsOf } from "../../core/search/words.ts";
import type { Store } from "../../core/store/store.ts";
import type { Workspaces } from "../../core/workspaces.ts";
import { type Entry, readEntry } from "./entry.ts";
import {
  audienceFolderOf,
  type EntryRef,
  entryRefIn,
  isMemoryName,
  leadsToMemory,
  payerOf,
} from "./entry-refs.ts";
import { MemoryIndex } from "./memory-index.ts";
import { MemoryTree } from "./tree.ts";

/** Unasked, a match is offered only if it scores at least this share of the best. */
const RECALL_SHARE = 0.25;
const RELATED_PER_TEXT = 3;
const MAX_RELATED = 30;
const POLL_MS = 10 * SECOND_MS;

export interface MemoryDeps {
  readonly store: Store;
  readonly workspaces: Workspaces;
  readonly clock: Clock;
  readonly embedder: Embedder;
  readonly reportFault: ReportFault;
}

export interface Hit {
  readonly ref: EntryRef;
  readonly entry: Entry;
  /** The lines that match best, as the file has them now. */
  readonly passage: string;
  readonly isWhole: boolean;
}

/** The memory files and their index. Whatever takes a chat gives only what that chat's audience may see. */
export class Memory {
  readonly tree: MemoryTree;
  private readonly index: MemoryIndex;
  private readonly watcher: FileWatcher;
  private readonly semanticSearch: SemanticSearch;

  constructor(private readonly deps: MemoryDeps) {
    const { store, workspaces, clock, embedder, reportFault } = deps;
    const index = new MemoryIndex(store);
    this.index = index;
    this.tree = new MemoryTree(store, (folder) => this.pathOf(folder));
    this.semanticSearch = new SemanticSearch({
      index,
      embedder,
      clock,
      passagesOf: ({ path }) =>
        passagesOf(this.entryAt(path)?.body ?? "").map((text) => ({ text, payer: payerOf(path) })),
      nameOf: (path) => `workspaces/${path}`,
    });
    const mirror: Mirror = {
      root: workspaces.root,
      pollMs: POLL_MS,
      leadsTo: leadsToMemory,
      wants: (path) => isMemoryName(path) && path.includes("/"),
      // An audience's folder may be a link, to a folder of notes for instance. Nothing inside one may.
      mayBeLink: (path) => !audienceFolderOf(path),
      stampsUnder: (path) => index.stampsUnder(path),
      take: (files, signal) =>
        store.persist(() => {
          for (const file of files) index.put(file, file.problem ?? this.read(file.path));
        }, signal),
      remove: (paths, signal) =>
        store.persist(() => {
          for (const path of paths) index.remove(path);
        }, signal),
      onIndexed: () => this.semanticSearch.wake(),
    };
    this.watcher = new FileWatcher(mirror, clock, reportFault);
  }

  /** Returns at once. What changed while Foyer was away is indexed in the background. */
  start(): void {
    mkdirSync(this.deps.workspaces.root, { recursive: true, mode: 0o700 });
    void this.watcher.sync("");
  }

  /** The configuration may now name an embeddings endpoint, or another model. */
  followSettings(): void {
    this.semanticSearch.wake();
  }

  async stop(): Promise<void> {
    await Promise.all([this.watcher.stop(), this.semanticSearch.stop()]);
  }

  /** Best first, or newest first for an empty query. It waits for indexing that is under way. */
  async search(
    chat: Chat,
    query: string,
    limit: number,
    mayRead?: (ref: EntryRef) => boolean,
    askerId?: number,
  ): Promise<Hit[]> {
    await this.watcher.sync();
    const folders = this.foldersOf(chat);
    if (!query.trim()) return this.hitsOf(this.index.latest(folders, limit), chat, limit, mayRead);
    const byWords = this.index.search({ folders }, [...termsOf(query), ...dateWordsOf(query)]);
    const byMeaning = await this.semanticSearch.search({ folders }, query, { askerId, chatId: chat.id });
    return this.hitsOf(
      fused(({ path }) => path, byWords, byMeaning),
      chat,
      limit,
      mayRead,
    );
  }

  /** The entries relevant to a message, from the index as it is now. */
  async recall(
    chat: Chat,
    message: string,
    limit: number,
    mayRead: (ref: EntryRef) => boolean,
    askerId?: number,
  ): Promise<Hit[]> {
    const folders = this.foldersOf(chat);
    if (!this.index.hasAny(folders)) return [];
    const byWords = this.index.search({ folders }, [...keyWordsOf(message), ...dateWordsOf(message)]);
    const strong = byWords.filter(({ score }) => score >= (byWords[0]?.score ?? 0) * RECALL_SHARE);
    const byMeaning = await this.semanticSearch.search({ folders }, message, { askerId, chatId: chat.id });
    return this.hitsOf(
      fused(({ path }) => path, strong, byMeaning),
      chat,
      limit,
      mayRead,
    );
  }

  /** The entries that share words with any of these texts, and then the chat's newest. */
  async related(chat: Chat, texts: readonly string[], mayRead: (ref: EntryRef) => boolean): Promise<Hit[]> {
    const folders = this.foldersOf(chat);
    const rankings = await pacedFlatMap(texts, (text) => [
      this.index.search({ folders }, keyWordsOf(text)).slice(0, RELATED_PER_TEXT),
    ]);
    const matches = fused(({ path }) => path, ...rankings);
    const newest = this.index
      .latest(folders.slice(0, 1), MAX_RELATED)
      .filter(({ id }) => !matches.some((match) => match.id === id));
    return this.hitsOf([...matches, ...newest], chat, MAX_RELATED, mayRead);
  }

  /** The one short entry that has all of these words, if there is just one. */
  onlyEntryWith(chat: Chat, words: string): EntryRef | undefined {
    const [only, other] = this.hitsOf(
      this.index.withAll(this.foldersOf(chat), keyWordsOf(words), 2),
      chat,
      2,
    );
    return only?.isWhole && !other ? only.ref : undefined;
  }

  /** Writes a file, or removes it when there is no content. Search has the change once this resolves. */
  async change({ folder, relative }: EntryRef, content: Uint8Array | null): Promise<void> {
    mkdirSync(folder.root, { recursive: true, mode: 0o700 });
    if (content) writeInside(folder.root, relative, content);
    else removeInside(folder.root, relative);
    await this.watcher.sync(posix.join(this.pathOf(folder), relative));
  }

  /** Throws the index away and makes it anew from the files. Gives their number. */
  async rebuild(): Promise<number> {
    await this.watcher.sync();
    await this.index.clear();
    await this.watcher.sync("");
    return this.index.count();
  }

  /** The files of any audience that name one of these accounts as their author, relative to the workspaces' folder. */
  async writtenBy(accounts: readonly string[]): Promise<string[]> {
    await this.watcher.sync("");
    return this.index.writtenBy(accounts);
  }

  /** Leaves no word of a deleted file in the index. */
  async purge(): Promise<void> {
    await this.watcher.sync("");
    await this.index.dropDeletedWords();
  }

  /** For `foyer status`. */
  problems(): string[] {
    const files = this.index
      .unreadable()
      .map(({ path, problem }) => `workspaces/${path} is left out of memory. ${problem}`);
    const { unwatchable } = this.watcher;
    const polling =
      unwatchable &&
      `A folder of memory cannot be watched (${unwatchable}), so an edit by hand takes up to ten seconds to show. Check its permissions, or raise fs.inotify.max_user_watches.`;
    return [polling, this.deps.embedder.problem, this.semanticSearch.refusals, ...files].filter(
      (problem) => problem !== undefined,
    );
  }

  /** Relative to the workspaces' folder. */
  pathOf({ root }: Folder): string {
    return relativeTo(this.deps.workspaces.root, root).split(sep).join("/");
  }

  private foldersOf(chat: Chat): string[] {
    return this.deps.workspaces.memoryOf(chat).map((folder) => this.pathOf(folder));
  }

  /** The text comes from the files, so what was deleted a moment ago is never shown. */
  private hitsOf(
    matches: readonly Match[],
    chat: Chat,
    limit: number,
    mayRead?: (ref: EntryRef) => boolean,
  ): Hit[] {
    const folders = new Map(
      this.deps.workspaces.memoryOf(chat).map((folder) => [this.pathOf(folder), folder]),
    );
    const hits: Hit[] = [];
    for (const { path, passage } of matches) {
      if (hits.length === limit) break;
      const audience = audienceFolderOf(path) ?? "";
      const folder = folders.get(audience);
      const ref = folder && entryRefIn(folder, posix.relative(audience, path));
      const entry = ref && mayRead?.(ref) !== false ? this.entryAt(path) : undefined;
      if (!ref || !entry) continue;
      const passages = passagesOf(entry.body);
      hits.push({
        ref,
        entry,
        passage: passages[passage] ?? passages[0] ?? "",
        isWhole: passages.length <= 1,
      });
    }
    return hits;
  }

  /** A file that has just become unreadable is about to be listed as such. */
  private entryAt(path: string): Entry | undefined {
    const entry = this.read(path);
    return typeof entry === "string" ? undefined : entry;
  }

  /** The entry, or why it cannot be had. */
  private read(path: string): Entry | string | undefined {
    const folder = audienceFolderOf(path);
    if (!folder) return "It belongs to no audience. Move it into shared/, people/ID/ or chats/ID/.";
    try {
      return readEntry(join(this.deps.workspaces.root, folder), posix.relative(folder, path));
    } catch (error) {
      return messageOf(error);
    }
  }
}
