import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import type { FakePlatform, Said, User } from "../fakes/platform.ts";
import { startTelegram } from "../fakes/telegram/index.ts";
import { openTeam, type TeamOptions } from "./team.ts";

/** A card, or the line that it becomes. */
export const CARD = /^(?:Allow .*\?\nApproval |(?:Approved|Declined|Expired|Cancelled)\b.*: .* for )/;

export const call = (name: string, input: object = {}) => ({ name, input });
export const write = (path: string, content = "new") => call("file_write", { path, content });
export const read = (path: string) => call("file_read", { path });
export const shell = (command: string, options = {}) => call("shell_run", { command, ...options });

/** An action that adds a line to a file, so that a test can count how often it ran. */
export function tally(file: string, then = "") {
  const script = `require("fs").appendFileSync(process.argv[1], process.argv[2] + "\\n"); console.log("noted", process.argv[2]); ${then}`;
  return {
    description: "Note a service",
    run: [process.execPath, "-e", script, file, "{service}"],
    params: { service: ["jellyfin", "nginx"] },
  };
}

export function linesIn(file: string): string[] {
  return existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
}

/** A team whose model makes the tool calls that the test names, and then says "Done." */
export async function openWorkshop(
  config: object = {},
  options: TeamOptions = {},
  start: () => Promise<FakePlatform> = startTelegram,
) {
  const team = await openTeam(start, { ...options, config });
  const jobs: object[][] = [];
  team.model.script = ({ question, results }) => {
    const job = /job (\d+)$/.exec(question);
    return job && results.length === 0 ? { calls: jobs[Number(job[1])] } : "Done.";
  };
  // A Telegram bot cannot write to someone who has never written to it.
  await team.ask({ from: team.owner, text: "!new" });

  const workspace = join(team.home.root, "workspaces/default");
  const audienceOf = (user: User) =>
    `people/${team.gateway.runtime.repos.people.find(team.address(user.id)).personId}`;

  return Object.assign(team, {
    shared: join(workspace, "files/shared"),
    ownFolder: (user: User) => join(workspace, "files", audienceOf(user)),
    sharedMemory: join(workspace, "memory/shared"),
    ownMemory: (user: User) => join(workspace, "memory", audienceOf(user)),
    inGroup: { chat: team.group, mention: true },

    /** Has the agent make one step of calls, and gives their results, or nothing when the turn was parked. */
    async work(who: Partial<Said> & { from: User }, ...calls: object[]): Promise<string[]> {
      const asked = team.model.requests.length;
      await team.tell({ ...who, text: `job ${jobs.push(calls) - 1}` });
      await team.settled();
      return team.model.requests.slice(asked).at(-1)?.results ?? [];
    },

    pending: () => team.api.call("listApprovals", {}),

    /** Decides the oldest pending approval, and gives what the agent was told of it. */
    async decide(duration: "once" | "hour" | "chat" | "members" | "deny" = "once"): Promise<string> {
      const [{ id }] = await team.api.call("listApprovals", {});
      await (duration === "deny"
        ? team.api.call("deny", { id })
        : team.api.call("approve", { id, duration }));
      await team.settled();
      return team.model.requests.at(-1)?.question;
    },

    /** The last card in someone's direct chat. */
    card: (user: User) =>
      team.platform.messages(team.platform.direct(user)).findLast(({ text }) => CARD.test(text)),
  });
}

export function put(folder: string, path: string, content: string | Buffer): string {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
  return join(folder, path);
}

export function contentOf(folder: string, path: string): string | undefined {
  return existsSync(join(folder, path)) ? readFileSync(join(folder, path), "utf8") : undefined;
}
