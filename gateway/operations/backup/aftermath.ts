/**
 * The first start after a restore. Whatever was under way in the backup has most likely been dealt with since, and
 * the record of that is gone. So none of it is done again by itself, and whoever could be waiting for it is told.
 */

import { rmSync } from "node:fs";
import { join } from "node:path";
import { halt } from "../../../runtime/capabilities/schedules/controls.ts";
import type { ScheduleParts } from "../../../runtime/capabilities/schedules/parts.ts";
import { backlogOf, nextAfter } from "../../../runtime/capabilities/schedules/time/timing.ts";
import { localTime } from "../../../runtime/core/local-time.ts";
import type { Records } from "../../../runtime/core/records.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import type { Basics } from "../../basics.ts";
import { readFile } from "../../config/home.ts";
import { say } from "./phrases.ts";

/** A restore leaves this file in the home, with the time of its backup. */
export const RESTORED_NOTE = "restored";

const MAYBE_SENT = "It was waiting in a backup that has been restored, and may have been sent already.";
const MAYBE_RUN = say`Foyer was restored from a backup, and cannot tell whether this has run since.`;
const ASK_AGAIN = say`Foyer was restored from a backup in which your request was still open. If it has not been dealt with since, please ask again.`;

/** Call it before anything is started. It does nothing for a home that was not just restored. */
export async function settleRestored(
  { records, config, owners, clock }: Basics,
  runtime: Runtime,
): Promise<void> {
  const note = join(config.home.root, RESTORED_NOTE);
  const takenAt = Date.parse(readFile(note).trim());
  if (Number.isNaN(takenAt)) return;

  await records.store.write(() => {
    const replies = holdOutbox(records, clock.now());
    const schedules = skipSchedules(runtime.scheduling);
    const requests = endRequests(records);
    records.store.run("UPDATE video_jobs SET ended = 1, url = NULL WHERE ended = 0");
    // Catching up from the backup's time would answer every message since then a second time.
    records.store.run("DELETE FROM coverage");

    const when = localTime(takenAt, config.current.timezone);
    owners.warn(
      say`Foyer was restored from its backup of ${when}, and knows nothing of what came after. So that nothing happens twice, it has held back waiting messages (${replies}, see \`foyer outbox\`), ended open requests (${requests}) and skipped schedules that were due (${schedules}). Whoever was removed or erased since then is back, and so are revoked rules, tokens and devices.`,
    );
  });
  rmSync(note);
}

/** As undelivered, they can be sent with one command. A preview has since become an answer, which must stay. */
function holdOutbox({ store }: Records, now: number): number {
  const settle = "UPDATE outbox SET state = ?, problem = ?, settled_at = ? WHERE state = 'waiting'";
  store.run("DELETE FROM previews");
  store.run(`${settle} AND (text = '' OR replaces IS NOT NULL)`, "dismissed", null, now);
  return store.run(settle, "undelivered", MAYBE_SENT, now).changes;
}

/** One that recurs goes on from its next time. One that had a single time is paused, for its author to decide. */
function skipSchedules(parts: ScheduleParts): number {
  const { schedules, runs, clock } = parts;
  const skipped = new Set<number>();
  for (const { id, scheduleId } of runs.open()) {
    runs.end(id, "failed", String(MAYBE_RUN));
    schedules.setBusy(scheduleId, false);
    skipped.add(scheduleId);
  }
  for (const { id, timing, nextAt } of schedules.due(-1)) {
    if (!timing || nextAt === null) continue;
    runs.addMissed(id, nextAt, backlogOf(timing, nextAt, clock.now()).earlier + 1, String(MAYBE_RUN));
    schedules.plan(id, nextAfter(timing, clock.now()));
    skipped.add(id);
  }
  for (const schedule of [...skipped].map((id) => schedules.get(id))) {
    if (schedule.state === "finished" && !schedule.isErrand) halt(schedule, MAYBE_RUN, parts);
  }
  return skipped.size;
}

/** An approval's cards are left as they are, since they show what really became of it. */
function endRequests({ turns, waits, audit }: Records): number {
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
