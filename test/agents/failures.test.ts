// What the real CLIs cannot be made to do here: sign in, be outdated, or break.
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { startTelegram } from "../fakes/telegram/index.ts";
import { agentProcesses, CLIS, fakeCli } from "../support/agents.ts";
import { scratchHome } from "../support/home.ts";
import { foyer, runFoyer } from "../support/process.ts";
import { openTeam } from "../support/team.ts";

const TITLES = { codex: "Codex", "claude-code": "Claude Code" };

describe.for(CLIS)("%s", (agent) => {
  const title = TITLES[agent];
  const signInOf = (home) => join(home.root, "agents", agent, "home/sign-in");

  async function openWith(command: string) {
    const config = { agent, agents: { [agent]: { command } } };
    const team = await openTeam(startTelegram, { config, environment: { OTHER_SECRET: "for Foyer alone" } });
    return Object.assign(team, {
      async reply(isDone = team.isIdle) {
        await team.tell({ from: team.member, text: "hi" });
        await expect.poll(isDone).toBeTruthy();
        return team.direct(team.member).at(-1);
      },
    });
  }

  test("each fault is one sentence with its remedy, and the chat works once it is mended", async () => {
    const cli = fakeCli("outdated");
    const team = await openWith("no-such-program");
    const check = `try again, or have an owner check it with foyer setup --agent ${agent}.`;
    expect(await team.reply()).toMatch(
      RegExp(`^${title} is not installed; an owner can run npm install -g @`),
    );

    await team.reconfigure({ agents: { [agent]: { command: cli.program } } });
    expect(await team.reply()).toMatch(/ 0\.9\.1 is older than the [\d.]+ that Foyer needs; .*npm install/);
    cli.be("fine");
    const signedOut = `${title} is not signed in; an owner can run foyer setup --agent ${agent} on the server.`;
    expect(await team.reply()).toBe(signedOut);
    writeFileSync(signInOf(team.home), "revoked");
    expect(await team.reply()).toBe(signedOut);
    writeFileSync(signInOf(team.home), "valid");

    cli.be("chatty");
    expect(await team.reply()).toMatch(/ said something that Foyer cannot read; .* agents\.[\w-]+\.command/);

    const skipBackoff = () => {
      for (const ms of [1000, 2000]) if (team.clock.isWaiting(ms)) team.clock.advance(ms);
      return team.isIdle();
    };
    cli.be("crashing");
    expect(await team.reply(skipBackoff)).toBe(`${title} stopped unexpectedly (exit code 101); ${check}`);
    cli.be("spent");
    expect(await team.reply(skipBackoff)).toBe(
      `${title} could not answer (Limit reached, until 5pm); ${check}`,
    );

    cli.be("silent");
    const runs = cli.runs().length;
    await team.reply(() =>
      cli
        .runs()
        .slice(runs)
        .some(({ args }) => /app-server|--print/.test(args[0])),
    );
    await team.clock.hurry(team.isIdle, 300_000, () => team.gateway.status().turns.running === 1);
    expect(team.direct(team.member).at(-1)).toBe(`${title} went silent for 300 seconds; ${check}`);
    await expect.poll(() => agentProcesses(team.home)).toEqual([]);

    cli.be("fine");
    expect(await team.reply()).toBe("Fake answer.");
    expect(team.log.join()).not.toContain("out of cheese");
    for (const { env } of cli.runs()) {
      expect(env.HOME).toContain(join(team.home.root, "agents", agent));
      expect(Object.keys(env).filter((name) => /SECRET|KEY|VITEST|npm_/.test(name))).toEqual([]);
    }
  });

  test("setup signs it in inside Foyer's home, once, and no process outlives a killed Foyer", async () => {
    const cli = fakeCli("abandoned");
    const home = scratchHome({});
    onTestFinished(home.remove);
    const setUp = () => runFoyer(home, ["setup", "--agent", agent, "--agent-command", cli.program]);

    expect(await setUp()).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/Open the link.*Nothing was saved. The sign-in .* was not finished/s),
    });
    cli.be("crashing");
    expect((await setUp()).stderr).toMatch(/stopped unexpectedly.*It printed:\s+panic: out of cheese/);
    expect(existsSync(signInOf(home))).toBe(true);
    expect(statSync(join(home.root, "agents")).mode & 0o077).toBe(0);

    cli.be("fine");
    expect(await setUp()).toMatchObject({
      stdout: expect.stringContaining(`${title} 10.0.0 answers. It is the default agent.`),
      stderr: "",
    });
    expect(parse(readFileSync(home.config, "utf8")).agents).toEqual({ [agent]: { command: cli.program } });

    const gateway = foyer(home, ["start"]);
    onTestFinished(() => gateway.end("SIGKILL"));
    await gateway.printed(/is running/);
    expect((await runFoyer(home, ["chat", "hi"])).stdout).toBe("Fake answer.\n");
    expect(agentProcesses(home)).not.toEqual([]);
    await gateway.end("SIGKILL");
    await expect.poll(() => agentProcesses(home)).toEqual([]);
  });
});

test("a Claude Code that keeps a tool of its own is not used", async () => {
  const cli = fakeCli("unlocked");
  const agents = { "claude-code": { command: cli.program, model: "main" } };
  const team = await openTeam(startTelegram, { model: { api: "anthropic" }, config: { agents } });
  expect(await team.api.call("run", { instruction: "hi", provider_id: "claude-code" })).toMatchObject({
    status: "failed",
    text: expect.stringMatching(/^Claude Code keeps tools of its own \(Bash\); an owner should install/),
  });
});
