import { expect, onTestFinished } from "vitest";
import type { AuthorityOptions } from "../fakes/mcp/authority.ts";
import { startService } from "../fakes/mcp/service.ts";
import type { FakePlatform, User } from "../fakes/platform.ts";
import { ALLOW_ALL, mcp } from "./integrations.ts";
import type { TeamOptions } from "./team.ts";
import { openWorkshop } from "./workshop.ts";

export const WHOAMI = mcp("tracker__whoami");

interface Options extends AuthorityOptions, Pick<TeamOptions, "group"> {
  server?: object;
  start?: () => Promise<FakePlatform>;
  config?: object;
}

/** A team whose `tracker` is a hosted server that wants a sign-in. Its tools are allowed unless `config` says otherwise. */
export async function openTracker({ server, config, group, start, ...options }: Options = {}) {
  const service = await startService(options);
  onTestFinished(async () => void (await service.close()));
  const settings = { mcp: { tracker: { url: service.url, ...server } }, permissions: ALLOW_ALL, ...config };
  const team = await openWorkshop(settings, { group }, start);

  /** The links that someone has been sent, oldest first. */
  function links(user: User): string[] {
    const sql =
      "SELECT text FROM outbox JOIN chats ON chats.id = chat_id WHERE account = ? ORDER BY outbox.id";
    const sent = team.gateway.runtime.repos.store.all<{ text: string }>(sql, team.address(user.id));
    return sent.flatMap(({ text }) => /\[Sign in at .*?\]\((.*?)\)/.exec(text)?.[1] ?? []);
  }
  const outcomes = (user: User) =>
    team.direct(user).filter((text) => /^(tracker is connected|Connecting tracker)/.test(text));

  /** Pastes an address, and waits until the sign-in has ended and what waited for it has gone on. */
  async function paste(user: User, text: string): Promise<string> {
    const before = outcomes(user).length;
    await team.tell({ from: user, text });
    await expect.poll(() => outcomes(user).length).toBe(before + 1);
    await team.settled();
    return outcomes(user).at(-1);
  }

  async function signIn(user: User, account: string): Promise<string> {
    return paste(user, await service.authority.signIn(links(user).at(-1), account));
  }

  return Object.assign(team, {
    service,
    authority: service.authority,
    links,
    paste,
    signIn,
    async connect(user: User, account: string, verb = "") {
      await team.ask({ from: user, text: `/connect tracker ${verb}` });
      return signIn(user, account);
    },
    /** What the agent was told when its turn went on. */
    continued: () => team.model.requests.at(-1).question,
  });
}
