import type { Driver } from "../cli/driver.ts";
import { providerOf } from "./lockdown.ts";
import { CodexServer } from "./server.ts";
import { CodexThread } from "./thread.ts";

/** One process of Codex serves all the conversations that use one provider and key. */
export const codex: Driver = {
  npmPackage: "@openai/codex",
  minVersion: "0.177.3",
  signInArguments: ["login", "--device-auth"],
  statusArguments: ["login", "status"],
  variables: (home) => ({ CODEX_HOME: home }),

  connect(installation) {
    const servers = new Map<string, CodexServer>();
    return (setup, host) => {
      const provider = providerOf(setup.model);
      const running = servers.get(provider);
      const server = running?.takesMore ? running : new CodexServer(installation, setup.model);
      servers.set(provider, server);
      return new CodexThread(server, setup, host);
    };
  },
};
