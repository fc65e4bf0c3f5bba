import {
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { onTestFinished, type TestContext } from "vitest";
import { z } from "zod";
import { PINNED, withPinnedClis } from "./pinned-clis.ts";
import { cannotRun } from "./sandbox.ts";
import { linesIn, openWorkshop } from "./workshop.ts";

const FAKE = fileURLToPath(new URL("../fakes/agent-cli.mjs", import.meta.url));

export const CLIS = ["codex", "claude-code"] as const;

function needsClis(context: TestContext): void {
  if (!Object.values(PINNED).every(existsSync))
    cannotRun(context, "This test needs Codex and Claude Code: npm ci --prefix test/agents-cli");
}

/** A workshop where all three agents talk to the fake model, and `agent` is the default. */
export async function openAgents(context: TestContext, agent: string, config: object = {}, changes = {}) {
  if (agent !== "builtin") needsClis(context);
  const team = await openWorkshop(config);
  Object.assign(team.config, withPinnedClis(team.model, changes), { agent });
  await team.reconfigure({});
  await team.ask({ from: team.member, text: "!new" });

  return Object.assign(team, {
    /** What the chat shows last once the turn is over. A slow start puts a preview before it. */
    async reply(text: string, who: object = { from: team.member }): Promise<string> {
      const { chat } = await team.tell({ from: team.member, ...who, text });
      await team.settled();
      return team.texts(chat).at(-1);
    },
    /** The conversation in the last request, without Foyer's headings. */
    shown: () => team.model.requests.at(-1).messages.map(({ text }) => text.split("\n").at(-1)),
  });
}

/** A tool whose result is a picture. */
export function snapshot(image: { content: Buffer; mediaType: string }) {
  return {
    name: "snapshot",
    description: "Takes a picture.",
    scope: "files.read",
    input: z.object({}),
    readOnly: true,
    plan: () => ({ need: { resource: "camera" }, run: async () => ({ text: "Taken.", files: [image] }) }),
  };
}

/** A CLI that behaves as `be` last said. */
export function fakeCli(mood = "fine") {
  const folder = mkdtempSync(join(tmpdir(), "foyer-cli-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "mood");
  const program = join(folder, "cli");
  writeFileSync(file, mood);
  writeFileSync(program, `#!/bin/sh\nexec "${process.execPath}" "${FAKE}" "${file}" "$@"\n`, { mode: 0o755 });
  return {
    program,
    be: (mood: string) => writeFileSync(file, mood),
    runs: () => linesIn(`${file}.runs`).map((line) => JSON.parse(line)),
  };
}

/** The processes that work in the agents' folders of a home, by Linux's account. */
export function agentProcesses(home: { root: string }): { pid: number; command: string }[] {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      if (!/^\d+$/.test(pid) || !readlinkSync(`/proc/${pid}/cwd`).startsWith(`${home.root}/agents/`))
        return [];
      return [
        { pid: Number(pid), command: readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ") },
      ];
    } catch {
      return [];
    }
  });
}

/** The CLIs among them, without their launchers and watchers. */
export function cliPids(home: { root: string }): number[] {
  return agentProcesses(home)
    .filter(({ command }) => !command.startsWith("/bin/sh") && !command.startsWith("node "))
    .map(({ pid }) => pid);
}
