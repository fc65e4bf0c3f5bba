// A card whose call was approved, and then not run, says so.
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { NEVER } from "../fakes/model/index.ts";
import { call, contentOf, openWorkshop, put } from "../support/workshop.ts";

async function withRequest() {
  const team = await openWorkshop();
  const path = put(team.sharedMemory, "door.md", "the code is 1234");
  await team.work(
    { from: team.member },
    call("memory_correct", { name: "shared/door.md", text: "it is 4711" }),
  );
  const [{ id }] = await team.pending();
  return Object.assign(team, { id, path });
}

async function expectNotRun(team, reason: string) {
  await expect.poll(() => team.card(team.owner).text).toContain(`Nothing was done, because ${reason}`);
  expect((await team.api.call("getApproval", { id: team.id })).not_run).toContain(reason);
  expect(contentOf(team.sharedMemory, "door.md") ?? "").not.toContain("4711");
}

test.each([
  ["what it would change is no longer as it was", (team) => put(team.sharedMemory, "door.md", "it is 9")],
  ["it was no longer possible: There is no such entry", (team) => rmSync(team.path)],
  ["the asker is no longer allowed", (team) => team.reconfigure({ permissions: [{ deny: "memory.write" }] })],
])("nothing was done, because %s", async (reason, meanwhile) => {
  const team = await withRequest();
  await meanwhile(team);
  await team.decide();
  await expectNotRun(team, reason);
});

test("nothing was done, because it was stopped while it waited for its turn", async () => {
  const team = await withRequest();
  team.model.script = () => NEVER;
  await team.tell({ from: team.member, text: "something slow" });
  await expect.poll(() => team.model.open).toBe(1);
  expect((await team.api.call("approve", { id: team.id })).not_run).toBeNull();
  await team.ask({ from: team.member, text: "/stop" });
  await expectNotRun(team, "the request was stopped");
});

test("a call that ran keeps its card", async () => {
  const team = await withRequest();
  await team.decide();
  expect(team.card(team.owner).text).toMatch(/^Approved by .* \(once\): .* for Max\.$/);
  expect((await team.api.call("getApproval", { id: team.id })).not_run).toBeNull();
});
