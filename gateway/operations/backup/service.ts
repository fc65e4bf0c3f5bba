import { within } from "../../../runtime/core/async.ts";
import type { Runtime } from "../../../runtime/runtime.ts";
import type { GatewayContext } from "../../context.ts";
import type { OpenFeature } from "../../feature.ts";
import { settleRestored } from "./after-restore.ts";
import { DamageWatch } from "./damage-watch.ts";
import { ScheduledBackups } from "./scheduled.ts";

/** Scheduled backups, and the watch for a damaged database. */
export function openBackups(
  context: GatewayContext,
  runtime: Runtime,
): OpenFeature & { readonly scheduled: ScheduledBackups } {
  const damage = new DamageWatch(context, runtime);
  const scheduled = new ScheduledBackups(context, damage.notice);
  return {
    scheduled,
    recover: () => settleRestored(context, runtime),
    start: () => damage.tellOfRepair(),
    reconfigure: () => scheduled.follow(context.config.current),
    async stop(graceMs) {
      await Promise.all([damage.stop(), within(context.clock, graceMs, scheduled.stop())]);
    },
    problems: () => [scheduled.problem, damage.problem],
  };
}
