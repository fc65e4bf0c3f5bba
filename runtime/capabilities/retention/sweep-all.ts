import type { DataRules } from "../../core/data/rules.ts";
import { type RetentionSettings, Sweep, type SweepDeps } from "../../core/data/sweep.ts";
import { sweepBookkeeping } from "./bookkeeping.ts";
import { sweepFiles } from "./files.ts";
import { sweepSaid, sweepUnattended } from "./messages.ts";

/** Each part goes before those whose rows it refers to. The pages that come free are used again for new rows. */
export async function sweepAll(
  deps: SweepDeps,
  rules: readonly DataRules[],
  settings: RetentionSettings,
  signal: AbortSignal,
): Promise<void> {
  const sweep = new Sweep(deps, settings, signal);
  if (settings.messageDays < Infinity) await sweepSaid(sweep);
  await sweepFiles(sweep);
  await sweepUnattended(sweep);
  for (const rule of rules) await rule.sweep?.(sweep);
  await sweepBookkeeping(sweep, rules);
  if (!signal.aborted) sweep.store.emptyLog();
}
