import { isDeepStrictEqual } from "node:util";
import type { Agent, AgentContext, AgentEvent, AgentParts } from "../agent.ts";
import { BuiltinAgent } from "../builtin/agent.ts";
import type { ModelDiscovery } from "../models/discovery.ts";
import { type CliName, type CliSettings, modelsOf, notSetUp } from "../settings.ts";
import type { Driver } from "./driver.ts";
import { DRIVERS } from "./drivers.ts";
import { Installation } from "./installation.ts";
import type { Connection } from "./seat.ts";
import { Seats } from "./seats.ts";

/**
 * Codex or Claude Code. The CLI makes the model calls, and waits for Foyer after each, so the built-in loop can
 * pace it: the gate, the caps, the budgets, retries and summaries are the same code for all three agents.
 */
export class CliAgent implements Agent {
  private readonly seats: Seats;
  private connection: Connection | undefined;

  private constructor(
    private readonly name: CliName,
    private readonly driver: Driver,
    private readonly parts: AgentParts,
    private readonly discovery: ModelDiscovery,
  ) {
    this.seats = new Seats(parts.clock);
  }

  static async load(name: CliName, parts: AgentParts, discovery: ModelDiscovery): Promise<CliAgent> {
    const [driver] = await Promise.all([DRIVERS[name](), Installation.sweep(parts.home, name)]);
    return new CliAgent(name, driver, parts, discovery);
  }

  async *run(context: AgentContext): AsyncGenerator<AgentEvent> {
    const { conversationId, signal } = context;
    const settings = this.parts.settings();
    const own = settings.clis.find(({ name }) => name === this.name);
    if (!own) return yield { type: "failed", reason: notSetUp(this.name) };

    const seat = await this.seats.take(conversationId, this.connectionFor(own), own, signal);
    if (!seat) return yield { type: "cancelled" };
    try {
      const models = modelsOf(this.name, settings);
      const parts = { client: seat, discovery: this.discovery, clock: this.parts.clock };
      yield* new BuiltinAgent({ ...parts, settings: () => ({ ...settings, models }) }).run(context);
    } finally {
      this.seats.giveBack(conversationId, seat, own);
    }
  }

  async close(): Promise<void> {
    this.seats.closeIdle();
    await this.connection?.installation.close();
  }

  private connectionFor(settings: CliSettings): Connection {
    if (this.connection && isDeepStrictEqual(this.connection.installation.settings, settings))
      return this.connection;
    this.seats.closeIdle();
    const installation = new Installation(settings, this.driver, this.parts);
    this.connection = { installation, open: this.driver.connect(installation) };
    return this.connection;
  }
}
