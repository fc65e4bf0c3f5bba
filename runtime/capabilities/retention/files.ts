/** Files that Foyer has saved, beside the database and in it. One can be large, so a write takes few. */
import { rm, stat } from "node:fs/promises";
import { LIST } from "../../core/data/person-query.ts";
import { removeNumbered } from "../../core/data/removal.ts";
import { type Sweep, UNFINISHED } from "../../core/data/sweep.ts";
import { backupsOf } from "../../core/store/open.ts";

const FEW = 10;
const GONE = "it was removed, since files are kept only for a time";

export async function sweepFiles(sweep: Sweep): Promise<void> {
  await sweepAttachments(sweep);
  await sweepResults(sweep);
  // This also finds the copies of images that were removed by hand.
  sweep.deps.workspaces.scaled.pruneAll(sweep.before.result);
  await sweep.remove({
    table: "changes",
    where: `origin_id NOT IN ${UNFINISHED} AND (SELECT ended_at FROM turns WHERE id = changes.origin_id) < @undo`,
    batch: FEW,
  });
  // A platform's copy goes when it is sent. These were given up, or were for a token's holder to fetch.
  await sweep.remove({
    table: "outbox_files",
    where:
      "(SELECT state IN ('sent', 'dismissed') AND settled_at < @history FROM outbox WHERE id = outbox_id)",
    batch: 1,
  });
  for (const path of sweep.signal.aborted ? [] : backupsOf(sweep.store.path)) {
    if ((await stat(path)).mtimeMs < sweep.before.undo) await rm(path, { force: true });
  }
}

/** The message stays, and still names its file. */
async function sweepAttachments(sweep: Sweep): Promise<void> {
  const { store, deps, before } = sweep;
  if (before.attachment === -Infinity) return;
  const where = `path IS NOT NULL AND (SELECT sent_at < @attachment AND (turn_id IS NULL OR turn_id NOT IN ${UNFINISHED})
                                       FROM messages WHERE id = message_id)`;
  await sweep.each({ table: "attachments", where }, (list) => {
    const sql = `UPDATE attachments SET path = NULL, ref = '', problem = ? WHERE id IN ${LIST}
                 RETURNING id, (SELECT chat_id FROM messages WHERE messages.id = message_id) AS chatId`;
    removeNumbered(deps, "inbox", store.all(sql, GONE, list));
  });
}

function sweepResults(sweep: Sweep): Promise<void> {
  const where = `at < @result AND decision = 'allowed' AND origin_id NOT IN ${UNFINISHED}`;
  return sweep.each({ table: "audit", where }, (list) => {
    const sql = `SELECT id, chat_id AS chatId, at AS madeAt FROM audit WHERE id IN ${LIST}`;
    removeNumbered(sweep.deps, "results", sweep.store.all(sql, list));
  });
}
