import type { Command } from "commander";
import type { Operations } from "../../../desktop-lite/client/client.ts";
import { Refusal } from "../../../runtime/core/errors.ts";
import { counted, shorten } from "../../../runtime/core/text.ts";
import { call, collect } from "../../cli/gateway-client.ts";
import { commandLine, show, table } from "../../cli/output.ts";

export type Integration = Operations["putIntegration"]["output"];
export type Service = Operations["listServices"]["output"][number];
type Checklist = Operations["listIntegrationTools"]["output"];

interface AddOptions
  extends Pick<Operations["putIntegration"]["input"], "url" | "cwd" | "plain" | "personal" | "description"> {
  readonly env?: string[];
  readonly header?: string[];
}

const NEEDS = {
  nothing: "no account",
  sign_in: "one click",
  own_app: "your own OAuth app",
  token: "a token",
};

export function addIntegrationCommands(program: Command): void {
  const integrations = program
    .command("integrations")
    .description("list, add and remove MCP servers, and choose their tools");

  integrations
    .command("list", { isDefault: true })
    .description("list the servers, and how each stands")
    .action(async (_options, command: Command) => {
      const none = `There is none. \`${commandLine("integrations catalogue")}\` lists services to connect.`;
      show(command, await call("listIntegrations", {}), (all) => table(all.map(rowOf)) || none);
    });

  integrations
    .command("catalogue")
    .description("list the services that `foyer connect` knows by name")
    .argument("[word]", "part of a name or a category")
    .action(async (word: string | undefined, _options, command: Command) => {
      const fits = ({ id, title, category }: Service): boolean =>
        `${id} ${title} ${category}`.toLowerCase().includes(word?.toLowerCase() ?? "");
      show(command, (await call("listServices", {})).filter(fits), (found) => {
        if (found.length === 1) return found.map(describeService).join("");
        const rows = found.map(({ id, title, category, needs }) => [id, category, NEEDS[needs], title]);
        return table(rows) || `Nothing matches. \`${commandLine("integrations add")}\` takes any MCP server.`;
      });
    });

  integrations
    .command("add")
    .description("add or replace a server: `add NAME --url URL`, or `add NAME -- PROGRAM ARGUMENT…`")
    .argument("<name>")
    .argument("[program...]")
    .option("--url <url>", "its address")
    .option("--header <name:value>", "a header to send; may be repeated", collect)
    .option("--personal", "each person signs in to an account of their own")
    .option("--env <name=value>", "a variable for its program; may be repeated", collect)
    .option("--plain <name>", "a variable or header that is no secret; may be repeated", collect)
    .option("--cwd <folder>", "where its program runs (default: Foyer's home)")
    .option("--description <text>", "what it is for, which the agent is told until it is connected")
    .action(
      async (id: string, words: string[], { env, header, ...options }: AddOptions, command: Command) => {
        const change = {
          ...options,
          env: pairs(env, "="),
          headers: pairs(header, ":"),
          command: words.length > 0 ? words : undefined,
        };
        show(command, await call("putIntegration", { id, ...change }), ({ id }) => {
          return `Saved ${id}. To try it and choose its tools: ${commandLine(`connect ${id}`)}`;
        });
      },
    );

  integrations
    .command("remove")
    .description("remove a server, with its sign-ins and the rules that allow its tools")
    .argument("<name>")
    .action(async (id: string, _options, command: Command) => {
      show(command, await call("removeIntegration", { id }), ({ id }) => `Removed ${id}.`);
    });

  integrations
    .command("disconnect")
    .description("forget a sign-in")
    .argument("<name>")
    .option("--person <address>", "whose, for a personal server")
    .action(async (id: string, options: { person?: string }, command: Command) => {
      show(
        command,
        await call("disconnectIntegration", { id, ...options }),
        ({ id }) => `Forgot the sign-in to ${id}.`,
      );
    });

  integrations
    .command("tools")
    .description("list a server's tools, or choose those that work unasked")
    .argument("<name>")
    .option("--allow <tools>", "their names with commas between them, or read-only, or none")
    .action(async (id: string, { allow }: { allow?: string }, command: Command) => {
      let tools = await call("listIntegrationTools", { id });
      if (allow !== undefined)
        tools = await call("allowIntegrationTools", { id, allowed: chosen(allow, tools) });
      show(command, tools, describeTools);
    });
}

export function describeService({ title, url, needs, personal, steps, note }: Service): string {
  return [
    `${title} (${new URL(url).host}) takes ${NEEDS[needs]}.${personal ? " Each person signs in for themselves." : ""}`,
    ...steps.map((step, index) => `  ${index + 1}. ${step}`),
    ...(note ? [note] : []),
  ].join("\n");
}

function describeTools(tools: Checklist): string {
  const rows = tools.map(({ name, allowed, denied, exceptions, read_only, description }) => [
    name,
    (denied ? "denied" : allowed ? "allowed" : "asked") +
      (exceptions.length > 0 ? ", but see `foyer rules`" : ""),
    read_only ? "says it only reads" : "",
    shorten(description, 60),
  ]);
  return table(rows) || "It has no tools.";
}

function rowOf({ id, host, state, tools, personal, people, problem }: Integration): string[] {
  const whose = personal
    ? `personal: ${people.map(({ address }) => address).join(", ") || "nobody yet"}`
    : "team";
  const count = tools === null ? "" : counted(tools, "tool");
  return [
    id,
    host ?? "program",
    state.replace("sign_in", "sign-in").replace("_", " "),
    count,
    whose,
    problem ?? "",
  ];
}

function chosen(typed: string, tools: Checklist): string[] {
  const readOnly = tools.filter(({ read_only }) => read_only).map(({ name }) => name);
  return typed
    .split(/[\s,]+/)
    .flatMap((word) => (word === "read-only" ? readOnly : word === "none" || !word ? [] : word));
}

function pairs(typed: readonly string[] | undefined, separator: string): Record<string, string> | undefined {
  const entries = typed?.map((pair) => {
    const at = pair.indexOf(separator);
    if (at < 1) throw new Refusal(`A value has no "${separator}". Write it as NAME${separator}VALUE.`);
    return [pair.slice(0, at).trim(), pair.slice(at + 1).trim()];
  });
  return entries && Object.fromEntries(entries);
}
