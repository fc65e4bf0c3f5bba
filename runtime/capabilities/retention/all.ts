import { rewriteChatIndex } from "../privacy/removal.ts";
import { sweepBookkeeping } from "./bookkeeping.ts";
import { sweepFiles } from "./files.ts";
import { sweepRuns } from "./runs.ts";
import { sweepSaid } from "./said.ts";
import type { RetentionSettings } from "./settings.ts";
import { Sweep, type SweepParts } from "./sweep.ts";

/** Each part goes before those whose rows it refers to. The pages that come free are used again for new rows. */
export async function sweepAll(
  parts: SweepParts,
  settings: RetentionSettings,
  signal: AbortSignal,
): Promise<void> {
  const sweep = new Sweep(parts, settings, signal);
  if (settings.messageDays < Infinity) await sweepSaid(sweep);
  await sweepFiles(sweep);
  await sweepRuns(sweep);
  await sweepBookkeeping(sweep);
  // Also for the words of messages that were edited or deleted on their platform.
  if (!signal.aborted) await rewriteChatIndex(sweep.store, signal);
  if (!signal.aborted) sweep.store.emptyLog();
}
