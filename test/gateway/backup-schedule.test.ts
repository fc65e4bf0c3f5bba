import { readdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { checkBackup } from "../../gateway/backup/restore.ts";
import { loadConfig } from "../../gateway/config/config.ts";
import { DAY_MS, HOUR_MS } from "../../runtime/core/clock.ts";
import { scratchHome } from "../support/home.ts";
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
  expect(() => loadConfig(home, {})).toThrow(reason);
});
