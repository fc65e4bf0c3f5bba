import { type IntervalHistogram, monitorEventLoopDelay } from "node:perf_hooks";
import { SECOND_MS } from "../../../runtime/core/clock.ts";
import { METRICS_SCOPE, reaches } from "../../../runtime/core/people/tokens.ts";
import type { GatewayContext } from "../../context.ts";
import type { Caller, Identify } from "../../http/caller.ts";
import { Forbidden } from "../../http/failures.ts";
import type { HttpEndpoint } from "../../http/server.ts";
import { counter, gauge, MEDIA_TYPE } from "./metrics-format.ts";
import type { WorkMetrics } from "./metrics-work.ts";

const SAMPLE_MS = 50;

/** The process itself, under the names that Prometheus's own clients use. */
class ProcessMetrics {
  private delays: IntervalHistogram | undefined;

  read(): string[] {
    // Sampling wakes the process, so it starts only once someone scrapes.
    this.delays ??= monitorEventLoopDelay({ resolution: SAMPLE_MS });
    this.delays.enable();
    const [p99, max] = [lagOf(this.delays.percentile(99)), lagOf(this.delays.max)];
    this.delays.reset();

    const { rss, heapUsed } = process.memoryUsage();
    const { user, system } = process.cpuUsage();
    return [
      gauge("process_start_time_seconds", "When the process started.", performance.timeOrigin / SECOND_MS),
      counter("process_cpu_seconds_total", "User and system time.", (user + system) / 1e6),
      gauge("process_resident_memory_bytes", "Resident memory, without child processes.", rss),
      gauge("nodejs_heap_size_used_bytes", "The JavaScript heap in use.", heapUsed),
      gauge("nodejs_eventloop_lag_p99_seconds", "The 99th percentile of delays since the last scrape.", p99),
      gauge("nodejs_eventloop_lag_max_seconds", "The longest delay since the last scrape.", max),
    ];
  }

  close(): void {
    this.delays?.disable();
  }
}

/** Node records the whole time between two samples, in nanoseconds. */
function lagOf(gapNs: number): number {
  return Math.max(0, gapNs / 1e6 - SAMPLE_MS) / SECOND_MS;
}

const FOR_OWNERS = `/metrics takes an owner's token. Make one with \`foyer tokens create prometheus --scope ${METRICS_SCOPE}\`.`;

/** `/metrics`, under any host name: a scraper often knows Foyer by a container's. */
export function metricsEndpoint(
  identify: Identify,
  context: GatewayContext,
  work: WorkMetrics,
): HttpEndpoint {
  const own = new ProcessMetrics();

  /** The figures are the whole installation's, so a member's token does not get them whatever its scopes. */
  function mayRead({ isOwner, account, token }: Caller): boolean {
    if (isOwner || !token) return isOwner;
    return reaches(token, METRICS_SCOPE) && context.repos.people.roleOf(account) === "owner";
  }

  return (scope) => {
    scope.addHook("onClose", async () => own.close());
    scope.get("/metrics", async (request, reply) => {
      if (!mayRead(await identify(request.headers.authorization))) throw new Forbidden(FOR_OWNERS);
      reply.type(MEDIA_TYPE).header("cache-control", "no-store");
      return [...work.read(), ...own.read()].join("");
    });
  };
}
