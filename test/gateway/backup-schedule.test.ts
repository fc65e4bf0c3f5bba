import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, onTestFinished, test } from "vitest";
import { checkBackup } from "../../gateway/operations/backup/restore.ts";
import { FIRST_WAIT_MS } from "../../gateway/operations/backup/scheduled.ts";
import { DAY_MS, HOUR_MS } from "../../runtime/core/clock.ts";
import { configFileOf, scratchHome } from "../support/home.ts";
import { zeroPageOf } from "../support/pages.ts";
import { openOffice } from "../support/schedules.ts";
import { put } from "../support/workshop.ts";

const FOREIGN = ["foyer-20200101T000000Z-00000000.tar.gz", "foyer-20200101T000000Z.tar.gz", "notes.txt"];

/** It is Friday 5 March, 07:00 UTC, and the first backup has been taken. 03:00 in Berlin is 02:00 UTC. */
async function openBackedUp(keep: number) {
  const { root: folder, remove } = scratchHome();
  onTestFinished(remove);
  for (const name of FOREIGN) put(folder, name, "not ours");
  const team = await openOffice({ backups: { folder, when: "3:00", keep } });

  const own = () => readdirSync(folder).filter((name) => !FOREIGN.includes(name));
  const written = () => team.log.filter((line) => line.includes("A backup was written")).length;
  /** Gives the day and the hour of each backup that there is after so many were written. */
  async function after(count: number) {
    await expect.poll(written, { timeout: 25_000 }).toBe(count);
    return own().map((name) => name.slice(12, 17));
  }
  await team.pass(FIRST_WAIT_MS);
  expect(await after(1)).toEqual(["05T07"]);
  return Object.assign(team, { folder, own, after });
}

test("backups come on time, once after downtime, and only the oldest of their own kind go", async () => {
  const team = await openBackedUp(2);
  await team.restart();
  await team.passTo("2027-03-06T01:30:00Z");
  await team.passTo("2027-03-06T02:30:00Z");
  expect(await team.after(2)).toEqual(["05T07", "06T02"]);

  put(team.folder, `${team.own()[0]}.foyer-partial-abc123/left`, "by a kill");
  await team.stop();
  team.clock.advance(3 * DAY_MS + 5 * HOUR_MS);
  await team.start();
  await team.pass(FIRST_WAIT_MS);
  expect(await team.after(3)).toEqual(["06T02", "09T07"]);
  expect(readdirSync(team.folder)).toEqual(expect.arrayContaining(FOREIGN));
  expect((await checkBackup(join(team.folder, team.own()[1]))).items).toContainEqual(
    expect.objectContaining({ path: "foyer.db" }),
  );
});

test("a failure removes nothing, reaches the owners once and the status, and is tried again", async () => {
  const team = await openBackedUp(1);
  const [first] = team.own();
  const bytes = readFileSync(join(team.folder, first));
  const warnings = () => team.direct(team.owner).filter((text) => text.includes("scheduled backup failed"));
  const problems = () => team.gateway.status().problems;
  // The command refuses a home with this mark.
  const mark = put(team.home.root, "foyer.db.restoring", "");
  await team.passTo("2027-03-06T02:00:00Z");
  await expect
    .poll(warnings, { timeout: 25_000 })
    .toEqual([expect.stringContaining("nothing whole to back up")]);
  expect(readFileSync(join(team.folder, first))).toEqual(bytes);
  rmSync(mark);

  renameSync(team.folder, `${team.folder}.away`);
  writeFileSync(team.folder, "");
  await team.pass(HOUR_MS);
  await expect.poll(problems).toEqual([expect.stringContaining("Check backups.folder")]);
  rmSync(team.folder);
  renameSync(`${team.folder}.away`, team.folder);

  await team.pass(HOUR_MS);
  expect(await team.after(2)).toEqual(["06T04"]);
  expect([problems(), warnings().length]).toEqual([[], 1]);
});

test("the owners hear when the backups lack the workspaces, and not of a link among people's files", async () => {
  const team = await openBackedUp(2);
  const { root: disk, remove } = scratchHome();
  onTestFinished(remove);
  const workspaces = join(team.home.root, "workspaces");
  put(workspaces, "default/AGENTS.md", "Be brief.");
  symlinkSync(disk, join(workspaces, "default/out"));
  await team.passTo("2027-03-06T02:30:00Z");
  await team.after(2);
  expect(team.gateway.status().problems).toEqual([]);

  renameSync(workspaces, join(disk, "moved"));
  symlinkSync(join(disk, "moved"), workspaces);
  await team.passTo("2027-03-07T02:30:00Z");
  await team.after(3);
  const told = expect.stringMatching(/backup lacks workspaces.*outside the home/);
  await expect.poll(() => team.direct(team.owner)).toContainEqual(told);
  expect(team.gateway.status().problems).toEqual([told]);
});

/** A home whose configuration says nothing of backups. */
async function openByDefault() {
  const team = await openOffice({ backups: undefined });
  const folder = join(team.home.root, "backups");
  const files = () =>
    existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".tar.gz")) : [];
  const written = () => team.log.filter((line) => line.includes("A backup was written")).length;
  /** Does something that leads to one more backup, and gives the date and kind of each that there is then. */
  async function after(step: () => Promise<unknown>) {
    const before = written();
    await step();
    await expect.poll(written, { timeout: 25_000 }).toBe(before + 1);
    return files().map((name) => name.slice(8, 14) + name.slice(31, -7));
  }
  const restartAfter = (meanwhile: () => void) =>
    after(async () => {
      await team.stop();
      meanwhile();
      await team.start();
      await team.pass(FIRST_WAIT_MS);
    });
  const nextDay = () => after(() => team.pass(DAY_MS));
  return Object.assign(team, {
    folder,
    files,
    after,
    restartAfter,
    nextDay,
    database: join(team.home.root, "foyer.db"),
  });
}

test("by default none is taken at the start, three are kept, and a clock that jumps removes none", async () => {
  const team = await openByDefault();
  expect([existsSync(team.folder), team.clock.isWaiting(FIRST_WAIT_MS)]).toEqual([false, true]);
  await team.after(() => team.pass(FIRST_WAIT_MS));
  await team.nextDay();
  await team.nextDay();
  expect(await team.nextDay()).toEqual(["270306", "270307", "270308"]);

  const jump = (days: number) => team.restartAfter(() => team.clock.advance(days * DAY_MS));
  expect(await jump(731)).toEqual(["270306", "270307", "270308", "290308"]);
  expect(await jump(-730)).toEqual(["270307", "270308", "270309"]);
  expect(await jump(-365)).toEqual(["260309", "270307", "270308", "270309"]);
});

test("backups of a damaged or a lost database push out no good one", async () => {
  const team = await openByDefault();
  await team.reconfigure({ backups: { keep: 1 } });
  await expect.poll(team.files, { timeout: 25_000 }).toHaveLength(1);
  await expect.poll(() => team.log.join()).toContain("A backup was written");
  await team.restartAfter(() => {
    zeroPageOf(team.database, "tasks");
    team.clock.advance(DAY_MS);
  });
  expect(await team.nextDay()).toEqual(["270305", "270307-incomplete"]);
  expect(team.gateway.status().problems).toEqual([expect.stringContaining("foyer repair")]);
  await expect
    .poll(() => team.direct(team.owner))
    .toContainEqual(expect.stringContaining("database is damaged"));

  const left = await team.restartAfter(() => {
    rmSync(team.database);
    team.clock.advance(DAY_MS);
  });
  expect(left).toEqual(["270305-kept", "270308"]);
  expect(team.gateway.status().warnings).toContainEqual(
    expect.objectContaining({ text: expect.stringContaining("-kept.tar.gz") }),
  );
});

test("without room it is skipped with one notice, and taken once there is room", async () => {
  const team = await openByDefault();
  const sparse = put(team.shared, "huge", "");
  truncateSync(sparse, 2 ** 43);
  await team.pass(FIRST_WAIT_MS);
  const skipped = expect.stringMatching(/backup was skipped.*backups: false/);
  await expect.poll(() => team.direct(team.owner).at(-1), { timeout: 25_000 }).toEqual(skipped);
  expect([team.files(), team.gateway.status().problems]).toEqual([[], [skipped]]);

  rmSync(sparse);
  expect(await team.after(() => team.pass(HOUR_MS))).toHaveLength(1);
  expect(team.gateway.status().problems).toEqual([]);
});

test("erasing a person names the backups in the home, deletes them, and takes one without the person", async () => {
  const team = await openByDefault();
  await team.ask({ from: team.member, text: "My tortoise is called Wilberforce." });
  await team.after(() => team.pass(FIRST_WAIT_MS));
  await team.nextDay();
  const holding = () =>
    team.files().map((name) => gunzipSync(readFileSync(join(team.folder, name))).includes("Wilberforce"));
  const who = team.address(team.member.id);
  expect(holding()).toEqual([true, true]);
  expect((await team.api.call("previewErasure", { who })).backups.sort()).toEqual(team.files());

  await team.after(() => team.api.call("erasePerson", { who }));
  expect(holding()).toEqual([false]);
});

test("`backups: false` switches them off", () => {
  const home = scratchHome({ backups: false });
  onTestFinished(home.remove);
  expect(configFileOf(home, {}).load().backups).toBeUndefined();
});

test.each([
  [{ backups: { when: "25:00" } }, "must be a time of day"],
  [{ backups: { keep: 0 } }, "from 1 to 1000"],
  [{ backups: { folder: "workspaces/default/files/shared" } }, "the agent could read"],
  [
    { backups: { folder: "/srv/docs/b" }, folders: { docs: { path: "/srv/docs", for: [] } } },
    "the agent could read",
  ],
  [{ retention: { historyDays: 1 } }, "from 7 to 36500, or forever"],
])("%j is refused", (config, reason) => {
  const home = scratchHome(config);
  onTestFinished(home.remove);
  expect(() => configFileOf(home, {}).load()).toThrow(reason);
});
