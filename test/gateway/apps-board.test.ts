import { join } from "node:path";
import { expect, test } from "vitest";
import { backUp } from "../../gateway/operations/backup/backup.ts";
import { exportOf } from "../../gateway/operations/backup/export.ts";
import { restore } from "../../gateway/operations/backup/restore.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { addCard, BOARD, callAs, cardsOf } from "../support/apps.ts";
import { signedIn } from "../support/devices.ts";
import { configFileOf } from "../support/home.ts";
import { mcp, search } from "../support/integrations.ts";
import { filesWith, WORD } from "../support/privacy.ts";
import { contentOf, openWorkshop } from "../support/workshop.ts";

const titlesOf = async (api, workspace?: string) => (await cardsOf(api, workspace)).map(({ title }) => title);

test("the board is installed from a Slack channel, driven there, linked to, kept over a restart and removed cleanly", async () => {
  const team = await openWorkshop({}, {}, startSlack);
  const max = { from: team.member, ...team.inGroup };
  expect((await team.work(max, search("task board")))[0]).toContain("call app_install");

  await team.work(max, mcp("app_install", { name: "tasks" }));
  expect((await team.pending())[0].warnings.join()).toContain("may use `tasks.write` unasked");
  expect(await team.decide()).toContain("tasks is installed");
  const [added] = await team.work(max, addCard("Ship it", { assignee: "me", due: "2027-03-01" }));
  expect(added).toMatch(/^Added #1 \[todo\] "Ship it", for "Max", due 2027-03-01.*\n.*no link.*!open/);

  await team.work({ from: team.guest, ...team.inGroup }, addCard("A guest's"));
  expect(await team.pending()).toMatchObject([{ scope: "tasks.write" }]);
  await team.decide("deny");

  await team.restart();
  expect(await titlesOf(team.api)).toEqual(["Ship it"]);
  await team.api.call("removeApp", { name: "tasks" });
  expect(contentOf(team.home.root, "foyer.yaml")).not.toContain("tasks");
  expect((await team.work(max, mcp("tasks_list")))[0]).toContain("There is no tool");
  await team.api.call("installApp", { name: "tasks" });
  expect(await titlesOf(team.api)).toEqual([]);

  await team.reconfigure({ ...BOARD, server: { port: 0, publicUrl: "https://foyer.example" } });
  expect((await team.work(max, mcp("tasks_list")))[0]).toContain("https://foyer.example/#/apps/tasks]");
});

test("each workspace has its own board, and a group with outsiders has none", async () => {
  const team = await openWorkshop(
    { ...BOARD, workspaces: { lab: { model: "main" } } },
    { group: { mode: "mention", external: true } },
  );
  await team.work({ from: team.owner }, addCard(WORD));
  expect(await titlesOf(team.api)).toEqual([WORD]);
  expect(await titlesOf(team.api, "lab")).toEqual([]);
  const elsewhere = {
    name: "tasks",
    workspace_id: "lab",
    tool: "tasks_update",
    arguments: { id: 1, title: "x" },
  };
  await team.api.call("callAppTool", elsewhere);
  await team.settled();
  expect(await titlesOf(team.api)).toEqual([WORD]);

  const calls = [search("cards"), mcp("tasks_list"), addCard("x"), mcp("app_open", { name: "tasks" })];
  const results = await team.work({ from: team.owner, ...team.inGroup }, ...calls);
  expect(results[0]).not.toContain("tasks_");
  expect(results.slice(1)).toEqual(
    calls.slice(1).map(() => expect.stringMatching(/^There is no (tool|app)/)),
  );
});

test("two people's changes at once both hold, and text is never written over unseen", async () => {
  const team = await openWorkshop(BOARD);
  const [olga, max] = [team.api, await signedIn(team, team.member)];
  const update = (api, change) => callAs(api, "tasks", "tasks_update", change);
  for (const title of ["a", "b", "c"]) await callAs(olga, "tasks", "tasks_add", { title });

  await Promise.all([
    update(olga, { id: 1, column: "doing" }),
    update(max, { id: 1, title: "A", version: 1 }),
    update(max, { id: 3, before: 2 }),
  ]);
  expect(await cardsOf(max)).toMatchObject([{ title: "c" }, { title: "b" }, { title: "A", column: "doing" }]);

  const stale = await update(olga, { id: 1, title: "mine", version: 1 });
  expect(stale.result).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("meanwhile") }],
  });
  expect((await update(olga, { id: 2, due: "soon" })).result.content[0].text).toMatch(/date.*due/s);
  // The card that it was to go above is in another column by now.
  await update(olga, { id: 3, before: 1 });
  expect(await titlesOf(olga)).toEqual(["b", "c", "A"]);

  await team.reconfigure({ permissions: [...BOARD.permissions, { deny: "tasks.write" }] });
  expect((await update(max, { id: 2, column: "done" })).result.content[0].text).toContain(
    "Denied: tasks.write",
  );
  await team.reconfigure({ permissions: [{ deny: "tasks.read", who: "member" }] });
  await expect(cardsOf(max)).rejects.toMatchObject({ status: 404 });
});

test("erasing a person takes what they wrote on the board, and leaves what others did", async () => {
  const team = await openWorkshop(BOARD);
  await team.work({ from: team.member }, addCard(`Renew ${WORD} soon`), addCard(`Call ${WORD} again`));
  await team.work(
    { from: team.owner },
    mcp("tasks_update", { id: 2, notes: "Olga's notes" }),
    addCard("Olga's", { assignee: "max" }),
  );
  await callAs(await signedIn(team, team.member), "tasks", "tasks_update", {
    id: 3,
    notes: `More about ${WORD}`,
  });

  await team.api.call("erasePerson", { who: team.address(team.member.id) });
  expect(await cardsOf(team.api)).toMatchObject([
    { title: "[erased]", notes: "Olga's notes" },
    { title: "Olga's", notes: "", assignee: "" },
  ]);
  expect(filesWith(team.home.root, WORD)).toEqual([]);
});

test("erasing a person takes a name that they no longer go by off the cards", async () => {
  const team = await openWorkshop(BOARD);
  await team.work({ from: team.owner }, addCard("Olga's"));
  const profile = team.platform.world.users.get(team.member.id);
  profile.first_name = WORD;
  await team.work({ from: team.member }, mcp("tasks_update", { id: 1, assignee: "me" }));
  profile.first_name = "Max";
  await team.ask({ from: team.member, text: "I am Max now" });
  expect(await cardsOf(team.api)).toMatchObject([{ assignee: WORD }]);

  await team.api.call("erasePerson", { who: team.address(team.member.id) });
  expect(await cardsOf(team.api)).toMatchObject([{ assignee: "" }]);
});

test("what an open board has told of an erased person's card reaches no model", async () => {
  const team = await openWorkshop(BOARD);
  await team.work({ from: team.member }, addCard(`Renew ${WORD} soon`));
  await team.api.call("setAppContext", {
    name: "tasks",
    session_id: "s",
    text: `opened "Renew ${WORD} soon"`,
  });

  await team.api.call("erasePerson", { who: team.address(team.member.id) });
  await team.api.call("run", { instruction: "And?", session_id: "s" });
  expect(team.model.requests.at(-1).question).not.toContain(WORD);
});

test("the cards are in an export, and come back with a backup", async () => {
  const team = await openWorkshop(BOARD);
  await team.work({ from: team.member }, addCard(WORD));
  expect(JSON.parse([...exportOf(configFileOf(team.home, {}))].join("")).tables.tasks).toMatchObject([
    { title: WORD },
  ]);

  const [file, now] = [join(team.home.root, "backups/saved.tar.gz"), team.clock.now()];
  await backUp(team.home, file, { now });
  await team.api.call("removeApp", { name: "tasks" });
  await team.stop();
  await restore(team.home, file, { now, confirmReplacing: async () => {} });
  await team.start();
  expect(await titlesOf(team.api)).toEqual([WORD]);
});
