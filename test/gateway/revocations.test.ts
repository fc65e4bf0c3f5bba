import { expect, test } from "vitest";
import { NEVER } from "../fakes/model/index.ts";
import { startSlack } from "../fakes/slack/index.ts";
import { call, contentOf, openWorkshop, put, read, write } from "../support/workshop.ts";

const post = (to = "Crew") => call("chat_post", { to, text: "hi" });
const withChannel = (team, changes: object) =>
  team.reconfigure({ channels: { [team.platform.type]: { ...team.channel, ...changes } } });

/** A lasting approval and a pending one, both the member's in the group. */
async function withGrantAndRequest(duration, start?) {
  const team = await openWorkshop({}, {}, start);
  await team.work({ from: team.member, ...team.inGroup }, post());
  await team.decide(duration);
  await team.work({ from: team.member, ...team.inGroup }, write("shared/a.md"));
  const counts = async () => [(await team.api.call("listRules", {})).length, (await team.pending()).length];
  expect(await counts()).toEqual([1, 1]);
  return { team, counts };
}

test.each([
  ["the platform reports outsiders", (team) => team.platform.share(team.group)],
  [
    "an owner marks it external",
    (team) => team.api.call("approveGroup", { address: team.address(team.group), external: true }),
  ],
  [
    "foyer.yaml marks it external",
    (team) => withChannel(team, { chats: { [team.group]: { external: true } } }),
  ],
  ["an owner withdraws it", (team) => team.api.call("withdrawGroup", { address: team.address(team.group) })],
  ["it is taken out of foyer.yaml", (team) => withChannel(team, { chats: {} })],
])("what was allowed or asked in a group ends when %s", async (_, change) => {
  const { team, counts } = await withGrantAndRequest("chat", startSlack);
  await change(team);
  await expect.poll(counts).toEqual([0, 0]);
});

test("taking a person out of foyer.yaml ends what was theirs, and their running turn", async () => {
  const { team, counts } = await withGrantAndRequest("hour");
  team.model.script = () => NEVER;
  await team.tell({ from: team.member, text: "slow" });
  await expect.poll(() => team.model.open).toBe(1);

  await withChannel(team, { members: [] });
  await expect.poll(async () => [...(await counts()), team.model.open]).toEqual([0, 0, 0]);
});

test("an approval whose asker was taken out while Foyer was down cannot be given", async () => {
  const team = await openWorkshop();
  await team.work({ from: team.member }, write("shared/a.md"));
  await team.stop();
  team.home.configure({ ...team.config, channels: { telegram: { ...team.channel, members: [] } } });
  await team.start();
  await expect(team.decide("members")).rejects.toThrow("cancelled");
  expect(await team.api.call("listRules", {})).toEqual([]);
});

test("an external group stays so through a withdrawal and a reload, until an owner says otherwise", async () => {
  const team = await openWorkshop({}, { group: { mode: "mention", external: true } });
  put(team.shared, "a.md", "ours");
  const readShared = () => team.work({ from: team.guest, ...team.inGroup }, read("shared/a.md"));
  await team.work({ from: team.guest, ...team.inGroup }, post());
  await team.reconfigure({ logLevel: "warn" });
  expect(await team.pending(), "a reload is no switch").toHaveLength(1);

  for (const text of ["!deny", "!approve"]) await team.ask({ from: team.owner, chat: team.group, text });
  expect(await readShared()).toEqual(["shared/ is not available in this chat."]);
  await team.ask({ from: team.owner, chat: team.group, text: "!approve internal" });
  expect(await readShared()).toEqual(["ours"]);
});

test("a post that was asked for colleagues is not made once outsiders would read it", async () => {
  const team = await openWorkshop();
  await team.work({ from: team.member }, post(team.address(team.group)));
  await withChannel(team, { chats: { [team.group]: { external: true } } });
  expect(await team.decide()).toContain("has changed since it was approved");
  expect(team.texts(team.group)).toEqual([]);
});

test.each([
  [
    "the chat no longer has the folder",
    async (team) => {
      await team.api.call("createWorkspace", { id: "sales" });
      await team.api.call("bindChat", { workspace_id: "sales", address: team.address(team.group) });
    },
  ],
  ["a rule now denies it", (team) => team.reconfigure({ permissions: [{ deny: "files.write" }] })],
])("/undo leaves a file alone when %s", async (_, change) => {
  const team = await openWorkshop();
  await team.work({ from: team.guest, ...team.inGroup }, write("shared/a.md"));
  await team.decide();
  await change(team);

  expect((await team.ask({ from: team.guest, chat: team.group, text: "/undo" })).text).toContain(
    "may no longer be written",
  );
  expect(contentOf(team.shared, "a.md")).toBe("new");
  expect(await team.api.call("listAudit", { tool: "undo" })).toMatchObject([
    { asker: { name: "Gus" }, needs: [] },
  ]);
});
