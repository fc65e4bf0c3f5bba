import { truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { PLATFORMS as REGISTRY } from "../../channels/registry.ts";
import { FoyerClient } from "../../desktop-lite/client/client.ts";
import { readToken } from "../../gateway/config/home.ts";
import { type Gateway, startGateway } from "../../gateway/gateway.ts";
import { startModel } from "../fakes/model/index.ts";
import type { ProviderName } from "../fakes/model/providers.ts";
import type { FakePlatform, Posted, Said, User } from "../fakes/platform.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { TestClock } from "./clock.ts";
import { scratchHome } from "./home.ts";

/** One that polls and one with a socket, threads and history. `test/conformance` has all seven. */
export const PLATFORMS = [
  { name: "Telegram", start: startTelegram },
  { name: "Slack", start: startSlack },
];

const RELOAD_PAUSE_MS = 100;
const PARTS_PAUSE_MS = 700;
const BALLAST_BYTES = 8 * 2 ** 20;

export interface TeamOptions {
  /** Added to the model's, the channel's and the top-level settings. */
  model?: object;
  channel?: object;
  config?: object;
  /** The provider that the fake model imitates. */
  provider?: ProviderName;
  /** How the group is approved, if at all. */
  group?: "mention" | "listen" | { mode: string; external: boolean } | null;
  /** False has the platform refuse all that it offers to agents. */
  native?: boolean;
  clock?: TestClock;
  environment?: Record<string, string>;
}

/**
 * A real gateway with a fake platform and a scripted model. Olga owns it, Max is a member, Gus is only in
 * the group. It is taken down after the test, which fails if a fake had to refuse a malformed request.
 */
export async function openTeam<Fake extends FakePlatform>(
  start: () => Promise<Fake>,
  options: TeamOptions = {},
) {
  const [platform, model] = await Promise.all([start(), startModel(options.provider)]);
  const [owner, member, guest] = ["Olga", "Max", "Gus"].map((name) => platform.user(name));
  platform.refusesNative = options.native === false;
  const { groups } = REGISTRY.get(platform.type);
  const group = groups === "none" ? undefined : platform.group("Crew", [owner, member, guest]);
  const { clock = new TestClock(), group: mode = "mention" } = options;

  const channel = {
    ...platform.settings,
    owners: [owner.id],
    members: [member.id],
    chats: mode && group ? { [group]: mode } : {},
    pacing: false,
    ...options.channel,
  };
  const config = {
    timezone: "Europe/Berlin",
    logLevel: "debug",
    models: { main: { ...model.settings(), ...options.model } },
    channels: { [platform.type]: channel },
    ...options.config,
  };
  const home = scratchHome(config);
  // A hollow file of the full size, which spares each test's Foyer from writing one.
  writeFileSync(join(home.root, "ballast"), "", { mode: 0o600 });
  truncateSync(join(home.root, "ballast"), BALLAST_BYTES);

  const team = {
    ...{ platform, model, clock, home, config, channel, owner, member, guest, group },
    gateway: undefined as Gateway,
    api: undefined as FoyerClient,
    log: [] as string[],

    async start(tools = []) {
      team.gateway = await startGateway({
        home,
        environment: { PATH: process.env.PATH, ...options.environment },
        clock,
        tools,
        writeLog: (line) => team.log.push(line),
      });
      team.api = new FoyerClient({ url: team.gateway.url, token: readToken(home) });
      await expect
        .poll(() => team.gateway.status().channels.some(({ state }) => state === "connecting"))
        .toBe(false);
    },

    /** Stops without the grace period, so that whatever is under way is cut short. */
    async stop() {
      let isStopped = false;
      const stopped = team.gateway.stop().finally(() => {
        isStopped = true;
      });
      // Hurrying would skip the connections' grace too, and close the store under them.
      await team.gateway.connections.close();
      await clock.hurry(() => isStopped || isQuiet());
      await stopped;
    },

    async restart() {
      await team.stop();
      await team.start();
    },

    /** Saves another configuration, and waits until it runs. */
    async reconfigure(changes: object) {
      const before = team.gateway.context.config.current;
      home.configure({ ...config, ...changes });
      await expect
        .poll(
          () => {
            clock.fireAll(RELOAD_PAUSE_MS);
            return team.gateway.context.config.current !== before;
          },
          { interval: 1 },
        )
        .toBe(true);
    },

    address: (id: string) => `${platform.type}:${id}`,
    texts: (chat: string) => platform.messages(chat).map((message) => message.text),
    direct: (user: User) => team.texts(platform.direct(user)),

    /** The answer to someone's press in the group, which only they see where the platform can do that. */
    toldLast: (user: User) => (platform.seenOnlyBy?.(user) ?? team.texts(group)).at(-1) ?? "",

    /** Says something, and gives the next message that the bot posts there. */
    async ask(said: Said) {
      const next = platform.next(said.chat ?? platform.direct(said.from));
      platform.say(said);
      return answered(await next);
    },

    /** Like `ask`, but skips the pause in which Foyer waits for more of an album or of a long text. */
    async paste(said: Said) {
      const next = platform.next(said.chat ?? platform.direct(said.from));
      await team.tell(said);
      clock.advance(PARTS_PAUSE_MS);
      return answered(await next);
    },

    /** Says something, and waits until the bot has stored it or decided to ignore it. */
    async tell(said: Said) {
      const posted = platform.say(said);
      const received = `"id":${JSON.stringify(posted.id)},"msg":"Received"`;
      await expect
        .poll(() => platform.acknowledged?.(posted) ?? team.log.some((line) => line.includes(received)))
        .toBe(true);
      return posted;
    },

    /** Waits until no turn is open and the outbox is empty. */
    settled: () => expect.poll(isIdle).toBe(true),
    isIdle,

    /** Skips the pauses between attempts until `isDone`. A running turn takes its real time, so gets no preview. */
    async skipWaits(isDone: () => unknown = isIdle, maxMs?: number) {
      await clock.hurry(isDone, maxMs, () => team.gateway.status().turns.running === 0);
      await team.settled();
    },
  };

  /** The message as it reads once Foyer has finished, or else the last one in its chat. */
  async function answered({ id, chat }: Posted) {
    await team.settled();
    return platform.messages(chat).find((message) => message.id === id) ?? platform.messages(chat).at(-1);
  }

  function isIdle(): boolean {
    const { turns, waiting } = team.gateway.status();
    return turns.running + turns.queued + waiting.length === 0;
  }

  function isQuiet(): boolean {
    try {
      return isIdle();
    } catch {
      return true;
    }
  }

  onTestFinished(async () => {
    await team.stop();
    await Promise.all([platform.close(), model.close()]);
    home.remove();
    expect([...platform.violations, ...model.violations]).toEqual([]);
    expect(team.log.filter((line) => line.includes('"level":"error"'))).toEqual([]);
  });
  await team.start();
  return team;
}

/** A promise that the test resolves when it is ready, to hold a script at a chosen point. */
export function gate() {
  let open: () => void;
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

/** The smallest PNG there is, followed by `tag` so that two can be told apart. */
export function png(tag = "") {
  const pixel =
    "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
  return {
    name: `pixel${tag}.png`,
    mediaType: "image/png",
    content: Buffer.concat([Buffer.from(pixel, "base64"), Buffer.from(tag)]),
  };
}
