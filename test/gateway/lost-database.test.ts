import { copyFileSync, existsSync, renameSync, rmSync, truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runFoyer } from "../support/process.ts";
import { contentOf, openWorkshop, put, read, write } from "../support/workshop.ts";

const NO_DIARY = [expect.not.stringContaining("dear")];

/** Max and the group each have a diary and a memory, which the copy `before.db` is too old to know of. */
async function withDiaries() {
  const team = await openWorkshop({ permissions: [{ allow: "memory.*" }] }, { channel: { members: "*" } });
  const [database, before] = ["foyer.db", "before.db"].map((name) => join(team.home.root, name));
  await team.stop();
  copyFileSync(database, before);
  await team.start();
  await team.work({ from: team.member }, write("diary.md", "dear Max"));
  await team.ask({ from: team.member, text: "/remember my locker is walrus" });
  await team.work({ from: team.member, ...team.inGroup }, write("diary.md", "dear crew"));
  const folder = team.ownFolder(team.member);
  await team.stop();

  const diaryOf = (who) => team.work(who, read("diary.md"));
  const notices = () => team.direct(team.owner).filter((text) => text.includes("does not know"));
  return { team, database, before, folder, diaryOf, notices };
}

test.each([
  ["moved away", ({ database }) => rmSync(database)],
  ["cut to 0 bytes", ({ database }) => truncateSync(database)],
  ["without its last commits", ({ database, before }) => renameSync(before, database)],
])("when the database is %s, no folder goes to anyone else, and each can be had back", async (_, lose) => {
  const given = await withDiaries();
  const { team, diaryOf, notices } = given;
  lose(given);
  await team.start();
  await team.settled();
  const [max, crew] = [team.member.id, team.group].map(team.address);
  expect(notices()).toEqual([expect.stringMatching(new RegExp(`${max}[^]*${crew}[^]*foyer folders give`))]);

  team.model.requests.length = 0;
  for (const name of ["Ann", "Bob", "Cy"]) {
    const from = team.platform.user(name);
    const chat = team.platform.group(name, [from]);
    await team.api.call("approveGroup", { address: team.address(chat) });
    expect(await diaryOf({ from })).toEqual(NO_DIARY);
    expect(await diaryOf({ from, chat, mention: true })).toEqual(NO_DIARY);
    await team.ask({ from, text: "what is my locker?" });
  }
  expect(team.model.requests.map(({ raw }) => raw).join()).not.toContain("walrus");

  expect(await diaryOf({ from: team.member })).toEqual(["dear Max"]);
  await team.ask({ from: team.member, text: "what is my locker?" });
  expect(team.model.requests.at(-1).raw).toContain("walrus");

  await team.restart();
  await team.settled();
  expect(notices()).toHaveLength(1);
  expect(team.gateway.status().problems).toEqual([expect.stringContaining("foyer folders")]);
  const [{ name: folder, address }] = await team.api.call("listUnclaimedFolders", {});
  await expect(team.api.call("giveFolder", { folder, to: max })).rejects.toThrow("only to a group");
  await expect(team.api.call("giveFolder", { folder: "people/1", to: max })).rejects.toThrow("not among");
  await team.api.call("giveFolder", { folder, to: address });
  expect(await diaryOf({ from: team.guest, ...team.inGroup })).toEqual(["dear crew"]);
  expect(team.gateway.status().problems).toEqual([]);
});

test.each([
  ["", false],
  [" from before ids were recorded", true],
])("a lost database%s can be put back, and gives away nothing that was saved meanwhile", async (_, isOld) => {
  const { team, database, before, diaryOf } = await withDiaries();
  // Gus has an id and no folder.
  await team.start();
  await team.ask({ from: team.guest, text: "!new" });
  await team.stop();
  renameSync(database, before);
  if (isOld) rmSync(join(team.home.root, "ids"));

  await team.start();
  for (const name of ["Ann", "Bob"])
    await team.work({ from: team.platform.user(name) }, write("diary.md", "dear"));
  await team.stop();
  renameSync(before, database);
  await team.start();

  expect(await diaryOf({ from: team.guest })).toEqual(NO_DIARY);
  expect(await diaryOf({ from: team.member })).toEqual(["dear Max"]);
  expect(await diaryOf({ from: team.member, ...team.inGroup })).toEqual(["dear crew"]);
  expect(await team.api.call("listUnclaimedFolders", {})).toHaveLength(2);
});

test("a folder whose owner is not on record is handed over by an owner, beside what they have", async () => {
  const { team, database, folder } = await withDiaries();
  for (const path of [database, join(team.home.root, "ids")]) rmSync(path);
  await team.start();
  await team.work({ from: team.member }, write("diary.md", "new"));

  expect((await runFoyer(team.home, ["folders"])).stdout).toMatch(
    /^people\/2 +unknown\nchats\/\d+ +unknown\n$/,
  );
  const given = await runFoyer(team.home, ["folders", "give", "people/2", team.address(team.member.id)]);
  expect(given.stdout).toContain("What was in people/2 now belongs to");
  expect(["diary.md", "diary-linked.md"].map((path) => contentOf(team.ownFolder(team.member), path))).toEqual(
    ["new", "dear Max"],
  );
  expect(existsSync(folder)).toBe(false);
});

test("a group stays external when the database loses the commit that made it so", async () => {
  const { team, database, before } = await withDiaries();
  copyFileSync(database, before);
  put(team.shared, "a.md", "ours");
  await team.start();
  await team.api.call("approveGroup", { address: team.address(team.group), external: true });
  await team.stop();
  renameSync(before, database);
  team.home.configure(team.config);
  await team.start();

  expect(
    await team.work({ from: team.guest, ...team.inGroup }, read("shared/a.md"), read("diary.md")),
  ).toEqual([expect.stringContaining("not available"), ...NO_DIARY]);
  expect(team.direct(team.owner)).toContainEqual(expect.stringContaining("marked it again"));
});

test("a browser profile is not given to the next person either", async () => {
  const team = await openWorkshop();
  await team.stop();
  put(team.home.root, "browser/people/2/default/profile/Cookies", "signed in");
  await team.start();
  await team.ask({ from: team.member, text: "hi" });
  expect(team.ownFolder(team.member)).not.toMatch(/people\/2$/);
});

test("erasing someone reaches the folder that a lost database left of them", async () => {
  const { team, database, folder } = await withDiaries();
  rmSync(database);
  await team.start();
  await team.ask({ from: team.member, text: "!new" });
  await team.api.call("erasePerson", { who: team.address(team.member.id) });
  expect(existsSync(folder)).toBe(false);
});
