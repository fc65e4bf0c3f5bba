import { isDeepStrictEqual } from "node:util";
import type { Agent, AgentContext, AgentDeps, AgentEvent } from "../agent.ts";
import { BuiltinAgent } from "../builtin/agent.ts";
import type { ModelDiscovery } from "../models/discovery.ts";
import { type CliName, type CliSettings, modelsOf, notSetUp } from "../settings.ts";
import type { Driver } from "./driver.ts";
import { Installation } from "./installation.ts";
import { CliSessions, type Connection, DRIVERS } from "./session.ts";

/**
 * Codex or Claude Code. The CLI makes the model calls and waits for Foyer after each, so the built-in loop drives it.
 * The gate, caps, budgets, retries and summaries are the same code for all three agents.
 */
export class CliAgent implements Agent {
  private readonly sessions: CliSessions;
  private connection: Connection | undefined;

  private constructor(
    private readonly name: CliName,
    private readonly driver: Driver,
    private readonly deps: AgentDeps,
    private readonly discovery: ModelDiscovery,
  ) {
    this.sessions = new CliSessions(deps.clock);
  }

  static async load(name: CliName, deps: AgentDeps, discovery: ModelDiscovery): Promise<CliAgent> {
    const [driver] = await Promise.all([DRIVERS[name](), Installation.sweep(deps.home, name)]);
    return new CliAgent(name, driver, deps, discovery);
  }

  async *run(context: AgentContext): AsyncGenerator<AgentEvent> {
    const { conversationId, signal } = context;
    const settings = this.deps.settings();
    const own = settings.clis.find(({ name }) => name === this.name);
    if (!own) return yield { type: "failed", reason: notSetUp(this.name) };

    const session = await this.sessions.take(conversationId, this.connectionFor(own), own, signal);
    if (!session) return yield { type: "cancelled" };
    try {
      const models = modelsOf(this.name, settings);
      const deps = { client: session, discovery: this.discovery, clock: this.deps.clock };
      yield* new BuiltinAgent({ ...deps, settings: () => ({ ...settings, models }) }).run(context);
    } finally {
      this.sessions.giveBack(conversationId, session, own);
    }
  }

  async close(): Promise<void> {
    this.sessions.closeIdle();
    await this.connection?.installation.close();
  }

  private connectionFor(settings: CliSettings): Connection {
    if (this.connection && isDeepStrictEqual(this.connection.installation.settings, settings))
      return this.connection;
    this.sessions.closeIdle();
    const installation = new Installation(settings, this.driver, this.deps);
    this.connection = { installation, open: this.driver.connect(installation) };
    return this.connection;
  }
}
