// The real CLIs' threads and processes: a cache that is bounded, follows the store, and leaves nothing behind.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { MINUTE_MS } from "../../runtime/core/clock.ts";
import { agentProcesses, CLIS, cliPids, openAgents, snapshot } from "../support/agents.ts";
import { filesWith, WORD } from "../support/privacy.ts";
import { gate, png } from "../support/team.ts";
import { call, put, read } from "../support/workshop.ts";

/** Both CLIs tell the provider which of their threads a request is from. */
function threadsOf(team): number[] {
  const ids = team.model.requests.map(({ body }) => body.prompt_cache_key ?? body.metadata.user_id);
  return ids.map((id) => [...new Set(ids)].indexOf(id));
}

describe.for(CLIS)("%s", (agent) => {
  test("keeps a thread for each conversation, and rebuilds one that died or lay idle", async (context) => {
    const team = await openAgents(context, agent);
    await team.work({ from: team.member }, read("a.md"));
    await team.reply("in private", { from: team.owner });
    await team.reply("two");
    expect(threadsOf(team)).toEqual([0, 0, 1, 0]);
    expect(team.model.requests.at(-1).raw).not.toContain("in private");

    for (const pid of cliPids(team.home)) process.kill(pid, "SIGKILL");
    await expect.poll(() => agentProcesses(team.home)).toEqual([]);
    expect(await team.reply("three")).toBe("Done.");

    team.clock.advance(5 * MINUTE_MS);
    await expect.poll(() => agentProcesses(team.home)).toEqual([]);
    await expect.poll(() => readdirSync(join(team.home.root, "agents", agent, "scratch"))).toEqual([]);
    await team.reply("four");
    expect(team.shown().slice(3)).toEqual(["Done.", "two", "Done.", "three", "Done.", "four"]);
    expect(threadsOf(team).slice(4)).toEqual([2, 3]);

    await team.stop();
    expect(agentProcesses(team.home)).toEqual([]);
    await team.start();
  });

  test("holds no more conversations than it is allowed, and the others wait their turn", async (context) => {
    const team = await openAgents(context, agent, {}, { cli: { conversations: 1 } });
    const first = gate();
    team.model.script = ({ question }) => first.opened.then(() => `Re: ${question}`);
    await team.tell({ from: team.member, text: "one" });
    await team.tell({ from: team.guest, ...team.inGroup, text: "never mind" });
    await team.tell({ from: team.owner, text: "two" });
    await expect.poll(() => team.model.open).toBe(1);
    expect(team.gateway.status().turns).toMatchObject({ running: 1, queued: 2 });
    await team.tell({ from: team.guest, ...team.inGroup, text: "/stop" });
    first.open();
    await team.settled();

    expect(team.model.requests.map(({ question }) => question)).toEqual(["one", "two"]);
    expect(team.direct(team.owner).at(-1)).toBe("Re: two");
    await expect.poll(() => cliPids(team.home)).toHaveLength(1);
    expect(await team.reply("three")).toBe("Re: three");
    expect(threadsOf(team)).toEqual([0, 1, 2]);
  });

  test("keeps a conversation free for people while schedules run", async (context) => {
    const team = await openAgents(context, agent, {}, { cli: { conversations: 2 } });
    const runs = gate();
    team.model.script = ({ question }) =>
      question.includes("slow") ? runs.opened.then(() => "Late.") : "Now.";
    const slow = { when: "in 2 days", kind: "prompt" as const, text: "slow", to: [team.address(team.group)] };
    for (let made = 0; made < 2; made++)
      await team.api.call("runSchedule", { id: (await team.api.call("createSchedule", slow)).id });
    await expect.poll(() => team.model.open).toBe(1);
    await team.tell({ from: team.member, text: "hi" });
    await expect.poll(() => team.direct(team.member).at(-1)).toBe("Now.");
    runs.open();
    await expect.poll(() => team.texts(team.group)).toEqual(["Late.", "Late."]);
  });

  test("writes nothing that was said, nor the key, to its home, and shows the model nothing erased", async (context) => {
    const team = await openAgents(context, agent, { permissions: [{ allow: "*" }] });
    team.gateway.runtime.tools.register(snapshot(png(WORD)));
    const inGroup = (from) => ({ from, ...team.inGroup });
    put(team.shared, "a.md", `${WORD} `.repeat(2500));
    team.model.script = ({ question, results }) =>
      question.includes(WORD) && results.length === 0
        ? {
            text: WORD,
            calls: [read("shared/a.md"), read(`${WORD}.md`), call("tool_call", { name: "snapshot" })],
          }
        : "Done.";
    await team.reply(`one ${WORD}`, { ...inGroup(team.member), files: [png(WORD)] });
    await team.reply(`two ${WORD}`, inGroup(team.member));

    const folder = join(team.home.root, "agents");
    expect(existsSync(join(folder, agent, "scratch"))).toBe(true);
    expect([...filesWith(folder, WORD), ...filesWith(folder, team.model.apiKey)]).toEqual([]);
    expect(agentProcesses(team.home).filter(({ command }) => command.includes(team.model.apiKey))).toEqual(
      [],
    );

    await team.api.call("erasePerson", { who: team.address(team.member.id) });
    await team.reply("and now?", inGroup(team.owner));
    expect(team.model.requests.at(-1).raw).not.toContain(WORD);
  });

  test("summarises a conversation that outgrows the window, and goes on from the summary", async (context) => {
    const team = await openAgents(context, agent, {}, { model: { contextTokens: 8000 } });
    team.model.script = ({ system }) => (system.includes("Summarise") ? "They spoke of fruit." : "Done.");
    for (const fruit of ["apples", "pears", "plums", "figs"])
      await team.paste({ from: team.member, text: `${fruit} `.repeat(560) });

    const { raw } = team.model.requests.at(-1);
    expect(raw).toContain("They spoke of fruit.");
    expect(raw).not.toContain("apples");
    expect(team.direct(team.member).slice(1)).toEqual(["Done.", "Done.", "Done.", "Done."]);
  });
});
