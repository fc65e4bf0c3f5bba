import type { Clock } from "../clock.ts";
import type { Settings } from "../settings.ts";
import type { Agent } from "./agent.ts";
import { BuiltinAgent } from "./builtin/agent.ts";
import type { CliAgent } from "./cli/agent.ts";
import { ModelClient } from "./models/client.ts";
import { ModelDiscovery } from "./models/discovery.ts";
import type { OpenFetch } from "./models/transport.ts";
import type { AgentName, CliName } from "./settings.ts";

export interface AgentParts {
  /** Foyer's home. Each CLI gets a folder in it. */
  readonly home: string;
  /** The host's PATH, on which programs are looked for. */
  readonly path: string;
  readonly version: string;
  readonly clock: Clock;
  readonly openFetch: OpenFetch;
  settings(): Settings;
}

/** The agents by name. A CLI's code is loaded when its first turn comes. */
export class Agents {
  readonly discovery: ModelDiscovery;
  private readonly builtin: Agent;
  private readonly clis = new Map<CliName, Promise<CliAgent>>();

  constructor(private readonly parts: AgentParts) {
    const { clock, openFetch, settings } = parts;
    const client = new ModelClient(clock, openFetch);
    this.discovery = new ModelDiscovery(clock, openFetch);
    this.builtin = new BuiltinAgent({ client, discovery: this.discovery, clock, settings });
  }

  get(name: AgentName): Agent | Promise<Agent> {
    if (name === "builtin") return this.builtin;
    const agent =
      this.clis.get(name) ??
      import("./cli/agent.ts").then(({ CliAgent }) => CliAgent.load(name, this.parts, this.discovery));
    this.clis.set(name, agent);
    return agent;
  }

  /** Ends every child process. Call it once no turn is running. */
  async close(): Promise<void> {
    await Promise.allSettled([...this.clis.values()].map(async (agent) => (await agent).close()));
  }
}
