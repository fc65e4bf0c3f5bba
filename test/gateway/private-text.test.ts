// What stays in a person's own audience, and nobody else decided, shows its text to them alone.
import { expect, test } from "vitest";
import { HOUR_MS } from "../../runtime/core/clock.ts";
import { signedIn } from "../support/devices.ts";
import { WORD } from "../support/privacy.ts";
import { openOffice } from "../support/schedules.ts";
import { call, read, write } from "../support/workshop.ts";

test("the audit log shows a member's own files, memory and searches to them alone", async () => {
  const team = await openOffice({ permissions: [{ allow: "files.write" }] });
  const from = team.member;
  await team.work(
    { from },
    write(`${WORD}.md`, WORD),
    read(`no-${WORD}.md`),
    call("file_write", { path: WORD }),
  );
  await team.work({ from }, call("chat_search", { query: WORD }), call("memory_search", { query: WORD }));
  await team.ask({ from, text: `/remember ${WORD}` });
  await team.work({ from }, write("shared/plan.md", "for the team"));
  await team.work({ from, ...team.inGroup }, write("notes.md", "for the group"));

  const rows = await team.api.call("listAudit", {});
  const exported = [];
  for await (const row of team.api.lines("exportAudit", {})) exported.push(row);
  expect(JSON.stringify([rows, exported])).not.toContain(WORD);
  expect(rows.map((row) => row.private || row.arguments.content)).toEqual([
    "for the group",
    "for the team",
    ...Array(6).fill(true),
  ]);
  const own = await (await signedIn(team, from)).call("listAudit", {});
  expect(own.filter((row) => JSON.stringify(row.arguments).includes(WORD))).toHaveLength(6);
});

test("a request that its asker decides stays theirs, and one that an owner decides does not", async () => {
  const team = await openOffice();
  const from = team.member;
  await team.work({ from }, write("diary.md"), write("diary.md", WORD));
  const [{ id }] = await team.pending();
  await team.ask({ from, text: `/approve ${id}` });
  await team.work({ from }, write("list.md"), write("list.md", "milk"));
  await team.decide();
  const log = JSON.stringify([
    await team.api.call("listAudit", {}),
    await team.api.call("getApproval", { id }),
  ]);
  expect(log).not.toContain(WORD);
  expect(log).toContain("milk");
});

test("an owner sees that a private reminder exists, and can stop it, but cannot read it or take it over", async () => {
  const team = await openOffice();
  const { member, owner, api } = team;
  await team.ask({ from: member, text: `/remind every hour to take the ${WORD}` });
  await team.ask({ from: member, text: `/schedules add hourly prompt: Ask me about ${WORD}` });
  await team.ask({ from: member, ...team.inGroup, text: "/remind every hour to stretch" });
  team.model.script = ({ results }) =>
    results.length ? WORD : { calls: [call("memory_search", { query: WORD })] };
  await team.pass(HOUR_MS);

  const list = await api.call("listSchedules", {});
  expect(list.map((schedule) => schedule.private)).toEqual([true, true, false]);
  expect(list[2].text).toContain("stretch");
  const seen = [list, await team.runs(1), await team.runs(2), await api.call("listAudit", {})];
  seen.push(
    await api.call("getUsage", {}),
    await api.call("listRules", {}),
    await api.call("pauseSchedule", { id: 1 }),
  );
  for (const order of ["", "show 1", "resume 1", "pause 2"])
    await team.ask({ from: owner, text: `/schedules ${order}` });
  expect(team.direct(owner).join()).toContain("1: (private)");
  expect(JSON.stringify([seen, team.direct(owner)])).not.toContain(WORD);
  await expect(api.call("updateSchedule", { id: 1, when: "daily" })).rejects.toThrow("private to its author");

  expect((await team.ask({ from: member, text: "/schedules show 1" })).text).toContain(WORD);
  expect((await (await signedIn(team, member)).call("getSchedule", { id: 1 })).text).toContain(WORD);
});
