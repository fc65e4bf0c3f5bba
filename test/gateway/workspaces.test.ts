import { appendFileSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { signedIn } from "../support/devices.ts";
import { foyer } from "../support/process.ts";
import { gate } from "../support/team.ts";
import { call, openWorkshop, put, read, write } from "../support/workshop.ts";

async function openTwo() {
  const team = await openWorkshop();
  const { main } = team.config.models;
  await team.reconfigure({ models: { main, small: { ...main, model: "fake-small" } } });
  const sales = await team.api.call("createWorkspace", {
    id: "Sales",
    model: "small",
    instructions: "Be upbeat.",
  });
  const bind = (id: string) =>
    team.api.call("bindChat", { address: team.address(id), workspace_id: "sales" });
  return Object.assign(team, { sales, bind });
}

test("a bound chat has its workspace's instructions, model, memory and files, and none of the old one's", async () => {
  const team = await openTwo();
  const who = { from: team.member, ...team.inGroup };
  put(team.shared, "prices.md", "default prices");
  put(team.sales.path, "files/shared/prices.md", "sales prices");
  await team.api.call("saveMemory", { text: "The target is obsidian.", shared: true });
  await team.api.call("saveMemory", {
    text: "The target is vermilion.",
    shared: true,
    workspace_id: "sales",
  });
  await team.ask({ ...who, text: "The target?" });
  expect(team.model.requests.at(-1).raw).toContain("obsidian");

  await team.bind(team.group);
  await team.ask({ ...who, text: "The target?" });
  const request = team.model.requests.at(-1);
  expect(request).toMatchObject({ model: "fake-small", system: expect.stringContaining("Be upbeat.") });
  expect(request.raw).toContain("vermilion");
  expect(request.raw).not.toContain("obsidian");
  expect(await team.work(who, read("shared/prices.md"))).toEqual([expect.stringContaining("sales prices")]);

  await team.ask({ from: team.member, text: "hello" });
  expect(team.model.requests.at(-1).model, "other chats stay where they are").toBe("fake-model");
  expect(await team.api.call("listWorkspaces", {})).toMatchObject([
    { id: "default" },
    { id: "sales", model: "small", chats: [team.address(team.group)] },
  ]);
});

test("a move cancels what is under way, and a message that was waiting is answered in the new workspace", async () => {
  const team = await openTwo();
  const from = team.member;
  await team.work({ from }, write("shared/a.md"));
  const held = gate();
  team.model.script = async ({ question }) =>
    question === "first" ? held.opened.then(() => "late") : "Done.";
  await team.tell({ from, text: "first" });
  await expect.poll(() => team.model.open).toBe(1);
  await team.tell({ from, text: "second" });

  await team.bind(from.id);
  await team.settled();
  held.open();
  expect(await team.pending()).toEqual([]);
  expect(team.direct(from).slice(-2)).toEqual([
    expect.stringContaining("moved to another workspace"),
    "Done.",
  ]);
  expect(team.model.requests.at(-1)).toMatchObject({
    model: "fake-small",
    messages: [{}],
    question: "second",
  });
});

test("someone can be bound before they have written", async () => {
  const team = await openTwo();
  await team.bind(team.member.id);
  await team.ask({ from: team.member, text: "hello" });
  expect(team.model.requests.at(-1).model).toBe("fake-small");
});

test("the API has sessions and memory of its own in each workspace", async () => {
  const team = await openTwo();
  const run = (instruction: string, workspace_id?: string) =>
    team.api.call("run", { instruction, workspace_id, session_id: "s" });
  await run("/remember The code is periwinkle.", "sales");
  await run("The code?", "sales");
  expect(team.model.requests.at(-1).raw).toContain("periwinkle");
  await run("The code?");
  expect(team.model.requests.at(-1).raw).not.toContain("periwinkle");
  expect(await team.api.call("listSessionResults", { session_id: "s", workspace_id: "sales" })).toHaveLength(
    2,
  );
  await expect(run("hi", "hr")).rejects.toThrow("must be one of: default, sales");
});

test("bad names are refused, and a workspace that is taken out of foyer.yaml lets no chat fall back", async () => {
  const team = await openTwo();
  for (const [input, problem] of [
    [{ id: "../up" }, "must start with a letter"],
    [{ id: "sales" }, "already"],
    [{ id: "hr", model: "huge" }, "main, small"],
  ])
    await expect(team.api.call("createWorkspace", input)).rejects.toThrow(problem);
  await expect(team.bind("404")).rejects.toThrow("neither an approved group nor a member");

  await team.api.call("saveMemory", { text: "obsidian", shared: true });
  await team.bind(team.member.id);
  await team.reconfigure({});
  await expect
    .poll(() => team.gateway.status().problems)
    .toEqual([expect.stringContaining('workspace "sales"')]);
  expect(await team.work({ from: team.member }, call("memory_search", { query: "" }))).toEqual([
    "Nothing in memory matches.",
  ]);
});

test("the CLI creates a workspace, keeping the file's comments, and works with its memory", async () => {
  const team = await openWorkshop();
  appendFileSync(team.home.config, "# Mine.\n");
  const cli = async (...args: string[]) => {
    const command = foyer(team.home, args);
    expect(await command.exited, command.stderr).toBe(0);
    return command.stdout;
  };
  await cli("workspaces", "create", "lab");
  expect(readFileSync(team.home.config, "utf8")).toMatch(/lab:.*# Mine\./s);
  await cli("workspaces", "bind", "lab", team.address(team.group));
  expect(await cli("workspaces")).toMatch(new RegExp(`lab .*${team.group}`));

  const { name } = JSON.parse(
    await cli("memory", "save", "Gloves", "on.", "--shared", "--workspace", "lab", "--json"),
  );
  expect(await cli("memory", "search", "gloves", "--workspace", "lab")).toContain(name);
  expect(await cli("memory", "gloves")).toBe("Nothing found.\n");
});

test("an owner who has signed in from another workspace does not move a schedule by editing it", async () => {
  const team = await openTwo();
  const spec = { when: "every day at 9", to: [team.address(team.group)], kind: "prompt", text: "Sum up." };
  const { id } = await team.api.call("createSchedule", { ...spec, workspace_id: "sales" });
  const olga = await signedIn(team, team.owner);
  await expect(olga.call("updateSchedule", { id, name: "Mine" })).rejects.toThrow('in the workspace "sales"');
  expect(await team.api.call("updateSchedule", { id, name: "Ours" })).toMatchObject({ name: "Ours" });
});
