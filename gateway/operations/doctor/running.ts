import { z } from "zod";
import { networkFault } from "../../../channels/network.ts";
import { FoyerClient, FoyerError, type Operations } from "../../../desktop-lite/client/client.ts";
import { NO_MODEL } from "../../../runtime/core/agents/builtin/agent.ts";
import { messageOf } from "../../../runtime/core/errors.ts";
import { counted } from "../../../runtime/core/text.ts";
import { readFile, readToken } from "../../config/home.ts";
import { type Check, type CheckContext, failed, warning } from "./check.ts";

/** A gateway that is `unreadable` may be running all the same. */
export type GatewayState =
  | { readonly state: "stopped" }
  | { readonly state: "unreadable"; readonly problem: string }
  | {
      readonly state: "running";
      readonly status: Operations["getStatus"]["output"];
      readonly health: string;
    };

const healthSchema = z.object({ status: z.string() });

/** It never rejects. */
export async function askGateway({ home, signal }: CheckContext): Promise<GatewayState> {
  try {
    const url = readFile(home.url).trim();
    if (!url) return { state: "stopped" };
    const status = await new FoyerClient({ url, token: readToken(home) }).call("getStatus", {}, signal);
    const health = healthSchema.parse(await (await fetch(`${url}/healthz`, { signal })).json());
    return { state: "running", status, health: health.status };
  } catch (error) {
    // A Foyer that was killed leaves its address behind.
    if (networkFault(error).neverSent) return { state: "stopped" };
    const isRefused = error instanceof FoyerError && error.status === 401;
    return {
      state: "unreadable",
      problem: isRefused ? `it refuses the token in ${home.token}` : messageOf(error),
    };
  }
}

export function gatewayCheck(asked: Promise<GatewayState>): Check {
  return {
    name: "gateway",
    async run() {
      const gateway = await asked;
      if (gateway.state === "stopped")
        return [warning("Foyer is not running. Start it with `foyer service install` or `foyer start`.")];
      if (gateway.state === "unreadable")
        return [failed(`Foyer cannot be asked for its status (${gateway.problem}). Restart it.`)];

      const { health, status } = gateway;
      const refused = status.undelivered.length;
      return [
        health === "storage failing" &&
          failed("Foyer cannot write its database. Free some space, or check the disk."),
        health.endsWith("stuck") && failed(`Foyer reports "${health}". Restart it: it goes on where it was.`),
        refused > 0 &&
          warning(`${counted(refused, "message")} could not be delivered. \`foyer outbox\` says why.`),
        // The configuration's check tells of a missing model.
        ...status.problems.filter((problem) => problem !== String(NO_MODEL)).map(warning),
      ].filter((finding) => finding !== false);
    },
  };
}
