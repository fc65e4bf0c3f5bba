import { EventEmitter, on } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parse } from "yaml";
import { argumentsFor, variablesFor } from "../../runtime/core/agents/claude-code/lockdown.ts";
import { Installation } from "../../runtime/core/agents/cli/installation.ts";
import { DRIVERS } from "../../runtime/core/agents/cli/session.ts";
import {
  CATALOGUE_ARGUMENTS,
  lockedCatalogue,
  prepare,
  SERVER_ARGUMENTS,
} from "../../runtime/core/agents/codex/lockdown.ts";
import { CLI_AGENTS, type CliName } from "../../runtime/core/agents/settings.ts";
import { systemClock } from "../../runtime/core/clock.ts";
import { configFileOf } from "../support/home.ts";
import { PINNED, withPinnedClis } from "../support/pinned-clis.ts";
import { median } from "./median.ts";
import { type Bench, setUp } from "./subjects.ts";

/** Few enough that the conversation is never summarised. */
const TURNS = 40;
const ROUNDS = 3;
const REST_MS = 12_000;

export async function measureAgents() {
  if (!Object.values(PINNED).every(existsSync)) throw new Error("First run: npm ci --prefix test/agents-cli");
  const turns = [];
  for (const agent of CLI_AGENTS) turns.push(await timeWarmTurns(agent));
  const [without, unused] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    without.push(await memoryAtRest(false));
    unused.push(await memoryAtRest(true));
  }
  return { turns, withoutMiB: median(without), unusedMiB: median(unused) };
}

function configure(bench: Bench, changes: object): void {
  bench.home.configure({ ...parse(readFileSync(bench.home.config, "utf8")), ...changes });
}

/** From Telegram to Telegram through Foyer, alternating with a line written to the same CLI, configured alike. */
async function timeWarmTurns(agent: CliName) {
  const bench = await setUp("foyer", { pacing: false });
  configure(bench, { ...withPinnedClis(bench.model), agent });
  bench.start();
  const person = bench.newcomer();
  // A cold start can take long enough to get a preview.
  await bench.timeReply(person, "hi", /./);
  await sleep(2000);
  const direct = await driveDirectly(agent, bench);

  const times = { foyer: [], direct: [] };
  for (let turn = 0; turn < TURNS; turn++) {
    times.foyer.push(await bench.timeReply(person));
    await sleep(50);
    const sentAt = performance.now();
    await direct.ask("hi");
    times.direct.push(performance.now() - sentAt);
    await sleep(50);
  }
  await direct.close();
  await bench.close();
  return { agent, foyerMs: median(times.foyer), directMs: median(times.direct) };
}

/** The least that a script can do: it shares only the launch with Foyer. */
async function driveDirectly(agent: CliName, { home }: Bench) {
  const settings = configFileOf(home, {})
    .load()
    .clis.find(({ name }) => name === agent);
  const { model } = settings;
  const parts = { home: home.root, path: "", version: "0", clock: systemClock };
  const cli = new Installation(settings, await DRIVERS[agent](), parts);
  const heard = new EventEmitter();
  const listener = {
    message: (message) => heard.emit("message", message),
    broken: (error) => heard.emit("error", error),
  };
  const close = (child) => () => {
    child.close();
    return cli.close();
  };
  async function exchange(child, message: object, isAnswer: (message) => boolean) {
    const messages = on(heard, "message");
    child.send(message);
    for await (const [answer] of messages) if (isAnswer(answer)) return answer;
  }

  if (agent === "claude-code") {
    const args = [...argumentsFor(model), "--system-prompt=Answer."];
    const child = cli.start(args, model, () => variablesFor(model), listener);
    const ask = (content) =>
      exchange(child, { type: "user", message: { role: "user", content } }, ({ type }) => type === "result");
    return { ask, close: close(child) };
  }

  const catalogue = lockedCatalogue((await cli.run(CATALOGUE_ARGUMENTS)).stdout);
  const child = cli.start(SERVER_ARGUMENTS, model, (place) => prepare(place, model, catalogue), listener);
  const request = (method, params, isAnswer = ({ id }) => id === method) =>
    exchange(child, { id: method, method, params }, isAnswer);
  await request("initialize", { clientInfo: { name: "bench", version: "0" } });
  const { result } = await request("thread/start", {
    model: model.model,
    ephemeral: true,
    baseInstructions: "Answer.",
  });
  const ask = (text) =>
    request(
      "turn/start",
      { threadId: result.thread.id, input: [{ type: "text", text }] },
      ({ method }) => method === "turn/completed",
    );
  return { ask, close: close(child) };
}

/** After an answer by the built-in agent, with or without both CLIs in the configuration. */
async function memoryAtRest(namesClis: boolean): Promise<number> {
  const bench = await setUp("foyer");
  const { models, agents } = withPinnedClis(bench.model);
  configure(bench, namesClis ? { models, agents } : { models });
  bench.start();
  await bench.timeReply(bench.newcomer());
  await sleep(REST_MS);
  const restMiB = bench.residentMiB();
  await bench.close();
  return restMiB;
}
