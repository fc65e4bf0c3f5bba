import { z } from "zod";
import { type Clock, MINUTE_MS } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { Gate } from "../../core/permissions/gate.ts";
import { NotConnected } from "../../core/tools/not-connected.ts";
import type { Offer, Shelf } from "../../core/tools/registry.ts";
import type { Tool, ToolContext } from "../../core/tools/tool.ts";
import { appOf } from "../../core/turns/turns.ts";
import { CATALOGUE, isNamedIn } from "./catalogue.ts";
import type { Integrations } from "./integrations.ts";
import { fullName, isVisibleTo, type ListedTool, needOfServer, scopeOf } from "./listing.ts";
import { Unauthorised } from "./oauth/types.ts";
import { type Onlooker, planCall } from "./plan.ts";
import type { Connection } from "./settings.ts";

/** One that failed to start holds up no other search for this long, unless the search names it. */
const RESPITE_MS = 5 * MINUTE_MS;
const ANYTHING = z.unknown();

/** MCP tools, for `tool_search` and `tool_call`. They come from the stored lists, so a search starts no known server. */
export class IntegrationShelf implements Shelf {
  constructor(
    private readonly integrations: Integrations,
    private readonly gate: Gate,
    private readonly clock: Clock,
    private readonly onlooker: Onlooker,
  ) {}

  find(name: string): Tool | undefined {
    const [, server = "", tool = ""] = /^(.+?)__([\w.-]{1,140})$/.exec(name) ?? [];
    return this.integrations.named(server) && this.toolOf(server, { name: tool, description: "" });
  }

  async offer(query: string, context: ToolContext, signal: AbortSignal): Promise<Offer> {
    const asker = this.gate.askerOf(context.turn);
    const connections = this.integrations.visibleTo(asker);
    const usable = connections.filter(({ server }) => context.verdict(needOfServer(server.name)) !== "deny");
    const notes = await Promise.all(usable.map((connection) => this.prepare(connection, query, signal)));

    const tools = connections.flatMap((connection) =>
      (this.integrations.accounts.toolsOf(connection) ?? [])
        .filter((tool) => isVisibleTo("model", tool))
        .map((tool) => this.toolOf(connection.server.name, tool)),
    );
    const mayAdd = !asker.chat.external && asker.role !== "guest";
    return { tools, notes: [...notes.flat(), ...(mayAdd ? this.suggestions(query) : [])] };
  }

  /** Learns the tools of a server that is new. A query that names one which is not connected parks the turn. */
  private async prepare(connection: Connection, query: string, signal: AbortSignal): Promise<string[]> {
    const { integrations, clock } = this;
    const { name, description } = connection.server;
    const state = integrations.servers.stateOf(connection);
    if (state === "connected") return [];

    const isWanted = isNamedIn(query, name);
    const label = description ? `${name} (${description})` : name;
    const notConnected = `${label} is not connected. If the task needs it, search for "${name}", which asks for a sign-in.`;
    if (!isWanted && state.startsWith("needs")) return [notConnected];
    const trouble = integrations.servers.troubleOf(connection);
    if (!isWanted && trouble && clock.now() < trouble.at + RESPITE_MS) return [`${name}: ${trouble.problem}`];

    const discover = (): Promise<void> => integrations.servers.discover(connection, signal);
    try {
      await (isWanted ? integrations.orConnect(connection, discover) : discover());
      return [];
    } catch (error) {
      if (error instanceof NotConnected) throw error;
      return [error instanceof Unauthorised ? notConnected : messageOf(error)];
    }
  }

  private suggestions(query: string): string[] {
    return CATALOGUE.filter(({ id }) => !this.integrations.named(id) && isNamedIn(query, id))
      .slice(0, 3)
      .map(
        ({ id, title }) =>
          `${title} is not set up here. If the task needs that service, call integration_connect with {"name": "${id}"}.`,
      );
  }

  private toolOf(
    server: string,
    { name, description, inputSchema }: Pick<ListedTool, "name" | "description"> & Partial<ListedTool>,
  ): Tool {
    return {
      name: fullName(server, name),
      description,
      inputSchema,
      // The plan checks them, once it is sure that the asker may know of the tool.
      input: ANYTHING,
      scope: scopeOf(server, name),
      // Whatever the server claims: a call is not repeated after a crash on its word.
      readOnly: false,
      plan: (input, { turn }) =>
        planCall(
          this.integrations,
          this.gate.askerOf(turn),
          { server, name, input, app: appOf(turn) },
          this.onlooker,
        ),
    };
  }
}
