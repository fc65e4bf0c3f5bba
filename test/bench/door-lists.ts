// Every way into Foyer, read from the program's own lists.
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import { createProgram } from "../../gateway/cli/program.ts";
import { readToken } from "../../gateway/config/home.ts";
import { startGateway } from "../../gateway/gateway.ts";
import { OPENAPI_PATH } from "../../gateway/http/openapi.ts";
import { systemClock } from "../../runtime/core/clock.ts";
import { specOf } from "../../runtime/core/tools/registry.ts";
import { scratchHome } from "../support/home.ts";
import { CLI, launch } from "../support/process.ts";
import type { openLargeHome } from "./large-home.ts";

export type Home = Awaited<ReturnType<typeof openLargeHome>>;

export interface Door {
  readonly name: string;
  /** Doors of one topic share ids and names. */
  readonly topic: string;
  /** Of its input, in JSON Schema. */
  readonly schema: object;
  /** Gives the answer, or throws if the input is not accepted. */
  enter(input): Promise<unknown>;
}

const PATIENCE_MS = 60_000;
/** A chat is not told that a task waits, or that a command has no answer. */
const SILENCE_MS = 3000;
/** Long enough for an approved call to run. */
const APPROVAL_MS = 500;

const objectOf = (properties: object, required: string[]) => ({ type: "object", properties, required });

export async function routesOf(home: Home): Promise<Door[]> {
  const headers = { authorization: `Bearer ${readToken(home.home)}` };
  const { paths } = await (await fetch(home.url() + OPENAPI_PATH, { headers })).json();
  return Object.keys(paths).flatMap((path) =>
    Object.keys(paths[path]).map((method): Door => {
      const { parameters = [], requestBody, responses } = paths[path][method];
      const body = requestBody?.content["application/json"].schema;
      const isEndless = method === "get" && "text/event-stream" in responses[200].content;
      return {
        name: `${method.toUpperCase()} ${path}`,
        topic: path.split("/")[3] ?? "",
        schema: objectOf(
          {
            ...Object.fromEntries(parameters.map(({ name, schema }) => [name, schema])),
            ...body?.properties,
          },
          [
            ...parameters.filter(({ required }) => required).map(({ name }) => name),
            ...(body?.required ?? []),
          ],
        ),
        async enter(input) {
          const url = new URL(
            home.url() + path.replace(/\{(\w+)\}/g, (_, name) => encodeURIComponent(input[name])),
          );
          const rest = Object.entries<string>(input).filter(([name]) => !path.includes(`{${name}}`));
          if (!body) url.search = String(new URLSearchParams(rest));
          const response = await fetch(url, {
            method: method.toUpperCase(),
            headers: {
              ...headers,
              ...(body && { "content-type": "application/json" }),
              ...(isEndless && { accept: "text/event-stream" }),
            },
            body: body && JSON.stringify(Object.fromEntries(rest)),
            signal: AbortSignal.timeout(PATIENCE_MS),
          });
          if (!response.ok) throw new Error(await response.text());
          if (isEndless) return response.body.cancel();
          return /application\/json\b/.test(response.headers.get("content-type"))
            ? response.json()
            : response.text();
        },
      };
    }),
  );
}

export function cliCommandsOf(home: Home, environment: object): Promise<Door[]> {
  function doorsOf(command: Command, words: string[]): Door[] {
    if (command.commands.length > 0)
      return command.commands.flatMap((sub) => doorsOf(sub, [...words, sub.name()]));
    const positional = command.registeredArguments.map((argument) => argument.name());
    const options = command.options.filter(({ required }) => required);
    const flags = command.options.map(({ long }) => long).filter((long) => /^--(yes|no-browser)$/.test(long));
    const names = [...positional, ...command.options.map((option) => option.name())];
    const needed = [
      ...command.registeredArguments.filter(({ required }) => required),
      ...options.filter(({ mandatory }) => mandatory),
    ];
    const door = (more: string[]): Door => ({
      name: ["foyer", ...words, ...more].join(" "),
      topic: words[0],
      schema: objectOf(
        Object.fromEntries(names.map((name) => [name, {}])),
        needed.map((one) => one.name()),
      ),
      async enter(input) {
        const given = names
          .filter((name) => input[name] !== undefined)
          .flatMap((name) => [
            ...(positional.includes(name) ? [] : [`--${name}`]),
            ...(input[name] === true ? [] : [String(input[name])]),
          ]);
        // What a command writes to a bare name lands in the home.
        const run = launch(
          CLI,
          [...words, ...given, ...flags, ...more],
          { FOYER_HOME: home.home.root, HOME: home.home.root, ...environment },
          "",
          home.home.root,
        );
        const timer = setTimeout(() => run.end("SIGKILL"), PATIENCE_MS);
        if ((await run.exited.finally(() => clearTimeout(timer))) !== 0)
          throw new Error(run.stderr || run.stdout);
      },
    });
    return [
      door([]),
      ...command.options.filter(({ long }) => long === "--jsonl").map(({ long }) => door([long])),
    ];
  }
  return createProgram().then((program) => doorsOf(program, []));
}

/** Foyer's next message to that person, or nothing. */
async function ask({ telegram, people }: Home, text: string, from = people[0]): Promise<string | undefined> {
  const chat = telegram.direct(from);
  const before = telegram.messages(chat).length;
  telegram.say({ from, text });
  for (const end = performance.now() + SILENCE_MS; performance.now() < end; await sleep(2)) {
    const reply = telegram.messages(chat)[before];
    if (reply) return reply.text;
  }
  return undefined;
}

/** From `/help`, which also has what each takes. */
export async function chatCommandsOf(home: Home): Promise<Door[]> {
  const usages = (await ask(home, "/help")).matchAll(/^\W*\/([a-z]+)(.*?): /gm);
  return Array.from(usages, ([, name, usage]) => {
    const needed = Array.from(usage.replace(/\[.*?\]/g, "").matchAll(/[A-Z]{2,}/g), ([word]) =>
      word.toLowerCase(),
    );
    return {
      name: `/${name}`,
      topic: name,
      schema: objectOf(Object.fromEntries(needed.map((word) => [word, {}])), needed),
      async enter(input) {
        const answer = await ask(home, [`/${name}`, ...Object.values(input)].join(" "));
        // A refusal in a chat is only words, and those show how the command is written.
        if (answer === undefined || (needed.length > 0 && new RegExp(`[/!]${name}\\b`).test(answer)))
          throw new Error(answer);
      },
    };
  });
}

/** Has the model call a tool in someone's direct chat, and gives the result. */
export async function callTool(home: Home, name: string, input: object, from?: object): Promise<string> {
  let result: string;
  home.model.script = ({ question, results }) => {
    if (!question.includes("Call it")) return "Done.";
    result ??= results[0];
    return results.length === 0
      ? { calls: [{ name: "tool_call", input: { name, arguments: input } }] }
      : "Done.";
  };
  await ask(home, "Call it", from);
  while ((await home.api().call("listActivity", { state: "running" })).length > 0) await sleep(20);
  return result;
}

/** The model calls each in the owner's direct chat. Those that only people call are behind routes and commands. */
export async function toolsOf(home: Home, { apis, actions, apps }): Promise<Door[]> {
  // These settings bring tools of their own.
  const scratch = scratchHome({ apis, actions, apps });
  const gateway = await startGateway({ home: scratch, environment: {}, clock: systemClock, writeLog() {} });
  const specs = gateway.runtime.tools.all().map(specOf);
  await gateway.stop();
  scratch.remove();

  return specs.map(({ name, inputSchema }) => ({
    name,
    topic: name.split("_")[0],
    schema: inputSchema,
    async enter(input) {
      const result = await callTool(home, name, input);
      // Some tools ask whatever the rules say.
      const card = home.telegram.messages(home.telegram.direct(home.people[0])).at(-1);
      if (result === undefined && card.buttons.length > 0) {
        home.telegram.press(home.people[0], card, card.buttons[0]);
        await sleep(APPROVAL_MS);
      }
      const [call] = await home.api().call("listAudit", { tool: name, limit: 1 });
      // This also ends a task that waits.
      await ask(home, "/new");
      if (call?.outcome !== "ok") throw new Error(result ?? `Its call was ${call?.decision}.`);
      return { name: /[\w-]+\.md/.exec(result)?.[0] };
    },
  }));
}
