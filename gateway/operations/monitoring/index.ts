import type { Egress } from "../../egress/egress.ts";
import type { FeatureDeps, OpenFeature } from "../../feature.ts";
import { type Ballast, DiskWatch, diskProblem } from "./disk.ts";
import { Health, healthEntrance } from "./health.ts";
import { WorkMetrics } from "./metrics-work.ts";

/** `/healthz`, `/metrics` and the watch on the disk. */
export function openMonitoring(
  { basics, connections }: FeatureDeps,
  egress: Egress,
  ballast: Ballast,
): OpenFeature {
  const { store } = basics.records;
  const health = new Health(basics, connections, egress);
  const metrics = new WorkMetrics(basics, connections, health);
  const disk = new DiskWatch(basics, basics.config.home.root, ballast);
  return {
    endpoints: async ({ identify }) => [
      healthEntrance(health),
      (await import("./metrics.ts")).metricsEntrance(identify, basics, metrics),
    ],
    start: () => disk.start(),
    stop: () => disk.stop(),
    // A store that cannot write says why itself.
    problems: () => [store.problem ? undefined : diskProblem(store.path)],
  };
}
