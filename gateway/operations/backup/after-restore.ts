/**
 * The first start after a restore. Work that was under way in the backup has probably been finished since, but the
 * record of that is gone. So none of it is repeated automatically, and whoever could be waiting for it is told.
 */

import { rmSync } from "node:fs";
import { join } from "node:path";
import { localTime } from "../../../runtime/core/local-time.ts";
import type { Repositories } from "../../../runtime/core/repositories.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import { readFile } from "../../config/home.ts";
import type { GatewayContext } from "../../context.ts";
import { say } from "./phrases.ts";

/** A restore leaves this file in the home, with the time of its backup. */
export const RESTORED_NOTE = "restored";

const MAYBE_SENT = "It was waiting in a backup that has been restored, and may have been sent already.";
const MAYBE_RUN = say`Foyer was restored from a backup, and cannot tell whether this has run since.`;
const ASK_AGAIN = say`Foyer was restored from a backup in which your request was still open. If it has not been dealt with since, please ask again.`;

/** Call it before anything is started. It does nothing for a home that was not just restored. */
export async function settleRestored(
  { repos, config, owners, clock }: GatewayContext,
  runtime: Runtime,
): Promise<void> {
  const note = join(config.home.root, RESTORED_NOTE);
  const takenAt = Date.parse(readFile(note).trim());
  if (Number.isNaN(takenAt)) return;

  await repos.store.write(() => {
    const replies = holdOutbox(repos, clock.now());
    const skipped = runtime.capabilities.reduce((sum, one) => sum + (one.restored?.(MAYBE_RUN) ?? 0), 0);
    const requests = endRequests(repos);
    // Catching up from the backup's time would answer every message since then a second time.
    repos.store.run("DELETE FROM coverage");

    const when = localTime(takenAt, config.current.timezone);
    owners.warn(
      say`Foyer was restored from its backup of ${when}, and knows nothing of what came after. So that nothing happens twice, it has held back waiting messages (${replies}, see \`foyer outbox\`), ended open requests (${requests}) and skipped scheduled or background work (${skipped}). Whoever was removed or erased since then is back, and so are revoked rules, tokens and devices.`,
    );
  });
  rmSync(note);
}

/** Marks queued items as undelivered, so one command can send them. A preview has since become an answer, and stays. */
function holdOutbox({ store }: Repositories, now: number): number {
  const settle = "UPDATE outbox SET state = ?, problem = ?, settled_at = ? WHERE state = 'waiting'";
  store.run("DELETE FROM previews");
  store.run(`${settle} AND (text = '' OR replaces IS NOT NULL)`, "dismissed", null, now);
  return store.run(settle, "undelivered", MAYBE_SENT, now).changes;
}

/** An approval's cards are left as they are, since they show what really became of it. */
function endRequests({ turns, waits, audit }: Repositories): number {
  const open = turns.open();
  for (const { id } of open) turns.end(id, "failed", ASK_AGAIN);

  const waiting = waits.pending();
  for (const { id, turnId, request } of waiting) {
    const turn = turns.get(turnId);
    waits.close(id, { state: "cancelled" }, null);
    audit.add(turn, request, "cancelled", "Foyer", { approvalId: id, problem: String(MAYBE_RUN) });
    turns.notify(turn, { kind: "notice", text: ASK_AGAIN, replyTo: turn.replyTo });
  }
  return open.length + waiting.length;
}
