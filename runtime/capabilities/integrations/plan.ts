import { SECOND_MS } from "../../core/clock.ts";
import { Refusal } from "../../core/errors.ts";
import { isProgram } from "../../core/people/tokens.ts";
import type { Asker } from "../../core/permissions/rules.ts";
import { isObject, refusalWithSchema } from "../../core/tools/arguments.ts";
import { noSuchTool } from "../../core/tools/registry.ts";
import type { Plan } from "../../core/tools/tool.ts";
import type { Turn } from "../../core/turns/turns.ts";
import { addressOf } from "./accounts.ts";
import type { Integrations } from "./integrations.ts";
import { fullName, isVisibleTo, type ListedTool, requiredOf } from "./listing.ts";
import { resultOf } from "./mcp/content.ts";
import { say } from "./phrases.ts";

/** The resource of a personal connection's tools, so that what a member allows themselves never opens the team's. */
export const OWN_ACCOUNT = "own account";

/** How servers say that a call does not fit the schema: by the protocol's code, or in a result's words. */
const BAD_ARGUMENTS =
  /-32602\b|invalid (argument|param|input)|validation (error|failed)|required (argument|param|propert)/i;

/** An app that makes a call, with the MCP server that is its own. */
export interface CallingApp {
  readonly server?: string;
}

interface Asked {
  readonly server: string;
  readonly name: string;
  readonly input: unknown;
  /** Set when a surface asks, and not an agent. */
  readonly app: CallingApp | undefined;
  /** The gate will refuse it, and nothing is to be told of the tool before that. */
  readonly isDenied: boolean;
}

export interface Answered {
  readonly server: string;
  readonly tool: ListedTool;
  readonly input: Record<string, unknown>;
  readonly result: Record<string, unknown>;
}

/** What MCP calls need to know of apps. */
export interface ToolResultListener {
  callerOf(turn: Turn): CallingApp | undefined;
  /** Hears the answer to an agent's call. What it gives is added to the result. */
  answered(call: Answered, asker: Asker): Promise<string | undefined>;
}

/** No server is asked: a tool of one that has never been listed is taken on trust until it runs. */
export function planCall(
  integrations: Integrations,
  asker: Asker,
  { server, name, input, app, isDenied }: Asked,
  resultListener: ToolResultListener,
): Plan {
  // What a server keeps from the model is for its own app, and for no other.
  const isWanted = (tool: ListedTool): boolean =>
    tool.name === name &&
    (!app || isVisibleTo("app", tool)) &&
    (app?.server === server || isVisibleTo("model", tool));
  const connection = integrations.visibleTo(asker).find((visible) => visible.server.name === server);
  const tools = connection && integrations.accounts.toolsOf(connection);
  const tool = tools?.find(isWanted);
  if (!connection || (tools && !tool)) throw noSuchTool(fullName(server, name));

  const checked = argumentsFor(isDenied ? undefined : tool, input);
  const { personal, timeoutSeconds } = connection.server;
  const elsewhere = !isAtHome(asker) && { alwaysAsk: true, warning: say`This uses the asker's own account.` };
  return {
    need: personal
      ? { resource: OWN_ACCOUNT, personal, reads: true, ...elsewhere }
      : { resource: "", reads: true },
    basis: addressOf(connection.server),
    timeoutMs: timeoutSeconds * SECOND_MS,
    async run(signal) {
      const call = () => integrations.servers.call(connection, isWanted, checked, signal);
      try {
        const answer = await integrations.orConnect(connection, call);
        const result = resultOf(answer.result, answer.tool.surface !== undefined);
        if (app) return JSON.stringify(answer.result);
        const note = await resultListener.answered({ ...answer, server, input: checked }, asker);
        return note ? { ...result, text: `${result.text}\n${note}` } : result;
      } catch (error) {
        if (app || !(error instanceof Refusal) || !BAD_ARGUMENTS.test(error.message)) throw error;
        // It may have been listed only for this call.
        throw refusalOf(error.message, integrations.accounts.toolsOf(connection)?.find(isWanted));
      }
    },
  };
}

/** Whether the asker alone will see what comes of a call. */
export function isAtHome({ chat, personId, token }: Asker): boolean {
  return chat.personId === personId && !isProgram(token);
}

/** Only what would waste an approval is checked here. The server is the judge of its own schema. */
function argumentsFor(tool: ListedTool | undefined, input: unknown): Record<string, unknown> {
  if (!isObject(input)) throw refusalOf("The arguments must be one whole JSON object.", tool);
  const missing = requiredOf(tool).filter((key) => !Object.hasOwn(input, key));
  if (missing.length > 0) throw refusalOf(`These arguments are missing: ${missing.join(", ")}.`, tool);
  return input;
}

function refusalOf(problem: string, tool: ListedTool | undefined): Refusal {
  return tool ? refusalWithSchema(problem, tool.inputSchema) : new Refusal(problem);
}
