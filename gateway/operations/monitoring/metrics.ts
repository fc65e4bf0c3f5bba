import { METRICS_SCOPE, reaches } from "../../../runtime/core/people/tokens.ts";
import type { GatewayContext } from "../../context.ts";
import type { Caller, Identify } from "../../http/caller.ts";
import { Forbidden } from "../../http/failures.ts";
import type { HttpEndpoint } from "../../http/server.ts";
import { MEDIA_TYPE } from "./metrics-format.ts";
import { ProcessMetrics } from "./metrics-process.ts";
import type { WorkMetrics } from "./metrics-work.ts";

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
