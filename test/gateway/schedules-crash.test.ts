import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openOffice } from "../support/schedules.ts";

test.each([
  ["just before", (runtime, crash) => runtime.repos.progress.once("tool", crash)],
  [
    "just after",
    (runtime, crash) => runtime.repos.progress.once("tool", () => setImmediate(() => setImmediate(crash))),
  ],
])("a crash %s a reminder is saved leaves exactly one", async (_, arrange) => {
  const team = await openOffice();
  const database = join(team.home.root, "foyer.db");
  let onDisk: [string, Buffer][];
  arrange(team.gateway.runtime, () => {
    onDisk = [database, `${database}-wal`].map((file) => [file, readFileSync(file)]);
  });
  await team.ask({ from: team.owner, text: "!remind in 20 minutes to stretch" });

  await team.stop();
  rmSync(`${database}-shm`, { force: true });
  for (const [file, bytes] of onDisk) writeFileSync(file, bytes);
  await team.start();
  await team.settled();
  expect(await team.api.call("listSchedules", {})).toHaveLength(1);
});
