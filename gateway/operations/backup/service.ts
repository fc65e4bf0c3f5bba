import { within } from "../../../runtime/core/async.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import type { Basics } from "../../basics.ts";
import type { OpenFeature } from "../../feature.ts";
import { settleRestored } from "./aftermath.ts";
import { DamageWatch } from "./damage-watch.ts";
import { ScheduledBackups } from "./scheduled.ts";

/** Scheduled backups, and the watch for a damaged database. */
export function openBackups(
  basics: Basics,
  runtime: Runtime,
): OpenFeature & { readonly scheduled: ScheduledBackups } {
  const damage = new DamageWatch(basics, runtime);
  const scheduled = new ScheduledBackups(basics, damage.notice);
  return {
    scheduled,
    recover: () => settleRestored(basics, runtime),
    start: () => damage.tellOfRepair(),
    reconfigure: () => scheduled.follow(basics.config.current),
    async stop(graceMs) {
      await Promise.all([damage.stop(), within(basics.clock, graceMs, scheduled.stop())]);
    },
    problems: () => [scheduled.problem, damage.problem],
  };
}
