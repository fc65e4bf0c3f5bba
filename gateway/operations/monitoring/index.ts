import type { Egress } from "../../egress/egress.ts";
import type { FeatureDeps, OpenFeature } from "../../feature.ts";
import { type Ballast, DiskWatch, diskProblem } from "./disk.ts";
import { Health, healthEndpoint } from "./health.ts";
import { WorkMetrics } from "./metrics-work.ts";

/** `/healthz`, `/metrics` and the watch on the disk. */
export function openMonitoring(
  { context, connections }: FeatureDeps,
  egress: Egress,
  ballast: Ballast,
): OpenFeature {
  const { store } = context.repos;
  const health = new Health(context, connections, egress);
  const metrics = new WorkMetrics(context, connections, health);
  const disk = new DiskWatch(context, context.config.home.root, ballast);
  return {
    endpoints: async ({ identify }) => [
      healthEndpoint(health),
      (await import("./metrics.ts")).metricsEndpoint(identify, context, metrics),
    ],
    start: () => disk.start(),
    stop: () => disk.stop(),
    // A store that cannot write says why itself.
    problems: () => [store.problem ? undefined : diskProblem(store.path)],
  };
}
