import type { Agent, AgentDeps } from "./agent.ts";
import { BuiltinAgent } from "./builtin/agent.ts";
import type { CliAgent } from "./cli/agent.ts";
import { ModelClient } from "./models/client.ts";
import { ModelDiscovery } from "./models/discovery.ts";
import type { AgentName, CliName } from "./settings.ts";
/** The agents by name. A CLI's code is loaded when its first turn comes. */
export class Agents {
  readonly discovery: ModelDiscovery;
  private readonly builtin: Agent;
  private readonly clis = new Map<CliName, Promise<CliAgent>>();

  constructor(private readonly deps: AgentDeps) {
    const { clock, openSend, settings } = deps;
    const client = new ModelClient(clock, openSend);
    this.discovery = new ModelDiscovery(clock, openSend);
    this.builtin = new BuiltinAgent({ client, discovery: this.discovery, clock, settings });
  }

  get(name: AgentName): Agent | Promise<Agent> {
    if (name === "builtin") return this.builtin;
    const agent =
      this.clis.get(name) ??
      import("./cli/agent.ts").then(({ CliAgent }) => CliAgent.load(name, this.deps, this.discovery));
    this.clis.set(name, agent);
    return agent;
  }

  /** Ends every child process. Call it once no turn is running. */
  async close(): Promise<void> {
    await Promise.allSettled([...this.clis.values()].map(async (agent) => (await agent).close()));
  }
}
