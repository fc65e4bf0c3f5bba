import type { FeatureDeps, OpenFeature } from "../../feature.ts";
import { ConnectCards } from "./cards.ts";
import { connectCommand } from "./commands.ts";
import { connectTool } from "./connect-tool.ts";
import { Connecting } from "./connecting.ts";

export function openIntegrations({ basics, runtime }: FeatureDeps): OpenFeature {
  const connecting = new Connecting(basics, runtime.integrations, runtime.waits);
  runtime.waits.addKind(new ConnectCards(basics, runtime.integrations));
  return {
    commands: [connectCommand(basics, runtime, connecting)],
    tools: [connectTool(basics, runtime)],
    routes: async (parts) => [
      ...(await import("./routes.ts")).integrationRoutes({ ...parts, connecting }),
      ...(await import("./use-routes.ts")).integrationUseRoutes({ ...parts, connecting }),
    ],
    endpoints: async () => [(await import("./returns.ts")).signInReturns(basics, connecting, runtime.redact)],
    start: () => connecting.start(),
    stop: () => connecting.stop(),
  };
}
