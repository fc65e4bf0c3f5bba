import type { Messages, StoredMessage } from "../../core/chats/messages.ts";
import type { Store } from "../../core/store/store.ts";
import { anyOf, indexable } from "../../core/search/words.ts";

const BATCH_SIZE = 1000;

/** Full-text search over kept messages. A chat is indexed when it is searched, so storing a message costs nothing here. */
export class ChatIndex {
  constructor(
    private readonly store: Store,
    private readonly messages: Messages,
  ) {}

  /** The best matches first. The chat is part of the match, so no other chat's line can be among them. */
  async search(chatId: number, terms: readonly string[], limit: number): Promise<StoredMessage[]> {
    let indexed = BATCH_SIZE;
    while (indexed === BATCH_SIZE) indexed = await this.store.write(() => this.indexBatch(chatId));

    const rows = this.store.all<{ id: number }>(
      "SELECT rowid AS id FROM chat_index WHERE chat_index MATCH ? ORDER BY bm25(chat_index, 0, 1), rowid DESC LIMIT ?",
      `chat : "${chatId}" AND words : (${anyOf(terms)})`,
      limit,
    );
    return rows.map((row) => this.messages.get(row.id));
  }

  private indexBatch(chatId: number): number {
    const progress = this.store.get<{ through: number }>(
      "SELECT indexed_through AS through FROM chat_index_progress WHERE chat_id = ?",
      chatId,
    );
    const batch = this.messages.inChat(chatId, progress?.through ?? 0, BATCH_SIZE);
    for (const { id, author, text, quote } of batch) {
      const words = indexable([author, text, quote].join("\n"));
      this.store.run(
        "INSERT INTO chat_index (rowid, chat, words) VALUES (CAST(? AS INTEGER), ?, ?)",
        id,
        String(chatId),
        words,
      );
    }

    const last = batch.at(-1);
    if (last) this.store.run("INSERT OR REPLACE INTO chat_index_progress VALUES (?, ?)", chatId, last.id);
    return batch.length;
  }
}
