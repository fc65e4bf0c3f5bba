/** What retention and erasing share. Files go before their rows, so that a crash leaves no file that nothing names. */
import type { Store } from "../../core/store/store.ts";
import { removeNumbered } from "./folders.ts";
import { LIST, type PrivacyParts } from "./theirs.ts";

export type RemovalParts = Pick<PrivacyParts, "records" | "workspaces">;

const MERGED_PAGES_AT_ONCE = 200;

/** With their attachments. Triggers take them out of the index. Call it inside a write. */
export function removeMessages(parts: RemovalParts, ids: readonly number[]): void {
  const list = JSON.stringify(ids);
  removeAttachments(parts, `message_id IN ${LIST}`, list);
  parts.records.store.run(`DELETE FROM messages WHERE id IN ${LIST}`, list);
}

export function removeAttachments(parts: RemovalParts, where: string, list: string): void {
  const { store } = parts.records;
  const sql = `SELECT id, (SELECT chat_id FROM messages WHERE messages.id = message_id) AS chatId
               FROM attachments WHERE ${where}`;
  removeNumbered(parts, "inbox", store.all(sql, list));
  store.run(`DELETE FROM attachments WHERE ${where}`, list);
}

/**
 * Removes a conversation's steps up to one, and its summary. The steps behind the summary go too: no model is
 * shown them again, and so a summary always covers the oldest step that is left. Call it inside a write.
 */
export function removeTranscript(parts: RemovalParts, conversationId: number, throughStep: number): void {
  const { store } = parts.records;
  const { summarised } = store.one<{ summarised: number }>(
    "UPDATE conversations SET summary = '' WHERE id = ? RETURNING summarised_through AS summarised",
    conversationId,
  );
  const steps = "steps WHERE conversation_id = ? AND id <= ?";
  const through = Math.max(throughStep, summarised);
  const calls = `SELECT id, chat_id AS chatId FROM audit WHERE origin_id IN (SELECT turn_id FROM ${steps})`;
  removeNumbered(parts, "results", store.all(calls, conversationId, through));
  store.run(`DELETE FROM ${steps}`, conversationId, through);
}

/** The rows stay, since others refer to them. One that is still waiting now only takes its preview away. */
export function blankOutbox(store: Store, ids: readonly number[]): void {
  const list = JSON.stringify(ids);
  store.run(`DELETE FROM outbox_files WHERE outbox_id IN ${LIST}`, list);
  store.run(
    `UPDATE outbox SET text = '', parts = NULL, buttons = NULL, problem = NULL,
                       state = iif(state = 'undelivered', 'dismissed', state)
     WHERE id IN ${LIST}`,
    list,
  );
}

/** FTS5 keeps the words of deleted rows until their segment is rewritten. This does so a little at a time. */
export async function rewriteChatIndex(store: Store, signal?: AbortSignal): Promise<void> {
  const changes = (): number => store.one<{ count: number }>("SELECT total_changes() AS count").count;
  const merge = (pages: number): Promise<boolean> =>
    store.write(() => {
      const before = changes();
      store.run("INSERT INTO chat_index (chat_index, rank) VALUES ('merge', CAST(? AS INTEGER))", pages);
      return changes() - before > 1;
    });

  // A negative number begins a merge of all segments, and a positive one goes on with it.
  let hasMerged = await merge(-MERGED_PAGES_AT_ONCE);
  while (hasMerged && !signal?.aborted) hasMerged = await merge(MERGED_PAGES_AT_ONCE);
}
